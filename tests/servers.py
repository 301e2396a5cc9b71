"""Runs the real `rasa` command, and talks to a real server on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import requests

BIN = Path(sys.executable).parent
QUIET = {
    "RASA_TELEMETRY_ENABLED": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "SANIC_HOST": "127.0.0.1",
    "TF_CPP_MIN_LOG_LEVEL": "2",
}


def run(folder, program, *args, env=None, check=True, stdin=""):
    done = subprocess.run(
        [BIN / program, *map(str, args)],
        cwd=folder,
        env={**os.environ, **QUIET, **(env or {})},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert not (check and done.returncode), done.stdout + done.stderr
    return done


def rasa(folder, *args, **options):
    return run(folder, "rasa", *args, **options)


def ojl(folder, *args, **options):
    """The same commands as `rasa ojl`, without Rasa's start-up time."""
    return run(folder, "rasa-ojl", *args, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return result


def texts(messages):
    return [message["text"] for message in messages if "text" in message]


class Server:
    """`rasa ojl run`, or another `rasa` command that serves HTTP, in an assistant's folder."""

    def __init__(self, folder, *command, env=None, port=None):
        self.folder, self.env, self.port = Path(folder), env or {}, port or free_port()
        self.command = command or ("ojl", "run", "--enable-api")
        self.url = f"http://127.0.0.1:{self.port}"
        self.log, self.process = self.folder / f"server-{self.port}.log", None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self, seconds=600):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [BIN / "rasa", *self.command, "--port", str(self.port)],
                cwd=self.folder,
                env={**os.environ, **QUIET, **self.env},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            eventually(self._is_up, seconds)
        except BaseException:
            self.kill()
            raise
        return self

    def _is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return requests.get(self.url, timeout=30) is not None
        except requests.ConnectionError:
            return False

    def kill(self):
        """SIGKILL, for the server and its learner: nothing may depend on a clean shutdown."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    close = kill

    def restart(self):
        self.kill()
        return self.start()

    def send(self, sender, message, channel="rest", **more):
        body = {"sender": sender, "message": message, **more}
        reply = requests.post(f"{self.url}/webhooks/{channel}/webhook", json=body, timeout=60)
        reply.raise_for_status()
        return reply.json() if channel == "rest" else None

    def say(self, sender, message, **more):
        return texts(self.send(sender, message, **more))

    def tracker(self, sender):
        return requests.get(f"{self.url}/conversations/{sender}/tracker", timeout=60).json()

    def heard(self, sender, message):
        """Sends a message, and returns its entities as (text, type, source)."""
        self.send(sender, message)
        said = [event for event in self.tracker(sender)["events"] if event["event"] == "user"]
        entities = said[-1]["parse_data"]["entities"]
        return [(message[e["start"] : e["end"]], e["entity"], e.get("source")) for e in entities]

    def ojl(self, *args, **options):
        return ojl(self.folder, *args, env=self.env, **options)

    def json(self, *args):
        return json.loads(self.ojl(*args, "--json").stdout)

    @property
    def token(self):
        return self.env.get("OJL_TOKEN") or (self.folder / ".ojl/token").read_text().strip()

    def api(self, path, body=None, status=200):
        """GET, or POST when there is a body."""
        reply = requests.request(
            "GET" if body is None else "POST",
            f"{self.url}/ojl/api/{path}",
            json=body,
            headers={"Authorization": f"Bearer {self.token}"},
            timeout=60,
        )
        assert reply.status_code == status, reply.text
        return reply.json()

    def ticket(self, sender):
        """The sender's latest open ticket, or None."""
        own = [ticket for ticket in self.api("tickets?limit=1000") if ticket["sender"] == sender]
        return max(own, key=lambda ticket: ticket["id"], default=None)
