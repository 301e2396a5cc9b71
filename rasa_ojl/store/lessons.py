"""Lessons, and the evidence for each.

A lesson is `pending` (its authors have it), `shared` (everyone has it), `withdrawn` (nobody has
it, until someone corrects it anew for themselves) or `erased` (only its id is left, so that
caches notice). `taught` is the revision at which it was last shared or corrected again.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import DataError, LimitError
from rasa_ojl.store import derived, versions
from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import (
    BY_KNOWLEDGE,
    BY_VOTES,
    ERASED,
    PENDING,
    SHARED,
    WITHDRAWN,
    audit,
    evidence,
    lessons,
)

CORRECTION, CARRY_ON, OPERATOR, REVOKED = "correction", "carry_on", "operator", "revoked"
"""Kinds of evidence. What an operator has `revoked` stays on record, and counts for nothing."""
ANONYMOUS = "default"
"""Rasa's id for senders who give none. They have no vote, private memory or queued replies."""
MAX_SENDER_CHARS = 255

# A correction waits for these, and building a statement takes longer than running it.
_BY_ID = lessons.select().where(lessons.c.id == sa.bindparam("id"))
_BY_DIGEST = lessons.select().where(lessons.c.digest == sa.bindparam("digest"))
_VOTES = sa.select(sa.func.count(evidence.c.sender.distinct())).where(
    evidence.c.lesson_id == sa.bindparam("id"),
    evidence.c.sender != ANONYMOUS,
    evidence.c.kind != REVOKED,
)
_VOTED_IN = sa.select(sa.func.count()).where(
    lessons.c.shared_at > sa.bindparam("since"), lessons.c.approved_by == BY_VOTES
)
_TAUGHT = sa.select(sa.func.count()).where(
    evidence.c.sender == sa.bindparam("sender"),
    evidence.c.created_at > sa.bindparam("since"),
    evidence.c.kind == sa.bindparam("kind"),
)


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
    approved: int = 0
    """The revision at which it was shared. Unlike `taught`, no single user can move it."""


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
    confirmed: bool = False
    """The knowledge base bore the lesson out when this source gave it."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def check_sender(sender: str) -> None:
    if len(sender) > MAX_SENDER_CHARS:
        raise LimitError(f"A sender id is over {MAX_SENDER_CHARS} characters. Use shorter ones.")


def get(connection: Any, lesson_id: int) -> Any:
    row = connection.execute(_BY_ID, {"id": lesson_id}).first()
    if row is None or row.status == ERASED:
        raise DataError(f"There is no lesson {lesson_id}. `rasa ojl review` lists those that wait.")
    return row


def record(write: Write, draft: Draft, source: Source) -> Any:
    """Stores a lesson if it is new, and this evidence for it. Returns the lesson's row."""
    mark, corrected = digest(draft.kind, draft.identity), source.kind != CARRY_ON
    row = write.execute(_BY_DIGEST, {"digest": mark}).first()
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
    return connection.execute(_VOTES, {"id": lesson_id}).scalar()


def shared_by_vote_since(connection: Any, moment: float) -> int:
    return connection.execute(_VOTED_IN, {"since": moment}).scalar()


def taught_by(connection: Any, sender: str, since: float, kind: str = CORRECTION) -> int:
    return connection.execute(_TAUGHT, {"sender": sender, "since": since, "kind": kind}).scalar()


def share(write: Write, lesson_id: int, approved_by: str) -> None:
    changes = {"approved_by": approved_by, "taught": write.revision, "shared_at": write.now}
    changes |= {"approved": write.revision, "expires_at": None}
    write.update(lessons, lessons.c.id == lesson_id, status=SHARED, **changes)
    log(write, approved_by, "shared", lesson_id)


def withdraw(write: Write, lesson_id: int, actor: str) -> None:
    """Takes a lesson from everyone. Its evidence stays on record, but no longer gives memory."""
    withdraw_all(write, [lesson_id], actor)


def withdraw_all(write: Write, lesson_ids: Iterable[int], actor: str) -> None:
    """The versions that were trained on them go too."""
    rows = [get(write, lesson_id) for lesson_id in lesson_ids]
    for row in rows:
        _unshare(write, row.id, WITHDRAWN)
        log(write, actor, "withdrawn", row.id)
    derived.unshare(write, rows)
    if any(row.shared_at is not None for row in rows):
        versions.purge(write)


def remove_evidence(write: Write, quorum: int, *where: Any) -> set[int]:
    """Removes evidence, and with it whatever rested on it. Returns the lessons touched."""
    return _weaken(write, quorum, where, evidence.delete())


def revoke_evidence(write: Write, quorum: int, *where: Any) -> set[int]:
    """Like `remove_evidence`, but it stays on record."""
    counting = (*where, evidence.c.kind != REVOKED)
    return _weaken(write, quorum, counting, evidence.update().values(kind=REVOKED))


def _weaken(write: Write, quorum: int, where: tuple, statement: Any) -> set[int]:
    touched = set(write.execute(sa.select(evidence.c.lesson_id).where(*where)).scalars())
    write.execute(statement.where(*where))
    taken_back = []
    for lesson_id in sorted(touched):
        row, this = get(write, lesson_id), lessons.c.id == lesson_id
        kinds = sa.select(evidence.c.kind).where(evidence.c.lesson_id == lesson_id).distinct()
        left = set(write.execute(kinds).scalars())
        only_votes = left <= {CARRY_ON, REVOKED}
        if not left:
            blank: dict[str, Any] = {"digest": None, "text": "", "body": {}, "concern": None}
            write.update(lessons, this, status=ERASED, **blank)
            write.update(audit, audit.c.lesson_id == lesson_id, detail=None)
        elif left == {REVOKED}:
            _unshare(write, lesson_id, WITHDRAWN)
        elif row.status == WITHDRAWN or _stays_shared(write, row, quorum, only_votes):
            write.update(lessons, this, corrected=not only_votes)
            continue
        else:
            _unshare(write, lesson_id, PENDING, approved_by=None, corrected=not only_votes)
        taken_back.append(row)
    derived.unshare(write, taken_back)
    return touched


def _stays_shared(write: Write, row: Any, quorum: int, only_votes: bool) -> bool:
    if row.status != SHARED:
        return False
    if row.approved_by == BY_VOTES:
        return votes(write, row.id) >= quorum
    if row.approved_by == BY_KNOWLEDGE:
        own = evidence.c.lesson_id == row.id, evidence.c.kind != REVOKED, evidence.c.confirmed
        return write.execute(evidence.select().where(*own).limit(1)).first() is not None
    # An operator approved someone's correction. Without it, there would have been none to see.
    return not (row.corrected and only_votes)


def _unshare(write: Write, lesson_id: int, status: str, **more: Any) -> None:
    write.update(lessons, lessons.c.id == lesson_id, status=status, taught=write.revision, **more)


def log(
    write: Write, actor: str, action: str, lesson_id: int | None = None, detail: str | None = None
) -> None:
    write.insert(audit, actor=actor, action=action, lesson_id=lesson_id, detail=detail)
