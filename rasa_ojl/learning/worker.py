"""Watches the triggers, and starts a training process when one fires."""

import atexit
import logging
import os
import subprocess
import sys
import time
from contextlib import suppress
from typing import IO, cast

from rasa_ojl.errors import StoreError
from rasa_ojl.learning import retention, triggers
from rasa_ojl.learning.config import Config
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.tables import state

logger = logging.getLogger(__name__)

LOCK = "learner"
HEARTBEAT_SECONDS = 15
_POLL_SECONDS, _MAX_BACKOFF_SECONDS, _SWEEP_SECONDS = 0.5, 300, 3600
_STANDBY_SECONDS, _STANDBY_POLL_SECONDS = 600, 0.05
STANDBY = "--standby"
"""Makes a job load TensorFlow, half of a small fine-tune's time, and wait for a line of input."""
_COMMAND = (sys.executable, "-m", "rasa_ojl.learning.job")


class Worker:
    """Any number may run: the store's locks let one of them train at a time."""

    def __init__(self, database: Database, config: Config) -> None:
        self.failures = 0
        self._database = database
        self._config = config
        self._job: subprocess.Popen | None = None
        self._beat = self._swept = self._retry_at = 0.0
        self._idle_at: int | None = None
        self._stood_by_for: dict[str, int] | None = None
        self._near: dict[str, int] | None = None
        atexit.register(self._stop)

    def run(self) -> None:
        fault = ""
        while True:
            time.sleep(_POLL_SECONDS)
            try:
                self.step()
                fault = ""
            except (StoreError, OSError) as error:
                if str(error) != fault:
                    logger.warning("The learner waits. %s", fault := str(error))
            except Exception:
                logger.exception("The learner could not be started; it will try again.")
                time.sleep(HEARTBEAT_SECONDS)

    def step(self) -> None:
        """Does what is due, and returns when it is done."""
        self._heartbeat()
        if time.time() >= self._retry_at and self._has_work():
            # Held for the life of the job, so that other workers do not start one to no purpose.
            with self._database.lock("worker", wait=False) as held:
                if held and self._has_work():
                    self._train()
        if time.time() - self._swept > _SWEEP_SECONDS:
            self._swept = time.time()
            retention.sweep(self._database, self._config.retention)

    def _heartbeat(self) -> None:
        if time.time() - self._beat > HEARTBEAT_SECONDS:
            with self._database.write() as write:
                write.execute(state.update().values(learner_seen_at=write.now))
            self._beat = write.now

    def _has_work(self) -> bool:
        return self._is_due() or self._near not in (None, self._stood_by_for)

    def _is_due(self) -> bool:
        with self._database.read() as connection:
            revision, settings = revision_of(connection), self._config.retraining
            if revision != self._idle_at:
                if any(triggers.due(connection, model, settings) for model in versions.MODELS):
                    return True
                self._near = triggers.nearly_due(connection, settings)
        self._idle_at = revision
        return False

    def _train(self) -> None:
        env = {
            "TF_CPP_MIN_LOG_LEVEL": "2",
            **os.environ,
            "OJL_DATABASE_URL": self._database.address,
        }
        early = not self._is_due()
        command = [*_COMMAND, STANDBY] if early else _COMMAND
        with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, env=env) as job:
            self._job = job
            with suppress(BrokenPipeError), cast(IO[bytes], job.stdin) as pipe:
                if early and self._comes_due():
                    pipe.write(b"\n")
            while job.poll() is None:
                time.sleep(_POLL_SECONDS)
                with suppress(StoreError):
                    self._heartbeat()
        self.failures = min(self.failures + 1, 16) if job.returncode else 0
        if job.returncode:
            pause = min(2 ** (self.failures - 1), _MAX_BACKOFF_SECONDS)
            self._retry_at = time.time() + pause
            logger.error(
                "The learner stopped with code %d. Next try in %d s.", job.returncode, pause
            )

    def _comes_due(self) -> bool:
        """Waits a while. Another wait takes another lesson, so an idle learner holds no memory."""
        deadline = time.time() + _STANDBY_SECONDS
        while not self._is_due():
            if self._near is None or time.time() > deadline:
                self._stood_by_for = self._near
                return False
            time.sleep(_STANDBY_POLL_SECONDS)
            self._heartbeat()
        return True

    def _stop(self) -> None:
        if self._job is not None:
            self._job.terminate()
