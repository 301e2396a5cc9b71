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
    ("said", "correction", "dish", "city", "next_question"),
    [
        ("Quillon please", "Quillon is a city", "soup", "Quillon", "Any note for the cook?"),
        # Here the complaint comes while the form would take any text for the note.
        ("to Paris", "Paris is a dish", "Paris", None, "Which city?"),
    ],
)
def test_repair_in_the_middle_of_a_form(server, said, correction, dish, city, next_question):
    sender = said.replace(" ", "-")
    assert server.say(sender, "I want to order") == ["Which dish?"]
    assert server.say(sender, "soup please") == ["Which city?"]
    server.say(sender, said)
    learned, asked = server.say(sender, f"no, that's wrong, {correction}")
    assert "I'll remember" in learned and asked == next_question
    slots = server.tracker(sender)["slots"]
    assert (slots["dish"], slots["city"], slots["note"]) == (dish, city, None)
    if city is None:
        assert server.say(sender, "to Rome") == ["Any note for the cook?"]
    assert server.say(sender, "no onions")[0].endswith(": no onions")
