import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rasa_ojl.errors import DataError, StoreError
from rasa_ojl.store import lessons, tallies
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.tables import meanings, metadata
from tests.servers import eventually, free_port
from tests.services import postgres


def test_the_migrations_make_the_tables_that_the_code_expects(database):
    with database.read() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "ojl_schema"})
        differences = compare_metadata(context, metadata)
    assert [each for each in differences if "sqlite_sequence" not in str(each)] == []


def test_a_store_of_the_first_schema_is_upgraded_with_its_lessons(database):
    with database.write() as write:
        draft, source = lessons.Draft("answer", 1, "We do.", {}), lessons.Source("ann", "m", "")
        lesson_id = lessons.record(write, draft, source).id
        meanings.drop(write.connection)
        write.connection.exec_driver_sql("UPDATE ojl_schema SET version_num = '0001'")
    with Database(database.address).read() as connection:
        assert lessons.get(connection, lesson_id).text == "We do."
        assert connection.execute(meanings.select()).all() == []


def test_many_may_open_a_new_store_at_once_and_no_write_is_lost(database):
    def count(_):
        own = Database(database.address)
        for _ in range(10):
            with own.write() as write:
                tallies.add(write, {"turns": 1})
        own.engine.dispose()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(4)))
    with database.read() as connection:
        assert sum(day["turns"] for day in tallies.by_day(connection).values()) == 40
        assert revision_of(connection) == 40


def test_a_failed_write_leaves_nothing(database):
    with pytest.raises(DataError), database.write() as write:
        tallies.add(write, {"turns": 1})
        lessons.get(write, 10**30)
    with database.read() as connection:
        assert (tallies.by_day(connection), revision_of(connection)) == ({}, 0)


def test_a_store_from_a_newer_release_is_refused(database):
    with database.write() as write:
        write.connection.exec_driver_sql("UPDATE ojl_schema SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer rasa-ojl"), Database(database.address).read():
        pass


def test_one_holds_a_lock_at_a_time(database):
    lock = database.lock
    with lock("a") as first, lock("a", wait=False) as second, lock("b", wait=False) as other:
        assert (first, second, other) == (True, False, True)
    with pytest.raises(FileNotFoundError), Database(database.address).lock("a", wait=False) as held:
        assert held
        raise FileNotFoundError  # The holder's own errors are not the store's.


def test_a_lock_ends_with_its_process(database):
    code = (
        "import sys; from rasa_ojl.store.database import Database\n"
        "with Database(sys.argv[1]).lock('a'): print(flush=True); input()"
    )

    def is_free():
        with database.lock("a", wait=False) as held:
            return held

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, database.address], **pipes) as holder:
        holder.stdout.readline()
        assert not is_free()
        holder.kill()
    eventually(is_free)


@pytest.mark.parametrize("text", ["nul\0here", "half \ud800 a pair", "🍰 '; DROP TABLE x; -- %s"])
def test_any_text_can_be_stored(database, text):
    with database.write() as write:
        draft = lessons.Draft("mention", text, text, {"text": text})
        row = lessons.record(write, draft, lessons.Source(text, text, lessons.CORRECTION))
        assert row.body == {"text": text} and len(row.text) == len(text)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ojl:hunter2@127.0.0.1:{port}/ojl",
        "postgres://ojl@127.0.0.1:{port}/ojl?password=hunter2",
        "postgresql://ojl:a@hunter2@127.0.0.1:{port}/ojl",
        "postgresql://ojl:hunter2",
        "mysql://ojl:hunter2@127.0.0.1:{port}/ojl",
        "host=127.0.0.1 password=hunter2",
        "sqlite://",
    ],
)
def test_an_unusable_address_gets_one_line_without_its_password(address):
    with pytest.raises(StoreError) as raised, Database(address.format(port=free_port())).read():
        pass
    message = str(raised.value)
    assert "OJL_DATABASE_URL" in message and "hunter2" not in message and "\n" not in message


def test_a_file_that_is_no_database_is_left_as_it_is(tmp_path):
    (path := tmp_path / "ojl.db").write_text("notes " * 100)
    with pytest.raises(StoreError, match="not a database"), Database(f"sqlite:///{path}").read():
        pass
    assert path.read_text() == "notes " * 100


def test_a_refused_statement_is_no_outage(database):
    with pytest.raises(StoreError), database.read() as connection:
        connection.exec_driver_sql("SELECT * FROM nothing_at_all")
    with database.read() as connection:
        assert revision_of(connection) == 0


def test_a_restart_of_postgresql_is_outlived():
    database = Database(postgres().new_database())
    with database.lock("learner"):
        with database.write():
            pass
        postgres().stop()
        try:
            with pytest.raises(StoreError, match="the server is up"), database.read():
                pass
        finally:
            postgres().start()
    time.sleep(1)
    with database.write() as write:
        assert write.revision == 2
