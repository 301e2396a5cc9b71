"""Turns what happened in a conversation into lessons, each once, under the sharing rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rasa_ojl.errors import LimitError
from rasa_ojl.learning import dialogue, kinds
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.dialogue import Exchange
from rasa_ojl.learning.live import Live
from rasa_ojl.records import Example
from rasa_ojl.slots.findings import findings
from rasa_ojl.store import lessons, tallies, tickets, versions
from rasa_ojl.store.database import Write
from rasa_ojl.store.lessons import ANONYMOUS, CARRY_ON, CORRECTION, Draft, Source
from rasa_ojl.store.tables import checks, evidence
from rasa_ojl.text import MAX_CHARS, words

RETRACTION, DELIVERY, CHECK, AFFIRMATION = "retraction", "delivery", "check", "affirmation"
_HOUR, _DAY = 3600, 86_400
_AFFIRMABLE_RANKS = 3
_NOT_CARRYING_ON = (dialogue.FALLBACK, "restart", "session_start", dialogue.CANCEL)


@dataclass(frozen=True)
class Outcome:
    """Something to store about the message `message_id`."""

    kind: str
    message_id: str
    data: Mapping[str, Any]


def correction(message_id: str, heard: Example, meant: Example, by: str = "") -> Outcome:
    """`by` is the id of the correcting message, which tells a second correction from the first."""
    data = {"heard": heard.to_json(), "meant": meant.to_json(), "by": by}
    return Outcome(CORRECTION, message_id, data)


def carry_on(message_id: str, heard: Example) -> Outcome:
    return Outcome(CARRY_ON, message_id, correction(message_id, heard, heard).data)


def outcomes_of(
    sender: str, said: Sequence[Exchange], slots: Mapping[str, Any], config: Config
) -> Iterator[Outcome]:
    """The outcomes of the exchange `said[0]`; earlier exchanges follow it."""
    now = said[0]
    for noted in now.outcomes():
        if noted["kind"] in (CORRECTION, RETRACTION, DELIVERY):
            yield Outcome(**noted)
    if now.was_answered and now.selection["decision"]["check"]:
        yield Outcome(CHECK, now.id, Case.of(sender, said, slots).to_json())
    if len(said) > 1 and (echo := said[1].outcome("echo")) and _carries_on(now, config):
        yield carry_on(said[1].id, Example.from_json(echo["heard"]))
    # Two-stage fallback ends by adding the user's click a second time, under the same id.
    if len(said) > 2 and now.id == said[1].id and now.is_payload:
        unclear = said[2]
        offered = [each["name"] for each in unclear.parse.get("intent_ranking", ())]
        if (
            "action_two_stage_fallback" in unclear.actions
            and now.intent in set(offered[:_AFFIRMABLE_RANKS]) - {dialogue.FALLBACK}
            and unclear.selection.get("reason") != "unintelligible"
            and words(unclear.text)
            and len(unclear.text) <= MAX_CHARS
        ):
            yield Outcome(AFFIRMATION, unclear.id, {"text": unclear.text, "intent": now.intent})


def _carries_on(now: Exchange, config: Config) -> bool:
    objects = {dialogue.REPAIR, dialogue.HANDOFF, dialogue.RELAY} & set(now.actions)
    leaves = now.intent in (*_NOT_CARRYING_ON, *config.sharing.leaving_intents)
    return bool(words(now.text)) and not (objects or leaves or now.is_payload)


def collect(live: Live, sender: str, outcomes: Sequence[Outcome]) -> None:
    """Commits the outcomes or raises. Collecting one again changes nothing."""
    reader = None
    if any(outcome.kind in (CORRECTION, CARRY_ON) for outcome in outcomes):
        reader = live.follow(versions.SLOTS).served.reader
    judged: dict[int, list[tuple[Draft, bool]]] = {}
    with live.lock:
        for index, outcome in enumerate(outcomes):
            if reader and outcome.kind in (CORRECTION, CARRY_ON):
                heard, meant = (
                    Example.from_json(outcome.data[name]) for name in ("heard", "meant")
                )
                found = findings(meant, heard.spans, reader.knowledge)
                judged[index] = [(kinds.slot_draft(f.item, f.concern), f.confirmed) for f in found]
            elif outcome.kind == AFFIRMATION:
                judged[index] = [(kinds.intent_draft(**outcome.data), False)]
    with live.database.write() as write:
        for index, outcome in enumerate(outcomes):
            if lessons.first_time(write, sender, outcome.message_id, outcome.kind, outcome.data):
                _store(write, live.config, sender, outcome, judged.get(index, []))


def _store(
    write: Write, config: Config, sender: str, outcome: Outcome, drafts: list[tuple[Draft, bool]]
) -> None:
    if outcome.kind == DELIVERY:
        tickets.mark_delivered(write, sender, outcome.data["ids"])
    elif outcome.kind == RETRACTION:
        source = evidence.c.sender == sender, evidence.c.message_id == outcome.message_id
        lessons.remove_evidence(write, config.sharing.votes, *source, evidence.c.kind == CORRECTION)
    elif outcome.kind == CHECK:
        question = (outcome.data["query"] or {}).get("text")
        if question:
            rate = outcome.data["decision"]["check_rate"]
            row = {"question": question, "context": outcome.data, "check_rate": rate}
            write.insert(checks, sender=sender, message_id=outcome.message_id, **row)
    elif lessons.taught_by(write, sender, write.now - _DAY) < config.limits.lessons_per_sender:
        kind = CARRY_ON if outcome.kind == CARRY_ON else CORRECTION
        for draft, confirmed in drafts:
            if confirmed or sender != ANONYMOUS:
                _learn(write, config, draft, confirmed, Source(sender, outcome.message_id, kind))
        if outcome.kind == CORRECTION:
            tallies.add(write, {tallies.CORRECTIONS: 1})
    elif outcome.kind == CORRECTION:
        raise LimitError("A sender is past `limits: lessons_per_sender` for today.")


def _learn(write: Write, config: Config, draft: Draft, confirmed: bool, source: Source) -> None:
    lesson, sharing = lessons.record(write, draft, source), config.sharing
    if lesson.status != lessons.PENDING or lesson.concern:
        return
    if confirmed:
        lessons.share(write, lesson.id, lessons.BY_KNOWLEDGE)
    elif (
        sharing.by_vote
        and lessons.votes(write, lesson.id) >= sharing.votes
        and lessons.shared_by_vote_since(write, write.now - _HOUR) < sharing.max_per_hour
    ):
        lessons.share(write, lesson.id, lessons.BY_VOTES)
