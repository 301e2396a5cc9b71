"""Model files by their SHA-256, so that versions share what is the same and damage shows."""

import hashlib
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from rasa_ojl.records import Files
from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import blobs, versions


def digests(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}


def store(write: Write, files: Files) -> dict[str, str]:
    named = digests(files)
    for name, mark in named.items():
        if missing(write, [mark]):
            write.insert(blobs, digest=mark, data=files[name])
    return named


def missing(connection: Any, marks: Collection[str]) -> bool:
    found = sa.select(sa.func.count()).where(blobs.c.digest.in_(list(marks)))
    return connection.execute(found).scalar() < len(set(marks))


def load(connection: Any, wanted: Mapping[str, str], at_hand: Files) -> Files:
    """Raises `LookupError` with the name of a file that is missing or damaged."""
    known, files = digests(at_hand), {}
    for name, mark in wanted.items():
        data = at_hand[name] if known.get(name) == mark else _intact(connection, mark)
        if data is None:
            raise LookupError(name)
        files[name] = data
    return files


def remove_damaged(write: Write, marks: Collection[str]) -> bool:
    """Makes room for a good copy. Returns whether any file was damaged or missing."""
    damaged = [mark for mark in marks if _intact(write, mark) is None]
    write.execute(blobs.delete().where(blobs.c.digest.in_(damaged)))
    return bool(damaged)


def remove_unused(write: Write) -> None:
    named = write.execute(sa.select(versions.c.files)).scalars()
    used = {mark for files in named for mark in files.values()}
    write.execute(blobs.delete().where(blobs.c.digest.notin_(used)))


def _intact(connection: Any, mark: str) -> bytes | None:
    # SQLite lets a column hold any type, and damage respects none.
    column = sa.cast(blobs.c.data, sa.LargeBinary)
    data = connection.execute(sa.select(column).where(blobs.c.digest == mark)).scalar()
    return data if data is not None and hashlib.sha256(data).hexdigest() == mark else None
