"""Triggers, publishing, and what is served around a change of version."""

import gc
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from rasa_ojl.learning import job, slot_trainer, triggers, undo, worker
from rasa_ojl.learning.collector import RETRACTION, Outcome
from rasa_ojl.learning.live import Live
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import blobs
from rasa_ojl.store.versions import RESPONSES, SLOTS
from tests.learning.kitchen import Kitchen, responder_files, tagger_files
from tests.servers import eventually

SUNDAYS, GIFTS = "do you deliver on sundays", "can you wrap it as a gift"


def due(kitchen, model):
    with kitchen.database.read() as connection:
        return triggers.due(connection, model, kitchen.live.config.retraining)


def teach_two(kitchen):
    kitchen.teach(SUNDAYS, "Not on Sundays.")
    return kitchen.teach(GIFTS, "We can.")


def damage(kitchen, model, number):
    with kitchen.database.write() as write:
        base, *_ = family = versions.history(write, model)
        own = set(family[number].files.values()) - set(base.files.values() if number else ())
        write.update(blobs, blobs.c.digest.in_(own), data=b"half writ")


def test_memory_holds_what_the_serving_version_gets_wrong(kitchen):
    sentences = [f"I want a cake for [{each}](event)" for each in ("songkran", "purim")]

    def remembered(server):
        assert all(server.reads("zoe", sentence) for sentence in sentences)
        return len(server.slots.served.reader.shared)

    kitchen.share("songkran")
    assert due(kitchen, SLOTS) is None
    kitchen.share("purim")
    assert remembered(kitchen) == 2
    (version,) = kitchen.train()
    assert (version.status, kitchen.slots.number, due(kitchen, SLOTS)) == ("serving", 1, None)
    assert (
        remembered(kitchen) == remembered(kitchen.replica()) == 2 - version.scores["mastered"] < 2
    )

    undo.roll_back(kitchen.database, SLOTS, None, "olga")
    assert (remembered(kitchen), kitchen.slots.number, due(kitchen, SLOTS)) == (2, 0, None)

    fresh = kitchen.replica(slots=tagger_files() | {"trained": b"again"})
    assert (remembered(fresh), fresh.slots.number, due(fresh, SLOTS)) == (2, 0, triggers.TRAIN)


def test_a_fine_tune_reads_only_the_latest_lessons_and_loses_none(kitchen, monkeypatch):
    monkeypatch.setattr(slot_trainer, "_REPLAYED", 2)
    oldest, *latest = map(kitchen.share, ("songkran", "purim", "nowruz"))
    (version,) = kitchen.train()
    with kitchen.database.read() as connection:
        assert versions.lesson_ids(connection, version, "trained_on") == set(latest)
        assert oldest not in versions.lesson_ids(connection, version, "mastered")
    assert kitchen.reads("zoe", "I want a cake for [songkran](event)")

    # Those that the first version was trained on are now out of sight, and not taken back.
    latest += map(kitchen.share, ("holi", "vesak"))
    (version,) = kitchen.train()
    with kitchen.database.read() as connection:
        assert versions.lesson_ids(connection, version, "trained_on") == set(latest)


def test_a_late_fine_tune_moves_the_weights_half_as_far(tmp_path, monkeypatch):
    def step(seasoned):
        monkeypatch.setattr(slot_trainer, "_SEASONED", seasoned)
        kitchen = Kitchen(Database(f"sqlite:///{tmp_path}/{seasoned}.db"))
        before = kitchen.slots.served.reader.tagger.weights["output"]
        kitchen.share("songkran")
        kitchen.train(force=True)
        assert kitchen.reads("zoe", "I want a cake for [songkran](event)")
        return kitchen.slots.served.reader.tagger.weights["output"] - before

    early, late = step(500), step(0)
    assert abs(early).max() > 0.001
    assert late == pytest.approx(early / 2, abs=1e-5)


def test_the_taggers_thresholds_grow(kitchen):
    for mention in ("songkran", "purim", "nowruz"):
        kitchen.share(mention)
    kitchen.configure("retraining", growth=1.0)
    with kitchen.database.write() as write:
        versions.set_examined(write, versions.serving(write, SLOTS), write.revision)
    found = []
    for mention in ("holi", "vesak", "obon"):
        kitchen.share(mention)
        found.append(due(kitchen, SLOTS))
    assert found == [None, None, triggers.TRAIN]


