import asyncio
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rasa.core.tracker_store import SQLTrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import deserialise_events
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ojl.cli.adoption.conversations import offers
from rasa_ojl.errors import DataError, SettingError
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.forgetting import forget
from rasa_ojl.store.database import Database
from tests.adoption.commands import edit, ojl, ojl_json, queue, review

MISSED = "nlu_fallback"


def action(name):
    return {"event": "action", "name": name}


def bot(text, **metadata):
    return {"event": "bot", "text": text, "metadata": metadata}


def turn(text, intent, *after, **parse):
    parse = {"intent": {"name": intent}, "entities": [], **parse}
    user = {"event": "user", "text": text, "parse_data": parse, "message_id": uuid4().hex}
    reply = bot("A response.", utter_action="utter_x")
    return [user, action("utter_x"), reply, action("action_listen"), *after]


SESSION = [action("action_session_start"), {"event": "session_started"}, action("action_listen")]
CHATS = {
    "open": [*turn("do you have gift cards", MISSED), *SESSION, *turn("hi", "greet")],
    "same": turn("Do you have gift cards?", "out_of_scope") + turn("qzxv", MISSED),
    "helped": turn("can I bring my dog", MISSED)
    + turn("I need a human", "talk_to_staff", {"event": "pause"}, bot("Dogs are welcome.")),
    "private": turn(
        "my food for Oslo is late",
        MISSED,
        bot("The Oslo van is on its way."),
        entities=[{"entity": "city", "value": "Oslo"}],
    ),
    "rephrased": turn("whats the damage for a meal", MISSED)
    + turn("whats the price for a meal", "ask_price"),
    "fine": turn("what does it cost", "ask_price"),
}


def keep(chats):
    store = SQLTrackerStore(Domain.load("domain.yml"), db="chats.db")
    for sender, events in chats.items():
        tracker = DialogueStateTracker.from_events(sender, deserialise_events(SESSION + events))
        asyncio.run(store.save(tracker))


def test_past_conversations_fill_the_queue_once(diner):
    keep({**CHATS, "forgotten": turn("is my zorblat ready yet", MISSED)})
    forget(Database(), Config(), "forgotten", "olga")
    assert ojl_json("import", "--conversations") == {"queued": 4, "known": 1, "skipped": []}
    found = {e["text"].lower().rstrip("?"): e for e in queue()}
    assert {
        text: (e.get("answer", e.get("intent")), e["concern"]) for text, e in found.items()
    } == {
        "do you have gift cards": ("", "has no answer yet"),
        "can i bring my dog": ("Dogs are welcome.", None),
        "my food for oslo is late": ("The Oslo van is on its way.", "may be personal: Oslo"),
        "whats the damage for a meal": ("ask_price", None),
    }
    assert found["can i bring my dog"]["supporters"] == ["helped"]
    with pytest.raises(DataError, match="answer is empty"):
        review().approve(found["do you have gift cards"]["id"])
    review().approve(found["do you have gift cards"]["id"], "Yes, at the counter.")
    ojl("add", "--yes")
    assert ojl_json("import", "--conversations")["queued"] == 0


def test_a_store_that_is_not_there_is_named(diner):
    with pytest.raises(SettingError, match="no tracker database at chats.db"):
        ojl("import", "--conversations")
    edit("endpoints.yml", "SQL", "mongo")
    with pytest.raises(SettingError, match="no tracker store that keeps"):
        ojl("import", "--conversations")


texts = st.none() | st.text() | st.sampled_from(["is this a question", "/deny", "a b c" * 500])
events = st.one_of(
    st.builds(turn, texts, st.sampled_from([None, MISSED, "out_of_scope", "deny"])),
    st.builds(lambda text: [bot(text)], texts),
    st.sampled_from(
        [SESSION, [{"event": "pause"}], [{"event": "slot", "name": "a", "value": [1]}]]
    ),
)


@given(st.lists(events, max_size=8))
def test_any_conversation_gives_at_most_one_offer_a_message(parts):
    said = [event for part in parts for event in part]
    assert len(list(offers("ann", said))) <= sum(event["event"] == "user" for event in said)
