"""The operator API, under `/ojl/api`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from sanic import Blueprint
from sanic.request import Request

from rasa_ojl.errors import DataError
from rasa_ojl.learning import undo
from rasa_ojl.learning.desk import MAX_TOGETHER, PAGE, Desk, Reply
from rasa_ojl.learning.editing import Edit, Editor
from rasa_ojl.learning.grouping import grouped_inbox
from rasa_ojl.learning.knowledge import Knowledge, Page, Search
from rasa_ojl.learning.overlaps import settle
from rasa_ojl.learning.review import Review
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.learning.status import status, summary
from rasa_ojl.learning.trends import trends
from rasa_ojl.server.auth import body, operator_route, query
from rasa_ojl.server.console import serving
from rasa_ojl.store.database import Database

ID = r"<id:[0-9]{1,9}>"
Router = Callable[[str, str], Callable]


@dataclass(frozen=True)
class InboxPage(Page):
    limit: int = field(default=PAGE, metadata={"ge": 1, "le": MAX_TOGETHER})


@dataclass(frozen=True)
class Claim:
    take_over: bool = False


@dataclass(frozen=True)
class Approval:
    text: str | None = None
    public: tuple[str, ...] = ()


@dataclass(frozen=True)
class Merge:
    into: int = 0


@dataclass(frozen=True)
class Expiry:
    at: float | None = field(default=None, metadata={"lt": 1e11})


@dataclass(frozen=True)
class Settlement:
    keep: tuple[int, ...] = ()
    withdraw: tuple[int, ...] = ()


@dataclass(frozen=True)
class Period:
    days: int = field(default=30, metadata={"ge": 1, "le": 366})


@dataclass(frozen=True)
class Rollback:
    model: str | None = None
    number: int | None = None


def database() -> Database:
    return runtime().live.database


def add_api(blueprint: Blueprint) -> None:
    def route(method: str, path: str) -> Callable:
        return lambda handler: blueprint.add_route(operator_route(handler), f"/api{path}", [method])

    for add in (_add_tickets, _add_review, _add_knowledge, _add_overview):
        add(route)


def _add_tickets(route: Router) -> None:
    def desk(operator: str) -> Desk:
        return Desk(database(), runtime().live.config, operator)

    @route("GET", "/tickets")
    def list_tickets(request: Request, operator: str) -> Any:
        return desk(operator).inbox(**vars(query(request, Page)))

    @route("GET", "/inbox")
    def inbox(request: Request, operator: str) -> Any:
        return grouped_inbox(database(), serving.likeness(), **vars(query(request, InboxPage)))

    @route("GET", f"/tickets/{ID}")
    def get_ticket(request: Request, operator: str, id: str) -> Any:
        return desk(operator).ticket(int(id))

    @route("POST", f"/tickets/{ID}/preview")
    def preview(request: Request, operator: str, id: str) -> Any:
        return desk(operator).preview(int(id), body(request, Reply))

    @route("POST", f"/tickets/{ID}/answer")
    def answer(request: Request, operator: str, id: str) -> Any:
        return desk(operator).reply(int(id), body(request, Reply))

    @route("POST", f"/tickets/{ID}/claim")
    def claim(request: Request, operator: str, id: str) -> Any:
        desk(operator).claim(int(id), body(request, Claim).take_over)
        return desk(operator).ticket(int(id))

    @route("POST", f"/tickets/{ID}/release")
    def release(request: Request, operator: str, id: str) -> Any:
        desk(operator).release(int(id))
        return desk(operator).ticket(int(id))

    @route("POST", f"/tickets/{ID}/close")
    def close(request: Request, operator: str, id: str) -> Any:
        desk(operator).close(int(id))
        return desk(operator).ticket(int(id))


def _add_review(route: Router) -> None:
    @route("GET", "/review")
    def queue(request: Request, operator: str) -> Any:
        return Review(database(), operator).queue(**vars(query(request, Page)))

    @route("POST", f"/lessons/{ID}/preview")
    def preview_proposal(request: Request, operator: str, id: str) -> Any:
        return Review(database(), operator).preview_proposal(int(id), body(request, Reply))

    @route("POST", f"/lessons/{ID}/approve")
    def approve(request: Request, operator: str, id: str) -> Any:
        Review(database(), operator).approve(int(id), **vars(body(request, Approval)))
        return {"approved": int(id)}

    @route("POST", f"/lessons/{ID}/reject")
    def reject(request: Request, operator: str, id: str) -> Any:
        Review(database(), operator).reject(int(id))
        return {"rejected": int(id)}

    @route("POST", f"/checks/{ID}/preview")
    def preview_check(request: Request, operator: str, id: str) -> Any:
        return Review(database(), operator).preview_check(int(id), body(request, Reply))

    @route("POST", f"/checks/{ID}")
    def judge(request: Request, operator: str, id: str) -> Any:
        taught = Review(database(), operator).judge(int(id), body(request, Reply))
        return {"checked": int(id), "held": taught.form.held if taught else ()}

    @route("GET", "/overlaps")
    def overlaps(request: Request, operator: str) -> Any:
        return serving.overlaps().find()

    @route("POST", "/overlaps/settle")
    def settle_overlap(request: Request, operator: str) -> Any:
        settlement = vars(body(request, Settlement))
        settle(database(), operator, **settlement)
        return settlement


def _add_knowledge(route: Router) -> None:
    @route("GET", "/lessons")
    def search(request: Request, operator: str) -> Any:
        return Knowledge(database(), operator).search(query(request, Search))

    @route("GET", f"/lessons/{ID}")
    def get_lesson(request: Request, operator: str, id: str) -> Any:
        return Knowledge(database(), operator).lesson(int(id))

    @route("GET", f"/sources/{ID}")
    def get_source(request: Request, operator: str, id: str) -> Any:
        source = Knowledge(database(), operator).source(int(id))
        return {"sender": source.sender, "transcript": serving.conversation(request, source)}

    @route("GET", "/vocabulary")
    def vocabulary(request: Request, operator: str) -> Any:
        known = serving.vocabulary()
        return {"types": known.types, "intents": known.intents}

    @route("POST", f"/lessons/{ID}/edit")
    def edit(request: Request, operator: str, id: str) -> Any:
        editor = Editor(database(), operator, serving.vocabulary())
        edited = editor.edit(int(id), body(request, Edit))
        return Knowledge(database(), operator).lesson(edited)

    @route("POST", f"/lessons/{ID}/merge")
    def merge(request: Request, operator: str, id: str) -> Any:
        if not (into := body(request, Merge).into):
            raise DataError("Give the id of the answer to keep, as 'into'.")
        return {"into": into, "questions": Editor(database(), operator).merge(int(id), into)}

    @route("POST", f"/lessons/{ID}/expire")
    def expire(request: Request, operator: str, id: str) -> Any:
        at = body(request, Expiry).at
        Knowledge(database(), operator).expire(int(id), at)
        return {"id": int(id), "expires_at": at}


def _add_overview(route: Router) -> None:
    @route("GET", "/summary")
    def get_summary(request: Request, operator: str) -> Any:
        chat_page = runtime().live.config.chat_page
        return {"operator": operator, "chat_page": chat_page, **summary(database())}

    @route("GET", "/status")
    def get_status(request: Request, operator: str) -> Any:
        return status(database(), runtime().live.config)

    @route("GET", "/trends")
    def get_trends(request: Request, operator: str) -> Any:
        return trends(database(), query(request, Period).days)

    @route("POST", "/rollback")
    def roll_back(request: Request, operator: str) -> Any:
        wanted = body(request, Rollback)
        version = undo.roll_back(database(), wanted.model or "unnamed", wanted.number, operator)
        return {"model": version.model, "version": version.number}
