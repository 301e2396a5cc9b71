"""The one `Live` of a process, and the thread that keeps it current."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from rasa_ojl.errors import LimitError, ModelError, StoreError
from rasa_ojl.learning.config import load_config
from rasa_ojl.learning.live import Handle, Live
from rasa_ojl.learning.worker import Worker
from rasa_ojl.records import Files
from rasa_ojl.store import tallies, tickets, versions
from rasa_ojl.store.database import Database

logger = logging.getLogger(__name__)
_TICK_SECONDS = 0.2
_TALLY_SECONDS = 5


class Runtime:
    def __init__(self) -> None:
        self.live = Live(Database(), load_config())
        self.serving = False
        self.unsaved: deque[Callable[[], None]] = deque(maxlen=100_000)
        """Writes that failed, to be tried again when the store is back."""
        self._thread = threading.Thread(target=self._keep_current, name="ojl-sync", daemon=True)
        self._tallied = 0.0

    def follow(self) -> Live:
        if self._thread.ident is None:
            self._thread.start()
        return self.live

    def serve(self) -> Live:
        """Marks this process as a Rasa server: its models are the ones to learn on."""
        if not self.serving and self.live.config.retraining.in_server:
            worker = Worker(self.live.database, self.live.config)
            threading.Thread(target=worker.run, name="ojl-learner", daemon=True).start()
        self.serving = True
        return self.follow()

    def attach(self, model: str, files: Files) -> tuple[Handle, Live | None]:
        """Outside a server, as in `rasa test`, only a model that has been served has lessons."""
        if self.serving:
            return self.live.serve(model, files), self.live
        try:
            if self.live.database.exists:
                with self.live.database.read() as connection:
                    known = versions.history(connection, model, versions.base_id(files))
                if known:
                    return self.live.serve(model, files, register=False), self.live
        except StoreError as error:
            self.live.report(error)
        return Handle.of(model, files), None

    def _keep_current(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            try:
                self._tick()
            except StoreError as error:
                self.live.report(error)
            except Exception:
                logger.exception("Could not bring the models up to date.")
                time.sleep(5)

    def _tick(self) -> None:
        live = self.live
        live.sync()
        live.swap_versions()
        while self.unsaved:
            with suppress(LimitError, ModelError):  # Trying again would not help.
                self.unsaved[0]()
            self.unsaved.popleft()
        with live.database.read() as connection:
            overdue = tickets.overdue(connection, time.time())
        counts = +live.tallies if time.monotonic() - self._tallied > _TALLY_SECONDS else None
        if overdue or counts:
            with live.database.write() as write:
                tickets.expire_overdue(write)
                tallies.add(write, counts or {})
            live.tallies.subtract(counts)
            self._tallied = time.monotonic()


@cache
def runtime() -> Runtime:
    return Runtime()
