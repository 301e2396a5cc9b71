"""Finds a way to push a message to a user on the channel that they wrote from."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

from rasa.core.channels.callback import CallbackInput
from rasa.core.channels.channel import CollectingOutputChannel, InputChannel, OutputChannel
from rasa.core.channels.slack import SlackInput
from rasa.core.channels.socketio import SocketIOInput
from rasa.core.channels.telegram import TelegramInput, TelegramOutput


class _Callback(CollectingOutputChannel):
    """Rasa's own only logs a refusal, which would pass for a delivery."""

    def __init__(self, channel: CallbackInput) -> None:
        super().__init__()
        self._endpoint = channel.callback_endpoint

    @classmethod
    def name(cls) -> str:
        return "callback"

    async def _persist_message(self, message: dict[str, Any]) -> None:
        await self._endpoint.request("post", content_type="application/json", json=message)


def can_push(channel: InputChannel) -> bool:
    return type(channel).get_output_channel is not InputChannel.get_output_channel


def can_reach(channel: InputChannel, sender: str) -> bool:
    """A socket is reached only by the process that it is connected to, and only while it is."""
    if isinstance(channel, SocketIOInput):
        return any(True for _ in channel.sio.manager.get_participants("/", sender))
    return can_push(channel)


@asynccontextmanager
async def output_for(
    channel: InputChannel, route: Mapping[str, Any]
) -> AsyncIterator[OutputChannel]:
    if isinstance(channel, TelegramInput):
        # Its `get_output_channel` starts an event loop, which fails inside a running one.
        telegram = TelegramOutput(channel.access_token)
        try:
            yield telegram
        finally:
            await telegram.session.close()
    elif isinstance(channel, SlackInput):
        # Without these, the reply would go to the configured channel, not to this user.
        yield channel.get_output_channel(
            route["out_channel"], route["thread_id"] if channel.use_threads else None
        )
    elif isinstance(channel, CallbackInput):
        yield _Callback(channel)
    else:
        yield channel.get_output_channel()
