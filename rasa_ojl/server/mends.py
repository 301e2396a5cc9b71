"""Mends two of Rasa 3.6's channels, which send nothing with the libraries that it installs."""

import asyncio
from typing import Any

from rasa.core.channels.channel import InputChannel
from rasa.core.channels.socketio import SocketIOInput
from rasa.core.channels.telegram import TelegramInput, TelegramOutput


def mend(channel: InputChannel) -> None:
    if isinstance(channel, SocketIOInput) and asyncio.iscoroutinefunction(channel.sio.enter_room):
        # Rasa does not await this, so with `session_persistence` no client joins its room.
        enter = channel.sio.enter_room
        channel.sio.enter_room = lambda *args: asyncio.ensure_future(enter(*args))
    elif isinstance(channel, TelegramInput):
        TelegramOutput.session = property(_usable_session)


def _usable_session(bot: Any) -> Any:
    """Rasa sets the webhook in an event loop of its own; aiogram keeps that loop's session."""
    if bot._session is None or bot._session.closed or bot._session._loop.is_closed():
        bot._session = bot.get_new_session()
    return bot._session
