"""The stored vectors of taught questions, and learning many lessons in one go."""

import random
from functools import cache

import pytest

from rasa_ojl.features.encoder import load_encoder
from rasa_ojl.learning import forgetting, retention
from rasa_ojl.learning.live import Live
from rasa_ojl.records import Query, Turn
from rasa_ojl.responses import responder
from rasa_ojl.responses.records import Label, Verdict
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.store import lessons
from rasa_ojl.store.tables import evidence, meanings
from rasa_ojl.store.versions import RESPONSES
from tests.learning.kitchen import CONFIG, SENTENCES, responder_files

SUNDAYS, GIFTS = "do you deliver on sundays", "can you wrap it as a gift"


@cache
def base(question):
    return Responder.train([(Query(question), Label("faq/a", "a"))], ResponderSettings()).to_files()


@pytest.fixture
def start(kitchen, monkeypatch):
    """Starts a server on a new Rasa model. Gives what it has learned, and what it encoded."""
    kitchen.teach(SUNDAYS, "Not on Sundays.", "ann")
    kitchen.teach(GIFTS, "We can.", "bob")
    encoder, encoded = load_encoder("auto"), []
    encode = encoder.encode_one
    monkeypatch.setattr(encoder, "encode_one", lambda text: encoded.append(text) or encode(text))

    def start(question):
        files, encoder.meanings = base(question), {}
        encoded.clear()
        served = Live(kitchen.database, CONFIG).serve(RESPONSES, files).served
        return served.responder.to_files(), set(encoded)

    return start


def test_a_question_is_encoded_once_for_all_models(start):
    learned, encoded = start("when do you open")
    assert encoded == {SUNDAYS, GIFTS}
    assert start("when do you open") == (learned, set())
    assert start("where is the shop")[1] == set()


def test_a_damaged_vector_is_passed_over(kitchen, start):
    learned, _ = start("when do you open")
    with kitchen.database.write() as write:
        write.update(meanings, meanings.c.lesson_id == kitchen.lesson(GIFTS).id, vector=b"half")
    assert start("when do you open") == (learned, {GIFTS})


def test_a_vector_goes_with_its_lesson(kitchen, start):
    start("when do you open")
    sundays = kitchen.lesson(SUNDAYS).id
    forgetting.forget(kitchen.database, CONFIG, "bob", "olga")
    assert [row.lesson_id for row in kitchen.rows(meanings)] == [sundays]
    with kitchen.database.write() as write:
        lessons.withdraw(write, sundays, "olga")
    assert not kitchen.rows(meanings)


def test_retention_removes_the_vector_of_a_lesson_that_lost_its_support(kitchen, start):
    start("when do you open")
    with kitchen.database.write() as write:
        lessons.remove_evidence(write, 1, evidence.c.sender == "bob")
    retention.sweep(kitchen.database, CONFIG.retention)
    assert [row.lesson_id for row in kitchen.rows(meanings)] == [kitchen.lesson(SUNDAYS).id]


@pytest.mark.parametrize("seed", range(5))
def test_gathered_lessons_come_to_the_same_as_single_ones(seed, monkeypatch):
    monkeypatch.setattr(responder, "_BATCH", 7)

    def play(learner, rng):
        for _ in range(60):
            lesson_id, (text, before) = rng.randrange(40), rng.sample(SENTENCES, 2)
            query = Query(text, rng.choice([(), (Turn("user", before), Turn("bot", "And?"))]))
            verdict = Verdict(rng.uniform(0, 3), rng.random() < 0.8, "check", 0.3)
            if rng.random() < 0.2:
                learner.forget_one(lesson_id)
            else:
                learner.learn_one(lesson_id, query, Label(rng.choice("abc"), "Yes."), verdict)

    single, gathered = (Responder.from_files(responder_files()) for _ in range(2))
    for learner in (single, gathered):
        play(learner, random.Random(-1 - seed))
    play(single, random.Random(seed))
    with gathered.gathering(None):
        play(gathered, random.Random(seed))
    assert gathered.to_files() == single.to_files()
