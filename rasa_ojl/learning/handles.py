"""A base model that a process serves, and finding the best version of it that loads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rasa_ojl.errors import ModelError, StoreError
from rasa_ojl.learning.served import build
from rasa_ojl.records import Files
from rasa_ojl.store import blobs, versions
from rasa_ojl.store.database import Database


@dataclass(eq=False)
class Handle:
    """The serving version of one base model. `served` is replaced whole when that changes."""

    model: str
    base: str
    files: Files
    served: Any = None
    number: int = 0
    snapshot: int = 0
    owned: bool = False
    """This process loaded the base from a Rasa model, and keeps it in the store."""
    registered: bool = False
    purged: int | None = None
    """How many purges `served` was built after. Not every learner can unlearn while serving."""

    @classmethod
    def of(cls, model: str, files: Files) -> "Handle":
        return cls(model, versions.base_id(files), files, build(model, files))


def successor(
    database: Database, handle: Handle, stale: bool, report: Callable[[Exception], None]
) -> tuple[Any, int, int] | None:
    """A newly built model with its number and snapshot, or None if the handle's is the one."""
    with database.read() as connection:
        candidates = versions.fallbacks(connection, handle.model, handle.base)
    for version in candidates:
        wanted = version.number, version.snapshot
        if not stale and wanted == (handle.number, handle.snapshot):
            return None
        try:
            with database.read() as connection:
                files = versions.load(connection, version, handle.files)
                mastered = versions.lesson_ids(connection, version, "mastered")
            return build(handle.model, files, mastered, version.snapshot), *wanted
        except ModelError as error:
            report(error)
            if isinstance(error, versions.DamageError):
                _discard(database, version, report)
    return (build(handle.model, handle.files), 0, 0) if stale or handle.number else None


def _discard(
    database: Database, version: versions.Version, report: Callable[[Exception], None]
) -> None:
    try:
        with database.write() as write:
            versions.discard_damaged(write, version)
    except StoreError as error:  # A full disk must not keep the last good version from loading.
        report(error)


def register(database: Database, handle: Handle) -> None:
    """Stores the base once, and again whenever the store has lost some of it."""
    if handle.registered:
        with database.read() as connection:
            family = versions.history(connection, handle.model, handle.base)
            if family and not blobs.missing(connection, family[0].files.values()):
                return
    with database.write() as write:
        versions.register_base(write, handle.model, handle.base, handle.files)
    handle.registered = True
