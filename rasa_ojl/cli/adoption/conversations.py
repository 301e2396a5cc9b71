"""Finds what past conversations have to teach: people's answers, rephrasings, open questions."""

import asyncio
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from rasa_ojl.cli.adoption.assistant import Assistant
from rasa_ojl.cli.adoption.importing import Offer, lesson, proposal
from rasa_ojl.cli.adoption.plan import STORE, is_ours
from rasa_ojl.errors import SettingError, StoreError
from rasa_ojl.learning import dialogue, kinds
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.dialogue import Event, Exchange
from rasa_ojl.learning.handoff import MAX_MESSAGE_CHARS
from rasa_ojl.records import Query
from rasa_ojl.store.lessons import OPERATOR, Source
from rasa_ojl.text import MAX_CHARS, sentence_key

_MISSES = dialogue.FALLBACK, "out_of_scope"
_MIN_WORDS = 3
_REPHRASE_OVERLAP = 0.5


def conversations(assistant: Assistant) -> Iterator[tuple[str, list[Event]]]:
    """Each sender in the assistant's tracker store, with the events of all their sessions."""
    try:
        store = _open_store(assistant)
        prefix = getattr(store, "key_prefix", "")
        with closing(asyncio.new_event_loop()) as loop:
            for key in loop.run_until_complete(store.keys()):
                # Redis gives its own keys, not senders.
                sender = key.decode().removeprefix(prefix) if isinstance(key, bytes) else key
                if tracker := loop.run_until_complete(store.retrieve_full_tracker(sender)):
                    yield sender, [event.as_dict() for event in tracker.events]
    except SettingError:
        raise
    except Exception as error:
        # Each kind of store has exceptions of its own, and some quote the password.
        raise StoreError(
            f"Cannot read the tracker store ({type(error).__name__}). Check that it is up, and "
            f"that {assistant.endpoints.path} and the variables that it uses are right."
        ) from None


def _open_store(assistant: Assistant) -> Any:
    from rasa.core.tracker_store import InMemoryTrackerStore, create_tracker_store
    from rasa.shared.core.domain import Domain
    from rasa.shared.utils.io import read_yaml
    from rasa.utils.endpoints import EndpointConfig

    file = assistant.endpoints
    config = read_yaml(file.text).get("tracker_store") or {}
    if is_ours(config.get("type"), STORE):
        config = config.get("store") or {}
    if str(config.get("type")).lower() == "sql" and config.get("dialect", "sqlite") == "sqlite":
        path = Path(config.get("db", "rasa.db"))
        if not config.get("url") and not path.exists():
            raise SettingError(f"There is no tracker database at {path}. Correct {file.path}.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        domain = Domain.load(assistant.path("domain"))
        store = create_tracker_store(EndpointConfig.from_dict(config), domain)
    if isinstance(store, InMemoryTrackerStore):
        raise SettingError(
            f"{file.path} names no tracker store that keeps conversations. "
            "Give --endpoints a file that does."
        )
    return store


def offers(sender: str, events: Sequence[Event]) -> Iterator[Offer]:
    unbroken = [event for event in events if event["event"] not in ("session_started", "restart")]
    said = list(dialogue.exchanges(reversed(unbroken)))[::-1]
    for index, now in enumerate(said):
        if not _is_question(now) or not set(now.actions).isdisjoint(dialogue.ACTIONS):
            continue
        source = Source(sender, now.id, OPERATOR)
        later = said[index + 1 : index + 2]
        missed = now.intent in _MISSES
        answer = _reply_by_person(now)
        # Someone who is not understood asks for a person next, who then answers the question.
        if missed and not answer and later and later[0].intent not in _MISSES:
            answer = _reply_by_person(later[0])
        elif answer and not missed and index and _was_left_open(said[index - 1]):
            continue
        if not answer and missed and later and _says_it_again(later[0], now):
            yield lesson(kinds.intent_draft(now.text, str(later[0].intent)), source)
        elif answer or missed:
            yield proposal(_case(sender, said, index), answer, source)


def _is_question(exchange: Exchange) -> bool:
    size = len(sentence_key(exchange.text))
    return not exchange.is_payload and size >= _MIN_WORDS and len(exchange.text) <= MAX_CHARS


def _was_left_open(exchange: Exchange) -> bool:
    return exchange.intent in _MISSES and _is_question(exchange) and not _reply_by_person(exchange)


def _reply_by_person(exchange: Exchange) -> str:
    """What was said as the bot while it was paused or listening, so by none of its actions."""
    texts, idle, acted = [], True, False
    for event in exchange.events:
        if event["event"] == "action":
            idle, acted = event.get("name") == "action_listen", True
        elif event["event"] == "pause":
            idle = acted = True
        elif event["event"] == "bot" and idle and event.get("text"):
            metadata = event.get("metadata") or {}
            # Before any action, slot validation may speak; those events name their model.
            if not metadata.get("utter_action") and (acted or "model_id" not in metadata):
                texts.append(event["text"])
    # Once the plugin is in, operators have chosen what to teach.
    return "" if exchange.selection else "\n".join(texts).strip()[:MAX_MESSAGE_CHARS]


def _says_it_again(later: Exchange, missed: Exchange) -> bool:
    """By choosing one of the intents that the classifier had ranked, or in much the same words."""
    if missed.intent != dialogue.FALLBACK or later.intent in (None, *_MISSES):
        return False
    if later.is_payload:
        return later.intent in [each["name"] for each in missed.parse.get("intent_ranking", ())][:3]
    first, second = set(sentence_key(missed.text)), set(sentence_key(later.text))
    return len(first & second) >= _REPHRASE_OVERLAP * len(first | second)


def _case(sender: str, said: Sequence[Exchange], index: int) -> Case:
    """Every value that the user gave counts as personal, since none has a placeholder."""
    earlier = said[max(0, index - dialogue.MAX_HISTORY // 2) : index + 1][::-1]
    events = [event for exchange in earlier for event in exchange.events]
    values = [
        e.get("value") for e in events if e["event"] == "slot" and e["name"] != "requested_slot"
    ]
    values += [entity.get("value") for e in earlier for entity in e.parse.get("entities") or ()]
    case = Case.of(sender, earlier, {"values": values})
    return replace(case, query=Query(said[index].text), decision=None)
