"""A tracker store that wraps another, and collects lessons from what it saves."""

import asyncio
import logging
import threading
import time
import weakref
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache
from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import TrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import BotUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ojl.errors import OjlError, SettingError, StoreError
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.collector import Outcome, outcomes_of
from rasa_ojl.learning.recovery import collect_new, recover
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.server import conversations
from rasa_ojl.store import tallies

logger = logging.getLogger(__name__)
_SENDERS_REMEMBERED = 100_000
_CONTEXT = dialogue.MAX_HISTORY // 2
_WAIT_SECONDS = 3
_RECOVERY_SECONDS, _RETRY_SECONDS = 3600, 5


class LearningTrackerStore(TrackerStore):
    def __init__(
        self,
        domain: Domain | None = None,
        event_broker: EventBroker | None = None,
        host: str | None = None,
        store: dict[str, Any] | None = None,
        **unknown: Any,
    ) -> None:
        super().__init__(domain, event_broker)
        try:
            if unknown or host:
                raise SettingError(
                    f"endpoints.yml: unknown setting '{next(iter(unknown), 'url')}'. "
                    "Put the wrapped store's settings under 'store'."
                )
            self._live = runtime().serve()
            self.store = conversations.open_wrapped(store or {}, domain, event_broker)
        except OjlError as error:
            # Rasa would answer most exceptions with a traceback, or with a store in memory.
            raise SystemExit(str(error)) from None
        self._read_until: LRUCache[int, float] = LRUCache(_SENDERS_REMEMBERED)
        self._recovery = threading.Thread(
            target=_keep_recovering, args=[weakref.ref(self)], name="ojl-recovery", daemon=True
        )

    @property
    def domain(self) -> Domain:
        return self.store.domain

    @domain.setter
    def domain(self, domain: Domain | None) -> None:
        self.store.domain = domain
        # Rasa sets the real domain once the model has loaded.
        if domain and not domain.is_empty() and self._recovery.ident is None:
            self._recovery.start()

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        return await self._read(self.store.retrieve, sender_id)

    async def retrieve_full_tracker(self, conversation_id: str) -> DialogueStateTracker | None:
        return await self._read(self.store.retrieve_full_tracker, conversation_id)

    async def _read(self, retrieve: Callable, sender: str) -> DialogueStateTracker | None:
        try:
            tracker = await retrieve(sender)
        except sa.exc.DBAPIError as error:
            # After a database's restart Rasa would take this for a new user, and drop the slots.
            if not error.connection_invalidated:
                raise
            tracker = await retrieve(sender)
        # `forget` cannot reach a store in memory, nor a turn that was under way.
        forgotten = self._live.forgotten_at(sender)
        stale = forgotten and tracker and tracker.events and tracker.events[0].timestamp < forgotten
        return None if stale and conversations.delete(self.store, sender) else tracker

    async def keys(self) -> Iterable[str]:
        return await self.store.keys()

    async def save(self, tracker: DialogueStateTracker) -> None:
        try:
            await self.store.save(tracker)
        finally:  # The user gets the reply even if the conversation could not be saved.
            try:
                await self._collect(tracker)
            except Exception as error:
                logger.error("Could not collect lessons (%s).", type(error).__name__)
                logger.debug("The cause:", exc_info=True)

    async def _collect(self, tracker: DialogueStateTracker) -> None:
        if not (outcomes := self._new_outcomes(tracker)):
            return
        task = partial(collect_new, self._live, tracker.sender_id, outcomes)
        if self._live.reachable:
            try:
                return await asyncio.wait_for(asyncio.to_thread(task), _WAIT_SECONDS)
            except StoreError as error:
                self._live.report(error)
            except asyncio.TimeoutError:
                pass
        runtime().unsaved.append(task)

    def _new_outcomes(self, tracker: DialogueStateTracker) -> list[Outcome]:
        """A sender not seen since start-up has their whole session read; repeats do no harm."""
        sender = tracker.sender_id
        read_until = self._read_until.get(hash(sender), 0.0)  # A client's id can be any length.
        said, new = [], 0
        for exchange in (older := dialogue.exchanges(dialogue.as_json(tracker.events))):
            said.append(exchange)
            if exchange.user["timestamp"] <= read_until:
                break
            new += 1
        if not new:
            return []
        answered = said[0].was_answered
        said += islice(older, _CONTEXT if answered else 2)
        self._read_until[hash(sender)] = said[0].user["timestamp"]
        # A pushed reply ends in a bot event. The replica that took that turn has counted it.
        if not isinstance(tracker.events[-1], BotUttered):
            self._live.tallies.update({tallies.TURNS: 1, tallies.ANSWERED: int(answered)})
        slots, config = tracker.current_slot_values(), self._live.config
        return [
            outcome
            for index in reversed(range(new))
            for outcome in outcomes_of(sender, said[index : index + _CONTEXT], slots, config)
        ]


def _keep_recovering(reference: Callable[[], LearningTrackerStore | None]) -> None:
    """At start-up, and then hourly for servers that died and were not started again."""
    live, unless_within = runtime().live, 0
    while (wrapper := reference()) is not None:
        read = partial(conversations.active_since, wrapper.store)
        del wrapper  # Rasa makes a new one with each model, and this thread then ends.
        try:
            recover(live, read, unless_within)
            unless_within = pause = _RECOVERY_SECONDS
        except StoreError:
            pause = _RETRY_SECONDS
        except Exception as error:
            logger.error("Could not read the tracker store again (%s).", type(error).__name__)
            pause = 12 * _RETRY_SECONDS
        time.sleep(pause)
