"""Connections, transactions and locks, on SQLite or PostgreSQL."""

import logging
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa

from rasa_ojl.errors import DataError, StoreError
from rasa_ojl.store.engines import erase_free_pages, is_outage, open_engine
from rasa_ojl.store.tables import metadata, state

STATE_FOLDER = Path(".ojl")
SCHEMA = "0002"
_RETRY_SECONDS = 1.0
_NEXT_REVISION = state.update().values(revision=state.c.revision + 1)


@dataclass(frozen=True)
class Write:
    """An open transaction. What it changes is stamped with its revision."""

    connection: Any
    revision: int
    now: float

    def execute(self, statement: Any, *rows: Any) -> Any:
        return self.connection.execute(statement, *rows)

    def insert(self, table: sa.Table, **values: Any) -> int:
        stamps = {"revision": self.revision, "created_at": self.now}
        values = {name: value for name, value in stamps.items() if name in table.c} | values
        return self.execute(table.insert(), values).inserted_primary_key[0]

    def update(self, table: sa.Table, *where: Any, **values: Any) -> int:
        if "revision" in table.c:
            values["revision"] = self.revision
        return self.execute(table.update().where(*where).values(**values)).rowcount


class Database:
    """Opens on first use, creating or upgrading the schema. Every failure is a `StoreError`."""

    def __init__(self, url: str | None = None) -> None:
        default = f"sqlite:///{STATE_FOLDER.resolve() / 'ojl.db'}"
        self.address = url or os.environ.get("OJL_DATABASE_URL") or default
        """May hold a password: show `repr(url)` instead."""
        self.url, self.engine = open_engine(self.address)
        self.path = Path(self.url.database) if self.url.get_backend_name() == "sqlite" else None
        self._ready = False
        self._failure: tuple[float, str] = (0.0, "")

    @property
    def exists(self) -> bool:
        return self.path is None or self.path.exists()

    @contextmanager
    def read(self) -> Iterator[Any]:
        with self._guard():
            if not self._ready:
                self._prepare()
            with self.engine.connect() as connection:
                yield connection

    @contextmanager
    def write(self) -> Iterator[Write]:
        with self.read() as connection, connection.begin():
            connection.execute(_NEXT_REVISION)
            yield Write(connection, revision_of(connection), time.time())

    @contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[bool]:
        """Yields whether this process holds the lock, which ends with the process at the latest."""
        with ExitStack() as releases:
            with self._guard():
                held = (self._lock_file if self.path else self._lock_session)(name, wait, releases)
            yield held

    def _lock_file(self, name: str, wait: bool, releases: ExitStack) -> bool:
        make_private_folder(Path(self.url.database).parent)
        lock = filelock.FileLock(f"{self.path}.{name}.lock")
        with suppress(filelock.Timeout):
            releases.enter_context(lock.acquire(blocking=wait))
        return lock.is_locked

    def _lock_session(self, name: str, wait: bool, releases: ExitStack) -> bool:
        number = zlib.crc32(f"rasa_ojl.{name}".encode())
        # Outside a transaction, which would hold back PostgreSQL's vacuum while a model trains.
        connection = self.engine.connect().execution_options(isolation_level="AUTOCOMMIT")

        @releases.callback
        def release() -> None:
            # If the connection is gone, so is the lock.
            with suppress(sa.exc.SQLAlchemyError), connection:
                connection.execute(sa.select(sa.func.pg_advisory_unlock_all()))

        take = sa.select(sa.func.pg_try_advisory_lock(number))
        while not (held := connection.scalar(take)) and wait:
            time.sleep(0.1)
        return held

    def erase_free_pages(self) -> None:
        with self._guard():
            erase_free_pages(self.engine, [name for name in metadata.tables if name != state.name])

    def refuse(self, cause: str) -> StoreError:
        """Makes every call fail at once for a while, so that an outage does not stall chat."""
        self._failure = time.monotonic() + _RETRY_SECONDS, self._explain(cause)
        return StoreError(self._failure[1])

    def _explain(self, cause: str) -> str:
        remedy = "its folder is writable and has room" if self.path else "the server is up"
        return (
            f"Cannot use the store at {self.path or repr(self.url)} ({cause}). "
            f"Check that {remedy}, or set OJL_DATABASE_URL to another place."
        )

    @contextmanager
    def _guard(self) -> Iterator[None]:
        until, message = self._failure
        if time.monotonic() < until:
            raise StoreError(message)
        try:
            yield
        except OverflowError:
            raise DataError("That number is too large to be an id. Check it.") from None
        except (sa.exc.SQLAlchemyError, OSError) as error:
            # Later lines may quote a row.
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            if not self.path and is_outage(error):
                raise self.refuse(cause) from error
            raise StoreError(self._explain(cause)) from error

    def _prepare(self) -> None:
        if not self.exists or not self._is_current():
            with self.lock("schema"):
                if not self._is_current():
                    self._upgrade()
        self._ready = True

    def _is_current(self) -> bool:
        with self.engine.connect() as connection:
            if not sa.inspect(connection).has_table("ojl_schema"):
                return False
            found = connection.exec_driver_sql("SELECT version_num FROM ojl_schema").scalar()
        if found and found > SCHEMA:
            raise StoreError(
                f"The store is from a newer rasa-ojl (schema {found}; this release reads up "
                f"to {SCHEMA}). Upgrade rasa-ojl; the store has not been changed."
            )
        return found == SCHEMA

    def _upgrade(self) -> None:
        logging.getLogger("alembic").setLevel(logging.WARNING)
        from alembic import command, config

        with self.engine.begin() as connection:
            if self.path:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                connection.exec_driver_sql("BEGIN")  # sqlite3 opens none for schema changes.
            settings = config.Config(attributes={"connection": connection})
            settings.set_main_option("script_location", "rasa_ojl.store:migrations")
            command.upgrade(settings, "head")


def make_private_folder(folder: Path = STATE_FOLDER) -> None:
    """What users said is kept from other accounts on the machine, and out of version control."""
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")


def revision_of(connection: Any) -> int:
    return connection.exec_driver_sql("SELECT revision FROM ojl_state").scalar()
