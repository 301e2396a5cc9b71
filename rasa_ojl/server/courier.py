"""Pushes operators' replies to users. What it cannot push goes with the user's next response."""

import asyncio
import logging
from typing import Any

from rasa.core.actions.action import create_bot_utterance
from rasa.core.channels.channel import OutputChannel
from rasa.shared.core.events import BotUttered

from rasa_ojl.learning.dialogue import verbatim
from rasa_ojl.learning.live import Live
from rasa_ojl.server.outputs import can_reach, output_for
from rasa_ojl.store import tickets

logger = logging.getLogger(__name__)
_POLL_SECONDS, _RETRY_SECONDS, _SEND_SECONDS = 0.1, 15, 20


class Courier:
    def __init__(self, app: Any, live: Live) -> None:
        self._app, self._live = app, live
        self._channels = {channel.name(): channel for channel in app.ctx.input_channels}
        self._busy: dict[str, asyncio.Task] = {}

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            for sender, name in self._live.mail_routes():
                channel = self._channels.get(name)
                if channel and sender not in self._busy and can_reach(channel, sender):
                    self._busy[sender] = asyncio.create_task(self._deliver(sender, channel))

    async def _deliver(self, sender: str, channel: Any) -> None:
        try:
            agent = self._app.ctx.agent
            # The conversation's lock keeps a turn, or another replica, from sending them too.
            async with agent.lock_store.lock(sender):
                await asyncio.wait_for(self._send_all(agent, sender, channel), _SEND_SECONDS)
            await asyncio.to_thread(self._live.sync)
        except Exception as error:
            logger.warning(
                "Could not push a reply over %s (%s).", channel.name(), type(error).__name__
            )
            await asyncio.sleep(_RETRY_SECONDS)
        finally:
            del self._busy[sender]

    def _mail(self, sender: str, channel: Any) -> list[Any]:
        with self._live.database.read() as connection:
            mail = tickets.mail(connection, sender)
        return [message for message in mail if message.route["channel"] == channel.name()]

    def _mark(self, sender: str, message: Any) -> None:
        with self._live.database.write() as write:
            tickets.mark_delivered(write, sender, [message.id])

    async def _send_all(self, agent: Any, sender: str, channel: Any) -> None:
        mail = await asyncio.to_thread(self._mail, sender, channel)
        tracker = await agent.processor.get_tracker(sender)
        for message in mail:
            async with output_for(channel, message.route) as output:
                if event := await event_for(agent, message, tracker, output):
                    await output.send_response(sender, event.message())
                    tracker.update(event)
            await asyncio.to_thread(self._mark, sender, message)
        await agent.tracker_store.save(tracker)


async def event_for(
    agent: Any, message: Any, tracker: Any, output: OutputChannel
) -> BotUttered | None:
    if message.speaker != tickets.NOTICE:
        return BotUttered(
            verbatim(message.text, output.name()), metadata={"operator": message.operator}
        )
    response = await agent.nlg.generate(message.text, tracker, output.name())
    return response and create_bot_utterance(response)
