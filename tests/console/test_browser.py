"""Customers and operators in Chromium, against a real server."""

import pytest
from playwright.sync_api import expect

from rasa_ojl.learning.responder_trainer import retrain_responder
from rasa_ojl.records import Mention
from rasa_ojl.store import versions
from tests.console import stock
from tests.servers import eventually

pytestmark = pytest.mark.usefixtures("chromium")
HOSTILE = '<img src=x onerror="document.title=1"><b>=HYPERLINK("x")</b>'


def say(page, text):
    with page.expect_response("**/chat/messages"):
        page.get_by_label("Message").fill(text)
        page.keyboard.press("Enter")


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def test_an_operator_teaches_and_the_next_customer_is_answered(visit, token, server):
    question, answer = "how do I sharpen a knife?", "Half an hour on a whetstone."
    operator, first = visit("", token), visit("/chat")
    say(first, question)
    expect(first.get_by_text("Waiting for a person")).to_be_visible()
    operator.get_by_role("link", name=question).click()
    operator.get_by_label("Your reply").fill("Let me look.")
    expect(first.get_by_text("A person is with you")).to_be_visible()
    operator.keyboard.press("Control+Enter")
    expect(first.get_by_text("Let me look.")).to_be_visible()
    say(first, "thank you kindly")
    expect(operator.get_by_role("log")).to_contain_text("thank you kindly")

    operator.get_by_label("Your reply").fill(answer)
    operator.keyboard.press("Control+Shift+Enter")
    expect(operator.get_by_role("dialog")).to_contain_text(answer)
    operator.keyboard.press("Enter")
    expect(first.get_by_text(answer)).to_be_visible()
    second = visit("/chat")
    say(second, "How do I sharpen a knife")
    expect(second.get_by_text(answer)).to_be_visible()
    expect(second.get_by_role("log")).not_to_contain_text("Let me look.")
    assert server.api("lessons?q=half%20whetstone")["lessons"][0]["approved_by"] == "Grace"
    first.reload()
    say(first, "hello")
    expect(first.get_by_text(answer)).to_have_count(1)


def test_a_correction_is_approved_and_reaches_others(visit, token):
    customer = visit("/chat")
    say(customer, "🍰 I want a cake with hogmanay")
    expect(customer.locator("mark").first).to_have_text("cakerecipe type")
    type_ = "origin" if customer.locator("mark", has_text="hogmanayevent").count() else "event"
    say(customer, f"hogmanay is an {type_}")
    expect(customer.locator("mark", has_text="hogmanay").first).to_have_text(f"hogmanay{type_}")

    operator = visit("#/review", token)
    card = operator.get_by_role("article", name="I want a cake with hogmanay")
    expect(card.locator("mark").last).to_have_text(f"hogmanay{type_}")
    card.focus()
    operator.keyboard.press("a")
    expect(card).to_have_count(0)
    other = visit("/chat")
    say(other, "I want a tart with hogmanay")
    expect(other.locator("mark", has_text="hogmanay")).to_have_text(f"hogmanay{type_}")

    operator.keyboard.type("gk")
    operator.get_by_label("Search").fill("CAKE hogmanay")
    operator.get_by_role("link", name="I want a cake").click()
    button(operator, "Conversation").click()
    expect(operator.get_by_role("dialog")).to_contain_text(f"hogmanay is an {type_}")


def test_a_version_is_rolled_back(visit, token, server, store):
    stock.answer(store, "how do I season a wok?", "Oil it thinly and heat it.")
    with store.read() as connection:
        base = versions.serving(connection, versions.RESPONSES)
    made = retrain_responder(store, base)

    def serving():
        return server.api("../health")["versions"]["responses"]

    eventually(lambda: serving() == made.number)
    operator = visit("#/overview", token)
    button(operator, f"Roll back: Answers, version {base.number}").click()
    button(operator, "Use it").click()
    expect(operator.get_by_text("Rolled back")).to_be_visible()
    eventually(lambda: serving() == base.number)
    assert server.say("wok", "how do I season a wok?") == ["Oil it thinly and heat it."]


def test_spans_are_edited_in_code_points(visit, token, store):
    text = "👩‍🍳𝒜 a stew with black garlic 🧄 please"
    stock.correct(store, "uma", stock.sentence(text, event="garlic"))
    card = visit("#/review", token).get_by_role("article", name="a stew with")
    button(card, "Edit").click()
    card.get_by_label("From").select_option(label="black")
    card.get_by_label("Type").select_option("negative_ingredient")
    button(card, "stew").click()
    card.get_by_role("group", name="stew").get_by_label("Type").select_option("recipe_type")
    button(card, "Save and approve").click()
    expect(card).to_have_count(0)
    (saved,) = [each for each in stock.shared(store, "example") if each.text == text]
    marked = [(text[start:end], type_) for start, end, type_, *_ in saved.body["spans"]]
    assert marked == [("stew", "recipe_type"), ("black garlic", "negative_ingredient")]


def test_similar_questions_are_answered_together_from_the_keyboard(visit, token, store):
    text = "Ten minutes at a rolling boil."
    options = [stock.candidate(stock.answer(store, "hard eggs?", text), text)]
    question = "how long should I boil a duck egg"
    first = stock.ticket(store, "ivy", question, candidates=options)
    stock.ticket(store, "jo", f"{question} for?")
    stock.ticket(store, "kit", f"{question}, please?")
    operator = visit(f"#/inbox/{first}", token)
    expect(operator.get_by_text("2 similar questions can get")).to_be_visible()
    operator.keyboard.press("1")
    operator.get_by_label(f"{question} for?").check()
    operator.keyboard.press("Enter")
    expect(operator.get_by_text("Sent to 2 customers")).to_be_visible()
    assert [stock.mail(store, each) for each in ("ivy", "jo", "kit")] == [[text], [text], []]


