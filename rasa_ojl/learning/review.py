"""The review queue: lessons that wait for an operator, and answers drawn for checking."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.desk import PAGE, Reply, preview_of
from rasa_ojl.learning.families import family
from rasa_ojl.learning.listing import describe_lessons, suggestions
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.lessons import Source
from rasa_ojl.store.tables import checks, evidence
from rasa_ojl.store.tables import lessons as table

_QUEUES = {
    "lessons": (table, (table.c.status == lessons.PENDING) & table.c.corrected),
    "shared_by_vote": (
        table,
        (table.c.status == lessons.SHARED) & (table.c.approved_by == lessons.BY_VOTES),
    ),
    "checks": (checks, checks.c.was_right.is_(None)),
}


@dataclass(frozen=True)
class Review:
    database: Database
    operator: str

    def queue(self, limit: int = PAGE, offset: int = 0) -> dict[str, list[dict[str, Any]]]:
        """Newest first. `shared_by_vote` is listed so that an operator can reverse it."""
        found = {}
        with self.database.read() as connection:
            for name, (source, where) in _QUEUES.items():
                page = source.select().where(where).order_by(source.c.id.desc())
                rows = connection.execute(page.limit(limit).offset(offset)).all()
                describe = _describe_checks if source is checks else describe_lessons
                found[name] = describe(connection, rows)
        return found

    def preview_proposal(self, lesson_id: int, reply: Reply) -> dict[str, Any]:
        """The reusable form in which a proposal would be shared."""
        with self.database.read() as connection:
            lesson = lessons.get(connection, lesson_id)
        if lesson.kind != kinds.PROPOSAL:
            raise DataError(f"Lesson {lesson_id} is a {lesson.kind}, and has no reusable form.")
        edited = Reply(reply.text or lesson.body["answer"], public=reply.public)
        return preview_of(Case.from_json(lesson.body["case"]), edited)

    def preview_check(self, check_id: int, reply: Reply) -> dict[str, Any]:
        with self.database.read() as connection:
            case = Case.from_json(_check(connection, check_id).context)
        return preview_of(case, Reply(reply.text, public=reply.public))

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
                for each in family(write, lesson):
                    lessons.share(write, each, self.operator)

    def reject(self, lesson_id: int) -> None:
        """Withdraws a lesson, waiting or shared, from everyone."""
        with self.database.write() as write:
            lessons.withdraw_all(write, family(write, lessons.get(write, lesson_id)), self.operator)

    def judge(self, check_id: int, reply: Reply) -> teaching.Taught | None:
        """Labels a checked answer: right as it was (`pick` 1), another suggestion, or new text."""
        with self.database.write() as write:
            check = _check(write, check_id)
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
        refuse_personal(teaching.form_of(case, text, public).held)
        first = lessons.sources(write, [lesson.id])[0]
        source = Source(first.sender, first.message_id, lessons.OPERATOR)
        teaching.teach_text(write, case, text, source, self.operator, public)
        lessons.remove_evidence(write, 0, evidence.c.lesson_id == lesson.id)


def queue_lengths(connection: Any) -> dict[str, int]:
    counts = {name: sa.select(sa.func.count()).where(where) for name, (_, where) in _QUEUES.items()}
    return {name: connection.scalar(count) for name, count in counts.items()}


def refuse_personal(held: Collection[str]) -> None:
    if held:
        raise DataError(
            f"The answer may be personal ({', '.join(held)}). Edit that out, or mark it public."
        )


def _check(connection: Any, check_id: int) -> Any:
    check = connection.execute(checks.select().where(checks.c.id == check_id)).first()
    if check is None:
        raise DataError(f"There is no check {check_id}. `rasa ojl review` lists them.")
    return check


def _describe_checks(connection: Any, rows: Collection[Any]) -> list[dict[str, Any]]:
    return [
        {
            "id": row.id,
            "sender": row.sender,
            "question": row.question,
            "history": row.context["query"]["history"],
            "answer": row.context["candidates"][0]["text"],
            "candidates": candidates,
            "created_at": row.created_at,
        }
        for row, candidates in zip(rows, suggestions(connection, rows), strict=True)
    ]
