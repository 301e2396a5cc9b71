"""A process's view of the store: cached lessons, held chats, and the models that it serves."""

import logging
import threading
import time
from collections import Counter
from dataclasses import dataclass
from typing import Any

from rasa_ojl.errors import ModelError, StoreError
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.served import Served, build, catch_up
from rasa_ojl.records import Files
from rasa_ojl.store import lessons, tickets, versions
from rasa_ojl.store.database import Database, revision_of

logger = logging.getLogger(__name__)
_REPEAT_SECONDS = 60


@dataclass
class Handle:
    """The serving version of one base model. `served` is replaced whole when that changes."""

    model: str
    base: str
    files: Files
    served: Any
    number: int = 0
    snapshot: int = 0
    registered: bool = False

    @classmethod
    def of(cls, model: str, files: Files) -> "Handle":
        return cls(model, versions.base_id(files), files, build(model, files))


class Live:
    """Hold `lock` while using a served model. With the store down, the cache goes on serving."""

    def __init__(self, database: Database, config: Config) -> None:
        self.database = database
        self.config = config
        self.lock = threading.RLock()
        self.handles: dict[str, Handle] = {}
        self.tallies: Counter[str] = Counter()
        self._lessons: dict[int, lessons.Lesson] = {}
        self._tickets: dict[str, dict[int, tickets.Presence]] = {}
        self._revision = 0
        self._versions_changed = False
        self._turn: str | None = None
        self._reported: dict[str, float] = {}

    def sync(self, turn: str | None = None) -> None:
        """Catches up with the store: one query when nothing has changed, and once a `turn`."""
        if turn is not None and turn == self._turn:
            return
        self._turn = turn
        try:
            with self.database.read() as connection:
                if revision_of(connection) != self._revision:
                    with self.lock:
                        self._catch_up(connection)
        except StoreError as error:
            self.report(error)

    def _catch_up(self, connection: Any) -> None:
        revision = revision_of(connection)
        changed = lessons.changed_since(connection, self._revision)
        for ticket in tickets.presence_since(connection, self._revision):
            own = self._tickets.setdefault(ticket.sender, {})
            own[ticket.id] = ticket
            if ticket.holds_until is None and not ticket.has_mail:
                del own[ticket.id]
            if not own:
                del self._tickets[ticket.sender]
        self._versions_changed |= versions.changed_since(connection, self._revision)
        self._lessons.update((lesson.id, lesson) for lesson in changed)
        for handle in self.handles.values():
            catch_up(handle.served, changed)
        self._revision = revision

    def is_held(self, sender: str) -> bool:
        """Whether a ticket keeps the bot silent. Only the store can say that a hold has ended."""
        with self.lock:
            return any(t.holds_until is not None for t in self._tickets.get(sender, {}).values())

    def has_mail(self, sender: str) -> bool:
        with self.lock:
            return any(ticket.has_mail for ticket in self._tickets.get(sender, {}).values())

    def mail_routes(self) -> set[tuple[str, str]]:
        """Each sender who has undelivered replies, with the channel that they wrote from."""
        with self.lock:
            every = (ticket for own in self._tickets.values() for ticket in own.values())
            return {(ticket.sender, ticket.route["channel"]) for ticket in every if ticket.has_mail}

    def serve(self, model: str, files: Files, register: bool = True) -> Handle:
        """Serves a base model, with everything that has been learned on it or on earlier ones."""
        handle = Handle.of(model, files)
        handle.registered = not register
        self.sync()
        with self.lock:
            self.handles[model] = handle
        self._versions_changed = True
        self.swap_versions()
        if handle.number == handle.snapshot == 0:
            with self.lock:
                catch_up(handle.served, list(self._lessons.values()))
        return handle

    def follow(self, model: str, base: str | None = None) -> Handle:
        """For a process with no Rasa model of its own: the base is read from the store."""
        handle = self.handles.get(model)
        if handle is not None and base in (None, handle.base):
            return handle
        with self.database.read() as connection:
            family = versions.history(connection, model, base)
            if not family:
                raise ModelError(
                    f"The store has no {model} model. Start the assistant once with "
                    "`rasa ojl run`, or with rasa_ojl.LearningTrackerStore in endpoints.yml."
                )
            files = versions.load(connection, family[0])
        return self.serve(model, files, register=False)

    def swap_versions(self) -> None:
        """Loads versions that were published or rolled back to. Slow: keep it off event loops."""
        if not self._versions_changed:
            return
        self._versions_changed = False
        for handle in list(self.handles.values()):
            try:
                self._swap(handle)
            except ModelError as error:
                self.report(error)
            except StoreError as error:
                self._versions_changed = True
                self.report(error)

    def _swap(self, handle: Handle) -> None:
        if not handle.registered:
            with self.database.write() as write:
                versions.register_base(write, handle.model, handle.base, handle.files)
            handle.registered = True
        with self.database.read() as connection:
            version = versions.serving(connection, handle.model, handle.base)
            if not version or (version.number, version.snapshot) == (
                handle.number,
                handle.snapshot,
            ):
                return
            files = versions.load(connection, version, handle.files)
            mastered = versions.lesson_ids(connection, version, "mastered")
        served: Served = build(handle.model, files, mastered, version.snapshot)
        with self.lock:
            seen = dict(self._lessons)
        catch_up(served, list(seen.values()))
        with self.lock:
            catch_up(served, [each for i, each in self._lessons.items() if seen.get(i) is not each])
            handle.served, handle.number, handle.snapshot = served, version.number, version.snapshot
        logger.info("Serving version %d of the %s model.", version.number, handle.model)

    def report(self, error: Exception) -> None:
        """Logs a fault, but not on every turn of an outage."""
        message, now = str(error), time.monotonic()
        if now - self._reported.get(message, -_REPEAT_SECONDS) >= _REPEAT_SECONDS:
            self._reported[message] = now
            logger.error("%s", message)
