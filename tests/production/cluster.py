"""A small assistant, deployed as docs/deploying.md says."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from rasa_ojl.cli.init import create
from rasa_ojl.cli.starter import yaml
from rasa_ojl.store.database import Database
from tests.learning.kitchen import SENTENCES
from tests.servers import BIN, QUIET, Server, rasa

_PAGE = Path(__file__).parents[2] / "docs" / "deploying.md"
_RULES = """version: "3.1"
rules:
  - rule: Say what was understood
    steps:
      - intent: order
      - action: action_ojl_understood
"""


@cache
def bakery():
    """The support starter with the kitchen's sentences and no encoder, trained."""
    if not (home := os.environ.get("OJL_TEST_STARTERS")):
        atexit.register(shutil.rmtree, home := tempfile.mkdtemp())
    folder = Path(home) / "bakery"
    if not any(folder.glob("models/*.tar.gz")):
        create(folder, "support")
        config, domain = (yaml().load(folder / name) for name in ("config.yml", "domain.yml"))
        for component in config["pipeline"]:
            if component["name"].startswith("rasa_ojl"):
                component["encoder"] = "none"
        domain["intents"].append("order")
        domain["entities"] += ["ingredient", "negative_ingredient", "event"]
        examples = "".join(f"- {sentence}\n" for sentence in SENTENCES)
        nlu = {"version": "3.1", "nlu": [{"intent": "order", "examples": examples}]}
        for name, data in (("config", config), ("domain", domain), ("data/orders", nlu)):
            yaml().dump(data, folder / f"{name}.yml")
        (folder / "data" / "order_rules.yml").write_text(_RULES)
        rasa(folder, "train")
    return folder


class Worker(Server):
    def start(self):
        with self.log.open("a") as log:
            options = {"stdout": log, "stderr": log, "start_new_session": True, "cwd": self.folder}
            env = {**os.environ, **QUIET, **self.env}
            self.process = subprocess.Popen([BIN / "rasa-ojl", "worker"], env=env, **options)
        return self

    def jobs(self):
        """The ids of its training processes."""
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children")
        return [int(pid) for pid in children.read_text().split()]


class Cluster:
    """With `postgres` and `redis` each process has its own folder; without, they share SQLite."""

    def __init__(self, home, replicas, workers, postgres=None, redis=None, **retraining):
        endpoints, settings = map(
            textwrap.dedent, re.findall(r"```yaml\n(.*?) *```", _PAGE.read_text(), re.S)[:2]
        )
        settings += "".join(f"  {name}: {value}\n" for name, value in retraining.items())
        self.env = env = {"OJL_TOKEN": "operator-token", "OJL_METRICS_TOKEN": "metrics-token"}
        if postgres:
            env |= {"OJL_DATABASE_URL": postgres.new_database()}
            env |= {"REDIS_HOST": "127.0.0.1", "REDIS_PORT": str(redis.port)}

        def folder(name):
            own = home / (name if postgres else "assistant")
            shutil.copytree(bakery(), own, dirs_exist_ok=True)
            (own / "ojl.yml").write_text(settings)
            if postgres:
                (own / "endpoints.yml").write_text(endpoints)
            return own

        model = next(bakery().glob("models/*.tar.gz")).relative_to(bakery())
        command = "ojl", "run", "--enable-api", "--model", str(model)
        self.replicas = [Server(folder(f"replica{n}"), *command, env=env) for n in range(replicas)]
        self.workers = [Worker(folder(f"worker{n}"), env=env) for n in range(workers)]
        on_disk = f"sqlite:///{home}/assistant/.ojl/ojl.db"
        self.database = Database(env.get("OJL_DATABASE_URL", on_disk))

    def __enter__(self):
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(lambda each: each.start(), self.replicas + self.workers))
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for each in self.replicas + self.workers:
            each.kill()

    def logs(self):
        return "".join(each.log.read_text() for each in self.replicas + self.workers)
