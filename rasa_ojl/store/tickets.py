"""Tickets, their transcripts, and the replies that wait to be delivered.

A ticket is `waiting` for an operator, `claimed` by one, `expired` (the bot has resumed, but it
can still be answered) or `closed`. The bot is silent in a chat until the ticket's `holds_until`.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from rasa_ojl.errors import DataError
from rasa_ojl.records import Turn
from rasa_ojl.store.database import Write
from rasa_ojl.store.lessons import ANONYMOUS, check_sender
from rasa_ojl.store.tables import messages, state, tickets

WAITING, CLAIMED, EXPIRED, CLOSED = "waiting", "claimed", "expired", "closed"
IS_OPEN = tickets.c.status.in_([WAITING, CLAIMED, EXPIRED])
NOTICE = "notice"
"""The speaker of a message whose text is the name of one of the domain's responses."""
TIMED_OUT = "utter_ojl_timeout"


class Presence(NamedTuple):
    """What a server has to know of a ticket on every turn."""

    id: int
    sender: str
    holds_until: float | None
    route: Mapping[str, Any]
    has_mail: bool


def get(connection: Any, ticket_id: int) -> Any:
    row = connection.execute(tickets.select().where(tickets.c.id == ticket_id)).first()
    if row is None:
        raise DataError(f"There is no ticket {ticket_id}. `rasa ojl inbox` lists the open ones.")
    return row


def open_ticket(write: Write, transcript: Iterable[Turn], **values: Any) -> int:
    """Opens a ticket, once for each message."""
    check_sender(values["sender"])
    same = (tickets.c.sender == values["sender"], tickets.c.message_id == values["message_id"])
    if ticket_id := write.execute(sa.select(tickets.c.id).where(*same)).scalar():
        write.update(tickets, *same, status=WAITING, holds_until=values["holds_until"])
        return ticket_id
    ticket_id = write.insert(tickets, status=WAITING, **values)
    for turn in transcript:
        write.insert(messages, ticket_id=ticket_id, queued=False, **vars(turn))
    return ticket_id


def count_open(connection: Any, *where: Any) -> int:
    return connection.execute(sa.select(sa.func.count()).where(IS_OPEN, *where)).scalar()


def list_open(connection: Any, limit: int, offset: int = 0) -> list[Any]:
    """People who are waiting now come first; otherwise the oldest."""
    order = (tickets.c.holds_until.is_(None), tickets.c.id)
    page = sa.select(tickets.c.id).where(IS_OPEN).order_by(*order).limit(limit).offset(offset)
    return connection.execute(tickets.select().where(tickets.c.id.in_(page)).order_by(*order)).all()


def holding(connection: Any, sender: str) -> Any:
    held = tickets.select().where(tickets.c.sender == sender, tickets.c.holds_until.isnot(None))
    return connection.execute(held.order_by(tickets.c.id.desc())).first()


def transcripts(connection: Any, ticket_ids: Collection[int]) -> list[Any]:
    rows = messages.select().where(messages.c.ticket_id.in_(ticket_ids))
    return connection.execute(rows.order_by(messages.c.id)).all()


def change(write: Write, ticket_id: int, **values: Any) -> None:
    write.update(tickets, tickets.c.id == ticket_id, **values)


def add_message(
    write: Write, ticket: Any, speaker: str, text: str, operator: str | None = None
) -> None:
    queued = speaker != "user" and ticket.sender != ANONYMOUS
    row = {"speaker": speaker, "text": text, "operator": operator, "queued": queued}
    write.insert(messages, ticket_id=ticket.id, **row)
    change(write, ticket.id)


def close(write: Write, ticket: Any) -> None:
    change(write, ticket.id, status=CLOSED, holds_until=None, closed_at=write.now)


def overdue(connection: Any, now: float) -> list[Any]:
    return connection.execute(tickets.select().where(tickets.c.holds_until <= now)).all()


def expire_overdue(write: Write) -> None:
    for ticket in overdue(write, write.now):
        add_message(write, ticket, NOTICE, TIMED_OUT)
        change(write, ticket.id, status=EXPIRED, holds_until=None, operator=None)


def mail(connection: Any, sender: str) -> list[Any]:
    """A sender's undelivered messages, oldest first, each with its ticket's route."""
    rows = (
        sa.select(messages, tickets.c.route)
        .join(tickets)
        .where(tickets.c.sender == sender, messages.c.queued)
    )
    return connection.execute(rows.order_by(messages.c.id)).all()


def mark_delivered(write: Write, sender: str, message_ids: Collection[int]) -> None:
    for message in mail(write, sender):
        if message.id in message_ids:
            write.update(messages, messages.c.id == message.id, queued=False)
            change(write, message.ticket_id)


def presence_since(connection: Any, revision: int) -> list[Presence]:
    has_mail = sa.exists().where(messages.c.ticket_id == tickets.c.id, messages.c.queued)
    rows = sa.select(
        tickets.c.id, tickets.c.sender, tickets.c.holds_until, tickets.c.route, has_mail
    )
    # Someone who knows of no ticket yet need not hear of those that are over.
    news = (
        tickets.c.revision > revision if revision else tickets.c.holds_until.isnot(None) | has_mail
    )
    return [Presence(*row) for row in connection.execute(rows.where(news))]


def delete(write: Write, *where: Any) -> int:
    """Deletes tickets with their transcripts, and returns how many."""
    doomed = sa.select(tickets.c.id).where(*where)
    write.execute(messages.delete().where(messages.c.ticket_id.in_(doomed)))
    if count := write.execute(tickets.delete().where(*where)).rowcount:
        write.execute(state.update().values(pruned=write.revision))
    return count


def summary(ticket: Any) -> Mapping[str, Any]:
    """What every listing shows of a ticket."""
    names = ("id", "sender", "question", "reason", "status", "operator", "created_at")
    return {name: getattr(ticket, name) for name in names} | {"channel": ticket.route["channel"]}
