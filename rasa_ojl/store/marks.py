"""What keeps a conversation from being collected twice, or after its sender was forgotten."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from rasa_ojl.store.database import Write
from rasa_ojl.store.lessons import digest
from rasa_ojl.store.tables import collected, forgotten, state

_KNOWN = sa.select(collected.c.digest).where(collected.c.digest.in_(sa.bindparam("marks")))
_FORGOTTEN = sa.select(forgotten.c.created_at).where(forgotten.c.digest == sa.bindparam("digest"))
_CLOSED = sa.select(state.c.collected_from, _FORGOTTEN.scalar_subquery())


def known(connection: Any, marks: Collection[str]) -> set[str]:
    return set(connection.execute(_KNOWN, {"marks": list(marks)}).scalars())


def add(write: Write, mark: str) -> None:
    write.insert(collected, digest=mark)


def closed_until(connection: Any, sender: str) -> float:
    """Nothing that the sender did up to this time may be collected any more."""
    times = connection.execute(_CLOSED, {"digest": digest(sender)}).one()
    return max(time or 0.0 for time in times)


def forget(write: Write, sender: str) -> None:
    write.execute(forgotten.delete().where(forgotten.c.digest == digest(sender)))
    write.insert(forgotten, digest=digest(sender))


def all_forgotten(connection: Any) -> dict[str, float]:
    """When each sender was forgotten, by the digest of their id."""
    return dict(connection.execute(sa.select(forgotten.c.digest, forgotten.c.created_at)).all())


def expire(write: Write, before: float) -> None:
    """Drops old marks, and in their place closes everything that is as old."""
    if write.execute(collected.delete().where(collected.c.created_at < before)).rowcount:
        later = state.c.collected_from.is_(None) | (state.c.collected_from < before)
        write.update(state, later, collected_from=before)
