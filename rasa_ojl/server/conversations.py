"""What we need from Rasa's own tracker stores that their common interface does not offer."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from rasa.core.brokers.broker import EventBroker
from rasa.core.tracker_store import (
    InMemoryTrackerStore,
    RedisTrackerStore,
    SQLTrackerStore,
    create_tracker_store,
)
from rasa.shared.core.domain import Domain
from rasa.utils.endpoints import EndpointConfig

from rasa_ojl.errors import SettingError, StoreError
from rasa_ojl.learning.dialogue import Event
from rasa_ojl.server.sql_store import EVENTS, SqlStore
from rasa_ojl.store.database import STATE_FOLDER, make_private_folder
from rasa_ojl.store.engines import open_engine


def open_wrapped(
    config: dict[str, Any], domain: Domain | None = None, broker: EventBroker | None = None
) -> Any:
    """The store that `config` describes. Rasa itself would answer a mistake with one in memory."""
    wanted = str(config.get("type") or "in_memory")
    if "inmemory" in wanted.lower().replace("_", ""):
        return InMemoryTrackerStore(domain, broker)
    if ours := Path(str(config.get("db"))).parent == STATE_FOLDER:
        try:
            make_private_folder()
            Path(config["db"]).touch()
        except OSError as error:
            raise StoreError(
                f"Cannot write {config['db']} ({error.strerror}). Make its folder writable."
            ) from None
    endpoint = EndpointConfig.from_dict(config)
    if wanted.lower() == "sql":
        store: Any = SqlStore(domain, host=endpoint.url, event_broker=broker, **endpoint.kwargs)
    else:
        store = create_tracker_store(endpoint, domain, broker)
    if type(store) is InMemoryTrackerStore:
        raise SettingError(
            f"endpoints.yml: there is no tracker store of type '{wanted}'. "
            "Use sql, redis, mongod, dynamo or the path of a class."
        )
    if isinstance(store, SQLTrackerStore):
        store.engine.hide_parameters = True  # Rasa logs a failed insert, with what was said.
        if ours:
            _keep_open(store)
    return store


def _keep_open(store: Any) -> None:
    """Rasa would open the file twice a turn and wait for the disk, a third of the turn's time.

    A power cut can now cost the last turns, though not the lessons, which have their own file.
    """
    _, store.engine = open_engine(str(store.engine.url))
    store.sessionmaker.configure(bind=store.engine)

    @sa.event.listens_for(store.engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=NORMAL")


def delete(store: Any, sender: str) -> bool:
    """Deletes a conversation with all its sessions. False for a kind of store where we cannot."""
    if isinstance(store, SQLTrackerStore):
        with store.session_scope() as session:
            session.execute(EVENTS.delete().where(EVENTS.c.sender_id == sender))
            session.commit()
    elif isinstance(store, RedisTrackerStore):
        store.red.delete(store.key_prefix + sender)
    elif isinstance(store, InMemoryTrackerStore):
        store.store.pop(sender, None)
    else:
        return False
    return True


def active_since(store: Any, moment: float) -> Iterator[tuple[str, list[Event]]]:
    """The senders of an SQL or Redis store, each with their events since `moment`, in order."""
    if isinstance(store, SQLTrackerStore):
        recent = EVENTS.c.timestamp > moment
        with store.session_scope() as session:
            active = sa.select(EVENTS.c.sender_id).where(recent).distinct()
            senders = session.execute(active).scalars().all()
        for sender in senders:
            own = sa.select(EVENTS.c.data).where(recent, EVENTS.c.sender_id == sender)
            with store.session_scope() as session:
                rows = session.execute(own.order_by(EVENTS.c.id)).scalars().all()
            yield sender, [json.loads(row) for row in rows]
    elif isinstance(store, RedisTrackerStore):
        for key in store.red.scan_iter(f"{store.key_prefix}*", count=1000):
            events = json.loads(store.red.get(key) or "{}").get("events", ())
            if new := [event for event in events if event["timestamp"] > moment]:
                yield key.removeprefix(store.key_prefix), new
