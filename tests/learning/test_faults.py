"""A store that is full, down, frozen or restored from a backup."""

import os
import signal
import sqlite3
import time
from contextlib import closing
from functools import partial

import pytest
import sqlalchemy as sa

from rasa_ojl.errors import SettingError, StoreError
from rasa_ojl.learning.config import load_config
from rasa_ojl.learning.live import Live
from rasa_ojl.learning.runtime import Runtime
from rasa_ojl.store import tallies
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import evidence, lessons
from tests.learning.kitchen import CONFIG, Kitchen
from tests.servers import eventually
from tests.services import postgres

NEW = "I want a cake with [songkran](event)"


@pytest.fixture
def on_sqlite(tmp_path):
    return Kitchen(Database(f"sqlite:///{tmp_path}/ojl.db"))


def test_on_a_full_disk_a_server_starts_with_the_last_version_and_refuses_lessons(on_sqlite):
    on_sqlite.teach("do you sell candles", "We do.")
    on_sqlite.train(force=True)
    on_sqlite.database.erase_free_pages()
    full = Database(on_sqlite.database.address)
    sa.event.listen(full.engine, "connect", lambda c, _: c.execute("PRAGMA max_page_count = 1"))
    server = Kitchen(full)
    with pytest.raises(StoreError, match="disk is full"):
        for number in range(100):
            stored = len(server.rows(evidence))
            server.correct(f"sender {number}", NEW)
    assert len(server.rows(evidence)) == stored
    assert (server.answer("do you sell candles"), server.responses.number) == ("We do.", 1)


def test_with_the_store_down_the_cache_serves_and_a_new_server_catches_up_later():
    kitchen = Kitchen(Database(postgres().new_database()))
    kitchen.share("songkran")
    kitchen.catch_up()
    postgres().stop()
    try:
        late = kitchen.replica()
        assert kitchen.reads("bob", NEW) and not late.reads("bob", NEW)
        with pytest.raises(StoreError):
            kitchen.correct("bob", NEW)
    finally:
        postgres().start()
    eventually(lambda: late.reads("bob", NEW))


def test_a_frozen_database_costs_one_turn_a_wait():
    live = Live(Database(postgres().new_database()), CONFIG, patience=0.2)
    live.refresh()
    live.database.engine.dispose()
    with live.database.read() as connection:
        backend = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
    os.kill(backend, signal.SIGSTOP)
    try:
        live.sync("first")
        assert not live.reachable
        started = time.monotonic()
        for turn in range(100):
            live.sync(str(turn))
        assert time.monotonic() - started < 10  # A wait for each would take 20.
    finally:
        os.kill(backend, signal.SIGCONT)
    eventually(lambda: live.reachable)


def test_a_server_follows_the_store_back_to_a_backup(on_sqlite, tmp_path):
    def copy(source, target):
        with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
            one.backup(other)

    copy(on_sqlite.database.path, tmp_path / "backup")
    on_sqlite.share("songkran")
    assert on_sqlite.reads("bob", NEW)
    copy(tmp_path / "backup", on_sqlite.database.path)
    assert not on_sqlite.reads("bob", NEW)
    on_sqlite.share("purim")
    assert on_sqlite.reads("bob", "I want a cake with [purim](event)")


def test_an_unreadable_lesson_does_not_hide_the_others(on_sqlite):
    bad = on_sqlite.share("purim")
    with on_sqlite.database.write() as write:
        write.update(lessons, lessons.c.id == bad, body={"not": "a mention"})
    on_sqlite.share("songkran")
    assert on_sqlite.replica().reads("bob", NEW)


def test_a_write_that_always_fails_does_not_block_those_behind_it(database, monkeypatch):
    def execute(statement):
        with database.write() as write:
            write.connection.exec_driver_sql(statement)
            tallies.add(write, {"turns": 1})

    monkeypatch.setenv("OJL_DATABASE_URL", database.address)
    runtime = Runtime()
    runtime.unsaved.extend(partial(execute, each) for each in ("SELECT nonsense", "SELECT 1"))
    for _ in range(2):
        with pytest.raises(StoreError):
            runtime.tick()
    with database.read() as connection:
        assert list(tallies.by_day(connection).values()) == [{"turns": 1}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"retension: {}", "Did you mean 'retention'"),
        (b"retention:\n  ticket_days: 0", "'ticket_days' cannot be 0"),
        (b"sharing: [", "not valid YAML"),
        (b"sharing:\n  votes: 2\nsharing:\n  votes: 9", "duplicate key"),
        (b"# caf\xe9", "not valid YAML"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, content, cause):
    (path := tmp_path / "ojl.yml").write_bytes(content)
    with pytest.raises(SettingError, match=cause):
        load_config(path)
