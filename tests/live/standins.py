"""Copied into a test assistant: Rasa's Slack and Telegram channels, sending to a local server."""

import os

from aiogram.bot.api import TelegramAPIServer
from rasa.core.channels.slack import SlackBot, SlackInput
from rasa.core.channels.telegram import TelegramInput, TelegramOutput

__all__ = ["SlackInput", "TelegramInput"]
URL = os.environ["STANDIN_URL"]


def _after_init(cls, change):
    original = cls.__init__

    def init(self, *args, **kwargs):
        original(self, *args, **kwargs)
        change(self)

    cls.__init__ = init


_after_init(SlackBot, lambda bot: setattr(bot.client, "base_url", f"{URL}/slack/"))
_after_init(TelegramOutput, lambda bot: setattr(bot, "server", TelegramAPIServer.from_base(URL)))
