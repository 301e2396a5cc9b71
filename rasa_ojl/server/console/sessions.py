"""Who may use the chat page, as which sender, and how much."""

import ipaddress
import secrets
import time
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import jwt
from cachetools import TTLCache
from rasa.core.channels.rest import RestInput
from sanic.request import Request

from rasa_ojl.learning.runtime import runtime
from rasa_ojl.server.auth import Refusal, bearer, operator_of
from rasa_ojl.store import operators
from rasa_ojl.store.lessons import digest

SENDER_PREFIX = "ojl-chat-"
_SESSION_SECONDS = 86_400
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")


class Allowance:
    """So many uses a minute for each key, in this process."""

    def __init__(self, per_minute: int, what: str) -> None:
        self._limit, self._what = per_minute, what
        self._used: TTLCache[str, list[int]] = TTLCache(50_000, 60)

    def spend(self, key: str) -> None:
        used = self._used.setdefault(key, [0])  # Counted in place, which does not renew the minute.
        used[0] += 1
        if used[0] > self._limit:
            raise Refusal(429, f"That is over {self._limit} {self._what} a minute. Wait a little.")


@cache
def _key() -> str:
    return operators.chat_key(runtime().live.database)


def _setting() -> str:
    setting = runtime().live.config.chat_page
    if setting == "off":
        raise Refusal(404, "The chat page is switched off.")
    return setting


def issue(request: Request) -> str:
    """A session's token. It names the setting, so a stricter one ends the sessions before it."""
    setting = _setting()
    # Exactly Rasa's own: a subclass may well ask for a password.
    rest_is_open = any(type(each) is RestInput for each in request.app.ctx.input_channels)
    if not (setting == "public" or (rest_is_open and is_local(request)) or operator_of(request)):
        raise Refusal(401, "This chat is for operators. Sign in with your token.")
    claims = {"jti": secrets.token_hex(16), "aud": setting, "exp": time.time() + _SESSION_SECONDS}
    return jwt.encode(claims, _key())


def sender_of(request: Request) -> str:
    """The id never leaves the server, and cannot be worked out from the token."""
    try:
        token = bearer(request).encode(errors="replace")
        claims = jwt.decode(token, _key(), ["HS256"], audience=_setting())
    except jwt.InvalidTokenError:
        raise Refusal(401, "This chat has ended. Start a new one.") from None
    return SENDER_PREFIX + digest(_key(), claims["jti"])[:32]


def is_local(request: Any) -> bool:
    """From this machine, and neither passed on by a proxy nor sent here by another site's name."""
    try:
        host = urlsplit(f"//{request.headers.get('Host', '')}").hostname or ""
        addresses = [request.ip] if host == "localhost" else [request.ip, host]
        on_loopback = all(ipaddress.ip_address(each).is_loopback for each in addresses)
    except ValueError:
        return False
    return on_loopback and not any(name in request.headers for name in _PROXY_HEADERS)
