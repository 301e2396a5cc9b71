import numpy as np
import pytest

from rasa_ojl.responses.paper.uncertainty import refusal, symmetric_kl
from rasa_ojl.responses.records import Lesson
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import PaperSettings, ResponderSettings
from tests.responses.faqs import FAQS, answer


def samples(dissenters):
    return np.eye(2)[[0] * (50 - dissenters) + [1] * dissenters]


@pytest.mark.parametrize(("dissenters", "expected"), [(0, 0), (1, 0.226), (2, 0.442)])
def test_equation_8_is_half_the_symmetric_kl(dissenters, expected):
    assert symmetric_kl(samples(dissenters)) == pytest.approx(expected, abs=1e-3)


def test_each_refusal_test_can_be_switched_off():
    flat = np.full((50, 4), 0.25)
    assert refusal(samples(1), PaperSettings()) is None
    assert refusal(samples(2), PaperSettings()) == "unfamiliar"
    assert refusal(samples(2), PaperSettings(divergence_test=False)) is None
    assert refusal(flat, PaperSettings()) == "ambiguous"
    assert refusal(flat, PaperSettings(probability_test=False)) is None


def test_the_bare_network_learns_from_a_stream():
    paper = PaperSettings(batch_size=12, kl_warmup_steps=10, safeguards=False)
    responder = Responder.train([], ResponderSettings(preset="paper", paper=paper))
    lessons = [Lesson(number, *each) for number, each in enumerate(FAQS * 120)]
    responder.learn_many(lessons[:12])
    assert not any(answer(responder, query) for query, _ in FAQS)
    responder.learn_many(lessons[12:])
    assert [answer(responder, query) for query, _ in FAQS] == [label.id for _, label in FAQS]
