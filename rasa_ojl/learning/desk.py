"""The operator's side of tickets. The CLI and the HTTP API both call it."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from rasa_ojl.errors import ConflictError, DataError, LimitError
from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.listing import present_wordings, suggestions
from rasa_ojl.responses.placeholders import fill
from rasa_ojl.responses.records import Label
from rasa_ojl.store import lessons, tickets
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.lessons import Source

PAGE = 100
MAX_TOGETHER = 200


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
    also: tuple[int, ...] = ()
    """Other tickets that get the same picked or taught answer, and are handed back."""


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
        """The question and the reusable answer that `reply` would teach, and what `also` get."""
        with self.database.read() as connection:
            ticket = tickets.get(connection, ticket_id)
            case = Case.from_json(ticket.context)
            if reply.pick is None:
                shown = preview_of(case, reply)
            else:
                label = teaching.candidate(case, reply.pick)
                text = present_wordings(connection, [label.id]).get(label.id) or label.text
                question = case.query and case.query.text
                shown = {"question": question, "reusable": text, "held": (), "values": {}}
            own = reply.pick is not None and not kinds.answer_lesson_id(label.id)
            also = [
                {
                    "id": other.id,
                    "question": other.question,
                    "text": fill(shown["reusable"], other.context["entities"]),
                    "skipped": self._obstacle(other, "" if own else shown["reusable"]),
                }
                for other in _others(connection, ticket, reply)
            ]
        return shown | {"also": also}

    def claim(self, ticket_id: int, take_over: bool = False) -> None:
        with self.database.write() as write:
            if take_over:
                tickets.change(write, ticket_id, operator=None)
            self._hold(write, self._take(write, ticket_id))

    def release(self, ticket_id: int) -> None:
        """Puts a claimed ticket back for anyone to take."""
        with self.database.write() as write:
            ticket = self._take(write, ticket_id)
            if ticket.status != tickets.CLAIMED:
                raise ConflictError(f"Ticket {ticket.id} is {ticket.status}, so nobody has it.")
            until = ticket.holds_until and write.now + self.config.handoff.wait_seconds
            back = {"status": tickets.WAITING, "operator": None, "holds_until": until}
            tickets.change(write, ticket.id, **back)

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
            result: dict[str, Any] = {"ticket": ticket.id, "taught": False, "held": ()}
            label = None
            if reply.pick is not None:
                label = self._send_label(write, ticket, case, teaching.candidate(case, reply.pick))
                result["taught"] = case.query is not None
            else:
                text = teaching.checked_text(reply.text or "")
                tickets.add_message(write, ticket, "operator", text, self.operator)
                if reply.teach:
                    taught = teaching.teach_text(
                        write, case, text, _source(ticket), self.operator, reply.public
                    )
                    label = Label(taught.label, taught.form.text) if taught.label else None
                    result |= {
                        "taught": bool(taught.label),
                        "label": taught.label,
                        "proposal": taught.proposal,
                    }
                    result |= {"reusable": taught.form.text, "held": taught.form.held}
            if reply.also:
                result["also"] = self._send_to_all(write, _others(write, ticket, reply), label)
            closes = reply.teach or reply.pick is not None if reply.close is None else reply.close
            if closes:
                tickets.close(write, ticket)
            elif ticket.status != tickets.CLOSED:
                self._hold(write, ticket)
        return result | {"closed": closes, "queued": ticket.sender != lessons.ANONYMOUS}

    def _send_to_all(self, write: Write, others: list[Any], label: Label | None) -> list[dict]:
        """Other people only ever get the reusable form, filled with their own values."""
        if label is None:
            raise DataError(
                "Only an answer that everyone may have can go to several people, so nothing was "
                "sent. Teach it with nothing personal in it, or answer this ticket alone."
            )
        outcomes = []
        for other in others:
            skipped = self._obstacle(other, label.text if kinds.answer_lesson_id(label.id) else "")
            if not skipped:
                self._take(write, other.id)
                self._send_label(write, other, Case.from_json(other.context), label)
                tickets.close(write, other)
            outcomes.append({"id": other.id, "skipped": skipped})
        return outcomes

    def _obstacle(self, ticket: Any, reusable: str) -> str | None:
        if ticket.status == tickets.CLOSED:
            return "already closed"
        if self._is_anothers(ticket):
            return f"{ticket.operator} has it"
        if fill(reusable, ticket.context["entities"]) is None:
            return "no value for a placeholder"
        return None

    def _send_label(self, write: Write, ticket: Any, case: Case, label: Label) -> Label:
        label = teaching.teach_label(write, case, label, _source(ticket), self.operator)
        if not kinds.answer_lesson_id(label.id):
            tickets.add_message(write, ticket, tickets.NOTICE, f"utter_{label.id}", self.operator)
        elif (text := fill(label.text, case.entities)) is not None:
            tickets.add_message(write, ticket, "operator", text, self.operator)
        else:
            raise DataError(
                f"Ticket {ticket.id} has no value for a placeholder in that answer. Write one."
            )
        return label

    def _is_anothers(self, ticket: Any) -> bool:
        return ticket.status != tickets.WAITING and ticket.operator not in (None, self.operator)

    def _take(self, write: Write, ticket_id: int) -> Any:
        ticket = tickets.get(write, ticket_id)
        if self._is_anothers(ticket):
            raise ConflictError(f"{ticket.operator} has ticket {ticket.id}. Leave it to them.")
        tickets.change(write, ticket.id, operator=self.operator)
        return ticket

    def _hold(self, write: Write, ticket: Any) -> None:
        anonymous = ticket.sender == lessons.ANONYMOUS
        until = None if anonymous else write.now + self.config.handoff.hold_seconds
        tickets.change(write, ticket.id, status=tickets.CLAIMED, holds_until=until, closed_at=None)


def preview_of(case: Case, reply: Reply) -> dict[str, Any]:
    case = teaching.with_question(case, reply.question)
    form = teaching.form_of(case, reply.text or "", reply.public)
    return {
        "question": case.query and case.query.text,
        "reusable": form.text,
        "held": form.held,
        "values": {name: value for name, value in case.entities.items() if name in form.text},
    }


def _source(ticket: Any) -> Source:
    return Source(ticket.sender, ticket.message_id, lessons.OPERATOR)


def _others(connection: Any, ticket: Any, reply: Reply) -> list[Any]:
    if len(reply.also) > MAX_TOGETHER:
        raise LimitError(f"At most {MAX_TOGETHER} tickets can be answered together. Choose fewer.")
    return [tickets.get(connection, i) for i in dict.fromkeys(reply.also) if i != ticket.id]


def _detailed(connection: Any, rows: Collection[Any]) -> list[dict[str, Any]]:
    found = {
        row.id: {
            **tickets.summary(row),
            "holds_until": row.holds_until,
            "teachable": row.context["query"] is not None,
            "candidates": candidates,
            "transcript": [],
        }
        for row, candidates in zip(rows, suggestions(connection, rows), strict=True)
    }
    for message in tickets.transcripts(connection, list(found)):
        names = ("speaker", "text", "operator", "queued", "created_at")
        found[message.ticket_id]["transcript"].append({n: getattr(message, n) for n in names})
    return list(found.values())
