from itertools import product

import numpy as np
import pytest
from scipy.special import softmax

from rasa_ojl.records import Query, Turn
from rasa_ojl.responses.prior import Prior
from rasa_ojl.responses.records import Label, Lesson
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings

FEATURES = ["price", "weight", "colour", "screen", "camera", "battery", "memory", "warranty"]
OPENINGS = ("Show me {}", "I saw {} online", "Tell me about {}", "My friend has {}")


def turn(feature, number, opening=OPENINGS[0], asked="Which feature?"):
    item = f"$item_{number}$"
    history = (Turn("user", opening.format(item)), Turn("bot", asked))
    answer = f"Here is the {feature} of {item}."
    return Query(feature, history), Label(answer, answer)


def taught(without=()):
    responder = Responder.train([], ResponderSettings(encoder="none"))
    turns = [turn(*each) for each in product(FEATURES, (1, 2, 3), OPENINGS)]
    responder.learn_many([Lesson(i, *each) for i, each in enumerate(turns) if i not in without])
    return responder


def consolidated(responder):
    responder.consolidate()
    return responder.to_files()


@pytest.fixture(scope="module")
def saved():
    return consolidated(taught())


@pytest.fixture
def responder(saved):
    return Responder.from_files(saved)


def test_the_answer_is_about_the_item_of_this_dialogue(responder):
    for feature, number in product(FEATURES, (1, 2, 3)):
        query, label = turn(feature, number, "Show me {} again")
        decision = responder.query_one(query, "t")
        assert (decision.sure, decision.reason) == (True, "confident")
        assert decision.ranking[0][0] == label.id


def test_a_correction_counts_at_once(responder):
    query, _ = turn("price", 2, "Show me {} again")
    responder.learn_one(1000, query, Label("sold", "That one is sold out."))
    assert responder.rank_one(query)[0][0] == "sold"
    alike, old = turn("price", 2, "Show me {} once again")
    decision = responder.query_one(alike, "t")
    assert not (decision.sure and decision.ranking[0][0] == old.id)


def test_a_reply_to_another_question_is_deferred(responder):
    query, _ = turn("screen", 1, asked="Which part is broken?")
    assert not responder.query_one(query, "t").sure


def test_a_forgotten_lesson_leaves_nothing_in_the_prior(responder):
    responder.forget_one(5)
    assert responder.to_files() == taught(without={5}).to_files()
    assert consolidated(responder) == consolidated(taught(without={5}))


def test_questions_that_stand_alone_get_no_prior():
    responder = Responder.train([], ResponderSettings(encoder="none"))
    for i, (feature, n) in enumerate(product(FEATURES, range(15))):
        responder.learn_one(i, Query(f"what is the {feature} of model {n}?"), Label(feature, "x"))
    assert responder.to_files() == consolidated(responder)


def test_saved_weights_are_read_at_the_scales_of_the_first_release():
    vectors, views = np.array([[127]], np.int8), np.array([[[127]]], np.int8)
    prior = Prior(["a", "b"], np.array([]), np.zeros(2), np.eye(2), np.eye(2))
    assert prior.chances(vectors, views)[0] == pytest.approx(softmax([1.6, 0.7]))
