"""Daily counts of turns, kept apart from anything that names a sender."""

from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any

from rasa_ojl.store.database import Write
from rasa_ojl.store.tables import tallies

TURNS, ANSWERED, DEFERRED, CORRECTIONS = "turns", "answered", "deferred", "corrections"


def add(write: Write, counts: Mapping[str, int]) -> None:
    day = datetime.fromtimestamp(write.now, timezone.utc).date().isoformat()
    for name, count in counts.items():
        this = (tallies.c.day == day, tallies.c.name == name)
        if not write.update(tallies, *this, count=tallies.c["count"] + count):
            write.insert(tallies, day=day, name=name, count=count)


def by_day(connection: Any) -> dict[str, dict[str, int]]:
    days: dict[str, dict[str, int]] = {}
    for _, day, name, count in connection.execute(tallies.select().order_by(tallies.c.day)):
        days.setdefault(day, {})[name] = count
    return days
