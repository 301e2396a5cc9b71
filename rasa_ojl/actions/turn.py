"""What every action of ours has at hand, and the ways in which it can end a turn."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from rasa_sdk import Action, Tracker
from rasa_sdk.events import ActionReverted, FollowupAction, UserUtteranceReverted
from rasa_sdk.executor import CollectingDispatcher

from rasa_ojl.errors import OjlError
from rasa_ojl.learning import dialogue, kinds
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.collector import Outcome
from rasa_ojl.learning.handoff import hand_off
from rasa_ojl.learning.runtime import runtime

Events = list[dict[str, Any]]
_FIELD = re.compile(r"{(\w+)}")


class Turn:
    def __init__(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> None:
        self.dispatcher, self.tracker = dispatcher, tracker
        self.sender = tracker.sender_id
        self.said = dialogue.recent(reversed(tracker.events))
        self.live = runtime().follow()
        self._responses = (domain or {}).get("responses", {})
        slots = (domain or {}).get("slots", {})
        self.initial_slots = {name: slot.get("initial_value") for name, slot in slots.items()}

    @property
    def now(self) -> dialogue.Exchange:
        return self.said[0]

    def say(self, name: str, **values: Any) -> None:
        self.dispatcher.utter_message(response=f"utter_ojl_{name}", **values)

    def say_verbatim(self, text: str) -> None:
        """Past Rasa's templating, which would read braces as slots."""
        self.dispatcher.utter_message(
            text=dialogue.verbatim(text, self.now.user.get("input_channel"))
        )

    def phrase(self, name: str, default: str, **values: str) -> str:
        """A response of the domain that is part of a message, such as a button's title."""
        variants = self._responses.get(f"utter_ojl_{name}") or [{}]
        text = variants[0].get("text") or default
        return _FIELD.sub(lambda field: values.get(field[1], field[0]), text)

    def case(self, start: int = 0, complaint: bool = False) -> Case:
        return Case.of(self.sender, self.said[start:], self.tracker.slots, complaint)

    def open_ticket(self, case: Case, reason: str) -> None:
        with self.live.database.write() as write:
            hand_off(write, self.live.config, self.sender, self.said, case, reason)

    def end(self) -> Events:
        """Listens again. A turn that would disturb a form, a story or a slot is undone first."""
        harmless = (
            self.now.intent in (dialogue.FALLBACK, kinds.QUESTION_INTENT)
            and not self.tracker.active_loop_name
            and not any(event["event"] == "slot" for event in self.now.events)
        )
        return [FollowupAction("action_listen")] if harmless else self.undo()

    def undo(self) -> Events:
        return [UserUtteranceReverted(), FollowupAction("action_listen")]

    def pass_on(self) -> Events:
        """Lets the policies take the user's message as if this action had not run."""
        return [ActionReverted()]


def noted(outcomes: Sequence[Outcome]) -> Events:
    return [dialogue.outcome_event(**vars(outcome)) for outcome in outcomes]


class OjlAction(Action, ABC):
    NAME: ClassVar[str]

    def name(self) -> str:
        return self.NAME

    async def run(self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any) -> Events:
        # Off the event loop, which may be the Rasa server's: the store can make us wait.
        return await asyncio.to_thread(self._attempt, Turn(dispatcher, tracker, domain))

    def _attempt(self, turn: Turn) -> Events:
        try:
            return self.take(turn) if turn.said else []
        except OjlError as error:
            turn.live.report(error)
            return self.recover(turn)

    @abstractmethod
    def take(self, turn: Turn) -> Events: ...

    def recover(self, turn: Turn) -> Events:
        """When the store is down or a limit is reached."""
        turn.say("unavailable")
        return turn.undo()
