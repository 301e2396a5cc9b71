"""Operators' replies reach users by push, and new tickets are announced."""

import asyncio
import hashlib
import hmac
import json
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
import requests
import websockets

from tests.servers import Server, eventually

REPLY = "Send {} to <b>{email}</b> & wait }"
CREDENTIALS = """
rest:
rasa_ojl.OjlChannel:
socketio:
  session_persistence: true
callback:
  url: URL/callback
standins.SlackInput:
  slack_token: xoxb-test
  slack_signing_secret: slack-secret
  slack_channel: C-everyone
standins.TelegramInput:
  access_token: "123:abc"
  verify: test_bot
  webhook_url: URL/unused
"""


class Recorder(BaseHTTPRequestHandler):
    """Stands in for Slack, Telegram, a callback address and a webhook's receiver."""

    calls = []
    refusing = False

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_json = "json" in self.headers.get("Content-Type", "")
        body = json.loads(raw) if is_json else dict(parse_qsl(raw.decode()))
        self.calls.append({"path": self.path, "body": body, "raw": raw, "headers": self.headers})
        self.send_response(500 if self.refusing else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"ok": True, "result": {"username": "test_bot"}}).encode())

    def log_message(self, *_):
        pass


def sent(path, **fields):
    calls = (call for call in Recorder.calls if call["path"].endswith(path))
    return [call for call in calls if fields.items() <= call["body"].items()]


@pytest.fixture(scope="module")
def server(starter):
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as outside:
        threading.Thread(target=outside.serve_forever, daemon=True).start()
        url, folder = f"http://127.0.0.1:{outside.server_port}", starter("support")
        shutil.copy(Path(__file__).with_name("standins.py"), folder)
        (folder / "credentials.yml").write_text(CREDENTIALS.replace("URL", url))
        (folder / "ojl.yml").write_text(f"handoff:\n  webhook_url: {url}/hook\n")
        with Server(
            folder, env={"STANDIN_URL": url, "OJL_WEBHOOK_SECRET": "hook-secret"}
        ) as running:
            yield running
        outside.shutdown()


def reply_to(server, sender):
    ticket = eventually(lambda: server.ticket(sender))
    server.api(f"tickets/{ticket['id']}/answer", {"text": REPLY})
    return ticket


def is_queued(server, ticket):
    return server.api(f"tickets/{ticket['id']}")["transcript"][-1]["queued"]


def test_callback(server):
    server.send("caller", "Do you ship to Iceland?", channel="callback")
    ticket = reply_to(server, "caller")
    eventually(lambda: not is_queued(server, ticket))
    server.send("caller", "Thanks, and to Norway?", channel="callback")
    assert len(sent("/callback", recipient_id="caller", text=REPLY)) == 1
    assert REPLY in [event.get("text") for event in server.tracker("caller")["events"]]


def test_a_refused_push_stays_queued(server):
    server.send("away", "Do you ship to Peru?", channel="callback")
    Recorder.refusing = True
    try:
        ticket = reply_to(server, "away")
        eventually(lambda: sent("/callback", recipient_id="away", text=REPLY))
        eventually(lambda: "Could not push" in server.log.read_text())
    finally:
        Recorder.refusing = False
    assert is_queued(server, ticket)


def test_slack_replies_go_to_the_users_own_channel(server):
    event = {"type": "message", "channel_type": "im", "user": "U1", "channel": "D1", "ts": "1.0"}
    body = json.dumps({"event": event | {"text": "Do you ship to Chile?"}})
    stamp = str(int(time.time()))
    signature = hmac.new(b"slack-secret", f"v0:{stamp}:{body}".encode(), hashlib.sha256).hexdigest()
    headers = {
        "Content-Type": "application/json",
        "X-Slack-Request-Timestamp": stamp,
        "X-Slack-Signature": f"v0={signature}",
    }
    requests.post(f"{server.url}/webhooks/slack/webhook", body, headers=headers).raise_for_status()
    reply_to(server, "U1")
    escaped = "Send {} to &lt;b&gt;{email}&lt;/b&gt; &amp; wait }"
    assert eventually(lambda: sent("chat.postMessage", text=escaped))[0]["body"]["channel"] == "D1"


def test_telegram(server):
    update = {
        "update_id": 1,
        "message": {"message_id": 1, "chat": {"id": 77}, "text": "Do you ship to Fiji?"},
    }
    requests.post(f"{server.url}/webhooks/telegram/webhook", json=update).raise_for_status()
    reply_to(server, "77")
    assert eventually(lambda: sent("sendMessage", chat_id="77", text=REPLY))


async def test_socketio_delivers_when_the_user_is_connected(server):
    address = f"ws://127.0.0.1:{server.port}/socket.io/?EIO=4&transport=websocket"

    async def event(socket, name):
        while True:
            frame = await asyncio.wait_for(socket.recv(), 30)
            if frame.startswith("42") and json.loads(frame[2:])[0] == name:
                return json.loads(frame[2:])[1]

    async def join(socket):
        await socket.recv()
        await socket.send("40")
        await socket.recv()
        await socket.send('42["session_request", {"session_id": "web"}]')

    async with websockets.connect(address) as socket:
        await join(socket)
        await event(socket, "session_confirm")
        await socket.send(
            '42["user_uttered", {"session_id": "web", "message": "Do you ship to Mali?"}]'
        )
        assert "a person" in (await event(socket, "bot_uttered"))["text"]
        reply_to(server, "web")
        assert (await event(socket, "bot_uttered"))["text"] == REPLY
        await socket.send("41")
    await asyncio.sleep(1)
    ticket = reply_to(server, "web")
    await asyncio.sleep(1)
    assert is_queued(server, ticket)
    async with websockets.connect(address) as socket:
        await join(socket)
        assert (await event(socket, "bot_uttered"))["text"] == REPLY


def test_new_tickets_are_announced_with_a_signature(server):
    server.say("hooked", "Do you ship to Togo?")
    call = eventually(
        lambda: [c for c in sent("/hook") if c["body"]["ticket"]["sender"] == "hooked"], 40
    )[0]
    signed = call["headers"]["X-Ojl-Timestamp"].encode() + b"." + call["raw"]
    expected = hmac.new(b"hook-secret", signed, hashlib.sha256).hexdigest()
    assert call["headers"]["X-Ojl-Signature"] == f"sha256={expected}"
