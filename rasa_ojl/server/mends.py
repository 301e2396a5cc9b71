"""Mends parts of Rasa 3.6 that fail or are slow with the libraries that it installs."""

import asyncio
from typing import Any

import fastjsonschema
from rasa.core.actions.action import RemoteAction
from rasa.core.channels.channel import InputChannel
from rasa.core.channels.socketio import SocketIOInput
from rasa.core.channels.telegram import TelegramInput, TelegramOutput

_VALIDATE = RemoteAction._validate_action_result


def mend_actions() -> None:
    """Rasa checks its own schema anew after each custom action, which takes longer than a turn."""
    check = fastjsonschema.compile(RemoteAction.action_response_format_spec(), use_default=False)

    def validate(action: RemoteAction, result: Any) -> bool:
        try:
            check(result)
        except fastjsonschema.JsonSchemaException:
            return _VALIDATE(action, result)  # For Rasa's own error.
        return True

    RemoteAction._validate_action_result = validate


def mend_channel(channel: InputChannel) -> None:
    """Without this, these two send nothing."""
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
