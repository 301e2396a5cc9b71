"""The default learner."""

from random import Random

import pytest

from rasa_ojl.records import Query
from rasa_ojl.responses.records import Label, Lesson
from rasa_ojl.responses.responder import FALLBACK_THRESHOLD, Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.simulation.cooking import load_cooking
from rasa_ojl.slots.replay import Pool, generate
from tests.responses.faqs import FAQS, HOURS, PARKING, REFUND, after, answer

PLAIN = ResponderSettings(encoder="none")
UNRELATED = ["should I buy shares?", "tell me a joke", "how tall is Everest", "what is your name"]


@pytest.mark.parametrize("count", [6, 12])
def test_a_few_faqs_cover_paraphrases_and_nothing_else(count):
    responder = Responder.train(FAQS[:count], ResponderSettings())
    assert answer(responder, "at what time do you open?") == "hours"
    assert answer(responder, after("hi", "Hello!", "could I get my money refunded")) == "refund"
    assert responder.rank_one(Query("when does the shop open"))[0][1] > FALLBACK_THRESHOLD
    assert [answer(responder, text) for text in UNRELATED] == [None] * len(UNRELATED)
    assert responder.rank_one(Query("how tall is Everest"))[0][1] < FALLBACK_THRESHOLD


def test_two_hundred_answers_do_not_cover_an_unrelated_question():
    responder = Responder.train([], ResponderSettings())
    for shop in range(200):
        question = Query(f"what are the opening hours of shop {shop}")
        responder.learn_one(shop, question, Label(str(shop), "Nine to five."))
    assert responder.query_one(Query(UNRELATED[0]), "1").reason == "unfamiliar"


def test_a_paraphrase_of_a_lesson_is_answered_in_another_context():
    responder = Responder.train([], ResponderSettings())
    responder.learn_one(1, after("hi", "How can I help?", "where can I park my car"), PARKING)
    assert answer(responder, after("hours?", HOURS.text, "where do I park the car")) == "parking"


def test_text_without_spaces_needs_no_encoder():
    texts = {HOURS: ["你们几点开门", "营业时间是几点"], REFUND: ["我想要退款", "怎么申请退款"]}
    examples = [(Query(text), label) for label in texts for text in texts[label]]
    responder = Responder.train(examples, ResponderSettings(), "zh")
    assert responder.rank_one(Query("请问怎么退款"))[0][0] == "refund"


def test_lessons_can_show_that_context_changes_an_answer():
    responder = Responder.train([], PLAIN)
    topics = {"tea": "Tea comes from Assam.", "coffee": "Our coffee is roasted daily."}
    for number, (topic, reply) in enumerate([*topics.items()] * 3):
        query = after(f"{topic} {number}", reply, "how much does it cost")
        responder.learn_one(number, query, Label(topic, f"The price of {topic}."))
    for topic, reply in topics.items():
        assert answer(responder, after(topic, reply, "and how much does it cost")) == topic
    assert answer(responder, "how much does it cost") is None


def test_the_entity_in_focus_picks_the_answer():
    responder = Responder.train([], PLAIN)
    for number in range(6):
        item = f"$item_{number % 2 + 1}$"
        query = after(f"show {item} in size {number}", "Here it is.", "what does it weigh")
        responder.learn_one(number, query, Label(item, f"{item} is light."))
    query = after("$item_1$?", "Sure.", "now $item_2$", "There.", "so what does it weigh")
    assert responder.rank_one(query)[0][0] == "$item_2$"


def test_forgetting_is_exact_in_a_pool_large_enough_to_be_indexed():
    random = Random(0)
    words = ["".join(random.choices("aeioubdklmnprst", k=5)) for _ in range(60)]

    def lesson(number):
        topic = number % 50
        text = " ".join([words[topic], *random.sample(words, number % 3)])
        return Lesson(number, after(random.choice(words), "So?", text), Label(str(topic), "Ok."))

    lessons = [lesson(number) for number in range(3000)]
    forgetful, fresh = Responder.train([], PLAIN), Responder.train([], PLAIN)
    forgetful.learn_many(lessons[:2500])
    for each in lessons[2500:]:
        forgetful.learn_many([each])
    for each in lessons[::7]:
        forgetful.forget_one(each.id)
    fresh.learn_many([each for each in lessons if each.id % 7])
    for probe in map(lesson, range(40)):
        assert forgetful.query_one(probe.query, "1") == fresh.query_one(probe.query, "1")
    assert forgetful.to_files() == fresh.to_files()


@pytest.fixture(scope="module")
def lopsided():
    requests = generate(load_cooking(), Pool(), 1000, "rpm", seed=0)
    recipes = [(Query(each.text), Label("recipe", "Here is one.")) for each in requests]
    return Responder.train([*recipes, *FAQS], ResponderSettings())


def test_a_large_label_draws_no_unrelated_message(lopsided):
    for text in [*UNRELATED, "who won the match last night?", "where is my parcel?"]:
        assert dict(lopsided.rank_one(Query(text))).get("recipe", 0) < FALLBACK_THRESHOLD
    for text, wanted in (("something warm for tonight", "recipe"), ("are you open now?", "hours")):
        label, chance = lopsided.rank_one(Query(text))[0]
        assert label == wanted and chance > FALLBACK_THRESHOLD
