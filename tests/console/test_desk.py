"""Sharing the inbox between operators, and answering several people at once."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.features.encoder import NoEncoder
from rasa_ojl.features.sentence import quantise
from rasa_ojl.learning import grouping
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.desk import Desk, Reply
from rasa_ojl.learning.editing import Edit, Editor
from rasa_ojl.learning.review import Review
from rasa_ojl.store import operators
from tests.console import stock


@pytest.fixture
def desks(database):
    return Desk(database, Config(), "ada"), Desk(database, Config(), "bob")


def test_a_claim_keeps_others_out_until_it_is_released_or_taken_over(database, desks):
    (ada, bob), ticket = desks, stock.ticket(database, "uma", "where is it?")
    ada.claim(ticket)
    for attempt in (bob.claim, bob.release, bob.close, lambda i: bob.reply(i, Reply("Here."))):
        with pytest.raises(ConflictError, match="ada has"):
            attempt(ticket)
    ada.release(ticket)
    bob.claim(ticket)
    ada.claim(ticket, take_over=True)
    assert ada.ticket(ticket)["operator"] == "ada" and stock.mail(database, "uma") == []


def test_others_get_the_reusable_form_with_their_own_values(database, desks):
    ada, bob = desks
    cities = {"uma": "Leeds", "vic": "York", "wes": None, "xia": "Hull"}
    first, *rest = [
        stock.ticket(database, who, f"do you ship to {c}?", entities={"$city_1$": c} if c else {})
        for who, c in cities.items()
    ]
    bob.claim(rest[2])
    reply = Reply("We ship to Leeds.", teach=True, also=(*rest, rest[0], first))
    reasons = [None, "no value for a placeholder", "bob has it"]
    assert [each["skipped"] for each in ada.preview(first, reply)["also"]] == reasons
    assert [each["skipped"] for each in ada.reply(first, reply)["also"]] == reasons
    sent = [stock.mail(database, who) for who in cities]
    assert sent == [["We ship to Leeds."], ["We ship to York."], [], []]
    assert [each["sender"] for each in ada.inbox()] == ["wes", "xia"]


@pytest.mark.parametrize(
    "reply", [{"text": "Write to uma@x.example", "teach": True}, {"text": "Hi"}]
)
def test_what_is_personal_or_untaught_goes_to_nobody_else(database, desks, reply):
    first, second = (stock.ticket(database, who, "who do I write to?") for who in ("uma", "vic"))
    with pytest.raises(DataError, match="nothing was sent"):
        desks[0].reply(first, Reply(**reply, also=(second,)))
    assert stock.mail(database, "uma") == stock.mail(database, "vic") == []


def test_a_suggestion_shows_what_it_would_send_today(database, desks):
    edited, gone = (stock.answer(database, "when?", text) for text in ("At nine.", "Never."))
    options = [stock.candidate(edited, "At nine."), stock.candidate(gone, "Never.")]
    ticket = stock.ticket(database, "uma", "what time?", candidates=options)
    Editor(database, "ada").edit(edited, Edit("At ten."))
    Review(database, "ada").reject(gone)
    assert [each["sends"] for each in desks[0].ticket(ticket)["candidates"]] == ["At ten.", None]
    assert desks[0].preview(ticket, Reply(pick=1))["reusable"] == "At ten."


def test_like_questions_are_grouped_and_short_ones_never(database, monkeypatch):
    asked = [
        "when are you open today",
        "yes",
        "do you sell gift cards",
        "When are you open?",
        "yes",
    ]
    ids = [stock.ticket(database, f"user {i}", text) for i, text in enumerate(asked)]

    def inbox(seconds):
        monkeypatch.setattr(grouping, "SLICE_SECONDS", seconds)
        found = grouping.grouped_inbox(database, grouping.Likeness(NoEncoder()), 10)
        return found["complete"], [[ids.index(t["id"]) for t in each] for each in found["groups"]]

    assert inbox(60) == (True, [[0, 3], [1], [2], [4]])
    assert inbox(0) == (False, [[0], [1], [2], [3], [4]])


@given(st.lists(st.none() | st.floats(0, 3.1), max_size=20))
def test_each_question_is_in_one_group_and_like_its_first(angles):
    vectors = [None if a is None else quantise(np.array([np.cos(a), np.sin(a)])) for a in angles]
    groups = grouping.group(vectors)
    assert sorted(i for each in groups for i in each) == list(range(len(angles)))
    for first, *rest in groups:
        assert all(np.cos(angles[first] - angles[i]) > grouping.SAME_QUESTION - 0.02 for i in rest)


@pytest.mark.parametrize("name", ["", " ", "(votes)", "a\x1b[2J", "n" * 61, "a\udcff"])
def test_a_name_that_could_mislead_is_refused(database, name):
    with pytest.raises(DataError, match="cannot be a name"), database.write() as write:
        operators.add(write, name, "ada")