def test_snapshots_come_less_often_as_they_grow(kitchen):
    kitchen.configure("retraining", growth=25.0)
    found = []
    for number in range(6):
        kitchen.teach(f"is room {number} open today", "It is.")
        if number == 2:
            with kitchen.database.write() as write:
                versions.set_examined(write, versions.serving(write, RESPONSES), write.revision)
        found.append(due(kitchen, RESPONSES))
    assert found[3:] == [None, None, triggers.TRAIN]


def test_lessons_that_a_model_cannot_use_do_not_keep_the_learner_busy(kitchen):
    teach_two(kitchen)
    kitchen.live.serve(versions.INTENTS, responder_files("hours"))
    assert due(kitchen, versions.INTENTS) == triggers.TRAIN
    assert [version.model for version in kitchen.train()] == [RESPONSES]
    assert not any(due(kitchen, model) for model in versions.MODELS)


def test_answers_outlast_a_new_version_a_rollback_and_a_fresh_base(kitchen):
    teach_two(kitchen)
    kitchen.train()
    assert (kitchen.answer(SUNDAYS), kitchen.responses.number) == ("Not on Sundays.", 1)
    undo.roll_back(kitchen.database, RESPONSES, None, "olga")
    assert (kitchen.answer(SUNDAYS), kitchen.responses.number) == ("Not on Sundays.", 0)
    old, kitchen.responses = (
        kitchen.responses,
        kitchen.live.serve(RESPONSES, responder_files("hours")),
    )
    assert kitchen.answer(SUNDAYS) == "Not on Sundays."

    # Rasa goes on using the old model if the new one fails to load.
    answer = kitchen.teach("do you sell candles", "We do.")
    kitchen.catch_up()
    assert answer in old.served.answers


def test_a_snapshot_built_on_the_last_is_the_same_as_one_built_at_once(kitchen):
    teach_two(kitchen)
    kitchen.train()
    kitchen.teach("do you sell candles", "We do.")
    kitchen.teach("are there deliveries on a sunday", "Not on Sundays.")
    (stepwise,) = kitchen.train()
    undo.roll_back(kitchen.database, RESPONSES, 0, "olga")
    (at_once,) = kitchen.train(force=True)
    assert (stepwise.files, stepwise.scores) == (at_once.files, at_once.scores)
    assert stepwise.scores["lessons"] == 4


def test_a_damaged_version_gives_way_and_is_replaced(kitchen):
    teach_two(kitchen)
    kitchen.train()
    kitchen.teach("do you sell candles", "We do.")
    kitchen.train(force=True)
    damage(kitchen, RESPONSES, 2)
    started = kitchen.replica()
    assert (started.answer("do you sell candles"), started.responses.number) == ("We do.", 1)
    started.train()
    assert kitchen.statuses(RESPONSES) == ["retired", "retired", "damaged", "serving"]


def test_the_learner_finds_damage_too_and_a_server_mends_its_base(kitchen):
    teach_two(kitchen)
    kitchen.train()
    damage(kitchen, RESPONSES, 1)
    damage(kitchen, RESPONSES, 0)
    with pytest.raises(versions.DamageError):
        kitchen.train(force=True)
    kitchen.catch_up()
    assert [version.number for version in kitchen.train()] == [2]


def test_a_version_that_this_release_cannot_read_is_passed_over(kitchen):
    teach_two(kitchen)
    with kitchen.database.write() as write:
        files = dict.fromkeys(responder_files(), b"{}")
        versions.publish(write, versions.serving(write, RESPONSES), files, 1, {}, [])
    for server in (kitchen, kitchen.replica()):
        assert (server.answer(GIFTS), server.responses.number) == ("We can.", 0)


def test_a_withdrawal_during_training_is_not_undone_by_its_result(kitchen, monkeypatch):
    gifts = teach_two(kitchen)
    retrain = job.retrain_responder

    def interrupted(database, version):
        write = database.write

        def late():
            database.write = write
            undo.withdraw(database, [gifts], "olga")
            return write()

        monkeypatch.setattr(job, "retrain_responder", retrain)
        database.write = late
        return retrain(database, version)

    monkeypatch.setattr(job, "retrain_responder", interrupted)
    (version,) = kitchen.train(force=True)
    with kitchen.database.read() as connection:
        assert gifts not in versions.lesson_ids(connection, version, "trained_on")
    assert kitchen.answer(GIFTS) is None


