"""A tracker store that wraps another, and collects lessons from what it saves."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import InMemoryTrackerStore, TrackerStore, create_tracker_store
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from rasa_ojl.errors import OjlError, SettingError, StoreError
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.collector import Outcome, collect, outcomes_of
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.store import tallies
from rasa_ojl.store.database import STATE_FOLDER, make_private_folder

logger = logging.getLogger(__name__)
_SENDERS_REMEMBERED = 100_000
_CONTEXT = dialogue.MAX_HISTORY // 2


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
            self.store = _wrapped(store or {}, domain, event_broker)
        except OjlError as error:
            # Rasa would answer most exceptions with a traceback, or with a store in memory.
            raise SystemExit(str(error)) from None
        self._read_until: OrderedDict[str, float] = OrderedDict()

    @property
    def domain(self) -> Domain:
        return self.store.domain

    @domain.setter
    def domain(self, domain: Domain | None) -> None:
        self.store.domain = domain

    async def retrieve(self, sender_id: str) -> DialogueStateTracker | None:
        return await self.store.retrieve(sender_id)

    async def retrieve_full_tracker(self, conversation_id: str) -> DialogueStateTracker | None:
        return await self.store.retrieve_full_tracker(conversation_id)

    async def keys(self) -> Iterable[str]:
        return await self.store.keys()

    async def save(self, tracker: DialogueStateTracker) -> None:
        await self.store.save(tracker)
        try:
            if outcomes := self._new_outcomes(tracker):
                await asyncio.to_thread(self._collect, tracker.sender_id, outcomes)
        except Exception:
            logger.exception("Could not collect lessons. The conversation was saved.")

    def _new_outcomes(self, tracker: DialogueStateTracker) -> list[Outcome]:
        """A sender not seen since start-up has their whole session read; repeats do no harm."""
        sender, read_until = tracker.sender_id, self._read_until.get(tracker.sender_id, 0.0)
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
        self._read_until[sender] = said[0].user["timestamp"]
        self._read_until.move_to_end(sender)
        if len(self._read_until) > _SENDERS_REMEMBERED:
            self._read_until.popitem(last=False)
        self._live.tallies.update({tallies.TURNS: 1, tallies.ANSWERED: int(answered)})
        slots, config = tracker.current_slot_values(), self._live.config
        return [
            outcome
            for index in reversed(range(new))
            for outcome in outcomes_of(sender, said[index : index + _CONTEXT], slots, config)
        ]

    def _collect(self, sender: str, outcomes: list[Outcome]) -> None:
        for outcome in outcomes:
            try:
                collect(self._live, sender, [outcome])
            except OjlError as error:
                self._live.report(error)
                if isinstance(error, StoreError):
                    runtime().unsaved.append(partial(collect, self._live, sender, [outcome]))


def _wrapped(config: dict[str, Any], domain: Domain | None, broker: EventBroker | None) -> Any:
    wanted = str(config.get("type") or "in_memory")
    if "inmemory" in wanted.lower().replace("_", ""):
        return InMemoryTrackerStore(domain, broker)
    if Path(str(config.get("db"))).parent == STATE_FOLDER:
        try:
            make_private_folder()
            Path(config["db"]).touch()
        except OSError as error:
            raise StoreError(
                f"Cannot write {config['db']} ({error.strerror}). Make its folder writable."
            ) from None
    store = create_tracker_store(EndpointConfig.from_dict(config), domain, broker)
    if type(store) is InMemoryTrackerStore:
        raise SettingError(
            f"endpoints.yml: there is no tracker store of type '{wanted}'. "
            "Use sql, redis, mongod, dynamo or the path of a class."
        )
    return store
