"""Takes a tracker back to just before an earlier message."""

from rasa_sdk import Tracker
from rasa_sdk.events import ActionExecuted, ActiveLoop, SlotSet, UserUtteranceReverted

from rasa_ojl.actions.turn import Events, Turn
from rasa_ojl.learning.dialogue import ACTIONS, Exchange


def back_to(turn: Turn, request: Exchange) -> Events:
    """Undoes the present turn and `request`, the last message that was not undone, and listens."""
    events = turn.tracker.events
    end = next(index for index, event in enumerate(events) if event is request.user)
    start = max((i for i in range(end) if events[i]["event"] == "session_started"), default=0)
    before = Tracker.from_dict(
        {"sender_id": turn.sender, "events": events[start:end]}
    ).applied_events()
    form = next((e["name"] for e in reversed(before) if e["event"] == "active_loop"), None)
    first = next((name for name in request.actions if name not in ACTIONS), None)
    rejected = any(event["event"] == "action_execution_rejected" for event in request.events)

    undo = [UserUtteranceReverted()]
    if form and first == form and not rejected:
        # Rasa keeps only the slots of a turn that a form took, so a second rewind would undo the
        # whole form (`DialogueStateTracker.applied_events`).
        values = turn.initial_slots | {
            e["name"]: e["value"] for e in before if e["event"] == "slot"
        }
        changed = dict.fromkeys(e["name"] for e in request.events if e["event"] == "slot")
        undo += [SlotSet(name, values.get(name)) for name in changed]
        if turn.tracker.active_loop_name != form:
            undo.append(ActiveLoop(form))
    else:
        undo.append(UserUtteranceReverted())
    return [*undo, ActionExecuted("action_listen")]
