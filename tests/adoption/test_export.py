import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rasa.core.nlg.interpolator import interpolate_text
from rasa.shared.nlu.training_data.loading import load_data

from rasa_ojl.cli.adoption import entries
from rasa_ojl.cli.adoption.entries import ANSWER, EXAMPLE, MENTION, Entry
from rasa_ojl.errors import DataError
from rasa_ojl.learning import kinds
from rasa_ojl.learning.selection import select
from rasa_ojl.learning.served import build, catch_up
from rasa_ojl.records import Example, Mention, Query, Span, Turn
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store import curriculum, lessons, versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import lessons as table
from tests.adoption.commands import ojl, ojl_json, review, share, source, teach

FILE = Path("data/ojl_learned.yml")
AWKWARD = [
    "see [menu](page2)",
    "milk [2%]",
    "${HOME}",
    "a\u2028b",
    "a\x07b",
    "C:\\users",
    "{} {x} }",
]


def exported():
    return load_data(str(FILE))


def reasons():
    return {each["text"]: each["reason"] for each in ojl_json("export", "--yes")["skipped"]}


def test_each_kind_of_lesson_reads_back_through_rasa(diner):
    teach("do you have a terrace", "Yes.\nrules: no smoking")
    share(kinds.slot_draft(Mention("pad thai", "dish")))
    spans = Span(7, 12, "dish"), Span(16, 20, "city", role="to")
    share(kinds.slot_draft(Example("I need ramen in Bern", spans, intent="order")))
    share(kinds.slot_draft(Pattern.of(Example("I need ramen in Bern", spans))))
    share(kinds.slot_draft(Pattern(Pattern.parse("make it $city").chunks, ("city",), "inform")))
    share(kinds.intent_draft("whats the damage", "ask_price"))
    with Database().write() as write:
        lessons.record(write, kinds.slot_draft(Mention("unapproved", "dish")), source())

    counts = {"examples": 4, "mentions": 1, "answers": 1}
    assert ojl_json("export") == {"file": str(FILE), **counts, "skipped": []}
    data = exported()
    said = {message.get("text"): message for message in data.training_examples}
    label = said["do you have a terrace"].get("intent_response_key")
    assert data.responses == {f"utter_{label}": [{"text": "Yes.\nrules: no smoking"}]}
    assert data.lookup_tables == [{"name": "dish", "elements": ["pad thai"]}]
    found = [
        (e["value"], e["entity"], e.get("role"))
        for e in said["I need ramen in Bern"].get("entities")
    ]
    assert found == [("ramen", "dish", None), ("Bern", "city", "to")]
    (filled,) = (message for text, message in said.items() if text.startswith("make it"))
    assert filled.get("metadata") == {"intent": {"requested_slots": ["city"]}}
    assert said["whats the damage"].get("intent") == "ask_price"
    first = FILE.read_bytes()
    ojl("export")
    assert FILE.read_bytes() == first


def test_awkward_text_reads_back_the_same_or_is_named(diner):
    for letter, text in zip("abcdefg", AWKWARD, strict=True):
        teach(f"what about {text}", f"Plain answer {letter}.")
        teach(f"plain question {letter}", text)
        share(kinds.slot_draft(Mention(text, "dish")))
    skipped, data = reasons(), exported()
    questions = {message.get("text") for message in data.training_examples}
    answers = {interpolate_text(variants[0]["text"], {}) for variants in data.responses.values()}
    assert not data.entities
    for text in AWKWARD:
        assert (f"what about {text}" in questions) != (f"what about {text}" in skipped)
        assert (text in answers and text in data.lookup_tables[0]["elements"]) != (text in skipped)
    assert {"${HOME}", "{} {x} }", "see [menu](page2)", "milk [2%]"} <= answers


@settings(max_examples=30)
@given(
    st.lists(
        st.text(st.sampled_from("ab []{}():$\\u#\"'\n\x85\ufeff🍰") | st.characters()), max_size=4
    )
)
def test_what_passes_the_check_is_read_back(texts):
    every = [Entry(EXAMPLE, "faq", text, ()) for text in texts]
    every += [Entry(MENTION, "dish", text) for text in texts]
    every += [Entry(ANSWER, f"utter_faq/a{n}", text) for n, text in enumerate(texts)]
    good = set(every) - set(entries.unreadable(every))
    assert entries.read(entries.render(good)) == good


def test_what_training_data_cannot_hold_stays_in_the_store(diner):
    teach("is my ramen coming", "Your ramen is.", entities={"$dish_1$": "ramen"})
    teach("yes", "Then press the button.", history=(Turn("bot", "Is it on?"),))
    teach("I'm Dana, is there parking", "Behind the house.")
    teach("how much is that one", "Five.")
    teach("how much is that one", "Six.")
    teach("what does it cost", "Nothing.")
    share(kinds.slot_draft(Mention("red", "colour")))
    offer = teach("is there an offer", "Half price today.")
    with Database().write() as write:
        write.update(table, table.c.id == offer, expires_at=time.time() + 3600)
    assert (
        reasons().items()
        >= {
            "Your $dish_1$ is.": "it has placeholders",
            "yes": "it means little without its conversation",
            "I'm Dana, is there parking": "it may be personal",
            "Behind the house.": "no question is exported",
            "how much is that one": "the same words have another meaning too",
            "what does it cost": "your data has it otherwise, under ask_price: correct it there",
            "red": "the data annotates no entity colour",
            "Half price today.": "it expires",
        }.items()
    )
    assert not FILE.exists()


def test_nothing_is_overwritten_unasked(diner, monkeypatch):
    answer = teach("do you have a terrace", "Yes, a zorblat one.")
    with pytest.raises(DataError, match="not written by `export`"):
        ojl("export", "--out", "data/nlu.yml", "--yes")
    ojl("export")
    review().reject(answer)
    monkeypatch.setattr("builtins.input", lambda question: "n")
    assert ojl("export") == "Nothing was written.\n" and "zorblat" in FILE.read_text()
    ojl("export", "--yes")
    assert "zorblat" not in FILE.read_text() and exported().is_empty()


def trained_again(model):
    """What `rasa train` makes of the export, with the store's lessons laid over it."""
    name = "intent" if model == versions.INTENTS else "intent_response_key"
    pairs = [(m.get("text"), m.get(name)) for m in exported().training_examples]
    examples = [(Query(text), Label(label, label)) for text, label in pairs]
    served = build(model, Responder.train(examples, ResponderSettings(encoder="none")).to_files())
    with Database().read() as connection:
        catch_up(served, curriculum.changed_since(connection, 0))
    return served


def test_an_exported_answer_counts_once_and_can_still_be_withdrawn(diner):
    question = "do you have a terrace"
    answer = teach(question, "Yes, in summer.")
    teach("is there any parking", "Behind the house.")
    ojl("export")
    assert not trained_again(versions.INTENTS).responder.lesson_ids
    selection = select(trained_again(versions.RESPONSES), Query(question), {}, "turn")
    assert selection["sure"]
    assert [c["text"] for c in selection["candidates"]] == ["Yes, in summer.", "Behind the house."]
    review().reject(answer)
    selection = select(trained_again(versions.RESPONSES), Query(question), {}, "turn")
    assert [c["text"] for c in selection["candidates"]] == ["Behind the house."]
