"""Rasa's SQL tracker store, with the statements of a turn built once. The rows are the same."""

import json
from itertools import islice
from typing import Any

import sqlalchemy as sa
from rasa.core.tracker_store import SQLTrackerStore
from rasa.shared.core.events import Event
from rasa.shared.core.trackers import DialogueStateTracker

EVENTS = SQLTrackerStore.SQLEvent.__table__


class SqlStore(SQLTrackerStore):
    """Building queries and mapping rows to objects would take a quarter of a turn."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        sender: Any = sa.bindparam("sender")
        query = self._event_query(self.sessionmaker(), sender, fetch_events_from_all_sessions=False)
        self._events = query.with_entities(EVENTS.c.data).statement
        self._count = query.with_entities(sa.func.count(EVENTS.c.id)).order_by(None).statement
        self._insert = EVENTS.insert()

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        with self.session_scope() as session:
            rows = session.connection().execute(self._events, {"sender": sender_id}).scalars()
            events = list(map(json.loads, rows))
        if not (events and self.domain):
            return None
        return DialogueStateTracker.from_dict(sender_id, events, self.domain.slots)

    async def save(self, tracker: DialogueStateTracker) -> None:
        await self.stream_events(tracker)
        sender = tracker.sender_id
        with self.session_scope() as session:
            connection = session.connection()
            saved = connection.execute(self._count, {"sender": sender}).scalar()
            if rows := [_row(sender, event) for event in islice(tracker.events, saved, None)]:
                connection.execute(self._insert, rows)
                session.commit()


def _row(sender: str, event: Event) -> dict[str, Any]:
    data = event.as_dict()
    return {
        "sender_id": sender,
        "type_name": event.type_name,
        "timestamp": data.get("timestamp"),
        "intent_name": data.get("parse_data", {}).get("intent", {}).get("name"),
        "action_name": data.get("name"),
        "data": json.dumps(data),
    }
