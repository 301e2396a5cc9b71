"""Reads a conversation from tracker events, in the JSON form that Rasa and its SDK share."""

import html
from collections.abc import Iterable, Iterator, Mapping, Reversible, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from rasa_ojl.learning.entities import spans_of
from rasa_ojl.records import Example, Turn
from rasa_ojl.text import MAX_CHARS

Event = Mapping[str, Any]

OUTCOME = "ojl"
"""The key of an outcome in a bot event's metadata, where no user can put one."""
READING, SELECTION, REPLAY = "ojl_reading", "ojl_selection", "ojl_replay"
"""Keys in parse data: from the extractor, from the selector, and on a corrected request."""

UNDERSTOOD, REPAIR, ANSWER, HANDOFF, RELAY, DELIVER = ACTIONS = tuple(
    f"action_ojl_{name}"
    for name in ("understood", "repair", "answer", "handoff", "relay", "deliver")
)
COMPLAIN, REQUEST_HUMAN, CHOOSE, CANCEL = (
    "ojl_complain",
    "ojl_request_human",
    "ojl_choose",
    "ojl_cancel",
)
FALLBACK = "nlu_fallback"
MAX_HISTORY = 50


@dataclass(frozen=True)
class Exchange:
    """A user's message and the events up to their next one."""

    user: Event
    events: Sequence[Event]

    @property
    def id(self) -> str:
        return self.user.get("message_id") or str(self.user["timestamp"])

    @property
    def text(self) -> str:
        return self.user.get("text") or ""

    @property
    def is_payload(self) -> bool:
        return self.text.lstrip().startswith("/")

    @property
    def parse(self) -> Event:
        return self.user.get("parse_data") or {}

    @property
    def intent(self) -> str | None:
        return (self.parse.get("intent") or {}).get("name")

    @property
    def actions(self) -> list[str]:
        return [event.get("name") or "" for event in self.events if event["event"] == "action"]

    @property
    def reverted(self) -> bool:
        return any(event["event"] == "rewind" for event in self.events)

    @property
    def example(self) -> Example:
        """The message as it was understood."""
        reading = self.parse.get(READING) or {}
        spans = spans_of(self.parse.get("entities") or (), reading.get("negation_role"))
        return Example(self.text, spans, tuple(reading.get("requested", ())))

    @property
    def selection(self) -> Event:
        return self.parse.get(SELECTION) or {}

    @property
    def was_answered(self) -> bool:
        """Whether the reply was the selector's choice."""
        label = self.selection.get("label") or ""
        uttered = self.selection.get("sure") and f"utter_{label.partition('/')[0]}" in self.actions
        return bool(uttered or self.outcome("answer"))

    def outcomes(self) -> Iterator[Event]:
        for event in self.events:
            if event["event"] == "bot" and (outcome := (event.get("metadata") or {}).get(OUTCOME)):
                yield outcome

    def outcome(self, kind: str) -> Event | None:
        return next((outcome for outcome in self.outcomes() if outcome["kind"] == kind), None)


def outcome_event(kind: str, **data: Any) -> dict[str, Any]:
    """A bot event with nothing to say, so it needs no slot and no channel shows it."""
    return {"event": "bot", "text": None, "data": {}, "metadata": {OUTCOME: {"kind": kind, **data}}}


def exchanges(newest_first: Iterable[Event]) -> Iterator[Exchange]:
    """The present session, newest first, undone turns included."""
    after: list[Event] = []
    for event in newest_first:
        if event["event"] in ("session_started", "restart"):
            return
        if event["event"] == "user":
            yield Exchange(event, after[::-1])
            after = []
        else:
            after.append(event)


def recent(newest_first: Iterable[Event]) -> list[Exchange]:
    return list(islice(exchanges(newest_first), MAX_HISTORY // 2))


def history(earlier: Sequence[Exchange]) -> tuple[Turn, ...]:
    """What was said in `earlier` (newest first), oldest first. Replayed messages stand once."""
    turns, seen = [], set()
    for exchange in reversed(earlier):
        if exchange.id not in seen:
            seen.add(exchange.id)
            turns.append(Turn("user", exchange.text[:MAX_CHARS]))
        said = (event.get("text") for event in exchange.events if event["event"] == "bot")
        turns += [Turn("bot", text[:MAX_CHARS]) for text in said if text]
    return tuple(turns[-MAX_HISTORY:])


def as_json(rasa_events: Reversible[Any]) -> Iterator[Event]:
    """A Rasa tracker's own event objects, newest first, converted only as far as they are read."""
    return (event.as_dict() for event in reversed(rasa_events))


def verbatim(text: str, channel: str | None) -> str:
    """Slack reads `<!channel>` and `<@user>` as commands; other channels take text as it is."""
    return html.escape(text, quote=False) if channel == "slack" else text
