"""An action endpoint that runs actions inside the Rasa server, with no port of its own."""

import json
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlparse

from rasa.utils.endpoints import ClientResponseError, EndpointConfig
from rasa_sdk.executor import ActionExecutor
from rasa_sdk.interfaces import ActionExecutionRejection

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class LocalActions(EndpointConfig):
    """Serves our actions, and the `actions` package unless their server is on another host."""

    def __init__(self, configured: EndpointConfig | None, package: str) -> None:
        super().__init__(url=configured.url if configured else "in-process")
        self._configured = configured
        self._executor = ActionExecutor()
        self._executor.register_package("rasa_ojl.actions")
        remote = configured and urlparse(configured.url or "").hostname not in _LOOPBACK
        if not remote and find_spec(package):
            self._executor.register_package(package)

    async def request(self, *args: Any, **kwargs: Any) -> Any:
        call = kwargs["json"]
        if call["next_action"] not in self._executor.actions and self._configured:
            return await self._configured.request(*args, **kwargs)
        # Through JSON, as over HTTP: an action must not be able to edit the tracker or domain.
        try:
            return json.loads(json.dumps(await self._executor.run(json.loads(json.dumps(call)))))
        except ActionExecutionRejection as error:
            refusal = json.dumps({"action_name": error.action_name, "error": error.message})
            raise ClientResponseError(400, error.message, refusal) from None
