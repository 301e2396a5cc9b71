"""Refuses an oversized request to a channel before its body is read."""

from typing import Any

from sanic import Blueprint
from sanic.exceptions import PayloadTooLarge

from rasa_ojl.learning.runtime import runtime


def add_limits(blueprint: Blueprint) -> None:
    # Middleware would run after the body has been read, and a blueprint's signals are its own.
    @blueprint.listener("main_process_start")
    async def install(app: Any, loop: Any) -> None:
        app.add_signal(_limit, "http.routing.after")


async def _limit(request: Any, **_: Any) -> None:
    if not request.stream or not request.path.startswith(("/webhooks/", "/ojl/")):
        return
    limit = runtime().live.config.limits.request_bytes
    # Sanic counts the head as well, and stops a chunked body when it gets this far.
    request.stream.request_max_size = limit + len(request.head) + 4
    if int(request.headers.get("Content-Length", 0)) > limit:
        request.stream.keep_alive = False
        raise PayloadTooLarge(
            f"The request is over {limit} bytes. Shorten it, or raise `limits: request_bytes`."
        )
