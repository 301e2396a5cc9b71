"""The operator API, under `/ojl/api`."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from sanic import Blueprint
from sanic.request import Request

from rasa_ojl.learning.desk import PAGE, Desk, Reply
from rasa_ojl.learning.review import Review
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.learning.status import status
from rasa_ojl.server.auth import body_of, operator_route
from rasa_ojl.settings import parse_settings

T = TypeVar("T")
ID = r"<id:[0-9]{1,9}>"


@dataclass(frozen=True)
class Page:
    limit: int = field(default=PAGE, metadata={"ge": 1, "le": 1000})
    offset: int = field(default=0, metadata={"ge": 0, "lt": 2**31})


@dataclass(frozen=True)
class Approval:
    text: str | None = None
    public: tuple[str, ...] = ()


def body(request: Request, shape: type[T]) -> T:
    return parse_settings(shape, body_of(request), "The request")


def page(request: Request) -> dict[str, int]:
    return vars(parse_settings(Page, dict(request.query_args), "The query"))


def desk(operator: str) -> Desk:
    return Desk(runtime().live.database, runtime().live.config, operator)


def review(operator: str) -> Review:
    return Review(runtime().live.database, operator)


def add_api(blueprint: Blueprint) -> None:
    def route(method: str, path: str) -> Any:
        return lambda handler: blueprint.add_route(operator_route(handler), f"/api{path}", [method])

    @route("GET", "/status")
    def get_status(request: Request, operator: str) -> Any:
        return status(runtime().live.database, runtime().live.config)

    @route("GET", "/tickets")
    def list_tickets(request: Request, operator: str) -> Any:
        return desk(operator).inbox(**page(request))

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
        desk(operator).claim(int(id))
        return desk(operator).ticket(int(id))

    @route("POST", f"/tickets/{ID}/close")
    def close(request: Request, operator: str, id: str) -> Any:
        desk(operator).close(int(id))
        return desk(operator).ticket(int(id))

    @route("GET", "/review")
    def queue(request: Request, operator: str) -> Any:
        return review(operator).queue(**page(request))

    @route("POST", f"/lessons/{ID}/approve")
    def approve(request: Request, operator: str, id: str) -> Any:
        review(operator).approve(int(id), **vars(body(request, Approval)))
        return {"approved": int(id)}

    @route("POST", f"/lessons/{ID}/reject")
    def reject(request: Request, operator: str, id: str) -> Any:
        review(operator).reject(int(id))
        return {"rejected": int(id)}

    @route("POST", f"/checks/{ID}")
    def judge(request: Request, operator: str, id: str) -> Any:
        taught = review(operator).judge(int(id), body(request, Reply))
        return {"checked": int(id), "held": taught.form.held if taught else ()}
