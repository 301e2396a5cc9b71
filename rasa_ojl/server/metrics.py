"""The figures that Prometheus scrapes. None names a sender or quotes a message."""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from rasa_ojl.errors import StoreError
from rasa_ojl.learning import triggers
from rasa_ojl.learning.live import Live
from rasa_ojl.learning.runtime import Runtime
from rasa_ojl.learning.status import status
from rasa_ojl.store import tallies, tickets, versions
from rasa_ojl.store.tables import SHARED, lessons
from rasa_ojl.store.tables import tickets as ticket_table

_COUNTERS = {
    tallies.TURNS: ("turns", "Messages from users."),
    tallies.ANSWERED: ("answers", "Turns that the selector answered."),
    tallies.DEFERRED: ("deferrals", "Turns that went to a person."),
    tallies.CORRECTIONS: ("corrections", "Corrections from users."),
}


@dataclass(frozen=True)
class Metrics(Collector):
    runtime: Runtime

    def collect(self) -> list[Metric]:
        live = self.runtime.live
        numbers = {model: handle.number for model, handle in list(live.handles.items())}
        found = [
            _gauge("store_up", "Whether this server can read the store.", live.reachable),
            _gauge("sync_age_seconds", "Since it last did.", time.time() - live.refreshed_at),
            _gauge("unsaved_writes", "Writes that wait for the store.", len(self.runtime.unsaved)),
            _by("model", "version_served", "The version that this server uses.", numbers),
        ]
        with suppress(StoreError):
            found += list(_of_store(live)) if live.reachable else []
        return found


def _of_store(live: Live) -> Iterator[Metric]:
    """The same on every replica."""
    found = status(live.database, live.config)
    for tally, (name, about) in _COUNTERS.items():
        yield CounterMetricFamily(f"ojl_{name}", about, found["turns"].get(tally, 0))
    error = found["checked_error"]
    bounds = {"low": error["low"], "high": error["high"]}
    bounds |= {"estimate": error["error"]} if error["checks"] else {}
    yield _by("bound", "checked_error", "Wrong answers among those checked (95%).", bounds)
    yield _gauge("waiting_checks", "Answers that wait for a check.", found["waiting_checks"])
    yield _gauge("open_tickets", "Tickets that are not closed.", found["open_tickets"])
    yield _gauge("learner_up", "Whether a learner is running.", found["learner_running"])
    counts = {standing: sum(kinds.values()) for standing, kinds in found["lessons"].items()}
    yield _by("status", "lessons", "Lessons in the store.", counts)
    with live.database.read() as connection:
        queue = _age(connection, ticket_table.c.created_at, tickets.IS_OPEN)
        lags = {
            model: _age(
                connection,
                lessons.c.shared_at,
                lessons.c.status == SHARED,
                lessons.c.kind.in_(list(triggers.thresholds(model, live.config.retraining))),
                lessons.c.approved > version.snapshot,
            )
            for model in versions.MODELS
            if (version := versions.serving(connection, model))
        }
    yield _gauge("queue_age_seconds", "The age of the oldest open ticket.", queue)
    yield _by("model", "learning_lag_seconds", "Of the oldest shared lesson in no version.", lags)


def _age(connection: Any, column: Any, *where: Any) -> float:
    oldest = connection.execute(sa.select(sa.func.min(column)).where(*where)).scalar()
    return max(time.time() - oldest, 0.0) if oldest else 0.0


def _gauge(name: str, about: str, value: float) -> Metric:
    return GaugeMetricFamily(f"ojl_{name}", about, float(value))


def _by(label: str, name: str, about: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"ojl_{name}", about, labels=[label])
    for each, value in values.items():
        family.add_metric([each], value)
    return family
