"""The review queue: lessons that wait for an operator, and answers drawn for checking."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.desk import PAGE, Reply
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.lessons import Source
from rasa_ojl.store.tables import checks, evidence
from rasa_ojl.store.tables import lessons as table

_SUPPORTERS_SHOWN = 10


@dataclass(frozen=True)
class Review:
    database: Database
    operator: str

    def queue(self, limit: int = PAGE, offset: int = 0) -> dict[str, list[dict[str, Any]]]:
        """Newest first. `shared_by_vote` is listed so that an operator can reverse it."""
        waiting = (table.c.status == lessons.PENDING) & table.c.corrected
        voted = (table.c.status == lessons.SHARED) & (table.c.approved_by == lessons.BY_VOTES)

        def page(source: sa.Table, where: Any) -> list[Any]:
            rows = source.select().where(where).order_by(source.c.id.desc())
            return connection.execute(rows.limit(limit).offset(offset)).all()

        with self.database.read() as connection:
            return {
                "lessons": describe_lessons(connection, page(table, waiting)),
                "shared_by_vote": describe_lessons(connection, page(table, voted)),
                "checks": [
                    _describe_check(row) for row in page(checks, checks.c.was_right.is_(None))
                ],
            }

    def approve(
        self, lesson_id: int, text: str | None = None, public: Collection[str] = ()
    ) -> None:
        """Shares a lesson. A sentence brings its mentions and pattern; `text` edits a proposal."""
        with self.database.write() as write:
            lesson = lessons.get(write, lesson_id)
            if lesson.kind == kinds.PROPOSAL:
                self._approve_proposal(write, lesson, text, public)
            elif text is not None:
                raise DataError(f"Lesson {lesson_id} is a {lesson.kind}, and takes no new text.")
            else:
                for each in [*_parts(write, lesson), lesson.id]:
                    lessons.share(write, each, self.operator)

    def reject(self, lesson_id: int) -> None:
        """Withdraws a lesson, waiting or shared, from everyone."""
        with self.database.write() as write:
            lesson = lessons.get(write, lesson_id)
            for each in [*_parts(write, lesson), lesson.id]:
                lessons.withdraw(write, each, self.operator)

    def judge(self, check_id: int, reply: Reply) -> teaching.Taught | None:
        """Labels a checked answer: right as it was (`pick` 1), another suggestion, or new text."""
        with self.database.write() as write:
            check = write.execute(checks.select().where(checks.c.id == check_id)).first()
            if check is None:
                raise DataError(f"There is no check {check_id}. `rasa ojl review` lists them.")
            if check.was_right is not None:
                raise ConflictError(f"{check.operator} has already done check {check_id}.")
            case, taught = Case.from_json(check.context), None
            source = Source(check.sender, check.message_id, lessons.OPERATOR)
            if reply.pick is not None:
                label = teaching.candidate(case, reply.pick)
                right: str | None = teaching.teach_label(
                    write, case, label, source, self.operator
                ).id
            else:
                taught = teaching.teach_text(
                    write, case, reply.text or "", source, self.operator, reply.public
                )
                right = taught.label
            was_right = right == case.candidates[0]["id"]
            write.update(
                checks, checks.c.id == check_id, was_right=was_right, operator=self.operator
            )
            return taught

    def _approve_proposal(
        self, write: Write, lesson: Any, text: str | None, public: Collection[str]
    ) -> None:
        case, text = Case.from_json(lesson.body["case"]), text or lesson.body["answer"]
        if held := teaching.form_of(case, text, public).held:
            raise DataError(
                f"The answer may be personal ({', '.join(held)}). Edit that out, or mark it public."
            )
        first = lessons.sources(write, [lesson.id])[0]
        source = Source(first.sender, first.message_id, lessons.OPERATOR)
        teaching.teach_text(write, case, text, source, self.operator, public)
        lessons.remove_evidence(write, 0, evidence.c.lesson_id == lesson.id)


def _parts(write: Write, lesson: Any) -> list[int]:
    """The waiting mentions and pattern that came from the same message as a corrected sentence."""
    if lesson.kind != kinds.EXAMPLE:
        return []
    own, other = evidence.alias(), evidence.alias()
    same = (own.c.sender == other.c.sender) & (own.c.message_id == other.c.message_id)
    parts = (
        sa.select(table.c.id.distinct())
        .select_from(own.join(other, same & (own.c.revision == other.c.revision)))
        .join(table, table.c.id == other.c.lesson_id)
        .where(own.c.lesson_id == lesson.id, table.c.status == lessons.PENDING)
        .where(table.c.kind.in_([kinds.MENTION, kinds.PATTERN]))
    )
    return sorted(write.execute(parts).scalars())


def describe_lessons(connection: Any, rows: Collection[Any]) -> list[dict[str, Any]]:
    senders: dict[int, dict[str, None]] = {row.id: {} for row in rows}
    for source in lessons.sources(connection, list(senders)):
        senders[source.lesson_id][source.sender] = None
    names = ("id", "kind", "text", "status", "concern", "approved_by", "created_at", "expires_at")
    details = ("type", "spans", "intent", "answer", "label")
    return [
        {name: getattr(row, name) for name in names}
        | {name: row.body[name] for name in details if row.body.get(name) is not None}
        | {"votes": len(senders[row.id]), "supporters": list(senders[row.id])[:_SUPPORTERS_SHOWN]}
        for row in rows
    ]


def _describe_check(row: Any) -> dict[str, Any]:
    candidates = row.context["candidates"]
    return {
        "id": row.id,
        "sender": row.sender,
        "question": row.question,
        "history": row.context["query"]["history"],
        "answer": candidates[0]["text"],
        "candidates": candidates,
        "created_at": row.created_at,
    }
