"""What has been learned, what is serving, and what waits for people."""

import time
from collections import Counter
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from rasa_ojl.learning import kinds, triggers
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.review import queue_lengths
from rasa_ojl.learning.worker import HEARTBEAT_SECONDS
from rasa_ojl.responses.gate import checked_error
from rasa_ojl.responses.records import Verdict
from rasa_ojl.store import tallies, tickets, versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.lessons import ERASED, SHARED
from rasa_ojl.store.tables import checks, lessons, state

_RECENT_CHECKS = 1000


def status(database: Database, config: Config) -> dict[str, Any]:
    with database.read() as connection:
        counts: dict[str, dict[str, int]] = {}
        columns = lessons.c.status, lessons.c.kind
        for standing, kind, count in connection.execute(
            sa.select(*columns, sa.func.count()).group_by(*columns)
        ):
            if standing != ERASED:
                counts.setdefault(standing, {})[kind] = count
        seen = connection.execute(sa.select(state.c.learner_seen_at)).scalar()
        unchecked = sa.select(sa.func.count()).where(checks.c.was_right.is_(None))
        return {
            "store": str(database.path or repr(database.url)),
            "learner_running": bool(seen and time.time() - seen < 3 * HEARTBEAT_SECONDS),
            "models": {
                model: _model(connection, version, config, counts.get(SHARED, {}))
                for model in versions.MODELS
                if (version := versions.serving(connection, model))
            },
            "lessons": counts,
            "open_tickets": tickets.count_open(connection),
            "waiting_checks": connection.execute(unchecked).scalar(),
            "checked_error": _checked_error(connection),
            "turns": dict(sum(map(Counter, tallies.by_day(connection).values()), Counter())),
        }


def summary(database: Database) -> dict[str, Any]:
    """Cheap enough to ask for every second or two. Any change to the store raises `revision`."""
    with database.read() as connection:
        return {
            "revision": revision_of(connection),
            "now": time.time(),
            "open_tickets": tickets.count_open(connection),
            "review": queue_lengths(connection),
        }


def _model(
    connection: Any, version: versions.Version, config: Config, shared: Mapping[str, int]
) -> dict[str, Any]:
    model, names = version.model, ("number", "status", "scores", "created_at")
    described = {
        "base": version.base,
        "version": version.number,
        **triggers.progress(connection, model, config.retraining)._asdict(),
        "versions": [
            {name: getattr(each, name) for name in names} | {"usable": bool(each.files)}
            for each in versions.history(connection, model, version.base)
        ],
    }
    if model == versions.SLOTS:
        total = sum(shared.get(kind, 0) for kind in kinds.SLOT_KINDS)
        described["memory"] = total - _still_mastered(connection, version)
    return described


def _still_mastered(connection: Any, version: versions.Version) -> int:
    """Reads only what has changed since the version was made, which is little."""
    mastered = versions.lesson_ids(connection, version, "mastered")
    if not mastered:
        return 0
    lapsed = sa.select(lessons.c.id).where(
        lessons.c.revision > version.snapshot,
        (lessons.c.status != SHARED) | (lessons.c.taught > version.snapshot),
    )
    return len(mastered.difference(connection.execute(lapsed).scalars()))


def _checked_error(connection: Any) -> dict[str, float]:
    done = sa.select(checks.c.was_right, checks.c.check_rate).where(checks.c.was_right.isnot(None))
    rows = connection.execute(done.order_by(checks.c.id.desc()).limit(_RECENT_CHECKS))
    figures = checked_error([Verdict(0.0, right, "check", rate) for right, rate in rows])
    return dict(zip(("error", "low", "high", "checks"), figures, strict=True))
