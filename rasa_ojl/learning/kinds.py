"""The kinds of lesson, and how each is written to the store and read back."""

from dataclasses import asdict

from rasa_ojl.records import Example, Mention, Query
from rasa_ojl.responses.records import Label, Verdict
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store.lessons import Draft, Lesson, Source
from rasa_ojl.text import fold, key, sentence_key

MENTION, PATTERN, EXAMPLE = SLOT_KINDS = "mention", "pattern", "example"
ANSWER, QUESTION, INTENT = "answer", "question", "intent"
PROPOSAL = "proposal"
"""A question and answer that an operator has yet to approve, or to rid of personal details."""

QUESTION_INTENT = "ojl_question"
_LEARNED = f"{QUESTION_INTENT}/"


def slot_draft(item: Item, concern: str | None = None) -> Draft:
    if isinstance(item, Mention):
        return Draft(MENTION, (key(item.text), item.type), item.text, asdict(item), concern)
    if isinstance(item, Pattern):
        return Draft(PATTERN, item.identity, str(item), item.to_json(), concern)
    identity = Pattern.of(item).identity, [key(span.of(item.text)) for span in item.spans]
    return Draft(EXAMPLE, identity, item.text, item.to_json(), concern)


def slot_item(lesson: Lesson) -> Item:
    if lesson.kind == MENTION:
        return Mention(**lesson.body)
    return (Pattern if lesson.kind == PATTERN else Example).from_json(lesson.body)


def answer_draft(text: str) -> Draft:
    """Answers that differ only in case or spacing are one answer."""
    return Draft(ANSWER, fold(text).split(), text, {})


def question_draft(query: Query, label: Label, verdict: Verdict | None, source: Source) -> Draft:
    """Each labelled turn is a lesson of its own, because the gate counts their verdicts."""
    body = {"query": query.to_json(), "label": label.id, "verdict": verdict and asdict(verdict)}
    identity = source.sender, source.message_id, sentence_key(query.text), label.id
    return Draft(QUESTION, identity, query.text, body)


def intent_draft(text: str, intent: str) -> Draft:
    return Draft(INTENT, (sentence_key(text), intent), text, {"intent": intent})


def answer_label_id(lesson_id: int) -> str:
    return f"{_LEARNED}{lesson_id}"


def answer_lesson_id(label_id: str) -> int | None:
    """None for one of the domain's own responses, such as `faq/opening_hours`."""
    number = label_id.removeprefix(_LEARNED)
    return int(number) if label_id.startswith(_LEARNED) and number.isdecimal() else None
