"""A process's view of the store: cached lessons, held chats, and the models that it serves."""

import logging
import threading
import time
import weakref
from collections import Counter, deque
from concurrent import futures

from cachetools import TTLCache

from rasa_ojl.errors import ModelError, StoreError
from rasa_ojl.learning import handles
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.handles import Handle
from rasa_ojl.learning.presence import Chats
from rasa_ojl.learning.served import Served, build, catch_up, in_order
from rasa_ojl.records import Files
from rasa_ojl.store import curriculum, lessons, marks, tickets, versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.tables import state

logger = logging.getLogger(__name__)
_REPEAT_SECONDS = 60
_HUNG_SECONDS = 3
_CHUNK = 50


class Live:
    """Hold `lock` while using a served model, and call nothing else of this class meanwhile.

    With the store down, the cache goes on serving. With `patience`, `sync` waits no more than
    that many seconds, and after a failure not at all until some thread's `refresh` succeeds.
    """

    def __init__(self, database: Database, config: Config, patience: float | None = None) -> None:
        self.database = database
        self.config = config
        self.lock = threading.RLock()
        self.handles: dict[str, Handle] = {}
        self.tallies: Counter[str] = Counter()
        self.reachable = True
        self.refreshed_at = time.time()
        self._patience = patience
        self._helper = futures.ThreadPoolExecutor(1, "ojl-refresh")
        self._refreshing, self._swapping = threading.Lock(), threading.RLock()
        # While Rasa replaces its model, the old one is still in use.
        self._in_use: weakref.WeakSet[Handle] = weakref.WeakSet()
        self._followed: deque[Handle] = deque(maxlen=3)
        self._lessons: dict[int, lessons.Lesson] = {}
        self._chats = Chats()
        self._forgotten: dict[str, float] = {}
        self._revision = self._purged = 0
        self._versions_changed = False
        self._turn: str | None = None
        self._asked_at: float | None = None
        self._reported: TTLCache[str, bool] = TTLCache(1000, _REPEAT_SECONDS)
        self._reporting = threading.Lock()

    def sync(self, turn: str | None = None) -> None:
        """Catches up with the store: one query when nothing has changed, and once a `turn`."""
        if turn is not None and turn == self._turn:
            return
        self._turn = turn
        try:
            if self._patience is None:
                self.refresh()
            elif self.reachable and not self._is_current():
                self._helper.submit(self.refresh).result(self._patience)
        except futures.TimeoutError:
            self.reachable = False
            self.report(StoreError("The store is slow to answer. Chat goes on from the cache."))
        except StoreError as error:
            self.report(error)
        asked_at = self._asked_at
        if self._patience and asked_at and time.monotonic() - asked_at > _HUNG_SECONDS:
            self.report(self.database.refuse("it does not answer"))

    def _is_current(self) -> bool:
        """Spares a change of thread, where reading cannot hang."""
        if self.database.path is None or not self._revision:
            return False
        with self.database.read() as connection:
            return revision_of(connection) == self._revision

    def refresh(self) -> None:
        """Like `sync`, but takes as long as it takes, and raises if the store is down."""
        with self._refreshing:
            try:
                self._refresh()
            except StoreError:
                self.reachable, self._asked_at = False, None
                raise
            self.reachable, self.refreshed_at = True, time.time()

    def _refresh(self) -> None:
        self._asked_at = time.monotonic()
        with self.database.read() as connection:
            revision, self._asked_at = revision_of(connection), None
            if revision == self._revision:
                return
            now = connection.execute(state.select()).one()
            # The revision goes back when a backup has been restored.
            restored = now.revision < self._revision
            since = 0 if restored else self._revision
            changed = in_order(curriculum.changed_since(connection, since))
            if not since or (now.pruned or 0) > since:
                self._chats = Chats(tickets.presence_since(connection, 0))
                self._forgotten = marks.all_forgotten(connection)
            elif news := tickets.presence_since(connection, since):
                self._chats = Chats([*self._chats.tickets, *news])
            new_versions = versions.changed_since(connection, since)
        if restored:
            with self.lock:
                self._lessons = {}
        for start in range(0, len(changed), _CHUNK):
            if start:
                time.sleep(0.002)  # A large import must leave the lock to chat now and then.
            with self.lock:
                chunk = changed[start : start + _CHUNK]
                self._lessons.update((lesson.id, lesson) for lesson in chunk)
                for handle in self._in_use:
                    catch_up(handle.served, chunk)
        with self.lock:
            if restored or (now.purged or 0) > since:
                self._purged += 1
                new_versions = True
            self._versions_changed |= new_versions
            self._revision = now.revision

    def is_held(self, sender: str) -> bool:
        """Whether a ticket keeps the bot silent. Only the store can say that a hold has ended."""
        return sender in self._chats.held

    def has_mail(self, sender: str) -> bool:
        return sender in self._chats.with_mail

    def mail_routes(self) -> set[tuple[str, str]]:
        """Each sender who has undelivered replies, with the channel that they wrote from."""
        return self._chats.routes

    def forgotten_at(self, sender: str) -> float | None:
        return self._forgotten.get(lessons.digest(sender)) if self._forgotten else None

    def serve(self, model: str, files: Files, register: bool = True) -> Handle:
        """Serves a base model, with everything that has been learned on it or on earlier ones."""
        handle = Handle(model, versions.base_id(files), files, owned=register)
        with self._swapping:
            try:
                self.refresh()
                self._swap(handle)
            except StoreError as error:
                self.report(error)
                if handle.served is None:
                    self._install(handle, build(model, files), 0, 0)
            # The store may have changed while the handle was not yet there to be told.
            self._versions_changed = True
            if register or model not in self.handles or not self.handles[model].owned:
                self.handles[model] = handle
        return handle

    def follow(self, model: str, base: str | None = None) -> Handle:
        """For a process with no Rasa model of its own: the base is read from the store."""
        if handle := self._find(model, base):
            return handle
        with self._swapping:
            if handle := self._find(model, base):
                return handle
            with self.database.read() as connection:
                family = versions.history(connection, model, base)
                if not family:
                    raise ModelError(
                        f"The store has no {model} model. Start the assistant once with "
                        "`rasa ojl run`, or with rasa_ojl.LearningTrackerStore in endpoints.yml."
                    )
                files = versions.load(connection, family[0])
            self._followed.append(self.serve(model, files, register=False))
            return self._followed[-1]

    def _find(self, model: str, base: str | None) -> Handle | None:
        with self.lock:
            known = filter(None, [self.handles.get(model), *self._in_use])
        return next((h for h in known if h.model == model and base in (None, h.base)), None)

    def swap_versions(self) -> None:
        """Loads versions that were published or rolled back to. Slow: keep it off event loops."""
        with self._swapping:
            with self.lock:
                due = list(self._in_use) if self._versions_changed else []
                self._versions_changed = False
            for handle in due:
                try:
                    self._swap(handle)
                except StoreError as error:
                    self._versions_changed = True
                    self.report(error)

    def _swap(self, handle: Handle) -> None:
        purged = self._purged
        if found := handles.successor(self.database, handle, handle.purged != purged, self.report):
            self._install(handle, *found)
            handle.purged = purged
        if handle.owned:
            handles.register(self.database, handle)

    def _install(self, handle: Handle, served: Served, number: int, snapshot: int) -> None:
        """Chat waits only for the lessons that arrive while the others are being applied."""
        with self.lock:
            seen = dict(self._lessons)
        catch_up(served, list(seen.values()), self.database)
        with self.lock:
            catch_up(served, [each for i, each in self._lessons.items() if seen.get(i) is not each])
            changed = number != handle.number
            handle.served, handle.number, handle.snapshot = served, number, snapshot
            self._in_use.add(handle)
        if changed:
            logger.info("Serving version %d of the %s model.", number, handle.model)

    def report(self, error: Exception) -> None:
        """Logs a fault, but not on every turn of an outage."""
        with self._reporting:
            if str(error) in self._reported:
                return
            self._reported[str(error)] = True
        logger.error("%s", error)
