"""What the operator API needs from the running assistant, as opposed to the store."""

import asyncio
from functools import cache
from typing import Any

from rasa_ojl.features.encoder import NoEncoder
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.editing import Vocabulary
from rasa_ojl.learning.grouping import Likeness
from rasa_ojl.learning.overlaps import Overlaps
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.store import versions
from rasa_ojl.store.lessons import ANONYMOUS

_BEFORE, _AFTER = 3, 3


def _served(model: str) -> Any:
    handle = runtime().live.handles.get(model)
    return handle and handle.served


@cache
def likeness() -> Likeness:
    """By the assistant's own encoder, so that it needs no download and suits its language."""
    served = _served(versions.RESPONSES) or _served(versions.INTENTS)
    return Likeness(served.responder.encoder if served else NoEncoder())


@cache
def overlaps() -> Overlaps:
    return Overlaps(runtime().live.database, likeness())


def vocabulary() -> Vocabulary:
    slots, intents = _served(versions.SLOTS), _served(versions.INTENTS)
    with runtime().live.lock:
        names = sorted(intents.responder.labels) if intents else []
    if not slots:
        return Vocabulary(intents=names)
    reader = slots.reader
    signed = (reader.primer.signed(t, no) for t in reader.base_types for no in (False, True))
    return Vocabulary(list(dict.fromkeys(signed)), names, reader.knowledge)


def conversation(request: Any, source: Any) -> list[dict[str, Any]]:
    """The exchanges around a lesson's source. Call it off the event loop."""
    retrieval = request.app.ctx.agent.tracker_store.retrieve_full_tracker(source.sender)
    tracker = asyncio.run_coroutine_threadsafe(retrieval, request.ctx.loop).result()
    events = dialogue.as_json(tracker.events if tracker else ())
    said = list(dialogue.exchanges(e for e in events if e["event"] in ("user", "bot")))
    places = [i for i, exchange in enumerate(said) if exchange.id == source.message_id]
    if not places:
        return []
    # The messages around an anonymous one are other people's.
    before, after = (0, 0) if source.sender == ANONYMOUS else (_BEFORE, _AFTER)
    near = said[max(places[-1] - after, 0) : places[-1] + before + 1]
    return [vars(turn) for turn in dialogue.history(near)]
