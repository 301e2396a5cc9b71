"""Day by day: how much the assistant answered alone, how often wrongly, and its corrections."""

import time
from collections import defaultdict
from datetime import datetime, timezone
from typing import Any

import sqlalchemy as sa

from rasa_ojl.responses.gate import checked_error
from rasa_ojl.responses.records import Verdict
from rasa_ojl.store import tallies
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import checks

_DAY = 86_400
_WINDOW_DAYS = 7
"""One day has too few checks to say much."""
_MAX_CHECKS = 5000


def trends(database: Database, days: int) -> list[dict[str, Any]]:
    """The last `days` days in UTC, oldest first. A figure with nothing behind it is None."""
    today = int(time.time() // _DAY)
    first = today - days + 1
    done = sa.select(checks.c.created_at, checks.c.was_right, checks.c.check_rate).where(
        checks.c.was_right.isnot(None), checks.c.created_at >= (first - _WINDOW_DAYS) * _DAY
    )
    verdicts = defaultdict(list)
    with database.read() as connection:
        counts = tallies.by_day(connection)
        latest = done.order_by(checks.c.id.desc()).limit(_MAX_CHECKS)
        for moment, right, rate in connection.execute(latest):
            verdicts[int(moment // _DAY)].append(Verdict(0.0, right, "check", rate))
    found = []
    for day in range(first, today + 1):
        name = datetime.fromtimestamp(day * _DAY, timezone.utc).date().isoformat()
        names = tallies.TURNS, tallies.ANSWERED, tallies.DEFERRED, tallies.CORRECTIONS
        own = dict.fromkeys(names, 0) | counts.get(name, {})
        asked = own[tallies.ANSWERED] + own[tallies.DEFERRED]
        recent = [v for back in range(_WINDOW_DAYS) for v in verdicts[day - back]]
        error, low, high, checked = checked_error(recent)
        found.append(
            {"day": name, **own, "alone": own[tallies.ANSWERED] / asked if asked else None}
            | {"error": error if checked else None, "low": low, "high": high, "checks": checked}
        )
    return found
