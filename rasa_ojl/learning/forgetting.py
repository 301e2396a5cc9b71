"""Removes a sender from the store: what they said, what it taught, and the models that used it."""

import json
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ojl.learning import kinds
from rasa_ojl.learning.config import Config
from rasa_ojl.store import lessons, marks, tickets, versions
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.tables import audit, checks, evidence, messages, state
from rasa_ojl.store.tables import lessons as table
from rasa_ojl.store.tables import tickets as ticket_table

BLANK = "(forgotten)"


@dataclass(frozen=True)
class Forgotten:
    lessons: int
    """Erased, as nobody else had taught them."""
    kept: int
    """Other people taught these too, so they only lose this sender's support."""
    tickets: int
    checks: int
    exports: list[str]
    """The exports on record, which may hold their lessons."""


def forget(database: Database, config: Config, sender: str, operator: str) -> Forgotten:
    """One transaction. Follow it with `Database.erase_free_pages`; the learner then rebuilds."""
    with database.write() as write:
        theirs = sa.select(evidence.c.lesson_id).where(evidence.c.sender == sender)
        answers = table.select().where(table.c.id.in_(theirs), table.c.kind == kinds.ANSWER)
        wordings = {row.id: row.text for row in write.execute(answers)}
        touched = lessons.remove_evidence(write, config.sharing.votes, evidence.c.sender == sender)
        erased = {i for i in touched if _status(write, i) == lessons.ERASED}
        done = Forgotten(
            lessons=len(erased),
            kept=len(touched - erased),
            tickets=tickets.delete(write, ticket_table.c.sender == sender),
            checks=write.execute(checks.delete().where(checks.c.sender == sender)).rowcount,
            exports=_exports(write),
        )
        for answer_id in erased & wordings.keys():
            _blank_copies(write, wordings[answer_id])
        versions.purge(write)
        marks.forget(write, sender)
        write.execute(state.update().values(pruned=write.revision))
        lessons.log(write, operator, "forgot", detail=f"a sender, with {done.lessons} lessons")
    return done


def _status(write: Write, lesson_id: int) -> str:
    return write.execute(sa.select(table.c.status).where(table.c.id == lesson_id)).scalar()


def _exports(write: Write) -> list[str]:
    paths = sa.select(audit.c.detail).where(audit.c.action == "exported").distinct()
    return sorted(filter(None, write.execute(paths).scalars()))


def _blank_copies(write: Write, answer: str) -> None:
    """An answer written for this sender has since been suggested for, and said to, other people."""
    write.update(messages, messages.c.speaker == "bot", messages.c.text == answer, text=BLANK)
    for column in (ticket_table.c.context, checks.c.context, table.c.body):
        source = column.table
        quotes = sa.cast(column, sa.Text).contains(json.dumps(answer), autoescape=True)
        for row_id, value in write.execute(sa.select(source.c.id, column).where(quotes)).all():
            if (blanked := _blanked(value, answer)) != value:
                write.update(source, source.c.id == row_id, **{column.name: blanked})


def _blanked(value: Any, answer: str) -> Any:
    """Looks only where the bot's words go: in suggestions, and in its turns of a history."""
    if value == ["bot", answer]:
        return ["bot", BLANK]
    if isinstance(value, list):
        return [_blanked(each, answer) for each in value]
    if isinstance(value, dict):
        if "confidence" in value and value.get("text") == answer:
            return {**value, "text": BLANK}
        return {name: _blanked(each, answer) for name, each in value.items()}
    return value
