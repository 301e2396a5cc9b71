"""Lessons, and the evidence for each.

A lesson is `pending` (its authors have it), `shared` (everyone has it), `withdrawn` (nobody has
it, until someone corrects it anew for themselves) or `erased` (only its id is left, so that
caches notice). `taught` is the revision at which it was last shared or corrected again.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import DataError
from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import audit, collected, evidence, lessons

PENDING, SHARED, WITHDRAWN, ERASED = "pending", "shared", "withdrawn", "erased"
CORRECTION, CARRY_ON, OPERATOR = "correction", "carry_on", "operator"
BY_KNOWLEDGE, BY_VOTES = "(knowledge base)", "(votes)"
ANONYMOUS = "default"
"""Rasa's id for senders who give none. They have no vote, private memory or queued replies."""


@dataclass(frozen=True)
class Lesson:
    id: int
    kind: str
    text: str
    body: Mapping[str, Any]
    status: str
    taught: int
    authors: Mapping[str, int]
    """Those who taught it by a correction, each with the revision of their latest."""


@dataclass(frozen=True)
class Draft:
    """A lesson before it is stored. Two with the same kind and `identity` are one lesson."""

    kind: str
    identity: Any
    text: str
    body: Mapping[str, Any]
    concern: str | None = None


@dataclass(frozen=True)
class Source:
    sender: str
    message_id: str
    kind: str


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def first_time(write: Write, *identity: Any) -> bool:
    """True once for each `identity`, however often a tracker is saved or read again."""
    mark = digest(*identity)
    if write.execute(sa.select(collected.c.id).where(collected.c.digest == mark)).first():
        return False
    write.insert(collected, digest=mark)
    return True


def get(connection: Any, lesson_id: int) -> Any:
    row = connection.execute(lessons.select().where(lessons.c.id == lesson_id)).first()
    if row is None or row.status == ERASED:
        raise DataError(f"There is no lesson {lesson_id}. `rasa ojl review` lists those that wait.")
    return row


def record(write: Write, draft: Draft, source: Source) -> Any:
    """Stores a lesson if it is new, and this evidence for it. Returns the lesson's row."""
    mark, corrected = digest(draft.kind, draft.identity), source.kind != CARRY_ON
    row = write.execute(lessons.select().where(lessons.c.digest == mark)).first()
    if row is None:
        lesson_id = write.insert(
            lessons,
            kind=draft.kind,
            digest=mark,
            text=draft.text,
            body=draft.body,
            status=PENDING,
            concern=draft.concern,
            corrected=corrected,
        )
    else:
        lesson_id = row.id
        changes: dict[str, Any] = {"corrected": True} if corrected else {}
        if draft.concern and row.status == PENDING:
            changes["concern"] = draft.concern
        if source.kind == CORRECTION and row.status == SHARED:
            # The model still gets it wrong, whatever its version was thought to have mastered.
            changes["taught"] = write.revision
        if changes:
            write.update(lessons, lessons.c.id == lesson_id, **changes)
    support(write, lesson_id, source)
    return get(write, lesson_id)


def support(write: Write, lesson_id: int, source: Source) -> None:
    write.insert(evidence, lesson_id=lesson_id, **vars(source))


def sources(connection: Any, lesson_ids: Collection[int]) -> list[Any]:
    rows = evidence.select().where(evidence.c.lesson_id.in_(lesson_ids))
    return connection.execute(rows.order_by(evidence.c.id)).all()


def votes(connection: Any, lesson_id: int) -> int:
    senders = sa.select(sa.func.count(evidence.c.sender.distinct())).where(
        evidence.c.lesson_id == lesson_id, evidence.c.sender != ANONYMOUS
    )
    return connection.execute(senders).scalar()


def shared_by_vote_since(connection: Any, moment: float) -> int:
    count = sa.select(sa.func.count()).where(
        lessons.c.shared_at > moment, lessons.c.approved_by == BY_VOTES
    )
    return connection.execute(count).scalar()


def taught_by(connection: Any, sender: str, since: float) -> int:
    count = sa.select(sa.func.count()).where(
        evidence.c.sender == sender, evidence.c.created_at > since
    )
    return connection.execute(count).scalar()


def share(write: Write, lesson_id: int, approved_by: str) -> None:
    changes = {"approved_by": approved_by, "taught": write.revision, "shared_at": write.now}
    write.update(lessons, lessons.c.id == lesson_id, status=SHARED, expires_at=None, **changes)
    log(write, approved_by, "shared", lesson_id)


def withdraw(write: Write, lesson_id: int, actor: str) -> None:
    """Takes a lesson from everyone. Its evidence stays on record, but no longer gives memory."""
    write.update(lessons, lessons.c.id == lesson_id, status=WITHDRAWN, taught=write.revision)
    log(write, actor, "withdrawn", lesson_id)


def remove_evidence(write: Write, quorum: int, *where: Any) -> set[int]:
    """Removes evidence, and with it whatever rested on it. Returns the lessons touched."""
    touched = set(write.execute(sa.select(evidence.c.lesson_id).where(*where)).scalars())
    write.execute(evidence.delete().where(*where))
    for lesson_id in sorted(touched):
        row, this = get(write, lesson_id), lessons.c.id == lesson_id
        if not write.execute(evidence.select().where(evidence.c.lesson_id == lesson_id)).first():
            blank: dict[str, Any] = {"digest": None, "text": "", "body": {}, "concern": None}
            write.update(lessons, this, status=ERASED, **blank)
        elif row.status == SHARED and row.approved_by == BY_VOTES and votes(write, row.id) < quorum:
            write.update(lessons, this, status=PENDING, approved_by=None)
        else:
            write.update(lessons, this)
    return touched


def log(
    write: Write, actor: str, action: str, lesson_id: int | None = None, detail: str | None = None
) -> None:
    write.insert(audit, actor=actor, action=action, lesson_id=lesson_id, detail=detail)


def changed_since(connection: Any, revision: int) -> list[Lesson]:
    """In the order in which they were taught. Leaves out those that were only ever voted for."""
    return _load(
        connection, lessons.c.revision > revision, lessons.c.corrected | (lessons.c.taught > 0)
    )


def shared(connection: Any, kinds: Collection[str]) -> list[Lesson]:
    return _load(connection, lessons.c.status == SHARED, lessons.c.kind.in_(kinds))


def _load(connection: Any, *where: Any) -> list[Lesson]:
    columns = [lessons.c[name] for name in ("id", "kind", "text", "body", "status", "taught")]
    rows = connection.execute(sa.select(*columns).where(*where)).all()
    authors: dict[int, dict[str, int]] = {row.id: {} for row in rows}
    corrections = (
        sa.select(evidence.c.lesson_id, evidence.c.sender, evidence.c.revision)
        .join(lessons)
        .where(*where, evidence.c.kind == CORRECTION, evidence.c.sender != ANONYMOUS)
        .where((lessons.c.status != WITHDRAWN) | (evidence.c.revision > lessons.c.taught))
        .order_by(evidence.c.revision)
    )
    for lesson_id, sender, revision in connection.execute(corrections) if rows else ():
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
