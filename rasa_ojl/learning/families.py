"""Lessons that stand or fall together: a sentence and its parts, an answer and its questions."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from rasa_ojl.learning import kinds
from rasa_ojl.store.lessons import PENDING, SHARED
from rasa_ojl.store.tables import evidence, lessons


def parts(connection: Any, sentence_ids: Collection[int]) -> list[Any]:
    """The mentions and patterns that came from the same message as each corrected `sentence`."""
    own, other = evidence.alias(), evidence.alias()
    same = [own.c[name] == other.c[name] for name in ("sender", "message_id", "revision")]
    names = ("id", "kind", "text", "status")
    rows = (
        sa.select(own.c.lesson_id.label("sentence"), *(lessons.c[name] for name in names))
        .distinct()
        .select_from(own.join(other, sa.and_(*same)))
        .join(lessons, lessons.c.id == other.c.lesson_id)
        .where(own.c.lesson_id.in_(sentence_ids))
        .where(lessons.c.kind.in_([kinds.MENTION, kinds.PATTERN]))
    )
    return connection.execute(rows.order_by(lessons.c.id)).all()


def family(connection: Any, lesson: Any) -> list[int]:
    """A lesson, after those of its parts that wait, or have no source other than its own."""
    if lesson.kind != kinds.EXAMPLE:
        return [lesson.id]
    return [
        part.id
        for part in parts(connection, [lesson.id])
        if part.status == PENDING
        or (part.status == lesson.status and not _has_other_source(connection, part, lesson))
    ] + [lesson.id]


def _has_other_source(connection: Any, part: Any, sentence: Any) -> bool:
    def messages(lesson: Any) -> Any:
        said = sa.select(evidence.c.sender, evidence.c.message_id)
        return said.where(evidence.c.lesson_id == lesson.id)

    return connection.execute(messages(part).except_(messages(sentence))).first() is not None


def questions_of(answer_id: int) -> Any:
    """A query for the shared questions that lead to an answer."""
    return lessons.select().where(
        lessons.c.status == SHARED,
        lessons.c.kind == kinds.QUESTION,
        lessons.c.body["label"].as_string() == kinds.answer_label_id(answer_id),
    )
