"""What the models and the learner read of the lessons."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any

import sqlalchemy as sa

from rasa_ojl.store.lessons import ANONYMOUS, CORRECTION, Lesson
from rasa_ojl.store.tables import SHARED, WITHDRAWN, evidence, lessons

_IDS_A_QUERY = 10_000


def _where(*where: Any) -> tuple[Any, Any]:
    """The statements that find these lessons, and their authors."""
    columns = [lessons.c[field.name] for field in fields(Lesson) if field.name != "authors"]
    corrections = (
        sa.select(evidence.c.lesson_id, evidence.c.sender, evidence.c.revision)
        .join(lessons)
        # As a plain condition on the join, SQLite would read all evidence at every change.
        .where(evidence.c.lesson_id.in_(sa.select(lessons.c.id).where(*where).correlate(None)))
        .where(evidence.c.kind == CORRECTION, evidence.c.sender != ANONYMOUS)
        .where((lessons.c.status != WITHDRAWN) | (evidence.c.revision > lessons.c.taught))
        .order_by(evidence.c.revision)
    )
    return sa.select(*columns).where(*where), corrections


_CHANGED = _where(
    lessons.c.revision > sa.bindparam("since"), lessons.c.corrected | (lessons.c.taught > 0)
)
_BY_IDS = _where(lessons.c.id.in_(sa.bindparam("ids")))


def changed_since(connection: Any, revision: int) -> list[Lesson]:
    """In the order in which they were taught. Leaves out those that were only ever voted for."""
    return _load(connection, _CHANGED, since=revision)


def shared(connection: Any, kinds: Collection[str]) -> list[Lesson]:
    return _load(connection, _where(lessons.c.status == SHARED, lessons.c.kind.in_(kinds)))


def shared_ids_since(connection: Any, revision: int, kinds: Collection[str]) -> set[int]:
    own = lessons.c.status == SHARED, lessons.c.kind.in_(kinds), lessons.c.taught > revision
    return set(connection.execute(sa.select(lessons.c.id).where(*own)).scalars())


def by_ids(connection: Any, lesson_ids: Collection[int]) -> list[Lesson]:
    ids = sorted(lesson_ids)
    batches = (ids[start : start + _IDS_A_QUERY] for start in range(0, len(ids), _IDS_A_QUERY))
    return [lesson for batch in batches for lesson in _load(connection, _BY_IDS, ids=batch)]


def latest_shared(
    connection: Any, kinds: Collection[str], corrected: bool, count: int
) -> list[Lesson]:
    """Of those that came from a mistake, or else of those that did not."""
    own = lessons.c.status == SHARED, lessons.c.kind.in_(kinds), lessons.c.corrected == corrected
    newest_first = lessons.c.taught.desc(), lessons.c.id.desc()
    latest = sa.select(lessons.c.id).where(*own).order_by(*newest_first).limit(count)
    return _load(connection, _where(lessons.c.id.in_(latest.correlate(None))))


def voted_ids(connection: Any, kinds: Collection[str]) -> frozenset[int]:
    """The shared lessons that came from no mistake, only from users who carried on."""
    own = lessons.c.status == SHARED, lessons.c.kind.in_(kinds), ~lessons.c.corrected
    return frozenset(connection.execute(sa.select(lessons.c.id).where(*own)).scalars())


def _load(connection: Any, statements: tuple[Any, Any], **values: Any) -> list[Lesson]:
    rows = connection.execute(statements[0], values).all()
    authors: dict[int, dict[str, int]] = {row.id: {} for row in rows}
    for lesson_id, sender, revision in connection.execute(statements[1], values) if rows else ():
        authors.setdefault(lesson_id, {})[sender] = revision
    found = [Lesson(**row._mapping, authors=authors[row.id]) for row in rows]
    return sorted(found, key=lambda lesson: (lesson.taught, lesson.id))


def count_taught_since(connection: Any, revision: int, kinds: Collection[str]) -> dict[str, int]:
    counts = (
        sa.select(lessons.c.kind, sa.func.count())
        .where(lessons.c.status == SHARED, lessons.c.kind.in_(kinds), lessons.c.taught > revision)
        .group_by(lessons.c.kind)
    )
    return dict.fromkeys(kinds, 0) | dict(connection.execute(counts).all())


def unshared_since(connection: Any, revision: int) -> set[int]:
    """Lessons that were once shared, and have been taken back since `revision`."""
    ids = sa.select(lessons.c.id).where(
        lessons.c.revision > revision, lessons.c.status != SHARED, lessons.c.shared_at.isnot(None)
    )
    return set(connection.execute(ids).scalars())


def any_shared_before(connection: Any, moment: float, kinds: Collection[str]) -> bool:
    older = sa.select(lessons.c.id).where(
        lessons.c.status == SHARED, lessons.c.kind.in_(kinds), lessons.c.shared_at < moment
    )
    return connection.execute(older.limit(1)).first() is not None
