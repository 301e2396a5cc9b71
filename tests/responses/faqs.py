"""A small assistant's questions, for the tests of the responder."""

from rasa_ojl.records import Query, Turn
from rasa_ojl.responses.records import Label

HOURS = Label("hours", "We open at nine.")
REFUND = Label("refund", "Refunds take five days.")
PASSWORD = Label("password", "Use the reset link.")
SHIPPING = Label("shipping", "We ship worldwide.")
PARKING = Label("parking", "Park behind the shop.")

_QUESTIONS = {
    HOURS: ["what are your opening hours", "when do you open", "what time do you close today"],
    REFUND: ["how do I get a refund", "I want my money back", "can you refund my purchase"],
    PASSWORD: ["I forgot my password", "how can I reset my password", "my login does not work"],
    SHIPPING: ["do you ship abroad", "which countries do you deliver to", "can you ship to Spain"],
}
FAQS = [(Query(text), label) for label, texts in _QUESTIONS.items() for text in texts]


def after(*dialogue):
    """The last text as a query, after the others as alternating user and bot turns."""
    *past, text = dialogue
    return Query(text, tuple(Turn(("user", "bot")[i % 2], each) for i, each in enumerate(past)))


def answer(responder, query):
    decision = responder.query_one(Query(query) if isinstance(query, str) else query, "turn")
    return decision.ranking[0][0] if decision.sure else None
