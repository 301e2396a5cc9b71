"""The `chat_page` setting, for addresses that a test cannot call from."""

from types import SimpleNamespace

import jwt
import pytest
from rasa.core.channels.rest import RestInput

from rasa_ojl.learning.config import Config
from rasa_ojl.server.auth import Refusal
from rasa_ojl.server.console import sessions

KEY = "k" * 64


class GuardedRest(RestInput):
    pass


@pytest.fixture
def setting(monkeypatch):
    live = SimpleNamespace()
    monkeypatch.setattr(sessions, "runtime", lambda: SimpleNamespace(live=live))
    monkeypatch.setattr(sessions, "_key", lambda: KEY)
    return lambda value: setattr(live, "config", Config(chat_page=value))


def request(ip="127.0.0.1", channel=RestInput, **headers):
    app = SimpleNamespace(ctx=SimpleNamespace(input_channels=[channel()]))
    return SimpleNamespace(ip=ip, headers={"Host": "localhost:5005", **headers}, app=app)


def refusal(function, *args):
    with pytest.raises(Refusal) as raised:
        function(*args)
    return raised.value.status


def test_by_default_only_this_machine_needs_no_token(setting):
    setting(Config().chat_page)
    assert sessions.issue(request()) != sessions.issue(request("::1", Host="[::1]:5005"))
    for other in (
        request("192.0.2.1"),
        request(""),
        request(Host="["),
        request(channel=GuardedRest),
    ):
        assert refusal(sessions.issue, other) == 401


def test_a_session_ends_with_time_or_with_its_setting(setting):
    setting("public")
    token = sessions.issue(request("192.0.2.1"))
    visitor = request(Authorization=f"Bearer {token}")
    assert sessions.sender_of(visitor).startswith(sessions.SENDER_PREFIX)
    old = jwt.encode({"jti": "a", "aud": "public", "exp": 1}, KEY)
    assert refusal(sessions.sender_of, request(Authorization=f"Bearer {old}")) == 401
    setting("local")
    assert refusal(sessions.sender_of, visitor) == 401
    setting("off")
    assert refusal(sessions.sender_of, visitor) == refusal(sessions.issue, request()) == 404
