"""Sentences that were shared only because their pattern and mentions were."""

from collections.abc import Iterable
from typing import Any

from rasa_ojl.records import Example, base_type
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import BY_KNOWLEDGE, PENDING, SHARED, lessons
from rasa_ojl.text import key


def unshare(write: Write, taken_back: Iterable[Any]) -> None:
    """Makes those that rest on these lessons wait again. The rows are from before the change."""
    # What the knowledge base confirmed, it goes on confirming.
    parts = [row for row in taken_back if row.status == SHARED and row.approved_by != BY_KNOWLEDGE]
    mentions = {(key(row.text), row.body.get("type")) for row in parts if row.kind == "mention"}
    patterns = {Pattern.from_json(row.body).identity for row in parts if row.kind == "pattern"}
    if not mentions and not patterns:
        return
    derived = lessons.select().where(
        lessons.c.approved_by == BY_KNOWLEDGE,
        lessons.c.status == SHARED,
        lessons.c.kind == "example",
    )
    for row in write.execute(derived).all():
        sentence = Example.from_json(row.body)
        own = {(key(span.of(sentence.text)), base_type(span.type)) for span in sentence.spans}
        if own & mentions or Pattern.of(sentence).identity in patterns:
            write.update(lessons, lessons.c.id == row.id, status=PENDING, approved_by=None)
