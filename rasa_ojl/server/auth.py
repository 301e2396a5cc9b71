"""The guard on every operator route. Rasa's `--auth-token` does not cover a channel's routes."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar

from sanic import response
from sanic.request import Request

from rasa_ojl.errors import ConflictError, DataError, LimitError, OjlError, StoreError
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.settings import parse_settings
from rasa_ojl.store import operators

T = TypeVar("T")
Route = Callable[..., Awaitable[Any]]

MAX_REQUEST_BYTES = 100_000
_STATUS = {ConflictError: 409, LimitError: 413, StoreError: 503}
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Refusal(OjlError):
    """A request that is turned away with a status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def json_route(handler: Route) -> Route:
    """Sends what `handler` returns as JSON, and what it raises as `{"error": ...}`."""

    @wraps(handler)
    async def route(request: Request, **path: Any) -> Any:
        try:
            body, status = await handler(request, **path), 200
        except OjlError as error:
            body = {"error": str(error)}
            status = error.status if isinstance(error, Refusal) else _STATUS.get(type(error), 400)
        return response.json(body, status, dict(_HEADERS), dumps=json.dumps)

    return route


def operator_route(handler: Callable[..., Any]) -> Route:
    """Runs `handler(request, operator, ...)` off the event loop, and sends its result as JSON.

    The token travels in a header, never a cookie, so another site cannot act with it.
    """

    def guarded(request: Request, **path: Any) -> Any:
        operator = operator_of(request)
        if operator is None:
            raise Refusal(401, "Send a valid token as 'Authorization: Bearer TOKEN'.")
        if request.method != "GET":
            refuse_other_sites(request)
        return handler(request, operator, **path)

    @wraps(handler)
    async def route(request: Request, **path: Any) -> Any:
        request.ctx.loop = asyncio.get_running_loop()  # For a handler that has to call on Rasa.
        return await asyncio.to_thread(guarded, request, **path)

    return json_route(route)


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def operator_of(request: Request) -> str | None:
    if not (token := bearer(request)):
        return None
    with runtime().live.database.read() as connection:
        return operators.operator_for(connection, token)


def refuse_other_sites(request: Request) -> None:
    """Browsers say where a request comes from; older ones are judged by `Origin`."""
    if site := request.headers.get("Sec-Fetch-Site"):
        foreign = site not in ("same-origin", "none")
    else:
        origin = request.headers.get("Origin")
        foreign = origin is not None and origin.partition("://")[2] != request.headers.get("Host")
    if foreign:
        raise Refusal(403, "Requests from other sites are refused.")


def body(request: Request, shape: type[T]) -> T:
    if len(request.body) > MAX_REQUEST_BYTES:
        raise LimitError(f"The request is over {MAX_REQUEST_BYTES} bytes. Shorten it.")
    try:
        values = json.loads(request.body or "{}")
    except (ValueError, RecursionError):
        raise DataError("The request's body is not JSON. Send one JSON object.") from None
    return parse_settings(shape, values, "The request")


def query(request: Request, shape: type[T]) -> T:
    return parse_settings(shape, dict(request.query_args), "The query")
