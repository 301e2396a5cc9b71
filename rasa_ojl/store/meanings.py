"""The encoder's vectors for the messages of shared lessons, which outlast a Rasa model."""

from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import SHARED, lessons, meanings

Place = tuple[int, str]
"""A lesson's id, and a digest of the encoder and the message."""


def load(connection: Any, lesson_ids: Collection[int]) -> dict[Place, bytes]:
    rows = connection.execute(meanings.select().where(meanings.c.lesson_id.in_(lesson_ids)))
    return {(lesson_id, digest): vector for _, lesson_id, digest, vector in rows}


def store(write: Write, vectors: Mapping[Place, bytes]) -> None:
    """Leaves out what another process has stored, or taken back, in the meantime."""
    ids = list({lesson_id for lesson_id, _ in vectors})
    # With the status in the query, SQLite would take its index and read every shared lesson.
    statuses = sa.select(lessons.c.id, lessons.c.status).where(lessons.c.id.in_(ids))
    status, present = dict(write.execute(statuses).all()), load(write, ids)
    rows = [
        {"lesson_id": lesson_id, "digest": digest, "vector": vector}
        for (lesson_id, digest), vector in vectors.items()
        if status.get(lesson_id) == SHARED and (lesson_id, digest) not in present
    ]
    if rows:
        write.execute(meanings.insert(), rows)


def remove_unshared(write: Write) -> None:
    unshared = sa.select(lessons.c.id).where(lessons.c.status != SHARED)
    write.execute(meanings.delete().where(meanings.c.lesson_id.in_(unshared)))
