"""The guard on every operator route. Rasa's `--auth-token` does not cover a channel's routes."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any

from sanic import response
from sanic.request import Request

from rasa_ojl.errors import ConflictError, DataError, LimitError, OjlError, StoreError
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.store import operators

MAX_REQUEST_BYTES = 100_000
_STATUS = {ConflictError: 409, LimitError: 413, StoreError: 503}


def operator_route(handler: Callable[..., Any]) -> Callable[..., Awaitable[Any]]:
    """Runs `handler(request, operator, ...)` off the event loop, and sends its result as JSON.

    The token travels in a header, never a cookie, so another site cannot act with it.
    """

    def guarded(request: Request, **path: Any) -> tuple[Any, int]:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        try:
            with runtime().live.database.read() as connection:
                operator = operators.operator_for(connection, token.strip())
            if scheme.lower() != "bearer" or operator is None:
                return {"error": "Send a valid token as 'Authorization: Bearer TOKEN'."}, 401
            if request.method != "GET" and _is_cross_site(request):
                return {"error": "Requests from other sites are refused."}, 403
            return handler(request, operator, **path), 200
        except OjlError as error:
            return {"error": str(error)}, _STATUS.get(type(error), 400)

    @wraps(handler)
    async def route(request: Request, **path: Any) -> Any:
        body, status = await asyncio.to_thread(guarded, request, **path)
        return response.json(body, status, {"Cache-Control": "no-store"}, dumps=json.dumps)

    return route


def _is_cross_site(request: Request) -> bool:
    """Browsers say so themselves; older ones are judged by `Origin`."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("Host")


def body_of(request: Request) -> Any:
    if len(request.body) > MAX_REQUEST_BYTES:
        raise LimitError(f"The request is over {MAX_REQUEST_BYTES} bytes. Shorten it.")
    try:
        return json.loads(request.body or "{}")
    except (ValueError, RecursionError):
        raise DataError("The request's body is not JSON. Send one JSON object.") from None
