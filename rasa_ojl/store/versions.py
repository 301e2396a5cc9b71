"""Model versions and their files.

Number 0 is the base: what `rasa train` made. One version of each base is `serving`; the others
are `retired`, `rejected` by the held-out check, `rolled_back`, `purged` because they held a lesson
that was taken back, or `damaged`. Only versions that could serve again keep their files.
"""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import ConflictError, DataError, ModelError
from rasa_ojl.records import Files
from rasa_ojl.store import blobs, meanings
from rasa_ojl.store.blobs import digests
from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import SHARED, lessons, state, versions

SLOTS, INTENTS, RESPONSES = MODELS = "slots", "intents", "responses"
SERVING, RETIRED, REJECTED, ROLLED_BACK = "serving", "retired", "rejected", "rolled_back"
PURGED, DAMAGED = LOST = "purged", "damaged"


class DamageError(ModelError):
    """A version's files are not what was stored."""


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


def base_id(files: Files) -> str:
    return hashlib.sha256(repr(digests(files)).encode()).hexdigest()[:16]


def register_base(write: Write, model: str, base: str, files: Files) -> None:
    """Notes that a server has loaded this base, which makes it the one to learn on."""
    stored = blobs.store(write, files)
    if not write.update(versions, *_base_row(model, base), loaded_at=write.now):
        empty: dict[str, Any] = {"snapshot": 0, "scores": {}, "trained_on": [], "mastered": []}
        row = {"model": model, "base": base, "number": 0, "status": SERVING, "files": stored}
        write.insert(versions, loaded_at=write.now, **row, **empty)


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
    try:
        return blobs.load(connection, version.files, at_hand or {})
    except LookupError as error:
        remedy = "The learner will replace it" if version.number else "Restart a server to mend it"
        raise DamageError(
            f"Version {version.number} of the {version.model} model is damaged ({error}). {remedy}."
        ) from None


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
        present = serving(write, parent.model, parent.base)
        purged = write.execute(sa.select(state.c.purged)).scalar() or 0
        taken_back = purged > snapshot and not set(trained_on) <= shared_ids(write)
        if taken_back or not present or present.id != parent.id:
            raise ConflictError(
                f"The {parent.model} model was rolled back, or lost a lesson, while it was being "
                "trained, so the result was dropped. Run `rasa ojl retrain` to try again."
            )
        _unseat(write, parent, RETIRED)
    write.insert(
        versions,
        model=parent.model,
        base=parent.base,
        number=family[-1].number + 1,
        status=REJECTED if files is None else SERVING,
        snapshot=snapshot,
        files=blobs.store(write, files or {}),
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
    if present and present.number == number:
        raise DataError(f"Version {number} of the {model} model is serving already.")
    usable = [v for v in _clean(write, family) if v.status != SERVING]
    if number is None:
        usable = [
            v for v in usable if present and v.number < present.number and v.status == RETIRED
        ]
    target = next((v for v in reversed(usable) if number in (None, v.number)), None)
    if target is None:
        wanted = "earlier version" if number is None else f"other version {number}"
        raise DataError(
            f"The {model} model has no {wanted} that can be served. `rasa ojl status` lists them."
        )
    _unseat(write, target, ROLLED_BACK)
    write.update(versions, versions.c.id == target.id, status=SERVING)
    return target


def _unseat(write: Write, relative: Version, status: str) -> None:
    family = (versions.c.model == relative.model, versions.c.base == relative.base)
    write.update(versions, *family, versions.c.status == SERVING, status=status)


def fallbacks(connection: Any, model: str, base: str) -> list[Version]:
    """The serving version, then those that served before it, newest first."""
    family = history(connection, model, base)
    present = [version for version in family if version.status == SERVING]
    return present + [v for v in reversed(family) if v.status == RETIRED and v.files]


def purge(write: Write) -> None:
    """Deletes every version and vector that comes from a lesson which is no longer shared."""
    meanings.remove_unshared(write)
    learned = [Version(*row) for row in write.execute(_SELECT.where(versions.c.number > 0))]
    clean = {version.id for version in _clean(write, learned)}
    drop(write, [v for v in learned if v.files and v.id not in clean], PURGED)
    write.execute(state.update().values(purged=write.revision))


def discard_damaged(write: Write, version: Version) -> None:
    """Stops serving a version, if its files really are damaged. Servers store a base's again."""
    if blobs.remove_damaged(write, version.files.values()):
        # Also tells the servers to look, as a base shares files with its versions.
        write.update(versions, *_base_row(version.model, version.base))
        drop(write, [version] if version.number else [], DAMAGED)


def drop(write: Write, doomed: Collection[Version], status: str | None = None) -> None:
    """Deletes versions' files. If one was serving, the last good one before it takes over."""
    for version in doomed:
        emptied: dict[str, Any] = {"files": {}, "trained_on": [], "mastered": []}
        this = versions.c.id == version.id
        write.update(versions, this, status=status or version.status, **emptied)
    for model, base in {(version.model, version.base) for version in doomed}:
        if serving(write, model, base) is None:
            heirs = _clean(write, fallbacks(write, model, base)) or history(write, model, base)
            write.update(versions, versions.c.id == heirs[0].id, status=SERVING)
    if doomed:
        blobs.remove_unused(write)


def examined(connection: Any, version: Version) -> int:
    """The revision up to which the learner has dealt with this version's base."""
    own = sa.select(versions.c.examined).where(*_base_row(version.model, version.base))
    return connection.execute(own).scalar() or 0


def set_examined(write: Write, version: Version, revision: int) -> None:
    revision = max(revision, examined(write, version))
    base = _base_row(version.model, version.base)
    write.execute(versions.update().where(*base).values(examined=revision))


def lost_since(connection: Any, version: Version, revision: int) -> bool:
    """Whether a version of the same base has been purged, or found damaged, since `revision`."""
    family = (versions.c.model == version.model, versions.c.base == version.base)
    lost = _SELECT.where(*family, versions.c.status.in_(LOST), versions.c.revision > revision)
    return connection.execute(lost.limit(1)).first() is not None


def _base_row(model: str, base: str) -> tuple[Any, ...]:
    return versions.c.model == model, versions.c.base == base, versions.c.number == 0


def _clean(connection: Any, some: list[Version]) -> list[Version]:
    shared = shared_ids(connection)
    return [v for v in some if v.files and lesson_ids(connection, v, "trained_on") <= shared]


def shared_ids(connection: Any) -> set[int]:
    ids = sa.select(lessons.c.id).where(lessons.c.status == SHARED)
    return set(connection.execute(ids).scalars())
