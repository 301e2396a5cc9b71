"""What holds for both learners."""

import dataclasses
import json

import numpy as np
import pytest

from rasa_ojl.errors import ModelError
from rasa_ojl.records import Query
from rasa_ojl.responses.records import Decision, Label, Lesson, Verdict
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from tests.responses.faqs import FAQS, HOURS, PARKING, REFUND, after, answer

PARK = "where can I park"


@pytest.fixture(scope="module", params=["default", "paper"])
def settings(request):
    return ResponderSettings(preset=request.param, encoder="none")


@pytest.fixture(scope="module")
def files(settings):
    return Responder.train(FAQS, settings).to_files()


@pytest.fixture
def trained(files):
    return Responder.from_files(files)


@pytest.fixture
def empty(settings):
    return Responder.train([], settings)


def test_training_questions_are_answered_at_any_point(trained):
    for query, label in FAQS:
        assert answer(trained, query) == label.id
        assert answer(trained, after("hi", "Hello!", query.text.upper() + "?")) == label.id


def test_a_close_paraphrase_is_answered_and_an_unrelated_question_is_not(trained):
    assert answer(trained, "what are your opening hours today") == "hours"
    assert answer(trained, after("hi", "Hello!", "what are your opening hours today")) == "hours"
    assert answer(trained, "should I buy shares?") is None


def test_a_ranking_is_probabilities_best_first(trained):
    for text in ("I forgot my password", "refund or ship", "", "\ud800", "word " * 5000):
        chances = [chance for _, chance in trained.rank_one(Query(text))]
        assert chances == sorted(chances, reverse=True)
        assert min(chances) >= 0 and sum(chances) <= 1.0001


def test_with_no_answers_or_one_it_asks_for_help(empty):
    assert empty.query_one(Query("should I buy shares?"), "1").reason == "no_answers"
    assert empty.query_one(Query("qzxv plorf"), "2").reason == "unintelligible"
    empty.learn_one(1, Query("what are your opening hours"), HOURS)
    assert answer(empty, "should I buy shares?") is None


def test_a_taught_question_is_answered_at_once_in_any_context(empty):
    empty.learn_one(1, after("hi", "How can I help?", PARK), PARKING)
    for query in (Query("Where can I park?"), after("refund?", REFUND.text, PARK)):
        assert empty.query_one(query, "1").reason == "taught"
        assert answer(empty, query) == "parking"


@pytest.mark.parametrize("reply", ["yes", "yes please", "Dana Smith", "55512"])
def test_a_bare_reply_is_answered_only_in_a_matching_context(trained, reply):
    trained.learn_one(1, after("cancel it", "Do you want to cancel?", reply), PARKING)
    assert answer(trained, after("stop it", "Do you want to cancel?", reply)) == "parking"
    assert answer(trained, after("cancel it", "Do you want to order?", reply)) is None
    assert answer(trained, reply) is None


def test_the_later_label_wins_until_it_is_forgotten(trained):
    for number, label in enumerate([PARKING, HOURS, REFUND]):
        trained.learn_one(number, Query(PARK), label)
        assert answer(trained, PARK) == trained.rank_one(Query(PARK))[0][0] == label.id
    trained.forget_one(2)
    assert answer(trained, PARK) == "hours"


def test_a_lesson_overrides_a_training_example(trained):
    trained.learn_one(1, Query("when do you open"), PARKING)
    assert answer(trained, after("hi", "Hello!", "when do you open")) == "parking"


def test_a_forgotten_label_is_never_ranked(trained):
    trained.learn_one(7, Query(PARK), PARKING)
    assert trained.lesson_ids == {7}
    trained.forget_one(7)
    trained.forget_one(7)
    assert not trained.lesson_ids and "parking" not in trained.labels
    assert "parking" not in dict(trained.rank_one(Query(PARK)))
    assert not any(b"parking" in content for content in trained.to_files().values())


def test_a_label_has_its_latest_wording(empty):
    empty.learn_one(1, Query(PARK), PARKING)
    empty.learn_one(2, Query("is there a car park"), Label("parking", "Park in front."))
    assert empty.labels["parking"].text == "Park in front."
    empty.forget_one(2)
    assert empty.labels["parking"] == PARKING


def test_a_frozen_responder_learns_nothing(settings):
    frozen = Responder.train([], dataclasses.replace(settings, learning=False))
    frozen.learn_one(1, Query(PARK), PARKING)
    assert not frozen.labels and not frozen.lesson_ids


def test_replicas_agree_whether_or_not_they_query_or_reload(files):
    lessons = [
        Lesson(i, after("hi", "Hello!", f"{PARK} {i}"), PARKING, Verdict(0.5, True, "check", 0.3))
        for i in range(4)
    ]
    one, other = Responder.from_files(files), Responder.from_files(files)
    one.learn_many(lessons)
    for lesson in lessons:
        other.query_one(lesson.query, "any")
        other.learn_many([lesson])
        other = Responder.from_files(other.to_files())
    assert one.to_files() == other.to_files()
    assert one.query_one(Query("can I park"), "9") == other.query_one(Query("can I park"), "9")


def test_checks_are_drawn_by_turn_id_at_the_stated_rate(trained):
    ids = [str(number) for number in range(200)]
    decisions = trained.query_many([FAQS[0][0]] * len(ids), ids)
    assert np.mean([each.check for each in decisions]) == pytest.approx(
        decisions[0].check_rate, abs=0.1
    )
    assert Decision.from_json(json.loads(json.dumps(dataclasses.asdict(decisions[0])))) in decisions


def test_an_embedding_does_not_depend_on_its_batch(trained):
    short, long = Query("hi"), after("one two three", "four", "five six seven eight nine ten")
    together = trained.embed_many([short, long])
    np.testing.assert_allclose(together[:1], trained.embed_many([short]), atol=1e-5)


def test_retraining_leaves_no_trace_of_a_forgotten_lesson(trained, files):
    trained.learn_one(1, Query(PARK), PARKING, Verdict(0.1, False, "deferred"))
    trained.forget_one(1)
    trained.consolidate()
    assert trained.to_files() == files


def test_strange_files_are_ignored_and_bad_ones_named(files):
    Responder.from_files(files | {"notes.txt": b"?"})
    with pytest.raises(ModelError, match="Upgrade"):
        Responder.from_files(files | {"responder.json": b'{"format": 99}'})
    with pytest.raises(ModelError, match="damaged"):
        Responder.from_files(files | {"responder.safetensors": b"cut short"})
