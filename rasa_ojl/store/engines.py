"""What differs between SQLite and PostgreSQL: addresses, connections and erasing free pages."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import StoreError

WAIT_SECONDS = 5
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": 2,
    "application_name": "rasa-ojl",
    # A server that vanishes without closing its sockets is noticed in seconds, not hours.
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}


def open_engine(address: str) -> tuple[Any, Any]:
    """Returns the URL, whose `repr` shows no password, and an engine that has yet to connect."""
    try:
        url = sa.engine.make_url(address.strip())
        if url.drivername == "postgres":
            url = url.set(drivername="postgresql")
        # After an unescaped "@", the rest of a password would be shown as part of the host.
        if url.get_backend_name() == "postgresql" and "@" not in f"{url.host}{url.database}":
            return url.difference_update_query(["password", "sslpassword"]), _postgresql(url)
        if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
            return url, _sqlite(url)
    except (sa.exc.ArgumentError, ImportError, TypeError, ValueError):
        pass
    raise StoreError(
        "OJL_DATABASE_URL is not a database address. Write it as postgresql://user:password@host/"
        "name (with %40 for an @ in the password) or sqlite:///path, or unset it."
    )


def _engine(url: Any, **options: Any) -> Any:
    return sa.create_engine(
        url,
        future=True,
        poolclass=sa.pool.QueuePool,
        max_overflow=20,
        pool_timeout=WAIT_SECONDS,
        hide_parameters=True,
        **options,
    )


def _sqlite(url: Any) -> Any:
    engine = _engine(url, connect_args={"timeout": WAIT_SECONDS, "check_same_thread": False})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")

    return engine


def _postgresql(url: Any) -> Any:
    options = {name: value for name, value in _POSTGRESQL_DEFAULTS.items() if name not in url.query}
    # The second keeps a frozen replica from holding up every other writer.
    limits = f"-c lock_timeout={WAIT_SECONDS}s -c idle_in_transaction_session_timeout=60s"
    options["options"] = f"{limits} {url.query.get('options', '')}"
    return _engine(url, connect_args=options, pool_pre_ping=True)


def is_outage(error: Exception) -> bool:
    """Whether PostgreSQL cannot be reached, as opposed to refusing one statement."""
    code = getattr(getattr(error, "orig", None), "pgcode", None)
    return isinstance(error, sa.exc.OperationalError) and (not code or code[:3] in ("080", "57P"))


def erase_free_pages(engine: Any, tables: Iterable[str]) -> None:
    """Rewrites the files, so that nothing is left of deleted rows."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        if engine.dialect.name == "postgresql":
            for table in tables:
                connection.exec_driver_sql(f"VACUUM (FULL, ANALYZE) {table}")
            return
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise StoreError(
                f"Another program is reading {engine.url.database}, so its log still holds "
                "deleted text. Close that program, and run this again."
            )
