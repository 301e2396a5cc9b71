"""The wrapper around Rasa's real tracker stores, in this process."""

import json
import uuid
from dataclasses import asdict

import pytest
from rasa.core.tracker_store import create_tracker_store
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, Event, Restarted, SessionStarted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker, EventVerbosity
from rasa.utils.endpoints import EndpointConfig

from rasa_ojl.cli.forget import _delete_conversation
from rasa_ojl.learning import collector, dialogue, forgetting, recovery
from rasa_ojl.learning.runtime import Runtime
from rasa_ojl.records import Example
from rasa_ojl.server import conversations, tracker_store
from rasa_ojl.server.sql_store import EVENTS
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import checks, evidence
from tests.learning.kitchen import Kitchen, example
from tests.services import postgres, redis_server

NEW = "I want a cake with [zorblax](event)"
DURABLE = ["sqlite", "postgresql", "redis"]


@pytest.fixture
def kitchen(tmp_path, monkeypatch):
    kitchen = Kitchen(Database(f"sqlite:///{tmp_path}/ojl.db"))
    runtime = Runtime()
    runtime.live = kitchen.live
    monkeypatch.setattr(runtime, "serve", lambda: kitchen.live)  # With no threads.
    monkeypatch.setattr(tracker_store, "runtime", lambda: runtime)
    return kitchen


@pytest.fixture
def settings(request, tmp_path):
    if request.param == "redis":
        address = {"url": "127.0.0.1", "port": redis_server().port}
        return {"type": "redis", **address, "key_prefix": uuid.uuid4().hex}
    if request.param == "postgresql":
        return {"type": "sql", "url": postgres().new_database()}
    return {"type": "sql", "db": f"{tmp_path}/events.db"} if request.param == "sqlite" else {}


def wrapper(settings):
    return tracker_store.LearningTrackerStore(Domain.empty(), store=settings)


def corrected(sender="ann"):
    meant, tracker = example(NEW), DialogueStateTracker(sender, [])
    outcome = collector.correction("first", Example(meant.text), meant, "second")
    for event in (
        UserUttered(meant.text, message_id="first"),
        UserUttered("zorblax is an event", message_id="second"),
        Event.from_parameters(json.loads(json.dumps(dialogue.outcome_event(**asdict(outcome))))),
        ActionExecuted("action_listen"),
    ):
        tracker.update(event)
    return tracker


def votes(kitchen):
    return len(kitchen.rows(evidence, evidence.c.lesson_id == kitchen.lesson("zorblax").id))


@pytest.mark.parametrize("settings", ["memory", *DURABLE], indirect=True)
async def test_saving_five_times_and_restarting_is_one_lesson_and_one_vote(kitchen, settings):
    tracker, store = corrected(), wrapper(settings)
    for each in (store, store, store, wrapper(settings), wrapper(settings)):
        await each.save(tracker)
    tracker.update(UserUttered("/restart"))
    tracker.update(Restarted())
    await store.save(tracker)
    assert votes(kitchen) == 1 and kitchen.reads("ann", NEW)


@pytest.mark.parametrize("settings", ["sqlite", "postgresql"], indirect=True)
async def test_our_sql_store_writes_and_reads_what_rasas_does(settings):
    domain = Domain.from_dict({"intents": ["greet"]})
    stores = {
        "ours": conversations.open_wrapped(settings, domain),
        "rasa": create_tracker_store(EndpointConfig.from_dict(settings), domain),
    }
    assert await stores["ours"].retrieve("ours") is None
    for turn in (
        corrected().events,
        [],
        [ActionExecuted("action_session_start"), SessionStarted()],
        [UserUttered("hé", {"name": "greet"}), ActionExecuted("action_listen")],
    ):
        for sender, store in stores.items():
            tracker = await store.retrieve(sender) or DialogueStateTracker(sender, [])
            tracker.update_with_events(list(turn), domain, override_timestamp=False)
            await store.save(tracker)
        ours, theirs = [await store.retrieve("ours") for store in stores.values()]
        assert ours.events and ours.current_state(EventVerbosity.ALL) == theirs.current_state(
            EventVerbosity.ALL
        )
    with stores["rasa"].session_scope() as session:
        rows = session.execute(EVENTS.select().order_by(EVENTS.c.id)).all()
    ours, theirs = ([row[2:] for row in rows if row.sender_id == sender] for sender in stores)
    assert len(ours) == 8 and ours == theirs


async def test_a_check_is_drawn_once_though_another_replica_reads_it_later(kitchen):
    kitchen.teach("do you sell candles", "We do.")
    selection = kitchen.selection("do you sell candles")
    selection["decision"] |= {"check": True, "check_rate": 0.1}
    tracker = DialogueStateTracker("bob", [])
    tracker.update(UserUttered("do you sell candles", parse_data={dialogue.SELECTION: selection}))
    tracker.update(Event.from_parameters(dialogue.outcome_event("answer")))
    for slots in ({}, {"name": "Bobby"}):
        tracker.current_slot_values = slots.copy
        await wrapper({}).save(tracker)
    assert len(kitchen.rows(checks)) == 1


@pytest.mark.parametrize("settings", DURABLE, indirect=True)
async def test_what_a_dead_server_left_in_an_ended_session_is_collected(kitchen, settings):
    store, tracker = conversations.open_wrapped(settings), corrected()
    tracker.update(ActionExecuted("action_session_start"))
    tracker.update(SessionStarted())
    await store.save(tracker)
    for _ in range(2):
        recovery.recover(kitchen.live, lambda moment: conversations.active_since(store, moment))
    assert votes(kitchen) == 1


@pytest.mark.parametrize("settings", ["memory", *DURABLE], indirect=True)
async def test_a_forgotten_conversation_is_deleted_and_teaches_nothing(kitchen, settings, tmp_path):
    store, old = wrapper(settings), corrected()
    await store.save(old)
    await store.store.save(corrected("bob"))
    forgetting.forget(kitchen.database, kitchen.live.config, "ann", "olga")
    _delete_conversation(settings, "ann")
    if settings:
        assert await store.store.retrieve_full_tracker("ann") is None
    if "db" in settings:
        assert b"ann" not in (tmp_path / "events.db").read_bytes().replace(b"channel", b"")
    await wrapper(settings).save(old)  # A turn that was under way.
    kitchen.live.sync()
    assert await store.retrieve("ann") is None and await store.retrieve("bob") is not None
    assert not kitchen.rows(evidence)


@pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
async def test_a_conversation_outlives_a_lost_connection(kitchen, settings):
    store = wrapper(settings)
    await store.save(corrected())
    name = settings["url"].rpartition("/")[2]
    postgres().execute(
        f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
    )
    assert (await store.retrieve("ann")).latest_message.text == "zorblax is an event"


@pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
async def test_a_failed_save_keeps_the_lesson_and_quotes_nobody(kitchen, settings):
    store = wrapper(settings)
    refusal = "CREATE TRIGGER no BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'full'); END"
    store.store.engine.execute(refusal)
    with pytest.raises(Exception, match="full") as raised:
        await store.save(corrected())
    assert "zorblax" not in str(raised.value) and votes(kitchen) == 1
