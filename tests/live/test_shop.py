"""An assistant with FAQs, a form, DIET and two-stage fallback, under Rasa's plain commands."""

import json
import shutil
from pathlib import Path

import pytest
import requests

from rasa_ojl.bundle import bundled
from rasa_ojl.cli.starter import write_domain
from tests.servers import Server, eventually, free_port, ojl, rasa

SHOP = Path(__file__).with_name("shop")


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    ojl(folder, "init", ".", "--template", "support")
    shutil.copytree(SHOP, folder, dirs_exist_ok=True)
    layers = [bundled("project_template") / layer / "domain.yml" for layer in ("common", "plugin")]
    write_domain([SHOP / "domain.yml", *layers], folder)
    return folder, rasa(folder, "train")


@pytest.fixture(scope="module")
def server(trained):
    folder, port = trained[0], free_port()
    endpoints = folder / "endpoints.yml"
    endpoints.write_text(endpoints.read_text().replace("5055", str(port)))
    with (
        Server(folder, "run", "actions", port=port),
        Server(folder, "run", "-i", "127.0.0.1", "--enable-api") as running,
    ):
        yield running


def parse(server, text):
    return requests.post(f"{server.url}/model/parse", json={"text": text}).json()


def entities(server, text):
    return [(e["value"], e["entity"], e.get("role")) for e in parse(server, text)["entities"]]


def test_an_annotation_that_splits_a_word_is_named(trained):
    assert "'pine' in 'a pineapple pizza'" in trained[1].stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want a pizza with sumac", [("sumac", "topping", None)]),
        ("a pizza with shrooms please", [("mushrooms", "topping", None)]),
        ("get me a pizza without onions", [("onions", "topping", "excluded")]),
        ("track parcel 31415", [("31415", "order_id", None)]),
        ("travel from Hull to Bath", [("Hull", "city", "origin"), ("Bath", "city", "destination")]),
    ],
)
def test_lookups_synonyms_roles_and_regexes(server, text, expected):
    assert entities(server, text) == expected


def test_rival_extractors_give_one_entity_the_corrected_one(server):
    request = "I want a pizza with eggs"
    assert server.heard("rivals", request) == [("eggs", "topping", "model")]
    server.say("rivals", "no, without eggs")
    server.say("rivals", "/restart")
    server.say("rivals", request)
    [entity] = server.tracker("rivals")["latest_message"]["entities"]
    assert (entity["role"], entity["source"]) == ("excluded", "memory")


def test_repair_in_the_middle_of_a_form(server):
    assert server.say("form", "I want a pizza with ham") == ["Which city?"]
    server.say("form", "send it to Leeds")
    server.say("form", "that's wrong")
    assert server.tracker("form")["slots"]["note"] is None

    assert server.say("form2", "I want a pizza with Ripon") == ["Which city?"]
    replies = server.say("form2", "Ripon is a city")
    assert "I'll remember" in replies[0] and replies[1] == "Which topping?"
    assert server.say("form2", "ham") == ["Any note?"]
    assert server.say("form2", "ring twice") == ["Ordered ham to Ripon: ring twice"]


def test_correcting_an_answer_to_a_form_keeps_the_form(server):
    assert server.say("inside", "I want to order a pizza") == ["Which topping?"]
    assert server.say("inside", "a pizza with Thirsk") == ["Which city?"]
    assert server.say("inside", "no, Thirsk is a city")[1] == "Which topping?"
    assert server.say("inside", "ham") == ["Any note?"]
    assert server.say("inside", "ring twice") == ["Ordered ham to Thirsk: ring twice"]


def test_existing_faqs_go_on_being_answered(server):
    assert server.say("faq", "what time do you open?") == ["We open at nine."]
    assert server.say("faq", "could I pay with a card?") == ["We take cards and cash."]
    parsed = parse(server, "do you take cash?")
    assert parsed["intent"]["full_retrieval_intent_name"] == "faq/payment"
    assert parsed["response_selector"]["default"]["response"]["utter_action"] == "utter_faq/payment"


def test_a_word_of_an_answered_question_can_be_corrected(server):
    assert server.say("word", "are you open on Sundays?") == ["We open at nine."]
    replies = server.say("word", "no, Sundays is a topping")
    assert "remember" in replies[0] and replies[1:] == ["We open at nine."]
    assert ("Sundays", "topping", "memory") in server.heard("word", "are you open on Sundays?")
    assert "a person" in server.say("word", "that's wrong")[0]


def test_a_confident_intent_with_an_unsure_answer_goes_to_a_person(server):
    question = "can I pay with a voucher on Sundays?"
    assert parse(server, question)["intent"]["name"] == "faq"
    assert "a person" in server.say("unsure", question)[0]
    ticket = server.ticket("unsure")
    number = [each["id"] for each in ticket["candidates"]].index("faq/payment") + 1
    server.api(f"tickets/{ticket['id']}/answer", {"pick": number})
    assert server.say("unsure", "hi") == ["We take cards and cash.", "Hello!"]
    assert server.say("next", question) == ["We take cards and cash."]


def test_entities_are_renamed_and_filled_back_in(server):
    server.say("first", "where is parcel 12345?")
    reply = {"text": "Parcel 12345 is with the courier.", "teach": True}
    taught = server.api(f"tickets/{server.ticket('first')['id']}/answer", reply)
    assert taught["reusable"] == "Parcel $order_id_1$ is with the courier."
    assert server.say("second", "where is parcel 67890?") == ["Parcel 67890 is with the courier."]
    assert server.say("second", "where is parcel 24680?") == ["Parcel 24680 is with the courier."]
    assert "a person" in server.say("third", "where is parcel?")[0]


def test_a_taught_question_wins_over_the_intent_that_it_resembles(server):
    question = "I want to order a pizza oven"
    assert parse(server, question)["intent"]["name"] == "order"
    server.say("oven", "I want to talk to a human")
    server.say("oven", question)
    server.api(
        f"tickets/{server.ticket('oven')['id']}/answer", {"text": "We sell none.", "teach": True}
    )
    assert server.say("oven2", question) == ["We sell none."]
    assert server.say("oven2", "I want to order a pizza") == ["Which topping?"]


def test_slots_survive_a_handoff(server):
    server.say("slots", "I want a pizza with ham")
    server.say("slots", "I want to talk to a human")
    assert server.say("slots", "I want a pizza with tuna") == []
    assert "All right" in server.say("slots", "/ojl_cancel")[0]
    assert server.tracker("slots")["slots"]["topping"] == "ham"
    assert server.say("slots", "send it to York") == ["Any note?"]


def test_a_confirmed_fallback_is_one_lesson(server):
    text = "the moon is a balloon"
    for sender in ("two", "stage", "fallback"):
        click = server.send(sender, text)[0]["buttons"][0]["payload"]
        server.say(sender, click)
        if sender == "two":
            [lesson] = [e for e in server.api("review")["lessons"] if e["kind"] == "intent"]
            assert (lesson["text"], lesson["votes"], f"/{lesson['intent']}") == (text, 1, click)
    eventually(lambda: f"/{parse(server, text)['intent']['name']}" == click)


def test_rasa_scores_the_components(trained):
    rasa(trained[0], "test", "nlu", "--nlu", "data/shop.yml", "--no-plot")
    for name in ("BiLSTMEntityExtractor", "intent", "response_selection"):
        report = json.loads((trained[0] / f"results/{name}_report.json").read_text())
        assert report["weighted avg"]["f1-score"] > 0.8
