"""The user's side of a ticket: opening it, and talking while a person has the chat."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rasa_ojl.errors import LimitError
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.dialogue import Exchange, history
from rasa_ojl.store import tallies, tickets
from rasa_ojl.store.database import Write
from rasa_ojl.store.lessons import ANONYMOUS
from rasa_ojl.store.tables import tickets as table
from rasa_ojl.text import MAX_CHARS

REQUESTED, COMPLAINT, FAILED_REPAIR = "requested", "complaint", "failed_repair"
MAX_MESSAGE_CHARS = 4000
MAX_MESSAGES = 500
_ROUTE_KEYS = ("out_channel", "thread_id")
"""What Slack needs from a message's metadata to reply in the same place."""


def hand_off(
    write: Write, config: Config, sender: str, said: Sequence[Exchange], case: Case, reason: str
) -> None:
    """Opens a ticket for the latest of `said`."""
    limits, latest = config.limits, said[0]
    own = tickets.count_open(write, table.c.sender == sender) if sender != ANONYMOUS else 0
    if own >= limits.open_tickets_per_sender or tickets.count_open(write) >= limits.open_tickets:
        raise LimitError("Too many tickets are open. Close some, or raise `limits` in ojl.yml.")
    # After a failed repair the user may well go on alone; and many people share the anonymous id.
    holds = reason != FAILED_REPAIR and sender != ANONYMOUS
    metadata = latest.user.get("metadata") or {}
    route = {name: metadata.get(name) for name in _ROUTE_KEYS}
    tickets.open_ticket(
        write,
        history(said if sender != ANONYMOUS else said[:1]),
        sender=sender,
        message_id=latest.id,
        question=case.query.text if case.query else latest.text[:MAX_CHARS],
        reason=reason,
        holds_until=write.now + config.handoff.wait_seconds if holds else None,
        route={"channel": latest.user.get("input_channel"), **route},
        context=(replace(case, query=None) if reason == REQUESTED else case).to_json(),
    )
    tallies.add(write, {tallies.DEFERRED: 1})


def relay(write: Write, ticket: Any, text: str, case: Case) -> None:
    """Adds the user's message to their ticket. The first real question becomes its question."""
    if len(tickets.transcripts(write, [ticket.id])) >= MAX_MESSAGES:
        raise LimitError(f"Ticket {ticket.id} has {MAX_MESSAGES} messages. Close it.")
    tickets.add_message(write, ticket, "user", text[:MAX_MESSAGE_CHARS])
    before = Case.from_json(ticket.context)
    kept = case if before.query is None and case.query else before
    kept = replace(kept, private=list(dict.fromkeys([*before.private, *case.private])))
    question = kept.query.text if kept.query else ticket.question
    tickets.change(write, ticket.id, question=question, context=kept.to_json())
