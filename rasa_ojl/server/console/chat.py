"""The chat page's routes. None of them returns a past message, or takes a sender id."""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import dataclass
from functools import wraps
from typing import Any

from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from sanic import Blueprint
from sanic.request import Request

from rasa_ojl.errors import DataError, LimitError, StoreError
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.server.auth import Refusal, Route, body, json_route, refuse_other_sites
from rasa_ojl.server.console import sessions
from rasa_ojl.server.console.sessions import Allowance
from rasa_ojl.server.courier import event_for
from rasa_ojl.store import tickets
from rasa_ojl.text import MAX_CHARS

logger = logging.getLogger(__name__)
CHANNEL = "ojl"


@dataclass(frozen=True)
class Post:
    text: str = ""
    seen: tuple[int, ...] = ()
    """The replies that the page has shown. Until it says so they stay queued, and are not lost."""


class ChatOutput(CollectingOutputChannel):
    @classmethod
    def name(cls) -> str:
        return CHANNEL


def add_chat(blueprint: Blueprint, on_new_message: Any) -> None:
    starts, polls = Allowance(30, "new chats"), Allowance(180, "requests")
    own_messages, all_messages = Allowance(30, "messages"), Allowance(600, "messages in all")

    def route(path: str) -> Any:
        return lambda handler: blueprint.add_route(_public(handler), f"/chat/{path}", ["POST"])

    @route("session")
    async def start_chat(request: Request) -> Any:
        starts.spend(request.ip)
        return {"session": await asyncio.to_thread(sessions.issue, request)}

    @route("messages")
    async def say(request: Request) -> Any:
        sender = await asyncio.to_thread(sessions.sender_of, request)
        own_messages.spend(sender)
        post, agent = body(request, Post), _agent(request)
        if len(post.text) > MAX_CHARS:
            raise LimitError(f"The message is over {MAX_CHARS} characters. Shorten it.")
        if not post.text.strip():
            raise DataError("The message is empty. Write something.")
        all_messages.spend("")
        await _mark_seen(agent, sender, post.seen)
        message = UserMessage(post.text, ChatOutput(), sender, input_channel=CHANNEL)
        await on_new_message(message)
        return {
            "id": message.message_id,
            "replies": [_shown(each) for each in message.output_channel.messages],
            "readings": _readings(await agent.processor.get_tracker(sender), message.message_id),
        }

    @route("mail")
    async def fetch_mail(request: Request) -> Any:
        sender = await asyncio.to_thread(sessions.sender_of, request)
        polls.spend(sender)
        agent = _agent(request)
        await _mark_seen(agent, sender, body(request, Post).seen)
        mail, ticket = await asyncio.to_thread(_mailbox, sender)
        tracker = await agent.processor.get_tracker(sender) if mail else None
        shown = []
        for message in mail:
            event = await event_for(agent, message, tracker, ChatOutput())
            said = _shown(event.message()) if event else {}
            shown.append({"id": message.id, "person": message.operator is not None, **said})
        return {"mail": shown, "ticket": ticket and ticket.status}

    @blueprint.listener("before_server_start")
    async def reserve_senders(app: Any, loop: Any) -> None:
        # After responses too, since `PUT /model` replaces the agent.
        for moment in ("request", "response"):
            app.register_middleware(_guard_agent, moment)


def _public(handler: Route) -> Route:
    @wraps(handler)
    async def route(request: Request) -> Any:
        refuse_other_sites(request)
        try:
            return await handler(request)
        except StoreError as error:
            runtime().live.report(error)  # It names the database, which is not for visitors.
            raise Refusal(503, "The assistant is not available. Try again in a moment.") from None

    return json_route(route)


def _agent(request: Request) -> Any:
    agent = request.app.ctx.agent
    if not (agent and agent.is_ready()):
        raise Refusal(503, "The assistant has no model yet. Try again in a moment.")
    return agent


async def _guard_agent(request: Request, *_: Any) -> None:
    """Other channels let a client name any sender, and REST even the channel that it came by."""
    agent = getattr(request.app.ctx, "agent", None)
    if agent is None or "handle_message" in vars(agent):
        return
    handle = agent.handle_message

    async def handle_message(message: UserMessage) -> Any:
        reserved = message.sender_id.startswith(sessions.SENDER_PREFIX)
        if reserved and not isinstance(message.output_channel, ChatOutput):
            logger.warning("Dropped a message that used a sender id of the chat page's.")
            return None
        return await handle(message)

    agent.handle_message = handle_message


def _mailbox(sender: str) -> tuple[list[Any], Any]:
    with runtime().live.database.read() as connection:
        return tickets.mail(connection, sender), tickets.holding(connection, sender)


async def _mark_seen(agent: Any, sender: str, seen: Collection[int]) -> None:
    def mark() -> None:
        with runtime().live.database.write() as write:
            tickets.mark_delivered(write, sender, seen)

    if not seen:
        return
    async with agent.lock_store.lock(sender):
        mail, _ = await asyncio.to_thread(_mailbox, sender)
        if mail := [message for message in mail if message.id in seen]:
            tracker = await agent.processor.get_tracker(sender)
            for message in mail:
                if event := await event_for(agent, message, tracker, ChatOutput()):
                    tracker.update(event)
            await agent.tracker_store.save(tracker)
            await asyncio.to_thread(mark)


def _shown(message: dict[str, Any]) -> dict[str, Any]:
    return {name: message[name] for name in ("text", "buttons", "image") if message.get(name)}


def _readings(tracker: Any, message_id: str) -> dict[str, Any]:
    """How the message was understood, and any earlier one that it has had read again."""
    readings: dict[str, Any] = {}
    for exchange in dialogue.recent(dialogue.as_json(tracker.events)):
        if not exchange.is_payload:
            spans = [[span.start, span.end, span.type] for span in exchange.example.spans]
            readings.setdefault(exchange.id, {"intent": exchange.intent, "spans": spans})
        if exchange.id == message_id:
            break
    return readings
