"""Puts tickets, corrections and checks in a store, as conversations would have."""

import time
import uuid

from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.records import Example, Mention, Query, Span, Turn, base_type
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store import curriculum, lessons, tickets
from rasa_ojl.store.lessons import Source
from rasa_ojl.store.tables import checks


def source(sender, kind=lessons.CORRECTION):
    return Source(sender, uuid.uuid4().hex, kind)


def ticket(database, sender, question, **case):
    row = {"sender": sender, "message_id": uuid.uuid4().hex, "question": question}
    row |= {"reason": "unfamiliar", "holds_until": time.time() + 3600, "route": {"channel": "rest"}}
    with database.write() as write:
        context = Case(Query(question), **case).to_json()
        return tickets.open_ticket(write, [Turn("user", question)], context=context, **row)


def answer(database, question, text, sender="asker"):
    """Teaches an answer, and returns its id."""
    with database.write() as write:
        said = source(sender, lessons.OPERATOR)
        taught = teaching.teach_text(write, Case(Query(question)), text, said, "ada")
    return kinds.answer_lesson_id(taught.label) if taught.label else taught.proposal


def candidate(answer_id, text):
    return {"id": kinds.answer_label_id(answer_id), "text": text, "confidence": 0.5}


def sentence(text, **types):
    """`types` gives the words of each type."""
    spans = (Span(text.index(w), text.index(w) + len(w), type_) for type_, w in types.items())
    return Example(text, tuple(sorted(spans, key=lambda span: span.start)))


def correct(database, sender, *items, concern=None):
    """Records what one message taught, and returns the ids. A sentence brings its parts."""
    if isinstance(example := items[-1], Example):
        mentions = [Mention(s.of(example.text), base_type(s.type)) for s in example.spans]
        items = (*mentions, Pattern.of(example), example)
    said = source(sender)
    with database.write() as write:
        return [lessons.record(write, kinds.slot_draft(i, concern), said).id for i in items]


def check(database, question, *candidates):
    context = Case(Query(question), candidates=candidates).to_json()
    row = {"sender": "checked", "message_id": uuid.uuid4().hex, "question": question}
    with database.write() as write:
        return write.insert(checks, context=context, check_rate=0.1, **row)


def shared(database, *wanted):
    with database.read() as connection:
        return curriculum.shared(connection, wanted)


def row(database, lesson_id):
    with database.read() as connection:
        return lessons.get(connection, lesson_id)


def mail(database, sender):
    with database.read() as connection:
        return [message.text for message in tickets.mail(connection, sender)]
