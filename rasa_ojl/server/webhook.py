"""Announces new tickets to `handoff: webhook_url`, signed with `OJL_WEBHOOK_SECRET`."""

import asyncio
import hashlib
import hmac
import json
import logging
import os
import time
from typing import Any

import requests

from rasa_ojl.errors import SettingError, StoreError
from rasa_ojl.store import tickets
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import tickets as table

logger = logging.getLogger(__name__)
_POLL_SECONDS, _RETRY_SECONDS, _GIVE_UP_SECONDS = 0.5, 10, 3600


class Announcer:
    def __init__(self, database: Database, url: str) -> None:
        self._database, self._url = database, url
        self._secret = os.environ.get("OJL_WEBHOOK_SECRET", "").encode()
        if not self._secret:
            raise SettingError(
                "ojl.yml has a webhook_url. Set OJL_WEBHOOK_SECRET to sign its calls."
            )

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                await asyncio.to_thread(self._announce_new)
            except (requests.RequestException, StoreError) as error:
                logger.warning("Could not announce a ticket (%s).", type(error).__name__)
                await asyncio.sleep(_RETRY_SECONDS)

    def _announce_new(self) -> None:
        recent = table.c.created_at > time.time() - _GIVE_UP_SECONDS
        with self._database.lock("webhook", wait=False) as held:
            with self._database.read() as connection:
                new = connection.execute(table.select().where(~table.c.announced, recent)).all()
            for ticket in new if held else ():
                self._post({"event": "ticket_opened", "ticket": tickets.summary(ticket)})
                with self._database.write() as write:
                    tickets.change(write, ticket.id, announced=True)

    def _post(self, announcement: dict[str, Any]) -> None:
        body, stamp = json.dumps(announcement).encode(), str(int(time.time()))
        signature = hmac.new(self._secret, stamp.encode() + b"." + body, hashlib.sha256)
        headers = {
            "Content-Type": "application/json",
            "X-Ojl-Timestamp": stamp,
            "X-Ojl-Signature": f"sha256={signature.hexdigest()}",
        }
        reply = requests.post(self._url, body, headers=headers, timeout=10, allow_redirects=False)
        reply.raise_for_status()
