import pytest

from rasa_ojl.records import Query
from rasa_ojl.responses.wording import is_unintelligible, stands_alone
from tests.responses.faqs import after


@pytest.mark.parametrize("text", ["qzxv plorf", "j", "???", "", " ", "asdfgh", "aaaaa"])
def test_noise_is_unintelligible(text):
    assert is_unintelligible(text)


@pytest.mark.parametrize(
    "text", ["hi", "ok", "5", "thx", "hmmm", "SMTP", "好", "привет", "čtvrt", "Schwer", "$city_1$"]
)
def test_short_and_foreign_messages_are_intelligible(text):
    assert not is_unintelligible(text)


def test_which_messages_stand_alone():
    assert stands_alone(after("hi", "How can I help?", "opening hours"))
    assert stands_alone(Query("where is $order_1$"), "$order_1$ is on its way.")
    assert not stands_alone(Query("where is it"), "$order_1$ is on its way.")
    assert not stands_alone(after("hi", "Hello!", "a table", "For when?", "next week"))
    assert not stands_alone(Query("no thank you"))
