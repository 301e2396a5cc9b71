"""Turns what happened in a conversation into lessons, each once, under the sharing rules."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rasa_ojl.errors import LimitError
from rasa_ojl.learning import dialogue, kinds
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.dialogue import Exchange
from rasa_ojl.learning.live import Live
from rasa_ojl.records import Example
from rasa_ojl.slots.findings import findings
from rasa_ojl.store import lessons, marks, tallies, tickets, versions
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
    at: float = field(default_factory=time.time, compare=False)
    """When it happened."""

    def mark(self, sender: str) -> str:
        """The same whenever the conversation is read. A check's data varies with the slots."""
        data = None if self.kind == CHECK else self.data
        return lessons.digest(sender, self.message_id, self.kind, data)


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
    now, at = said[0], said[0].user["timestamp"]
    for noted in now.outcomes():
        if noted["kind"] in (CORRECTION, RETRACTION, DELIVERY):
            yield Outcome(noted["kind"], noted["message_id"], noted["data"], at)
    if now.was_answered and now.selection["decision"]["check"]:
        yield Outcome(CHECK, now.id, Case.of(sender, said, slots).to_json(), at)
    if len(said) > 1 and (echo := said[1].outcome("echo")) and _carries_on(now, config):
        vote = carry_on(said[1].id, Example.from_json(echo["heard"]))
        yield replace(vote, at=said[1].user["timestamp"])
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
            data = {"text": unclear.text, "intent": now.intent}
            yield Outcome(AFFIRMATION, unclear.id, data, unclear.user["timestamp"])


def _carries_on(now: Exchange, config: Config) -> bool:
    objects = {dialogue.REPAIR, dialogue.HANDOFF, dialogue.RELAY} & set(now.actions)
    leaves = now.intent in (*_NOT_CARRYING_ON, *config.sharing.leaving_intents)
    return bool(words(now.text)) and not (objects or leaves or now.is_payload)


def uncollected(connection: Any, sender: str, outcomes: Sequence[Outcome]) -> list[Outcome]:
    by_mark = {outcome.mark(sender): outcome for outcome in outcomes}
    if not (new := by_mark.keys() - marks.known(connection, list(by_mark))):
        return []
    closed = marks.closed_until(connection, sender)
    return [o for mark, o in by_mark.items() if mark in new and not (closed and o.at <= closed)]


def collect(live: Live, sender: str, outcomes: Sequence[Outcome]) -> None:
    """Commits the outcomes or raises. Collecting one again changes nothing."""
    lessons.check_sender(sender)
    judged = {outcome.mark(sender): _judge(live, outcome) for outcome in outcomes}
    with live.database.write() as write:
        for outcome in uncollected(write, sender, outcomes):
            mark = outcome.mark(sender)
            marks.add(write, mark)
            _store(write, live.config, sender, outcome, judged[mark])


def _judge(live: Live, outcome: Outcome) -> list[tuple[Draft, bool]]:
    """The lessons in an outcome, each with whether the knowledge base confirms it."""
    if outcome.kind == AFFIRMATION:
        return [(kinds.intent_draft(**outcome.data), False)]
    if outcome.kind not in (CORRECTION, CARRY_ON):
        return []
    heard, meant = (Example.from_json(outcome.data[name]) for name in ("heard", "meant"))
    if len(meant.text) > MAX_CHARS:
        raise LimitError(f"A message of over {MAX_CHARS} characters teaches nothing.")
    handle = live.follow(versions.SLOTS)
    live.sync()  # A mention that was just withdrawn must confirm nothing.
    with live.lock:
        found = findings(meant, heard.spans, handle.served.reader.knowledge)
    return [(kinds.slot_draft(f.item, f.concern), f.confirmed) for f in found]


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
    else:
        # Counted apart, so that a long chat does not use up the allowance for corrections.
        kind = CARRY_ON if outcome.kind == CARRY_ON else CORRECTION
        taught = lessons.taught_by(write, sender, write.now - _DAY, kind) if drafts else 0
        if taught >= config.limits.lessons_per_sender:
            if outcome.kind == CORRECTION:
                raise LimitError("A sender is past `limits: lessons_per_sender` for today.")
            return
        for draft, confirmed in drafts:
            if confirmed or sender != ANONYMOUS:
                _learn(write, config, draft, Source(sender, outcome.message_id, kind, confirmed))
        if outcome.kind == CORRECTION:
            tallies.add(write, {tallies.CORRECTIONS: 1})


def _learn(write: Write, config: Config, draft: Draft, source: Source) -> None:
    lesson, sharing = lessons.record(write, draft, source), config.sharing
    if lesson.status != lessons.PENDING or lesson.concern:
        return
    if source.confirmed:
        lessons.share(write, lesson.id, lessons.BY_KNOWLEDGE)
    elif (
        sharing.by_vote
        and lessons.votes(write, lesson.id) >= sharing.votes
        and lessons.shared_by_vote_since(write, write.now - _HOUR) < sharing.max_per_hour
    ):
        lessons.share(write, lesson.id, lessons.BY_VOTES)
