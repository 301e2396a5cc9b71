"""The operator's side of tickets. The CLI and the HTTP API both call it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.config import Config
from rasa_ojl.responses.placeholders import fill
from rasa_ojl.responses.records import Label
from rasa_ojl.store import lessons, tickets
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.lessons import Source

PAGE = 100


@dataclass(frozen=True)
class Reply:
    """Either `text`, or the number of a suggestion to `pick`."""

    text: str | None = None
    pick: int | None = None
    teach: bool = False
    question: str | None = None
    """What to learn the answer for, in place of the user's own words."""
    public: tuple[str, ...] = ()
    close: bool | None = None
    """Whether to hand the chat back. By default, a picked or taught answer does."""


@dataclass(frozen=True)
class Desk:
    database: Database
    config: Config
    operator: str

    def inbox(self, limit: int = PAGE, offset: int = 0) -> list[dict[str, Any]]:
        with self.database.read() as connection:
            return _detailed(connection, tickets.list_open(connection, limit, offset))

    def ticket(self, ticket_id: int) -> dict[str, Any]:
        with self.database.read() as connection:
            return _detailed(connection, [tickets.get(connection, ticket_id)])[0]

    def preview(self, ticket_id: int, reply: Reply) -> dict[str, Any]:
        """The question and the reusable answer that `reply` would teach."""
        with self.database.read() as connection:
            ticket = tickets.get(connection, ticket_id)
        case = teaching.with_question(Case.from_json(ticket.context), reply.question)
        form = teaching.form_of(case, reply.text or "", reply.public)
        return {
            "question": case.query and case.query.text,
            "reusable": form.text,
            "held": form.held,
        }

    def claim(self, ticket_id: int) -> None:
        with self.database.write() as write:
            self._hold(write, self._take(write, ticket_id))

    def close(self, ticket_id: int) -> None:
        with self.database.write() as write:
            tickets.close(write, self._take(write, ticket_id))

    def reply(self, ticket_id: int, reply: Reply) -> dict[str, Any]:
        """Queues the reply for the user and stores what it teaches, both or neither."""
        if (reply.text is None) == (reply.pick is None):
            raise DataError("Give either the text of an answer or a suggestion to pick.")
        with self.database.write() as write:
            ticket = self._take(write, ticket_id)
            case = Case.from_json(ticket.context)
            if reply.question is not None or (reply.teach and reply.text is not None):
                case = teaching.with_question(case, reply.question)
            source = Source(ticket.sender, ticket.message_id, lessons.OPERATOR)
            result: dict[str, Any] = {"ticket": ticket.id, "taught": False, "held": ()}
            if reply.pick is not None:
                picked = teaching.candidate(case, reply.pick)
                self._send_label(write, ticket, case, picked, source)
                result["taught"] = case.query is not None
            else:
                text = teaching.checked_text(reply.text or "")
                tickets.add_message(write, ticket, "operator", text, self.operator)
                if reply.teach:
                    taught = teaching.teach_text(
                        write, case, text, source, self.operator, reply.public
                    )
                    result |= {
                        "taught": bool(taught.label),
                        "label": taught.label,
                        "proposal": taught.proposal,
                    }
                    result |= {"reusable": taught.form.text, "held": taught.form.held}
            closes = reply.teach or reply.pick is not None if reply.close is None else reply.close
            if closes:
                tickets.close(write, ticket)
            elif ticket.status != tickets.CLOSED:
                self._hold(write, ticket)
        return result | {"closed": closes, "queued": ticket.sender != lessons.ANONYMOUS}

    def _send_label(
        self, write: Write, ticket: Any, case: Case, label: Label, source: Source
    ) -> None:
        label = teaching.teach_label(write, case, label, source, self.operator)
        if not kinds.answer_lesson_id(label.id):
            tickets.add_message(write, ticket, tickets.NOTICE, f"utter_{label.id}", self.operator)
        elif (text := fill(label.text, case.entities)) is not None:
            tickets.add_message(write, ticket, "operator", text, self.operator)
        else:
            raise DataError(
                f"Ticket {ticket.id} has no value for a placeholder in that answer. Write one."
            )

    def _take(self, write: Write, ticket_id: int) -> Any:
        ticket = tickets.get(write, ticket_id)
        if ticket.status != tickets.WAITING and ticket.operator not in (None, self.operator):
            raise ConflictError(f"{ticket.operator} has ticket {ticket.id}. Leave it to them.")
        tickets.change(write, ticket.id, operator=self.operator)
        return ticket

    def _hold(self, write: Write, ticket: Any) -> None:
        anonymous = ticket.sender == lessons.ANONYMOUS
        until = None if anonymous else write.now + self.config.handoff.hold_seconds
        tickets.change(write, ticket.id, status=tickets.CLAIMED, holds_until=until, closed_at=None)


def _detailed(connection: Any, rows: Collection[Any]) -> list[dict[str, Any]]:
    found = {
        row.id: {**tickets.summary(row), "candidates": row.context["candidates"], "transcript": []}
        for row in rows
    }
    for message in tickets.transcripts(connection, list(found)):
        names = ("speaker", "text", "operator", "queued", "created_at")
        found[message.ticket_id]["transcript"].append({n: getattr(message, n) for n in names})
    return list(found.values())
