"""Everything that has been learned: finding it, tracing it to its source, and giving it an end."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import sqlalchemy as sa

from rasa_ojl.errors import DataError
from rasa_ojl.learning import kinds
from rasa_ojl.learning.desk import PAGE
from rasa_ojl.learning.families import family, questions_of
from rasa_ojl.learning.listing import describe_lessons
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import audit, evidence, tickets
from rasa_ojl.store.tables import lessons as table

_SHOWN = 20
_MAX_WORDS = 8


@dataclass(frozen=True)
class Page:
    limit: int = field(default=PAGE, metadata={"ge": 1, "le": 1000})
    offset: int = field(default=0, metadata={"ge": 0, "lt": 2**31})


@dataclass(frozen=True)
class Search(Page):
    q: str = field(default="", metadata={"max_length": 200})
    """Words that must all occur in the text, in any case."""
    kind: Literal["answer", "question", "mention", "pattern", "example", "intent", None] = None
    status: Literal["shared", "pending", "withdrawn"] = "shared"


@dataclass(frozen=True)
class Knowledge:
    database: Database
    operator: str

    def search(self, search: Search) -> dict[str, Any]:
        """Newest first."""
        # Most lessons are shared. Reading them in order beats an index, which this rules out.
        wide = search.status == lessons.SHARED and not search.kind
        where = [(table.c.status + "" if wide else table.c.status) == search.status]
        where += [table.c.kind == search.kind] if search.kind else []
        where += [self._contains(word) for word in search.q.split()[:_MAX_WORDS]]
        page = sa.select(table.c.id).where(*where).order_by(table.c.id.desc())
        page = page.limit(search.limit + 1).offset(search.offset)
        with self.database.read() as connection:
            found = table.select().where(table.c.id.in_(page)).order_by(table.c.id.desc())
            rows = connection.execute(found).all()
            shown = describe_lessons(connection, rows[: search.limit])
        return {"lessons": shown, "more": len(rows) > search.limit}

    def _contains(self, word: str) -> Any:
        text, on_sqlite = table.c.text, self.database.path
        if word.isascii() and word.isprintable():
            return (text if on_sqlite else sa.func.lower(text)).contains(
                word.lower(), autoescape=True
            )
        # SQLite ignores case in ASCII only, as PostgreSQL may. So each letter is given in both.
        cases = [
            sorted({each for each in (c, c.lower(), c.upper()) if len(each) == 1}) for c in word
        ]
        if not on_sqlite:
            return text.regexp_match("".join(f"[{re.escape(''.join(both))}]" for both in cases))
        rest = "".join(map(_glob_class, cases[1:]))
        # With a plain first character, GLOB need not try the pattern at every position.
        patterns = (f"*{_glob_class([first])}{rest}*" for first in cases[0])
        return sa.or_(*(text.op("GLOB", is_comparison=True)(each) for each in patterns))

    def lesson(self, lesson_id: int) -> dict[str, Any]:
        """With its latest sources, what was done to it, and for an answer its questions."""
        with self.database.read() as connection:
            row = lessons.get(connection, lesson_id)

            def latest(source: sa.Table, rows: Any) -> list[dict[str, Any]]:
                rows = rows.order_by(source.c.id.desc()).limit(_SHOWN)
                return [dict(each) for each in connection.execute(rows).mappings()]

            same = [evidence.c[name] == tickets.c[name] for name in ("sender", "message_id")]
            sources = (
                sa.select(*(evidence.c[name] for name in ("id", "sender", "kind", "created_at")))
                .add_columns(tickets.c.id.label("ticket"))
                .select_from(evidence.outerjoin(tickets, sa.and_(*same)))
                .where(evidence.c.lesson_id == lesson_id)
            )
            acts = sa.select(audit.c.actor, audit.c.action, audit.c.created_at)
            shown = describe_lessons(connection, [row])[0] | {
                "sources": latest(evidence, sources),
                "history": latest(audit, acts.where(audit.c.lesson_id == lesson_id)),
            }
            if row.kind == kinds.ANSWER:
                asked = questions_of(lesson_id).with_only_columns(table.c.id, table.c.text)
                shown["questions"] = latest(table, asked)
        return shown

    def source(self, source_id: int) -> Any:
        with self.database.read() as connection:
            row = connection.execute(evidence.select().where(evidence.c.id == source_id)).first()
        if row is None:
            raise DataError(f"There is no source {source_id}. Its lesson lists those that remain.")
        return row

    def expire(self, lesson_id: int, at: float | None) -> None:
        """Has a shared lesson withdrawn at a time to come, or with None, never."""
        with self.database.write() as write:
            lesson = lessons.get(write, lesson_id)
            if lesson.status != lessons.SHARED:
                raise DataError(f"Lesson {lesson_id} is {lesson.status}. Approve it first.")
            if at is not None and at <= write.now:
                raise DataError("That time has passed. Choose a later one, or withdraw the lesson.")
            shared = table.c.id.in_(family(write, lesson)), table.c.status == lessons.SHARED
            write.update(table, *shared, expires_at=at)
            lessons.log(write, self.operator, "expiry set" if at else "expiry removed", lesson_id)


def _glob_class(options: list[str]) -> str:
    """Brackets make a symbol literal, except for `^`, which is so only outside them."""
    joined = "".join(options)
    return joined if len(joined) == 1 and (joined.isalnum() or joined == "^") else f"[{joined}]"
