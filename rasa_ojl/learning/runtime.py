"""The one `Live` of a process, and the thread that keeps it current."""

import gc
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import cache

from rasa_ojl.errors import StoreError
from rasa_ojl.learning import retention
from rasa_ojl.learning.config import load_config
from rasa_ojl.learning.live import Handle, Live
from rasa_ojl.learning.worker import Worker
from rasa_ojl.records import Files
from rasa_ojl.store import tallies, versions
from rasa_ojl.store.database import Database

logger = logging.getLogger(__name__)
_TICK_SECONDS = 0.2
_CHORE_SECONDS, _TALLY_SECONDS = 1, 5
_PATIENCE_SECONDS = 1.0


class Runtime:
    def __init__(self) -> None:
        self.live = Live(Database(), load_config(), _PATIENCE_SECONDS)
        self.serving = False
        self.unsaved: deque[Callable[[], None]] = deque(maxlen=100_000)
        """Writes that failed, to be tried again when the store is back."""
        self._thread = threading.Thread(target=self._keep_current, name="ojl-sync", daemon=True)
        self._starting = threading.Lock()
        self._chores_at = self._tallied = 0.0

    def follow(self) -> Live:
        with self._starting:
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
            gc.unfreeze()  # The model that this one replaces has to be collected.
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
                self.tick()
            except StoreError as error:
                self.live.report(error)
                time.sleep(_CHORE_SECONDS)
            except Exception:
                logger.exception("Could not bring the models up to date.")
                time.sleep(5)

    def tick(self) -> None:
        self.live.refresh()
        self.live.swap_versions()
        if time.monotonic() - self._chores_at > _CHORE_SECONDS:
            self._chores_at = time.monotonic()
            retention.expire(self.live.database)
        if time.monotonic() - self._tallied > _TALLY_SECONDS:
            self._tallied = time.monotonic()
            if counts := +self.live.tallies.copy():
                with self.live.database.write() as write:
                    tallies.add(write, counts)
                self.live.tallies.subtract(counts)
        self._save_unsaved()

    def _save_unsaved(self) -> None:
        while self.unsaved:
            try:
                self.unsaved[0]()
            except StoreError:
                # If the store takes other writes, this one must not hold them up.
                with self.live.database.write():
                    pass
                self.unsaved.rotate(-1)
                raise
            except Exception as error:  # Trying again would not help.
                self.live.report(error)
            self.unsaved.popleft()


@cache
def runtime() -> Runtime:
    return Runtime()
