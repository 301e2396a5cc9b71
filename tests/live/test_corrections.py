"""The first paper's loop, over the REST channel of a real server."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import requests

from tests.servers import Server, eventually, texts


@pytest.fixture(scope="module")
def server(starter):
    folder = starter("cooking")
    (folder / "ojl.yml").write_text("retraining:\n  mentions: 4\n")
    with Server(folder) as running:
        yield running


def concepts(server, sender, text):
    return [(mention, type_) for mention, type_, _ in server.heard(sender, text)]


def pending(server, sender):
    return [each for each in server.api("review")["lessons"] if sender in each["supporters"]]


def teach(server, sender, mention, type_, sentence="I want a cake with {}"):
    server.say(sender, sentence.format(mention))
    assert "I'll remember" in server.say(sender, f"{mention} is an {type_}")[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want a pear, please", [(9, 13, "ingredient")]),
        ("🍰 without eggs", [(10, 14, "negative_ingredient")]),
        (
            "cake with nuts but without eggs",
            [(0, 4, "recipe_type"), (10, 14, "ingredient"), (27, 31, "negative_ingredient")],
        ),
    ],
)
def test_offsets_and_polarity(server, text, expected):
    entities = requests.post(f"{server.url}/model/parse", json={"text": text}).json()["entities"]
    assert [(e["start"], e["end"], e["entity"]) for e in entities] == expected
    assert all(0 < e["confidence_entity"] <= 1 and e["source"] == "model" for e in entities)


def test_search_honours_exclusions(server):
    assert "Chocolate cake" in server.say("search", "I want a cake with chocolate")[1]
    found = server.say("search", "I want a cake with chocolate but without eggs")[1]
    assert "Wacky chocolate cake" in found and "Chocolate cake" not in found


@pytest.mark.parametrize(
    "text",
    ["What is the capital of Peru?", "How long do brownies bake?", "Put milk on the shopping list"],
)
def test_a_message_that_only_names_a_concept_goes_to_a_person(server, text):
    assert "a person" in server.say(text, text)[0]


def test_a_correction_holds_for_its_author_alone(server):
    teach(server, "ada", "tanabata", "event")
    assert server.tracker("ada")["slots"]["event"] == ["tanabata"]
    assert server.tracker("ada")["slots"]["ingredient"] is None
    assert ("tanabata", "event", "memory") in server.heard("ada", "I want a cake with tanabata")
    assert ("Tanabata", "event") in concepts(server, "ada", "I want a tart with Tanabata")
    assert ("tanabata", "event") not in concepts(server, "bea", "I want a cake with tanabata")


def test_the_rephrase_may_come_next_and_an_unknown_type_is_asked(server):
    server.say("cy", "I want a cake with songkran")
    assert "another way" in server.say("cy", "That's wrong")[0]
    question = server.send("cy", "A cake, with songkran")[0]
    assert question["text"] == 'What is "songkran"?' and len(question["buttons"]) == 6
    buttons = (
        question["buttons"][:5] + server.send("cy", question["buttons"][5]["payload"])[0]["buttons"]
    )
    assert len({button["title"] for button in buttons}) == 8 + 1
    replies = server.say("cy", next(b["payload"] for b in buttons if b["title"] == "event"))
    assert "songkran (event)" in replies[0] and len(replies) == 2
    assert ("songkran", "event") in concepts(server, "cy", "I want a soup with songkran")


def test_a_negation_belongs_to_its_sentence(server):
    request = "I want a cake with eggs left in the shop"
    assert ("eggs", "ingredient") in concepts(server, "di", request)
    assert "no eggs" in server.say("di", "no, without eggs")[0]
    assert ("eggs", "negative_ingredient") in concepts(server, "di", request)
    assert ("eggs", "ingredient") in concepts(server, "di", "cake with eggs")
    assert ("eggs", "ingredient") in concepts(server, "ed", request)


def test_an_added_exclusion_is_answered_and_teaches_nothing(server):
    server.say("flo", "I want a cake")
    replies = server.say("flo", "no, without eggs")
    assert "no eggs" in replies[0] and "remember" not in replies[0] and "Eggless" in replies[1]
    assert pending(server, "flo") == []


def test_a_failed_repair_teaches_nothing_and_opens_a_ticket(server):
    server.say("gus", "I want a cake with onam")
    server.say("gus", "You misunderstood me")
    assert "sorry" in server.say("gus", "purple monkeys dancing")[0]
    assert pending(server, "gus") == []
    assert server.ticket("gus")["reason"] == "failed_repair"
    assert "I understood" in server.say("gus", "I want a cake")[0]


def test_rejecting_a_correction_takes_it_back(server):
    teach(server, "hal", "vesak", "event")
    assert "sorry" in server.say("hal", "That's wrong")[0]
    assert pending(server, "hal") == []
    assert ("vesak", "event") not in concepts(server, "hal", "I want a cake with vesak")


def test_a_question_about_something_wrong_is_no_complaint(server):
    server.say("ivy", "I want a cake")
    assert "a person" in server.say("ivy", "what's wrong with my dough?")[0]
    assert server.ticket("ivy")["question"] == "what's wrong with my dough?"
    assert server.ticket("ivy")["reason"] not in ("failed_repair", "complaint")


@pytest.mark.parametrize("text", ["", "   ", "🍰🍰", '/request_recipe{"a": 1}', "a\0b \ud83c"])
def test_odd_messages_teach_nothing(server, text):
    sender = f"odd{len(text)}"
    server.send(sender, text)
    server.send(sender, "that's wrong")
    assert pending(server, sender) == []
    assert "Traceback" not in server.log.read_text()


def test_a_long_message_takes_bounded_time(server):
    started = time.monotonic()
    assert server.send("long", "I want a cake without eggs. " * 2000)
    assert server.send("long", "no, with eggs")
    assert time.monotonic() - started < 20
    assert pending(server, "long") == []


def test_the_anonymous_sender_has_no_memory(server):
    server.say("default", "I want a cake with onam")
    assert "remember" not in server.say("default", "onam is an event")[0]
    assert ("onam", "event") not in concepts(server, "default", "I want a cake with onam")


def test_lessons_survive_a_restart_and_end_up_in_the_weights(server):
    teach(server, "jo", "beltane", "event")
    server.restart()
    assert ("beltane", "event", "memory") in server.heard("jo", "I want a cake with beltane")

    stop, festivals = Event(), ["imbolc", "lughnasa", "samhain", "ostara"]

    def chat():
        replies = []
        while not stop.wait(0.1):
            replies.append(texts(server.send(f"load{len(replies)}", "I want a soup")))
        return replies

    def slots_model():
        return server.api("status")["models"]["slots"]

    with ThreadPoolExecutor() as pool:
        load = pool.submit(chat)
        try:
            for festival in festivals:
                for sender in ("kim", "lee", "max"):
                    teach(server, sender, festival, "event", f"{sender} needs a cake with {{}}")
            eventually(lambda: len(slots_model()["versions"]) > 1, 300)
            assert slots_model()["version"] == 1, slots_model()
            wanted = ("samhain", "event", "model")
            eventually(lambda: wanted in server.heard("new", "What can I cook for samhain?"), 60)
        finally:
            stop.set()
    assert all(len(replies) == 2 for replies in load.result())
    assert slots_model()["memory"] < slots_model()["versions"][1]["scores"]["lessons"]
