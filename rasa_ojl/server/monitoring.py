"""`/ojl/health` for load balancers, and `/ojl/metrics` for Prometheus."""

import asyncio
import hmac
import os
from contextlib import suppress
from typing import Any

import prometheus_client
from sanic import Blueprint, response
from sanic.request import Request

from rasa_ojl.errors import StoreError
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.server.metrics import Metrics
from rasa_ojl.store import operators
from rasa_ojl.store.lessons import digest


def add_monitoring(blueprint: Blueprint) -> None:
    @blueprint.get("/health")
    async def health(request: Request) -> Any:
        """From memory alone. A server without its store still chats, so it is not taken out."""
        live, agent = runtime().live, getattr(request.app.ctx, "agent", None)
        ready = bool(agent and agent.is_ready())
        well = live.reachable and not runtime().unsaved
        body = {
            "status": "no_model" if not ready else "ok" if well else "degraded",
            "store": live.reachable,
            "versions": {model: handle.number for model, handle in list(live.handles.items())},
        }
        return response.json(body, 200 if ready else 503)

    @blueprint.get("/metrics")
    async def metrics(request: Request) -> Any:
        if not await asyncio.to_thread(_may_scrape, request.headers.get("Authorization", "")):
            error = (
                "Send OJL_METRICS_TOKEN or an operator's token as 'Authorization: Bearer TOKEN'."
            )
            return response.json({"error": error}, 401)
        text = await asyncio.to_thread(prometheus_client.generate_latest, Metrics(runtime()))
        return response.raw(text, content_type="text/plain; version=0.0.4; charset=utf-8")


def _may_scrape(authorization: str) -> bool:
    """A token from the environment works with the store down, which is when metrics matter."""
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        return False
    for given in filter(None, map(os.environ.get, ("OJL_METRICS_TOKEN", "OJL_TOKEN"))):
        if hmac.compare_digest(digest(token.strip()), digest(given)):
            return True
    with suppress(StoreError), runtime().live.database.read() as connection:
        return operators.operator_for(connection, token.strip()) is not None
    return False
