"""Whatever users do, in any order."""

import itertools
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ojl.errors import LimitError
from rasa_ojl.learning import collector, forgetting, undo
from rasa_ojl.records import Example, Span
from rasa_ojl.slots.repair import MAX_QUESTIONS, NO_TYPE, propose
from rasa_ojl.store.database import Database
from rasa_ojl.store.lessons import ERASED
from rasa_ojl.store.tables import lessons
from rasa_ojl.text import tokenize
from tests.learning.kitchen import Kitchen
from tests.services import postgres

SENDERS = ["ann", "bob", "cy", "default"]
SENTENCES = [
    f"I want a cake {word} [{mention}]({type_})"
    for word in ("with", "for")
    for mention in ("songkran", "hogmanay")
    for type_ in ("event", "ingredient")
]
ACTS = ["correct"] * 4 + ["carry_on", "approve", "reject", "retract", "withdraw", "forget"]
_numbers = itertools.count()


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*map(st.sampled_from, (ACTS, SENDERS, SENTENCES))), min_size=6, max_size=20)
)
def test_a_running_server_reads_like_one_that_has_just_started(tmp_path_factory, steps):
    kitchen = Kitchen(Database(f"sqlite:///{tmp_path_factory.mktemp('steps')}/ojl.db"))
    store, latest = (kitchen.database, kitchen.live.config), {}
    for act, sender, sentence in steps:
        known = kitchen.rows(lessons, lessons.c.status != ERASED)
        if act in ("correct", "carry_on"):
            latest[sender] = getattr(kitchen, act)(sender, sentence).message_id
        elif act in ("approve", "reject") and known:
            getattr(kitchen.review, act)(known[SENTENCES.index(sentence) % len(known)].id)
        elif act == "retract" and sender in latest:
            kitchen.collect(sender, collector.Outcome(collector.RETRACTION, latest[sender], {}))
        elif act == "withdraw":
            undo.withdraw_taught(*store, undo.Scope(sender), "olga")
        elif act == "forget":
            forgetting.forget(*store, sender, "olga")
        kitchen.live.sync()
    started = kitchen.replica()
    for sender, sentence in itertools.product(SENDERS, SENTENCES):
        assert kitchen.reads(sender, sentence) == started.reads(sender, sentence)


ODD = st.text(st.characters(exclude_categories=()), max_size=8)
WORDS = st.sampled_from(
    ["with", "without", "no", "nuts", "is an event", "{}", "\0", "🍰", "鸡蛋", ","]
)
TEXT = st.lists(WORDS | ODD, max_size=6).map(" ".join)
TYPES = st.sampled_from([None, "event", "ingredient", "negative_ingredient"])


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def fuzzed(request, tmp_path_factory):
    on_disk = f"sqlite:///{tmp_path_factory.mktemp('fuzz')}/ojl.db"
    return Kitchen(Database(on_disk if request.param == "sqlite" else postgres().new_database()))


@settings(max_examples=150)
@given(sender=ODD.filter(bool), text=TEXT, rephrase=TEXT, data=st.data())
def test_no_text_crashes_repair_or_the_collector(fuzzed, sender, text, rephrase, data):
    heard, reader = fuzzed.heard(sender, text), fuzzed.slots.served.reader
    typed = [(token, data.draw(TYPES)) for token in tokenize(text)]
    readings = [Example(text, tuple(Span(t.start, t.end, type_) for t, type_ in typed if type_))]
    # Drawn ahead, since whether a question comes depends on what earlier cases have taught.
    clicks = [data.draw(st.sampled_from([NO_TYPE, *reader.titles])) for _ in range(MAX_QUESTIONS)]
    if proposal := propose(heard, rephrase, reader, reader.titles):
        while proposal.question:
            proposal = proposal.answer(clicks.pop(), reader)
        readings.append(proposal.example)
    for meant in readings:
        with suppress(LimitError):
            outcome = fuzzed.collect(
                sender, collector.correction(f"m{next(_numbers)}", heard, meant)
            )
            with fuzzed.database.read() as connection:
                assert not collector.uncollected(connection, sender, [outcome])
