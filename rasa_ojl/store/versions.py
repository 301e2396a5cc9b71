"""Model versions and their files.

Number 0 is the base: what `rasa train` made. One version of each base is `serving`; the others
are `retired`, `rejected` by the held-out check, or `rolled_back`.
"""

import hashlib
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import DataError, ModelError
from rasa_ojl.records import Files
from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import blobs, versions

SLOTS, INTENTS, RESPONSES = MODELS = "slots", "intents", "responses"
SERVING, RETIRED, REJECTED, ROLLED_BACK = "serving", "retired", "rejected", "rolled_back"


@dataclass(frozen=True)
class Version:
    id: int
    model: str
    base: str
    number: int
    status: str
    snapshot: int
    """The revision of the lessons that it saw."""
    files: Mapping[str, str]
    """Digests by file name."""
    scores: Mapping[str, Any]
    created_at: float


_SELECT = sa.select(*(versions.c[field.name] for field in fields(Version)))


def digests(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}


def base_id(files: Files) -> str:
    return hashlib.sha256(repr(digests(files)).encode()).hexdigest()[:16]


def register_base(write: Write, model: str, base: str, files: Files) -> None:
    """Notes that a server has loaded this base, which makes it the one to learn on."""
    this = (versions.c.model == model, versions.c.base == base, versions.c.number == 0)
    stored = _store(write, files)
    if not write.update(versions, *this, loaded_at=time.time()):
        empty: dict[str, Any] = {"snapshot": 0, "scores": {}, "trained_on": [], "mastered": []}
        row = {"model": model, "base": base, "number": 0, "status": SERVING, "files": stored}
        write.insert(versions, loaded_at=time.time(), **row, **empty)


def current_base(connection: Any, model: str) -> str | None:
    latest = sa.select(versions.c.base).where(versions.c.model == model, versions.c.number == 0)
    return connection.execute(latest.order_by(versions.c.loaded_at.desc()).limit(1)).scalar()


def history(connection: Any, model: str, base: str | None = None) -> list[Version]:
    """The versions of a base, by default the current one, oldest first."""
    base = base or current_base(connection, model)
    rows = _SELECT.where(versions.c.model == model, versions.c.base == base)
    return [Version(*row) for row in connection.execute(rows.order_by(versions.c.number))]


def serving(connection: Any, model: str, base: str | None = None) -> Version | None:
    base = base or current_base(connection, model)
    this = (versions.c.model == model, versions.c.base == base, versions.c.status == SERVING)
    row = connection.execute(_SELECT.where(*this)).first()
    return row and Version(*row)


def changed_since(connection: Any, revision: int) -> bool:
    changed = sa.select(versions.c.id).where(versions.c.revision > revision).limit(1)
    return connection.execute(changed).first() is not None


def lesson_ids(connection: Any, version: Version, column: str) -> frozenset[int]:
    """The lessons that a version was `trained_on`, or those that it has `mastered`."""
    ids = sa.select(versions.c[column]).where(versions.c.id == version.id)
    return frozenset(connection.execute(ids).scalar() or ())


def load(connection: Any, version: Version, at_hand: Files | None = None) -> Files:
    """Reads a version's files, other than those `at_hand`, and verifies them."""
    known = digests(at_hand or {})
    files = {}
    for name, wanted in version.files.items():
        if at_hand and known.get(name) == wanted:
            files[name] = at_hand[name]
            continue
        data = connection.execute(sa.select(blobs.c.data).where(blobs.c.digest == wanted)).scalar()
        if data is None or hashlib.sha256(data).hexdigest() != wanted:
            raise ModelError(
                f"Version {version.number} of the {version.model} model is damaged ({name}). "
                "Run `rasa ojl retrain` to replace it."
            )
        files[name] = bytes(data)
    return files


def publish(
    write: Write,
    parent: Version,
    files: Files | None,
    snapshot: int,
    scores: Mapping[str, Any],
    trained_on: Collection[int],
    mastered: Collection[int] = (),
) -> Version:
    """Adds a version and serves it. With no `files`, records that it was rejected."""
    family = history(write, parent.model, parent.base)
    if files is not None:
        _unseat(write, parent, RETIRED)
    write.insert(
        versions,
        model=parent.model,
        base=parent.base,
        number=family[-1].number + 1,
        status=REJECTED if files is None else SERVING,
        snapshot=snapshot,
        files=_store(write, files or {}),
        scores=scores,
        trained_on=sorted(trained_on),
        mastered=sorted(mastered),
    )
    return history(write, parent.model, parent.base)[-1]


def set_mastered(write: Write, version: Version, mastered: Collection[int], snapshot: int) -> None:
    write.update(
        versions, versions.c.id == version.id, mastered=sorted(mastered), snapshot=snapshot
    )


def roll_back(write: Write, model: str, number: int | None = None) -> Version:
    """Serves version `number`, or else the one that served before the present one."""
    family, present = history(write, model), serving(write, model)
    usable = [v for v in family if v.files and v.status != SERVING]
    if number is None:
        usable = [
            v for v in usable if present and v.number < present.number and v.status == RETIRED
        ]
    target = next((v for v in reversed(usable) if number in (None, v.number)), None)
    if target is None:
        wanted = "earlier version" if number is None else f"other version {number}"
        raise DataError(f"The {model} model has no {wanted}. `rasa ojl status` lists them.")
    _unseat(write, target, ROLLED_BACK)
    write.update(versions, versions.c.id == target.id, status=SERVING)
    return target


def _unseat(write: Write, relative: Version, status: str) -> None:
    family = (versions.c.model == relative.model, versions.c.base == relative.base)
    write.update(versions, *family, versions.c.status == SERVING, status=status)


def _store(write: Write, files: Files) -> dict[str, str]:
    named = digests(files)
    for name, mark in named.items():
        if not write.execute(sa.select(blobs.c.id).where(blobs.c.digest == mark)).first():
            write.insert(blobs, digest=mark, data=files[name])
    return named