def test_a_personal_answer_is_not_taught_until_it_is_vouched_for(visit, token, store):
    text = "Call us on 020 7946 0018."
    ticket = stock.ticket(store, "lee", "what is your phone number?")
    operator = visit(f"#/inbox/{ticket}", token, viewport={"width": 360, "height": 700})
    operator.get_by_label("Your reply").fill(text)
    button(operator, "Send and teach").click()
    dialog = operator.get_by_role("dialog")
    button(dialog, "Send and teach").click()
    expect(dialog.get_by_role("alert")).to_contain_text("may be personal")
    assert stock.mail(store, "lee") == []
    dialog.get_by_label("is public").check()
    button(dialog, "Send and teach").click()
    expect(dialog).to_have_count(0)
    assert text in [each.text for each in stock.shared(store, "answer")]


def test_held_answers_checks_and_conflicts_are_reviewed(visit, token, store):
    stock.answer(store, "who do I complain to?", "Hi Sam, tell the manager.")
    options = [stock.candidate(stock.answer(store, "tea?", t), t) for t in ("Brew it.", "Stew it.")]
    stock.check(store, "what about tea?", *options)
    right, wrong = stock.correct(store, "ned", Mention("yule", "event"), Mention("Yule", "meal"))
    operator = visit("#/review", token)
    held = operator.get_by_role("article", name="who do I complain to?")
    held.get_by_label("Answer").fill("Tell the manager.")
    button(held, "Approve").click()
    button(operator.get_by_role("dialog"), "Teach").click()
    expect(held).to_have_count(0)
    assert "Tell the manager." in [each.text for each in stock.shared(store, "answer")]

    operator.get_by_role("link", name="Answers to check").click()
    operator.get_by_role("article", name="what about tea?").focus()
    operator.keyboard.press("x")
    operator.keyboard.press("2")
    expect(operator.get_by_text("Marked as wrong")).to_be_visible()
    assert stock.shared(store, "question")[-1].body["label"] == options[1]["id"]

    operator.get_by_role("link", name="Conflicts").click()
    conflict = operator.get_by_role("article", name="yule")
    button(conflict, "Approve only this").first.click()
    expect(conflict).to_have_count(0)
    assert [stock.row(store, i).status for i in (right, wrong)] == ["shared", "withdrawn"]


def test_an_answer_is_edited_ended_withdrawn_restored_and_merged(visit, token, store):
    answer, other = (stock.answer(store, f"{t} jam?", t) for t in ("Boil it.", "Simmer it."))
    operator = visit(f"#/knowledge/{answer}", token, timezone_id="Asia/Tokyo")
    dialog = operator.get_by_role("dialog")

    def change(action, confirm, label=None, value=None):
        button(operator, action).click()
        if label:
            dialog.get_by_label(label).fill(value)
        if action == "Merge":
            expect(dialog.get_by_role("radio")).to_have_count(1)
            dialog.get_by_role("radio").check()
        button(dialog, confirm).click()
        expect(dialog).to_have_count(0)
        return stock.row(store, answer)

    assert change("Edit", "Save", "Answer", "Boil it hard.").text == "Boil it hard."
    assert (
        change("Set an end", "Save", "Withdraw it on", "2100-01-01T09:00").expires_at == 4102444800
    )
    assert change("Withdraw", "Withdraw").status == "withdrawn"
    button(operator, "Restore").click()
    change("Merge", "Merge", "Find the answer", "simmer")
    expect(operator.get_by_role("heading", name=f"Lesson {other}")).to_be_attached()
    expect(operator.get_by_label("Open item")).to_contain_text("Boil it. jam?")


def test_markup_stays_text_and_nothing_overflows_a_phone(visit, token, store):
    long = HOSTILE + "w" * 200
    answer = stock.answer(store, long, long, sender=HOSTILE)
    stock.answer(store, long, f"{long}!")
    options = [stock.candidate(answer, long)]
    ticket = stock.ticket(store, HOSTILE, long, candidates=options)
    stock.correct(store, HOSTILE, Mention(long, "event"), concern=HOSTILE)
    stock.check(store, long, *options)
    phone = {"viewport": {"width": 360, "height": 700}}
    operator, customer = visit("", token, **phone), visit("/chat", **phone)
    say(customer, long)
    lists = [f"review/{name}" for name in ("lessons", "checks", "conflicts", "duplicates")]
    for place in ["inbox", f"inbox/{ticket}", *lists, "knowledge", f"knowledge/{answer}", None]:
        page = operator if place else customer
        page.evaluate("place => { location.hash = `#/${place}` }", place)
        expect(page.get_by_text(HOSTILE).locator("visible=true").first).to_be_visible()
        assert page.locator("b, img[src=x]").count() == 0
        wider = "nodes => nodes.filter(each => each.scrollWidth > each.clientWidth).length"
        assert page.locator("html, main, .pane, .list, .scroller").evaluate_all(wider) == 0, place


def test_signing_in_and_out(visit, token, replicas):
    page = visit("", "not the tokén")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    page.get_by_label("Your token").fill(f" {token} ")
    page.keyboard.press("Enter")
    button(page, "Sign out").click()
    expect(page.get_by_label("Your token")).to_be_visible()
    closed = visit("/chat", token, replicas[1].url)
    say(closed, "I want a pear")
    expect(closed.locator("mark bdi")).to_have_text("pear")
