"""Answering from the selector, calling a person, and passing messages while they talk."""

from rasa_ojl.actions.turn import Events, OjlAction, Turn, noted
from rasa_ojl.learning import dialogue, handoff, kinds
from rasa_ojl.learning.collector import DELIVERY, Outcome
from rasa_ojl.store import tickets
from rasa_ojl.store.lessons import ANONYMOUS


def call_a_person(turn: Turn, reason: str, start: int = 0) -> Events:
    """Opens a ticket about the question `turn.said[start]`."""
    turn.open_ticket(turn.case(start, complaint=reason == handoff.COMPLAINT), reason)
    turn.say("handoff" if turn.sender != ANONYMOUS else "noted")
    return turn.end()


class ActionAnswer(OjlAction):
    """Gives the selector's answer when it is sure, and otherwise calls a person."""

    NAME = dialogue.ANSWER

    def take(self, turn: Turn) -> Events:
        selection = turn.now.selection
        if selection.get("sure"):
            if kinds.answer_lesson_id(selection["label"]):
                turn.say_verbatim(selection["text"])
            else:
                turn.dispatcher.utter_message(response=f"utter_{selection['label']}")
            return [dialogue.outcome_event("answer", label=selection["label"]), *turn.end()]
        reason = selection.get("reason", "unfamiliar")
        asked_before = len(turn.said) > 1 and turn.said[1].outcome("unclear")
        if reason == "unintelligible" and not asked_before:
            turn.say("unclear")
            return [dialogue.outcome_event("unclear"), *turn.end()]
        return call_a_person(turn, reason)


class ActionHandoff(OjlAction):
    """Calls a person. Any rule or story may use it."""

    NAME = dialogue.HANDOFF

    def take(self, turn: Turn) -> Events:
        requested = turn.now.intent == dialogue.REQUEST_HUMAN
        reason = turn.now.selection.get("reason", "unfamiliar")
        return call_a_person(turn, handoff.REQUESTED if requested else reason)


class ActionRelay(OjlAction):
    """Adds the user's message to their ticket, and says nothing."""

    NAME = dialogue.RELAY

    def take(self, turn: Turn) -> Events:
        with turn.live.database.write() as write:
            ticket = tickets.holding(write, turn.sender)
            if ticket is None:
                return turn.pass_on()
            cancels = turn.now.intent == dialogue.CANCEL and turn.now.is_payload
            if cancels and ticket.status == tickets.WAITING:
                tickets.change(write, ticket.id, status=tickets.EXPIRED, holds_until=None)
                turn.say("resumed")
            else:
                handoff.relay(write, ticket, turn.now.text, turn.case())
        return turn.undo()

    def recover(self, turn: Turn) -> Events:
        return turn.undo()


class ActionDeliver(OjlAction):
    """Sends the replies that could not be pushed, ahead of the bot's own."""

    NAME = dialogue.DELIVER

    def take(self, turn: Turn) -> Events:
        with turn.live.database.read() as connection:
            mail = tickets.mail(connection, turn.sender)
        for message in mail:
            if message.speaker == tickets.NOTICE:
                turn.dispatcher.utter_message(response=message.text)
            else:
                turn.say_verbatim(message.text)
        # The listener marks them once the turn is saved, so a crash repeats a reply, not loses it.
        delivery = Outcome(DELIVERY, turn.now.id, {"ids": [message.id for message in mail]})
        return [*noted([delivery]), *turn.pass_on()]

    def recover(self, turn: Turn) -> Events:
        return turn.pass_on()
