"""Who may teach what."""

import pytest

from rasa_ojl.errors import LimitError
from rasa_ojl.learning.collector import RETRACTION, Outcome
from rasa_ojl.store.lessons import ANONYMOUS, PENDING, SHARED, WITHDRAWN
from rasa_ojl.store.tables import evidence, lessons

NEW = "I want a cake with [songkran](event)"
POSITIVE_NUTS = "I want a cake without [nuts](ingredient)"


def test_a_confirmed_mention_is_shared_at_once_but_not_its_sentence(kitchen):
    kitchen.correct("ann", "dana at number 12 wants [hogmanay](event)")
    shared = kitchen.rows(lessons, lessons.c.status == SHARED)
    assert [(row.kind, row.text) for row in shared] == [("mention", "hogmanay")]
    assert kitchen.reads("bob", "I want a cake with [hogmanay](event)")


def test_any_other_mention_is_its_authors_until_three_senders_agree(kitchen):
    for sender in ("ann", "ann", "ann", ANONYMOUS, "bob"):
        kitchen.correct(sender, NEW)
    assert kitchen.reads("ann", NEW) and kitchen.reads("bob", NEW)
    assert not kitchen.reads("dee", NEW) and not kitchen.reads(ANONYMOUS, NEW)
    kitchen.correct("cy", NEW)
    assert kitchen.replica().reads("dee", NEW)


def test_carrying_on_is_a_vote_and_gives_no_memory(kitchen):
    kitchen.correct("ann", NEW)
    kitchen.carry_on("bob", NEW)
    assert not kitchen.reads("bob", NEW)
    kitchen.carry_on("cy", NEW)
    assert kitchen.lesson("songkran").status == SHARED


@pytest.mark.parametrize("lie", [POSITIVE_NUTS, "I want a cake with [eggs](event)"])
def test_no_number_of_senders_overrides_the_training_data(kitchen, lie):
    for number in range(30):
        kitchen.correct(f"troll{max(number - 10, 0)}", lie)
    assert kitchen.reads("troll0", lie) and not kitchen.reads("ann", lie)
    shared = kitchen.rows(lessons, lessons.c.status == SHARED)
    assert all(row.body == {"text": "nuts", "type": "ingredient"} for row in shared)
    kitchen.review.approve(kitchen.rows(lessons, lessons.c.kind == "example")[0].id)
    assert kitchen.reads("ann", lie)


def test_sharing_by_vote_can_be_limited_and_switched_off(kitchen):
    def vote(mention):
        for sender in "abc":
            kitchen.correct(sender, f"I want a cake for [{mention}](event)")
        return kitchen.lesson(mention).status

    kitchen.configure("sharing", max_per_hour=1)
    assert [vote("songkran"), vote("purim")] == [SHARED, PENDING]
    kitchen.configure("sharing", max_per_hour=100, by_vote=False)
    assert vote("nowruz") == PENDING


def test_votes_do_not_bring_back_what_an_operator_withdrew(kitchen):
    kitchen.review.reject(kitchen.share("songkran"))
    for sender in "abcd":
        kitchen.correct(sender, NEW)
    assert kitchen.lesson("songkran").status == WITHDRAWN
    assert kitchen.reads("a", NEW)
    assert not kitchen.reads("ann", "a tart with [songkran](event) please")


def test_one_sender_cannot_put_an_older_shared_lesson_over_a_newer(kitchen):
    kitchen.share("songkran")
    kitchen.correct("bob", "I want a cake with [songkran](ingredient)")
    kitchen.review.approve(kitchen.lesson("songkran").id)
    before = kitchen.heard("cy", "songkran")
    kitchen.correct("troll", "something to bake for [songkran](event)")
    assert kitchen.heard("cy", "songkran") == before


def test_an_outcome_is_collected_once(kitchen):
    outcome = kitchen.correct("ann", NEW)
    before = kitchen.rows(evidence)
    for each in (kitchen, kitchen, kitchen.replica()):
        each.collect("ann", outcome)
    assert kitchen.rows(evidence) == before


def test_a_retracted_correction_leaves_every_replica_and_stays_away(kitchen):
    replica, outcome = kitchen.replica(), kitchen.correct("ann", NEW)
    kitchen.carry_on("bob", NEW)
    assert replica.reads("ann", NEW)
    kitchen.collect("ann", Outcome(RETRACTION, outcome.message_id, {}))
    kitchen.collect("ann", outcome)
    assert not replica.reads("ann", NEW)


def test_a_sender_has_a_daily_allowance_that_chatting_does_not_use_up(kitchen):
    kitchen.configure("limits", lessons_per_sender=2)
    for _ in range(3):
        kitchen.carry_on("ann", NEW)
    kitchen.correct("ann", NEW)
    with pytest.raises(LimitError, match="lessons_per_sender"):
        kitchen.correct("ann", "I want a cake for [purim](event)")
    assert not kitchen.rows(lessons, lessons.c.text == "purim")


def test_long_messages_and_sender_ids_teach_nothing(kitchen):
    for sender, text in (("a" * 5000, NEW), ("ann", NEW + " and" * 300)):
        with pytest.raises(LimitError):
            kitchen.correct(sender, text)
    assert not kitchen.rows(lessons)


def test_an_operators_answer_is_everyones_unless_it_is_personal(kitchen):
    replica = kitchen.replica()
    kitchen.teach("do you deliver on sundays", "Not on Sundays.")
    assert replica.answer("do you deliver on sundays") == "Not on Sundays."
    with pytest.raises(IndexError):
        kitchen.teach("where is my parcel", "Call 020 7946 0958.")
    assert replica.answer("where is my parcel") is None
