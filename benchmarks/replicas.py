"""Two replicas and two workers on PostgreSQL and Redis, under load.

python -m benchmarks.replicas [--users 50] [--turns 10000]
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

from rasa_ojl.store import versions
from tests.production.cluster import Cluster
from tests.production.traffic import Traffic
from tests.services import Postgres, Redis

FAULTS = (
    "failed",
    "stale",
    "lessons_lost",
    "lessons_doubled",
    "replies_lost",
    "replies_not_received",
    "replies_received_twice",
)


def measure(cluster: Any, users: int, turns: int) -> dict[str, Any]:
    traffic, started, at_once = Traffic(cluster), time.monotonic(), 0
    with ThreadPoolExecutor(users) as pool:
        running = [pool.submit(traffic.user, number, turns) for number in range(users)]
        try:
            while wait(running, 0.2).not_done:
                at_once = max(at_once, sum(len(worker.jobs()) for worker in cluster.workers))
                if traffic.counts["failed"] > turns:
                    break
        finally:
            traffic.stop.set()
    for user in running:
        user.result()
    quantiles = statistics.quantiles(traffic.seconds, n=100)
    return {
        **dict.fromkeys(FAULTS, 0),
        **traffic.counts,
        "seconds": round(time.monotonic() - started),
        "turn_ms_median": round(1000 * quantiles[49]),
        "turn_ms_p99": round(1000 * quantiles[98]),
        "training_jobs_at_once": at_once,
        "versions": version_counts(cluster),
        **traffic.audit(),
    }


def version_counts(cluster: Any) -> dict[str, int]:
    with cluster.database.read() as connection:
        return {
            model: sum(
                v.status != versions.REJECTED for v in versions.history(connection, model)[1:]
            )
            for model in versions.MODELS
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--turns", type=int, default=10_000)
    args = parser.parse_args()
    services = Postgres(fsync=True).start(), Redis().start()
    with tempfile.TemporaryDirectory() as home, Cluster(Path(home), 2, 2, *services) as cluster:
        found = measure(cluster, args.users, args.turns)
        print(json.dumps(found, indent=2))
        if any(found[fault] for fault in FAULTS) or found["training_jobs_at_once"] > 1:
            sys.exit(cluster.logs()[-10_000:])


if __name__ == "__main__":
    main()
