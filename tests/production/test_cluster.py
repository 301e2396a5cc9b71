"""The replicated set-up of docs/deploying.md, with real servers."""

import json
import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from benchmarks import kills, replicas
from rasa_ojl.learning import undo, worker
from rasa_ojl.store import versions
from rasa_ojl.store.tables import lessons
from tests.production.cluster import Cluster
from tests.production.traffic import Traffic
from tests.servers import eventually
from tests.services import bytes_on_disk, postgres, redis_server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    with Cluster(home, 2, 2, postgres(), redis_server(), questions=3) as running:
        yield running


def health(server):
    return requests.get(f"{server.url}/ojl/health", timeout=60).json()


def metrics(server, token="metrics-token"):
    headers = {"Authorization": f"Bearer {token}"}
    reply = requests.get(f"{server.url}/ojl/metrics", headers=headers, timeout=60)
    reply.raise_for_status()
    samples = (s for family in text_string_to_metric_families(reply.text) for s in family.samples)
    return {" ".join([s.name, *s.labels.values()]): s.value for s in samples}


def correct(server, sender, word):
    server.say(sender, f"I want a cake with {word}")
    return server.say(sender, f"{word} is an event")[0]


def knows(server, sender, word):
    return f"{word} (event)" in server.say(sender, f"a tart with {word} please")[0]


@contextmanager
def store_unusable(cluster):
    """The tracker store, which is in the same database, goes on working."""
    with cluster.database.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE ojl_state RENAME TO away")
    try:
        yield
    finally:
        with cluster.database.engine.begin() as connection:
            connection.exec_driver_sql("ALTER TABLE away RENAME TO ojl_state")


def test_under_load_nothing_fails_or_is_lost_or_late(cluster):
    found = replicas.measure(cluster, users=10, turns=150)
    assert not {fault: found[fault] for fault in replicas.FAULTS if found[fault]}, cluster.logs()
    assert found["lessons"] > 15 and found["replies"] >= 3 and found["training_jobs_at_once"] <= 1
    for server in cluster.replicas:
        eventually(lambda server=server: health(server)["versions"]["responses"], 240)


def test_fifty_swaps_under_load_fail_no_request_and_take_no_memory(cluster):
    def megabytes():
        resident = Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]
        return int(resident) * resource.getpagesize() / 2**20

    server, traffic, sizes = cluster.replicas[0], Traffic(cluster, seed=2), []
    with cluster.database.lock(worker.LOCK), ThreadPoolExecutor(1) as pool:
        with cluster.database.read() as connection:
            learned = versions.serving(connection, versions.RESPONSES).number
        user = pool.submit(traffic.user, 0, pause=0.5)
        try:
            for number in [0, learned] * 25:
                undo.roll_back(cluster.database, versions.RESPONSES, number, "olga")
                eventually(lambda n=number: health(server)["versions"]["responses"] == n)
                sizes.append(megabytes())
        finally:
            traffic.stop.set()
    user.result()
    assert traffic.counts["probes"] and not traffic.counts["failed"] + traffic.counts["stale"]
    assert sizes[-1] - sizes[9] < 30


def test_metrics_need_a_token_that_opens_nothing_else(cluster):
    one = cluster.replicas[0]
    one.say("waiting", "/ojl_request_human")
    found = metrics(one)
    assert found["ojl_deferrals_total"] >= 1 and found["ojl_queue_age_seconds"] > 0
    assert found["ojl_version_served slots"] == 0 and found["ojl_checked_error high"] == 1
    assert found["ojl_store_up"] == found["ojl_learner_up"] == 1
    assert "ojl_learning_lag_seconds slots" in metrics(one, one.token)
    with pytest.raises(requests.HTTPError, match="401"):
        metrics(one, "another")
    headers = {"Authorization": "Bearer metrics-token"}
    assert requests.get(f"{one.url}/ojl/api/tickets", headers=headers).status_code == 401


def test_without_the_store_chat_goes_on_and_lessons_are_collected_later(cluster):
    one, other = cluster.replicas
    one.say("held", "/ojl_request_human")
    assert "I'll remember" in correct(one, "early", "wassail")
    assert knows(other, "early", "wassail")
    with store_unusable(cluster):
        assert knows(other, "early", "wassail") and other.say("held", "hello") == []
        said = correct(one, "late", "songkran")
        assert "songkran (event)" in said and "remember" not in said
        assert health(one)["status"] == "degraded" and metrics(one)["ojl_store_up"] == 0
    eventually(lambda: all(health(server)["status"] == "ok" for server in cluster.replicas))
    assert knows(other, "late", "songkran")
    assert not [word for word in ("songkran", "change-me", "Traceback") if word in cluster.logs()]


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_is_refused(cluster, chunked):
    body = json.dumps({"sender": "big", "message": "cake " * 60_000}).encode()
    url = f"{cluster.replicas[0].url}/webhooks/rest/webhook"
    assert requests.post(url, data=iter([body]) if chunked else body).status_code == 413
    assert cluster.replicas[0].say("big", "goodbye") == ["Goodbye!"]


def test_forget_reaches_every_replica_and_the_tracker_store(cluster):
    one, other = cluster.replicas
    correct(one, "xena-77", "zorblax")
    one.say("xena-77", "/ojl_request_human")
    done = one.json("forget", "xena-77", "--yes")
    assert done["lessons"] and done["tickets"] == 1 and "exports" in " ".join(done["out_of_reach"])
    with cluster.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as own:
        assert not own.execute(lessons.select().where(lessons.c.text == "zorblax")).all()
        own.exec_driver_sql("VACUUM FULL events")
    assert b"zorblax" not in bytes_on_disk(cluster.database)
    assert not knows(other, "xena-77", "zorblax")


def test_kills_and_a_database_crash_lose_nothing(cluster):
    found = kills.measure(cluster, 3, postgres(), seed=1)
    assert not {fault: found[fault] for fault in kills.FAULTS if found[fault]}, cluster.logs()
    assert found["lessons"] and found["killed"]["server"] == found["killed"]["database"] == 1
