"""Connections, transactions and locks, on SQLite or PostgreSQL."""

import logging
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa

from rasa_ojl.errors import StoreError
from rasa_ojl.store.tables import state

STATE_FOLDER = Path(".ojl")
SCHEMA = "0001"
_WAIT_SECONDS = 5
_RETRY_SECONDS = 1.0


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
        try:
            self.url = sa.engine.make_url(url or os.environ.get("OJL_DATABASE_URL") or default)
            if self.url.drivername == "postgres":
                self.url = self.url.set(drivername="postgresql")
            self.path = Path(self.url.database) if self.url.get_backend_name() == "sqlite" else None
            self.engine = self._engine()
        except (sa.exc.ArgumentError, ImportError, TypeError, ValueError):
            raise StoreError(
                "OJL_DATABASE_URL is not a database address. Write it as "
                "postgresql://user:password@host/name or sqlite:///path, or unset it."
            ) from None
        self._ready = False
        self._failure: tuple[float, str] = (0.0, "")

    def _engine(self) -> Any:
        options: dict[str, Any]
        if self.path:
            options = {"timeout": _WAIT_SECONDS, "check_same_thread": False}
        else:
            options = {"connect_timeout": 2, "options": f"-c lock_timeout={_WAIT_SECONDS}s"}
        engine = sa.create_engine(
            self.url,
            future=True,
            connect_args=options,
            poolclass=sa.pool.QueuePool,
            pool_pre_ping=not self.path,
            hide_parameters=True,
        )
        if self.path:
            sa.event.listen(engine, "connect", _configure_sqlite)
        return engine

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
            connection.execute(state.update().values(revision=state.c.revision + 1))
            yield Write(connection, revision_of(connection), time.time())

    @contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[bool]:
        """Yields whether this process holds the lock, which ends with the process at the latest."""
        if self.path:
            lock = filelock.FileLock(f"{self.path}.{name}.lock")
            try:
                with self._guard():
                    lock.acquire(blocking=wait)
            except filelock.Timeout:
                pass
            try:
                yield lock.is_locked
            finally:
                lock.release()
            return
        number = zlib.crc32(f"rasa_ojl.{name}".encode())
        with self._guard(), self.engine.connect() as connection, connection.begin():
            take = sa.select(sa.func.pg_try_advisory_xact_lock(number))
            while not (held := connection.scalar(take)) and wait:
                time.sleep(0.1)
            yield held

    @contextmanager
    def _guard(self) -> Iterator[None]:
        # After a failed connection others fail at once, so that an outage does not stall chat.
        until, message = self._failure
        if time.monotonic() < until:
            raise StoreError(message)
        try:
            yield
        except filelock.Timeout:
            raise
        except (sa.exc.SQLAlchemyError, OSError) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            remedy = "its folder is writable and has room" if self.path else "the server is up"
            message = (
                f"Cannot use the store at {self.path or repr(self.url)} ({cause}). "
                f"Check that {remedy}, or set OJL_DATABASE_URL to another place."
            )
            if not self.path and isinstance(error, sa.exc.OperationalError):
                self._failure = time.monotonic() + _RETRY_SECONDS, message
            raise StoreError(message) from error

    def _prepare(self) -> None:
        if self.path:
            make_private_folder(self.path.parent)
        with self.lock("schema"), self.engine.begin() as connection:
            found = None
            if sa.inspect(connection).has_table("ojl_schema"):
                found = connection.exec_driver_sql("SELECT version_num FROM ojl_schema").scalar()
            if found and found > SCHEMA:
                raise StoreError(
                    f"The store is from a newer rasa-ojl (schema {found}; this release reads up "
                    f"to {SCHEMA}). Upgrade rasa-ojl; the store has not been changed."
                )
            if found != SCHEMA:
                if self.path:
                    connection.exec_driver_sql("PRAGMA journal_mode=WAL")
                    connection.exec_driver_sql("BEGIN")  # sqlite3 opens none for schema changes.
                _upgrade(connection)
        self._ready = True


def make_private_folder(folder: Path = STATE_FOLDER) -> None:
    """What users said is kept from other accounts on the machine, and out of version control."""
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / ".gitignore").write_text("*\n")


def revision_of(connection: Any) -> int:
    return connection.exec_driver_sql("SELECT revision FROM ojl_state").scalar()


def _upgrade(connection: Any) -> None:
    logging.getLogger("alembic").setLevel(logging.WARNING)
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "rasa_ojl.store:migrations")
    command.upgrade(settings, "head")


def _configure_sqlite(connection: Any, _: Any) -> None:
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA secure_delete=ON")
