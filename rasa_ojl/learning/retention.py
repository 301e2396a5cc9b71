"""Removes what has had its time: expired lessons and holds at once, old records after a period."""

import time
from typing import Any

import sqlalchemy as sa

from rasa_ojl.learning.config import Retention
from rasa_ojl.store import blobs, lessons, marks, meanings, tickets, versions
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.tables import audit, checks, evidence
from rasa_ojl.store.tables import lessons as table
from rasa_ojl.store.tables import tickets as ticket_table
from rasa_ojl.store.tables import versions as version_table

EXPIRY = "(expiry)"
DAY = 86_400
_BATCH = 200


def expire(database: Database) -> None:
    """Withdraws the lessons past `expires_at`, and ends the holds that nobody attended to."""
    with database.read() as connection:
        now = time.time()
        if not _expired(connection, now) and not tickets.overdue(connection, now):
            return
    with database.write() as write:
        tickets.expire_overdue(write)
        lessons.withdraw_all(write, _expired(write, write.now), EXPIRY)


def _expired(connection: Any, now: float) -> list[int]:
    # With the status in the query, SQLite would take its index and read every shared lesson.
    rows = connection.execute(
        sa.select(table.c.id, table.c.status).where(table.c.expires_at <= now)
    )
    return [row.id for row in rows if row.status == lessons.SHARED]


def sweep(database: Database, settings: Retention, now: float | None = None) -> None:
    """Applies the retention periods, in short transactions so that chat can go on writing."""
    now = now or time.time()
    before = now - settings.ticket_days * DAY
    with database.write() as write:
        closed = ticket_table.c.status == tickets.CLOSED, ticket_table.c.closed_at < before
        tickets.delete(write, *closed)
        write.execute(checks.delete().where(checks.c.created_at < before))

    before = now - settings.lesson_days * DAY
    with database.read() as connection:
        unused = connection.execute(_unused(before)).scalars().all()
    for start in range(0, len(unused), _BATCH):
        with database.write() as write:
            batch = table.c.id.in_(unused[start : start + _BATCH])
            still = write.execute(_unused(before).where(batch)).scalars().all()
            lessons.remove_evidence(write, 0, evidence.c.lesson_id.in_(still))
    with database.write() as write:
        meanings.remove_unshared(write)
        # No server has cached these, so none needs the stub that tells it of an erasure.
        unseen = table.c.status == lessons.ERASED, table.c.taught == 0, ~table.c.corrected
        write.execute(table.delete().where(*unseen))
        marks.expire(write, before)

    with database.write() as write:
        _prune_versions(write, settings, now - settings.version_days * DAY)


def _unused(before: float) -> Any:
    """Lessons that are not shared, are in nobody's memory, and have not been touched since."""
    remembered = (
        (evidence.c.kind == lessons.CORRECTION)
        & (evidence.c.sender != lessons.ANONYMOUS)
        & ((table.c.status == lessons.PENDING) | (evidence.c.revision > table.c.taught))
    )
    kept = remembered | (evidence.c.created_at >= before)
    return sa.select(table.c.id).where(
        table.c.status.in_([lessons.PENDING, lessons.WITHDRAWN]),
        ~sa.exists().where(evidence.c.lesson_id == table.c.id, kept),
        ~sa.exists().where(audit.c.lesson_id == table.c.id, audit.c.created_at >= before),
    )


def _prune_versions(write: Write, settings: Retention, before: float) -> None:
    column = version_table.c
    bases = sa.select(column.model, column.base, column.loaded_at).where(column.number == 0)
    for model, base, loaded_at in write.execute(bases).all():
        if loaded_at < before and base != versions.current_base(write, model):
            write.execute(version_table.delete().where(column.model == model, column.base == base))
            continue
        learned = versions.history(write, model, base)[1:]
        spare = [v for v in reversed(learned) if v.files and v.status != versions.SERVING]
        # The latest stays however old it is, so that there is always a way back.
        old = [v for v in spare[1 : settings.versions] if v.created_at < before]
        versions.drop(write, old + spare[settings.versions :])
    blobs.remove_unused(write)
