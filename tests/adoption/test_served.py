"""The diner after `add` and `export`, trained and served by Rasa itself."""

import pytest

from tests.adoption.commands import copy_diner, ojl, teach
from tests.servers import Server, rasa

ENV = {"DINER_DB": "chats.db"}
AS_TYPED = "Send {} to {email} }, or ${HOME}."


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = copy_diner(tmp_path_factory.mktemp("served"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        ojl("add", "--yes")
        teach("how do I send you feedback", AS_TYPED)
        ojl("export")
    # As on a new machine, where only the committed files arrive.
    (folder / ".ojl").rename(folder / ".elsewhere")
    rasa(folder, "train", env=ENV)
    with Server(folder, env=ENV) as running:
        yield running


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("hello", "Welcome to the diner."),
        ("can I pay by card", "We take all cards."),
        ("how much does it cost?", "Everything is ten euros."),
        ("I want to talk to a human", "Please phone us."),
        ("tell me a joke", "I only take orders."),
        ("qzxv plorf", "Say that again?"),
        ("how do I send you feedback", AS_TYPED),
    ],
)
def test_its_own_rules_and_the_export_answer(server, message, reply):
    assert server.say(message, message) == [reply]


def test_an_unknown_question_reaches_a_ticket_and_is_learned(server):
    question = "are wheelchairs able to get through the entrance"
    for _ in range(2):
        if not server.ticket("asker"):
            server.say("asker", question)
    ticket = server.ticket("asker")
    server.api(f"tickets/{ticket['id']}/answer", {"text": "There is a ramp.", "teach": True})
    assert server.say("second", question) == ["There is a ramp."]


@pytest.mark.parametrize(
    ("sender", "before", "asked"),
    [("early", [], "Which city?"), ("late", ["to Paris"], "Any note for the cook?")],
)
def test_repair_in_the_middle_of_a_form(server, sender, before, asked):
    """The tagger takes Quillon for a dish. `late` objects while the form takes any text."""
    assert server.say(sender, "I want to order") == ["Which dish?"]
    assert server.say(sender, "soup please") == ["Which city?"]
    request = "to Paris" if before else "Quillon please"
    assert server.say(sender, request) == [asked]
    correction = "Paris is a dish" if before else "Quillon is a city"
    replies = server.say(sender, f"no, that's wrong, {correction}")
    assert "remember" in replies[0]
    if before:
        assert replies[1:] == ["Which city?"]
        assert server.say(sender, "to Rome") == ["Any note for the cook?"]
    else:
        assert replies[1:] == ["Any note for the cook?"]
    order = "Paris to Rome" if before else "soup to Quillon"
    assert server.say(sender, "no onions") == [f"{order}: no onions"]
