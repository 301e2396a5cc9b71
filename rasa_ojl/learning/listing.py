"""How lessons and suggested answers are shown to operators."""

from collections.abc import Collection, Iterable
from typing import Any

import sqlalchemy as sa

from rasa_ojl.learning import kinds
from rasa_ojl.learning.families import parts
from rasa_ojl.responses.placeholders import fill
from rasa_ojl.store.lessons import REVOKED, SHARED
from rasa_ojl.store.tables import evidence, lessons
from rasa_ojl.text import tokenize

_SUPPORTERS_SHOWN = 10
_COLUMNS = ("id", "kind", "text", "status", "concern", "approved_by", "created_at", "expires_at")
_DETAILS = ("type", "spans", "intent", "answer", "label")


def describe_lessons(connection: Any, rows: Collection[Any]) -> list[dict[str, Any]]:
    answers = present_wordings(connection, (row.body.get("label", "") for row in rows))
    found: dict[int, dict[str, Any]] = {}
    for row in rows:
        shown: dict[str, Any] = {name: getattr(row, name) for name in _COLUMNS}
        shown |= {"votes": 0, "supporters": []}
        shown |= {name: row.body[name] for name in _DETAILS if row.body.get(name) is not None}
        if row.kind == kinds.EXAMPLE:
            shown |= {"parts": [], "tokens": [token[1:3] for token in tokenize(row.text)]}
        elif row.kind == kinds.PATTERN:
            shown["sentence"] = row.body["text"]
        elif row.body.get("label") in answers:
            shown["answer"] = answers[row.body["label"]]
            shown["answer_id"] = kinds.answer_lesson_id(row.body["label"])
        found[row.id] = shown
    for lesson_id, sender, votes in connection.execute(_supporters(list(found))):
        found[lesson_id]["votes"] = votes
        found[lesson_id]["supporters"].append(sender)
    for part in parts(connection, [row.id for row in rows if row.kind == kinds.EXAMPLE]):
        names = ("id", "kind", "text", "status")
        found[part.sentence]["parts"].append({name: getattr(part, name) for name in names})
    return list(found.values())


def _supporters(lesson_ids: Collection[int]) -> Any:
    """The first few of each lesson, and their number: a popular lesson has thousands."""
    lesson, sender = evidence.c.lesson_id, evidence.c.sender
    place = sa.func.row_number().over(partition_by=lesson, order_by=sa.func.min(evidence.c.id))
    votes = sa.func.count().over(partition_by=lesson)
    ranked = (
        sa.select(lesson, sender, votes.label("votes"), place.label("place"))
        .where(lesson.in_(lesson_ids), evidence.c.kind != REVOKED)
        .group_by(lesson, sender)
        .subquery()
    )
    first = sa.select(ranked.c.lesson_id, ranked.c.sender, ranked.c.votes)
    return first.where(ranked.c.place <= _SUPPORTERS_SHOWN).order_by(ranked.c.place)


def present_wordings(connection: Any, label_ids: Iterable[str]) -> dict[str, str | None]:
    """For those labels that are learned answers: the text, or None once it is taken back."""
    wanted = {number: each for each in label_ids if (number := kinds.answer_lesson_id(each))}
    rows = sa.select(lessons.c.id, lessons.c.text, lessons.c.status).where(lessons.c.id.in_(wanted))
    texts = {row.id: row.text for row in connection.execute(rows) if row.status == SHARED}
    return {label_id: texts.get(number) for number, label_id in wanted.items()}


def suggestions(connection: Any, rows: Collection[Any]) -> list[list[dict[str, Any]]]:
    """The candidates of each ticket or check. `sends` is what picking one would send today."""
    contexts = [row.context for row in rows]
    now = present_wordings(connection, (c["id"] for each in contexts for c in each["candidates"]))

    def updated(candidate: dict[str, Any], entities: dict[str, str]) -> dict[str, Any]:
        if candidate["id"] not in now:
            return candidate | {"sends": candidate["text"]}
        text = now[candidate["id"]]
        return candidate | {
            "text": text or candidate["text"],
            "sends": text and fill(text, entities),
        }

    return [[updated(c, each["entities"]) for c in each["candidates"]] for each in contexts]
