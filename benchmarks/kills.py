"""Kills a server or a learner at random moments under load, and crashes PostgreSQL once.

python -m benchmarks.kills [--kills 50] [--database sqlite postgresql]
"""

import argparse
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import requests

from benchmarks.replicas import version_counts
from rasa_ojl.learning.served import build
from rasa_ojl.store import versions
from tests.production.cluster import Cluster
from tests.production.traffic import Traffic
from tests.servers import eventually
from tests.services import Postgres, Redis

FAULTS = ("lessons_lost", "lessons_doubled", "replies_lost", "replies_not_received")
_USERS, _PAUSE_SECONDS = 3, 3.0
_SERVER_SHARE = 5
"""Every fifth victim is a server, which takes far longer to start than a learner."""
_MEAN_JOB_SECONDS = 4


def measure(cluster: Any, kills: int, postgres: Any = None, seed: int = 0) -> dict[str, Any]:
    traffic, rng = Traffic(cluster, seed), random.Random(seed)
    server, worker = cluster.replicas[0], cluster.workers[0]
    killed = dict.fromkeys(("server", "learner", "learner_in_training", "database"), 0)
    with ThreadPoolExecutor(_USERS) as pool:
        running = [pool.submit(traffic.user, n, pause=_PAUSE_SECONDS) for n in range(_USERS)]
        try:
            for number in range(kills):
                _await_turn(traffic)
                if postgres and number == kills // 2:
                    postgres.stop()
                    time.sleep(_PAUSE_SECONDS)
                    postgres.start()
                    killed["database"] += 1
                    _await_turn(traffic)
                if number % _SERVER_SHARE == 0:
                    time.sleep(rng.uniform(0, 0.1))  # Another turn of the same user is under way.
                    server.restart()
                    killed["server"] += 1
                    assert requests.get(f"{server.url}/ojl/health", timeout=60).ok
                else:
                    time.sleep(rng.expovariate(1 / _MEAN_JOB_SECONDS))
                    killed["learner_in_training"] += bool(worker.jobs())
                    worker.restart()
                    killed["learner"] += 1
                _load_serving_versions(cluster)
        finally:
            traffic.stop.set()
    for user in running:
        user.result()
    counts = {"turns": traffic.counts["turns"], "interrupted": traffic.counts["failed"]}
    return {"killed": killed, **counts, "versions": version_counts(cluster), **traffic.audit()}


def _await_turn(traffic: Any) -> None:
    before = traffic.counts["turns"]
    eventually(lambda: traffic.counts["turns"] > before, 120)


def _load_serving_versions(cluster: Any) -> None:
    """Raises if one is damaged, or was found to be."""
    with cluster.database.read() as connection:
        for model in versions.MODELS:
            assert versions.DAMAGED not in [v.status for v in versions.history(connection, model)]
            serving: Any = versions.serving(connection, model)
            build(model, versions.load(connection, serving))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50, help="On each database.")
    kinds = ["sqlite", "postgresql"]
    parser.add_argument("--database", nargs="+", choices=kinds, default=kinds)
    args = parser.parse_args()
    for kind in args.database:
        services = (Postgres(fsync=True).start(), Redis().start()) if kind == "postgresql" else ()
        with (
            tempfile.TemporaryDirectory() as home,
            Cluster(Path(home), 1, 1, *services, questions=1) as cluster,
        ):
            found = measure(cluster, args.kills, *services[:1])
            print(json.dumps({kind: found}, indent=2), flush=True)
            if any(found[fault] for fault in FAULTS):
                sys.exit(cluster.logs()[-10_000:])


if __name__ == "__main__":
    main()
