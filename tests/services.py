"""Real PostgreSQL and Redis servers, on loopback and in temporary folders."""

import atexit
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import psycopg2
import pytest
import redis

from rasa_ojl.store.database import Database
from tests.servers import eventually, free_port


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *folders])):
        return found
    reason = f"{name} is not installed (apt-get install postgresql redis-server)"
    return pytest.fail(reason) if os.environ.get("CI") == "true" else pytest.skip(reason)


class Service:
    """A server process that ends, and leaves nothing behind, when this process does."""

    user = None
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="ojl-service-"))
        if self.user:
            shutil.chown(self.folder, self.user)
        atexit.register(self.remove)

    def start(self):
        with (self.folder / "log").open("a") as log:
            options = {"user": self.user, "cwd": self.folder, "start_new_session": True}
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, **options)
        eventually(self._is_up, 120)
        return self

    def _is_up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        try:
            return self.answers()
        except (psycopg2.OperationalError, redis.ConnectionError):
            return False

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Service):
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    stop_signal = signal.SIGQUIT  # No checkpoint: the next start is a crash recovery.

    def __init__(self, fsync=False):
        self.fsync = fsync
        initdb = [program("initdb"), "data", "-U", "root", "-A", "trust", "-E", "UTF8", "--no-sync"]
        super().__init__()
        subprocess.run(initdb, user=self.user, cwd=self.folder, check=True, capture_output=True)
        self._numbers = itertools.count(1)

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        return [program("postgres"), "-D", "data", *address, f"--fsync={self.fsync}"]

    def url(self, name, user):
        return f"postgresql://{user}@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        connection = psycopg2.connect(self.url("postgres", "root"))
        connection.autocommit = True
        connection.cursor().execute(statement)
        connection.close()

    def answers(self):
        self.execute("SELECT 1")
        return True

    def new_database(self):
        """With an owner who is no superuser, as in production."""
        name = f"ojl{next(self._numbers)}"
        self.execute(f"CREATE USER {name} PASSWORD 'change-me'")
        self.execute(f"CREATE DATABASE {name} OWNER {name}")
        return self.url(name, f"{name}:change-me")


class Redis(Service):
    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]

    def answers(self):
        return redis.Redis("127.0.0.1", self.port).ping()


@cache
def postgres():
    return Postgres().start()


@cache
def redis_server():
    return Redis().start()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """An empty store, of each kind."""
    on_disk = f"sqlite:///{tmp_path / 'state' / 'ojl.db'}"
    store = Database(on_disk if request.param == "sqlite" else postgres().new_database())
    yield store
    store.engine.dispose()


def bytes_on_disk(store):
    """Every byte of the store's tables and indexes, free pages included."""
    if store.path:
        return b"".join(path.read_bytes() for path in store.path.parent.glob("ojl.db*"))
    postgres().execute("CHECKPOINT")
    with store.read() as connection:
        own = "SELECT pg_relation_filepath(oid) FROM pg_class WHERE oid >= 16384"
        paths = filter(None, connection.exec_driver_sql(own).scalars())
    return b"".join((postgres().folder / "data" / path).read_bytes() for path in paths)
