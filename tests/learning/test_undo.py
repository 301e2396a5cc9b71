"""Withdrawing, forgetting and retention."""

import time
from dataclasses import replace

import pytest

from rasa_ojl.errors import DataError
from rasa_ojl.learning import collector, forgetting, retention, undo
from rasa_ojl.learning.config import Retention
from rasa_ojl.learning.undo import Scope
from rasa_ojl.records import Example, Turn
from rasa_ojl.store import tickets, versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.lessons import ERASED, PENDING, SHARED, WITHDRAWN
from rasa_ojl.store.tables import blobs, evidence, lessons
from rasa_ojl.store.tables import tickets as ticket_table
from rasa_ojl.store.versions import RESPONSES, SLOTS
from tests.learning.kitchen import Kitchen, example, responder_files
from tests.services import bytes_on_disk

NEW = "I want a cake with [songkran](event)"
IN_A_YEAR = time.time() + 365 * retention.DAY


def forget(kitchen, sender):
    return forgetting.forget(kitchen.database, kitchen.live.config, sender, "olga")


def withdraw(kitchen, **scope):
    return undo.withdraw_taught(kitchen.database, kitchen.live.config, Scope(**scope), "olga")


@pytest.mark.parametrize("erased", [False, True])
def test_a_mention_takes_along_the_sentences_that_followed_from_it(kitchen, erased):
    lesson_id = kitchen.share("songkran")
    meant = example("a pie with [eggs](ingredient) and [figs](ingredient) for [Songkran](event)")
    kitchen.collect("bob", collector.correction("m", replace(meant, spans=meant.spans[1:]), meant))
    assert kitchen.lesson(meant.text).status == SHARED
    forget(kitchen, "ann") if erased else undo.withdraw(kitchen.database, [lesson_id], "olga")
    assert kitchen.lesson(meant.text).status == PENDING
    assert not kitchen.reads("ann", NEW)


def test_an_unknown_lesson_among_those_to_withdraw_changes_nothing(kitchen):
    with pytest.raises(DataError, match="999"):
        undo.withdraw(kitchen.database, [kitchen.share("songkran"), 999], "olga")
    assert kitchen.lesson("songkran").status == SHARED


def test_withdrawing_a_sender_spares_what_stands_without_them(kitchen):
    kitchen.share("purim")
    kitchen.carry_on("troll", "I want a cake for [purim](event)")
    kitchen.share("poison", "troll")
    for sender in ("ann", "bob", "troll"):
        kitchen.correct(sender, NEW)
    withdraw(kitchen, sender="troll")
    found = [kitchen.lesson(text).status for text in ("purim", "poison", "songkran")]
    assert found == [SHARED, WITHDRAWN, PENDING]
    assert [kitchen.reads(s, NEW) for s in ("ann", "troll", "zoe")] == [True, False, False]
    trail = undo.trail(kitchen.database, lesson_id=kitchen.lesson("poison").id)
    assert [(e["who"], e["action"]) for e in trail] == [
        ("olga", "withdrawn"),
        ("olga", "shared"),
        ("troll", "revoked"),
    ]


def test_withdrawing_a_period(kitchen):
    times = []
    for mention in ("purim", "poison", "nowruz"):
        times.append(time.time())
        kitchen.share(mention, mention)
    withdraw(kitchen, since=times[1], until=times[2])
    shared = kitchen.rows(lessons, lessons.c.status == SHARED)
    assert [row.text for row in shared] == ["purim", "nowruz"]
    with pytest.raises(DataError):
        withdraw(kitchen)


def test_an_answer_expires(kitchen):
    answer = kitchen.teach("are you open today", "Until noon.")
    kitchen.train(force=True)
    for seconds, expected in ((600, "Until noon."), (-1, None)):
        with kitchen.database.write() as write:
            write.update(lessons, lessons.c.id == answer, expires_at=write.now + seconds)
        retention.expire(kitchen.database)
        assert kitchen.answer("are you open today") == expected
    assert kitchen.statuses(RESPONSES) == ["serving", "purged"]