def test_a_users_retraction_does_not_unseat_a_version_but_has_it_replaced(kitchen):
    outcome = kitchen.correct("ann", "dana wants [hogmanay](event)")
    with kitchen.database.write() as write:
        base, learned = versions.serving(write, SLOTS), [kitchen.lesson("hogmanay").id]
        versions.publish(write, base, tagger_files(), write.revision, {}, learned)
    kitchen.collect("ann", Outcome(RETRACTION, outcome.message_id, {}))
    assert (kitchen.statuses(SLOTS), due(kitchen, SLOTS)) == (
        ["retired", "serving"],
        triggers.TRAIN,
    )
    kitchen.train()
    assert (kitchen.slots.number, due(kitchen, SLOTS)) == (0, None)


def test_fifty_swaps_keep_no_old_model_alive(kitchen):
    teach_two(kitchen)
    kitchen.train()
    models = []
    for swap in range(50):
        undo.roll_back(kitchen.database, RESPONSES, swap % 2, "olga")
        assert (kitchen.answer(GIFTS), kitchen.responses.number) == ("We can.", swap % 2)
        models.append(weakref.ref(kitchen.responses.served))
    gc.collect()
    assert sum(model() is not None for model in models) == 1


def test_an_action_server_follows_the_store(kitchen):
    follower = Live(kitchen.database, kitchen.live.config)
    handle = follower.follow(SLOTS)
    kitchen.share("songkran")
    follower.sync()
    assert follower.follow(SLOTS, kitchen.slots.base) is handle
    assert handle.served.reader.knowledge.types("songkran") == {"event"}


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_five_hundred_corrections_start_one_job_at_a_time(kitchen, monkeypatch, tmp_path):
    log = tmp_path / "jobs"
    note = f"open({str(log)!r}, 'a').write"
    code = f"import time; {note}('('); time.sleep(0.2); {note}(')')"
    monkeypatch.setattr(worker, "_COMMAND", (sys.executable, "-c", code))

    def work():
        learner = worker.Worker(Database(kitchen.database.address), kitchen.live.config)
        while not done.wait(0.05):
            learner.step()

    done = threading.Event()
    with ThreadPoolExecutor(2) as pool:
        workers = [pool.submit(work) for _ in range(2)]
        try:
            for number in range(500):
                word = "".join(chr(ord("k") + int(digit)) for digit in f"{number // 3:04}")
                kitchen.correct(f"user{number}", f"I want a cake for [{word}](event)")
            eventually(lambda: log.exists() and log.read_text().count(")") > 1)
        finally:
            done.set()
    assert not any(each.exception() for each in workers)
    assert not log.read_text().replace("()", "")
    assert kitchen.reads("zoe", "I want a cake with [kkkl](event)")


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_job_stands_by_for_the_last_lesson_but_not_for_ever(kitchen, monkeypatch, tmp_path):
    log = tmp_path / "jobs"
    code = f"import sys; log = open({str(log)!r}, 'a'); log.write(repr(sys.stdin.readline()))"
    monkeypatch.setattr(worker, "_COMMAND", (sys.executable, "-c", code))
    monkeypatch.setattr(worker, "_STANDBY_SECONDS", 0.2)
    kitchen.configure("retraining", mentions=8)
    learner = worker.Worker(kitchen.database, kitchen.live.config)
    for number, word in enumerate(("onam", "vesak", "purim", "holi", "obon", "tet"), 1):
        kitchen.share(word)
        learner.step()
        assert log.exists() == (number == 6)
    learner.step()
    assert log.read_text() == repr("")

    monkeypatch.setattr(worker, "_STANDBY_SECONDS", 60)
    kitchen.share("nowruz")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(learner.step)
        eventually(lambda: learner._job.poll() is None)
        kitchen.share("imbolc")
        waiting.result()
    assert log.read_text() == repr("") + repr("\n")


def test_a_learner_that_dies_is_started_again_with_backoff(kitchen, monkeypatch, tmp_path):
    starts = tmp_path / "starts"
    code = f"open({str(starts)!r}, 'a').write('x'); raise SystemExit(9)"
    monkeypatch.setattr(worker, "_COMMAND", (sys.executable, "-c", code))
    teach_two(kitchen)
    learner = worker.Worker(kitchen.database, kitchen.live.config)
    with kitchen.database.lock("worker"):
        learner.step()
    assert not starts.exists()
    learner.step()
    learner.step()
    assert starts.read_text() == "x"
    time.sleep(1)
    learner.step()
    assert (starts.read_text(), learner.failures) == ("xx", 2)
