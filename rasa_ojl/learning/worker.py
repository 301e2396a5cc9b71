"""Watches the triggers, and starts a training process when one fires."""

import atexit
import logging
import os
import subprocess
import sys
import time

from rasa_ojl.errors import StoreError
from rasa_ojl.learning import triggers
from rasa_ojl.learning.config import Config
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import state

logger = logging.getLogger(__name__)

LOCK = "learner"
HEARTBEAT_SECONDS = 15
_POLL_SECONDS, _MAX_BACKOFF_SECONDS = 0.5, 300


class Worker:
    """Any number may run: the store's lock lets one of them train at a time."""

    def __init__(self, database: Database, config: Config) -> None:
        self._database = database
        self._config = config
        self._job: subprocess.Popen | None = None
        self._beat = 0.0
        atexit.register(self._stop)

    def run(self) -> None:
        failures = 0
        while True:
            time.sleep(min(_POLL_SECONDS * 2**failures, _MAX_BACKOFF_SECONDS))
            try:
                self._heartbeat()
                if self._job is None:
                    self._job = self._spawn() if self._is_due() else None
                elif (code := self._job.poll()) is not None:
                    self._job, failures = None, min(failures + 1, 16) if code else 0
                    if code:
                        logger.error("The learner stopped with code %d; it will try again.", code)
            except (StoreError, OSError) as error:
                logger.debug("The learner waits: %s", error)

    def _heartbeat(self) -> None:
        if time.time() - self._beat > HEARTBEAT_SECONDS:
            with self._database.write() as write:
                write.update(state, learner_seen_at=write.now)
            self._beat = write.now

    def _is_due(self) -> bool:
        with self._database.read() as connection:
            settings = self._config.retraining
            if not any(triggers.due(connection, model, settings) for model in versions.MODELS):
                return False
        with self._database.lock(LOCK, wait=False) as free:
            return free

    @staticmethod
    def _spawn() -> subprocess.Popen:
        quiet = {"TF_CPP_MIN_LOG_LEVEL": "2"}
        command = [sys.executable, "-m", "rasa_ojl.learning.job"]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, env=quiet | dict(os.environ))

    def _stop(self) -> None:
        if self._job is not None:
            self._job.terminate()