def test_a_forgotten_sender_is_nowhere_and_predictions_match_a_rebuild(kitchen, tmp_path):
    def others_teach(server):
        server.share("purim")
        server.share("nowruz", "bob")
        server.teach("do you deliver on sundays", "Not on Sundays.")

    def predictions(server):
        texts = ["I want a cake with zorblax", "a tart for purim or nowruz", "do you deliver it"]
        spans = [s for text in texts for s in server.heard("xena-77", text).spans]
        ranked = [c for text in texts for c in server.selection(text)["candidates"]]
        odds = [s.confidence for s in spans] + [c["confidence"] for c in ranked]
        return spans, [c["text"] for c in ranked], pytest.approx(odds, abs=1e-4)

    kitchen.share("zorblax", "xena-77")
    kitchen.teach("do you sell zorblax", answer := "Zorblax is sold out.", "xena-77")
    others_teach(kitchen)
    kitchen.correct("xena-77", "I want a cake for [purim](event)")
    kitchen.open_ticket("xena-77", "is zorblax safe")
    kitchen.open_ticket("bob", "is it sold out", (Turn("bot", answer),))
    assert [version.status for version in kitchen.train()] == ["serving", "serving"]
    assert b"zorblax" in bytes_on_disk(kitchen.database) and kitchen.live.is_held("xena-77")

    done = forget(kitchen, "xena-77")
    kitchen.database.erase_free_pages()
    kitchen.train()
    assert (done.tickets, done.kept > 0) == (1, True)
    left = bytes_on_disk(kitchen.database) + b"".join(row.data for row in kitchen.rows(blobs))
    assert b"zorblax" not in left.lower() and b"xena-77" not in left
    assert not kitchen.live.is_held("xena-77") and kitchen.live.is_held("bob")

    rebuilt = Kitchen(Database(f"sqlite:///{tmp_path}/rebuilt.db"))
    others_teach(rebuilt)
    rebuilt.train(force=True)
    *got, odds = predictions(kitchen)
    assert (*got, odds.expected) == predictions(rebuilt)
    for model in (SLOTS, RESPONSES):
        assert [undo.roll_back(s.database, model, None, "").number for s in (kitchen, rebuilt)] == [
            0,
            0,
        ]
        with pytest.raises(DataError):
            undo.roll_back(kitchen.database, model, 1, "olga")
    *got, odds = predictions(kitchen)
    assert (*got, odds.expected) == predictions(rebuilt)


def test_a_forgotten_senders_old_conversation_teaches_nothing_but_a_new_one_does(kitchen):
    collected = kitchen.correct("ann", NEW)
    unsaved = collector.correction("late", Example(example(NEW).text), example(NEW))
    forget(kitchen, "ann")
    for outcome in (collected, unsaved):
        kitchen.collect("ann", outcome)
    assert not kitchen.rows(evidence) and not kitchen.reads("ann", NEW)
    kitchen.correct("ann", NEW)
    assert kitchen.reads("ann", NEW)


def test_an_approved_lesson_does_not_outlive_its_only_author(kitchen):
    kitchen.share("songkran")
    kitchen.carry_on("bob", NEW)
    forget(kitchen, "ann")
    assert not kitchen.reads("bob", NEW) and not kitchen.rows(lessons, lessons.c.status == SHARED)


def test_retention_removes_only_what_is_old_and_out_of_use(kitchen):
    kitchen.share("purim")
    kitchen.correct("ann", NEW)
    vote = kitchen.carry_on("bob", "I want a cake for [nowruz](event)")
    kitchen.review.reject(kitchen.share("poison", "troll"))
    closed, waiting = (kitchen.open_ticket(sender, "hello there") for sender in ("bob", "cy"))
    with kitchen.database.write() as write:
        tickets.add_message(write, tickets.get(write, closed), "operator", "Bye.")
        tickets.close(write, tickets.get(write, closed))

    def left():
        mentions = kitchen.rows(lessons, lessons.c.kind == "mention", lessons.c.status != ERASED)
        kitchen.catch_up()
        return [row.text for row in mentions], [row.id for row in kitchen.rows(ticket_table)]

    retention.sweep(kitchen.database, Retention())
    assert left() == (["purim", "songkran", "nowruz", "poison"], [closed, waiting])
    assert kitchen.live.has_mail("bob")
    retention.sweep(kitchen.database, Retention(), IN_A_YEAR)
    kitchen.collect("bob", vote)
    assert left() == (["purim", "songkran"], [waiting])
    assert kitchen.reads("ann", NEW) and not kitchen.live.has_mail("bob")


def test_retention_keeps_the_base_the_serving_version_and_a_way_back(kitchen):
    def with_files():
        with kitchen.database.read() as connection:
            return [v.number for v in versions.history(connection, RESPONSES) if v.files]

    kitchen.live.serve(RESPONSES, files := responder_files("hours"))
    for number in range(1, 6):
        with kitchen.database.write() as write:
            own = files | {"own": bytes([number])}
            versions.publish(write, versions.serving(write, RESPONSES), own, number, {}, [])
    retention.sweep(kitchen.database, Retention(versions=3))
    assert with_files() == [0, 2, 3, 4, 5]
    retention.sweep(kitchen.database, Retention(), IN_A_YEAR)
    assert with_files() == [0, 4, 5]
    kept = {row.data for row in kitchen.rows(blobs)}
    assert kept == {*kitchen.slots.files.values(), *files.values(), b"\4", b"\5"}
