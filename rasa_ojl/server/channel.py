"""The entry in `credentials.yml` that adds `/ojl` to a Rasa server and pushes replies."""

import asyncio
import gc
from typing import Any

from rasa.core.channels.channel import InputChannel
from sanic import Blueprint

from rasa_ojl.errors import OjlError, StoreError
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.server.api import add_api
from rasa_ojl.server.console import add_console
from rasa_ojl.server.courier import Courier
from rasa_ojl.server.limits import add_limits
from rasa_ojl.server.mends import mend_actions, mend_channel
from rasa_ojl.server.monitoring import add_monitoring
from rasa_ojl.server.webhook import Announcer
from rasa_ojl.store import operators


class OjlChannel(InputChannel):
    @classmethod
    def name(cls) -> str:
        return "ojl"

    def url_prefix(self) -> str:
        return "/ojl"

    def blueprint(self, on_new_message: Any) -> Blueprint:
        # This runs before Sanic forks its workers, so the store is opened only in the listeners.
        blueprint = Blueprint("ojl", __name__)
        add_limits(blueprint)
        add_api(blueprint)
        add_console(blueprint, on_new_message)
        add_monitoring(blueprint)
        tasks: list[asyncio.Task] = []

        @blueprint.listener("after_server_start")
        async def start(app: Any, loop: Any) -> None:
            tasks.extend(map(asyncio.create_task, _background_work(app)))
            # With many lessons, a full garbage collection would stop chat for over a second.
            gc.freeze()

        @blueprint.listener("before_server_stop")
        async def stop(app: Any, loop: Any) -> None:
            for task in tasks:
                task.cancel()

        return blueprint


def _background_work(app: Any) -> list[Any]:
    try:
        live = runtime().follow()
        url = live.config.handoff.webhook_url
        workers: list[Any] = [Courier(app, live), *([Announcer(live.database, url)] if url else [])]
    except OjlError as error:
        raise SystemExit(str(error)) from None
    mend_actions()
    for channel in app.ctx.input_channels:
        mend_channel(channel)
    try:
        operators.ensure_token(live.database)
    except StoreError as error:
        live.report(error)
        runtime().unsaved.append(lambda: operators.ensure_token(live.database))
    return [worker.run() for worker in workers]
