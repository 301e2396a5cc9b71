"""Taking back versions and lessons, and the trail of who taught what."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import DataError
from rasa_ojl.learning.config import Config
from rasa_ojl.store import lessons, versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import audit, evidence
from rasa_ojl.store.tables import lessons as table
from rasa_ojl.store.versions import Version


@dataclass(frozen=True)
class Scope:
    """What a sender taught, or anyone, in a period. Each part is optional."""

    sender: str | None = None
    since: float | None = None
    until: float | None = None

    def where(self, who: Any, when: Any) -> list[Any]:
        return [
            *([who == self.sender] if self.sender is not None else []),
            *([when >= self.since] if self.since is not None else []),
            *([when < self.until] if self.until is not None else []),
        ]

    @property
    def evidence(self) -> list[Any]:
        return self.where(evidence.c.sender, evidence.c.created_at)


def roll_back(database: Database, model: str, number: int | None, operator: str) -> Version:
    """Serves version `number`, or the one before. The lessons since then return to memory."""
    if model not in versions.MODELS:
        raise DataError(f"There is no {model} model. Choose from {', '.join(versions.MODELS)}.")
    with database.write() as write:
        version = versions.roll_back(write, model, number)
        # Otherwise the learner might at once make again what was just refused.
        versions.set_examined(write, version, write.revision)
        lessons.log(write, operator, "rolled back", detail=f"{model} to version {version.number}")
    return version


def withdraw(database: Database, lesson_ids: Collection[int], operator: str) -> None:
    """Takes these lessons from everyone: all of them, or none."""
    with database.write() as write:
        lessons.withdraw_all(write, dict.fromkeys(lesson_ids), operator)


def count_taught(database: Database, scope: Scope) -> int:
    count = sa.select(sa.func.count(evidence.c.lesson_id.distinct()))
    with database.read() as connection:
        counting = count.where(*scope.evidence, evidence.c.kind != lessons.REVOKED)
        return connection.execute(counting).scalar()


def withdraw_taught(
    database: Database, config: Config, scope: Scope, operator: str
) -> dict[str, list[int]]:
    """Revokes corrections and votes. Returns the lessons touched, by their status afterwards.

    A lesson that stands without them stays, or anyone could get a good one removed by voting for
    it and then misbehaving.
    """
    if not scope.evidence:
        raise DataError("Say what to withdraw: lessons, a sender or a period.")
    outcome: dict[str, list[int]] = {lessons.WITHDRAWN: [], lessons.PENDING: [], lessons.SHARED: []}
    with database.write() as write:
        touched = lessons.revoke_evidence(write, config.sharing.votes, *scope.evidence)
        for lesson_id in sorted(touched):
            status = lessons.get(write, lesson_id).status
            outcome[status].append(lesson_id)
            action = "withdrawn" if status == lessons.WITHDRAWN else "revoked support"
            lessons.log(write, operator, action, lesson_id)
        if touched:
            versions.purge(write)
    return outcome


def trail(
    database: Database, scope: Scope | None = None, lesson_id: int | None = None, limit: int = 100
) -> list[dict[str, Any]]:
    """What users taught and what operators decided, newest first."""
    logs: list[tuple[Any, Any, Any, Any]] = [
        (audit, audit.c.actor, audit.c.action, audit.c.detail),
        (evidence, evidence.c.sender, evidence.c.kind, sa.null()),
    ]
    entries = []
    with database.read() as connection:
        for log, who, action, detail in logs:
            columns = {"time": log.c.created_at, "who": who, "action": action, "detail": detail}
            columns |= {"lesson": log.c.lesson_id}
            columns |= {name: table.c[name] for name in ("kind", "text", "status")}
            rows = (
                sa.select(*(column.label(name) for name, column in columns.items()))
                .select_from(log.outerjoin(table, table.c.id == log.c.lesson_id))
                .where(*(scope or Scope()).where(who, log.c.created_at))
                .where(sa.true() if lesson_id is None else log.c.lesson_id == lesson_id)
            )
            newest = connection.execute(rows.order_by(log.c.id.desc()).limit(limit))
            entries += [dict(row._mapping) for row in newest]
    return sorted(entries, key=lambda entry: -entry["time"])[:limit]
