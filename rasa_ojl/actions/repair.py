"""Saying what was understood, and mending it when the user objects."""

from rasa_ojl.actions import wording
from rasa_ojl.actions.handoff import call_a_person
from rasa_ojl.actions.rewind import back_to
from rasa_ojl.actions.turn import Events, OjlAction, Turn, noted
from rasa_ojl.errors import OjlError
from rasa_ojl.learning import dialogue, handoff
from rasa_ojl.learning.collector import RETRACTION, Outcome, collect, correction
from rasa_ojl.learning.dialogue import READING, REPLAY
from rasa_ojl.learning.entities import entity_of, spans_of
from rasa_ojl.records import Example
from rasa_ojl.slots.alignment import named_type, statements
from rasa_ojl.slots.repair import NO_TYPE, Proposal, propose, refinement
from rasa_ojl.store import versions
from rasa_ojl.store.lessons import ANONYMOUS
from rasa_ojl.text import MAX_CHARS


class ActionUnderstood(OjlAction):
    """Says which concepts were understood, so that the user can object or carry on."""

    NAME = dialogue.UNDERSTOOD

    def take(self, turn: Turn) -> Events:
        now = turn.now
        if REPLAY in now.parse or READING not in now.parse:
            return []
        turn.say("understood", understood=wording.concepts(turn, now.example))
        if len(now.text) > MAX_CHARS:
            return []
        return [dialogue.outcome_event("echo", heard=now.example.to_json())]


class ActionRepair(OjlAction):
    """Takes a complaint, and the rephrase or choice of type that follows it."""

    NAME = dialogue.REPAIR

    def take(self, turn: Turn) -> Events:
        previous = turn.said[1] if len(turn.said) > 1 else None
        state = previous and previous.outcome("repair")
        if state:
            index = next(i for i, each in enumerate(turn.said) if each.id == state["request"])
            return _Repair(turn, index).resume(state)
        if previous and previous.was_answered:
            # The objection is to the answer, unless it says what a word of the question is.
            readable = READING in previous.parse and not previous.reverted
            mended = readable and _Repair(turn, 1).from_statement()
            return mended or call_a_person(turn, handoff.COMPLAINT, start=1)
        if previous is None or previous.reverted or previous.is_payload:
            turn.say("nothing_to_repair")
            return turn.undo()
        if READING not in previous.parse:
            return call_a_person(turn, handoff.COMPLAINT, start=1)
        return _Repair(turn, 1).begin()


class _Repair:
    """Every turn of a repair undoes itself, so the request stays the tracker's latest message."""

    def __init__(self, turn: Turn, index: int) -> None:
        self.turn, self.index, self.request = turn, index, turn.said[index]
        turn.live.sync()
        base = turn.now.parse.get(READING, {}).get("base")
        self.reader = turn.live.follow(versions.SLOTS, base).served.reader
        self.titles = wording.titles(turn, self.reader.base_types)
        self.heard = self.reader.own(self.request.example)
        self.outcomes: list[Outcome] = []

    def begin(self) -> Events:
        corrected = self.request.parse.get(REPLAY)
        if corrected:
            self._commit(Outcome(RETRACTION, self.request.id, {"by": self.turn.now.id}))
        if not self.reader.base_types:
            return call_a_person(self.turn, handoff.COMPLAINT, self.index)
        return self._from_rephrase() or (self._fail() if corrected else self._ask_rephrase())

    def from_statement(self) -> Events | None:
        stated = any(statements(self.turn.now.text, self.titles, self.reader.knowledge))
        return self._from_rephrase() if stated else None

    def resume(self, state: dialogue.Event) -> Events:
        turn, now = self.turn, self.turn.now
        if state["proposal"]:
            proposal = Proposal(Example.from_json(state["proposal"]))
            choice = self._choice()
            if choice == wording.MORE:
                return self._advance(proposal, rest=True)
            if choice:
                return self._advance(proposal.answer(choice, self.reader))
            if now.intent != dialogue.COMPLAIN and not now.parse.get(READING, {}).get("complaint"):
                return turn.pass_on()
        elif now.is_payload:
            return turn.pass_on()
        if events := self._from_rephrase():
            return events
        moved_on = now.intent in turn.live.config.sharing.leaving_intents
        return turn.pass_on() if moved_on else self._fail()

    def _choice(self) -> str | None:
        now = self.turn.now
        if now.intent != dialogue.CHOOSE:
            return named_type(now.text, self.titles, self.reader.knowledge)
        values = (entity["value"] for entity in now.parse["entities"])
        return next((v for v in values if v in (*self.titles, wording.MORE, NO_TYPE)), None)

    def _from_rephrase(self) -> Events | None:
        turn = self.turn
        with turn.live.lock:
            proposal = propose(self.heard, turn.now.text, self.reader, self.titles)
            refined = (
                None
                if proposal
                else refinement(self.heard, turn.now.text, self.reader, turn.sender)
            )
        if proposal:
            return self._advance(proposal)
        if refined:
            turn.say("corrected", understood=wording.concepts(turn, refined))
            return self._replay(refined, None)
        return None

    def _ask_rephrase(self) -> Events:
        self.turn.say("ask_rephrase", understood=wording.concepts(self.turn, self.heard))
        return self._wait(None)

    def _advance(self, proposal: Proposal, rest: bool = False) -> Events:
        turn, meant = self.turn, proposal.example
        if span := proposal.question:
            ranked = self.reader.likeliest_types(meant.text, span, meant.requested)
            buttons = wording.type_buttons(turn, ranked, rest, span.negative)
            turn.say("ask_type", mention=span.of(meant.text), buttons=buttons)
            return self._wait(proposal)
        if meant == self.heard:
            return self._fail()
        first = self.request.parse.get(REPLAY)
        heard = Example.from_json(first) if first else self.heard
        learned = self._commit(correction(self.request.id, heard, meant, turn.now.id))
        remembered = learned and turn.sender != ANONYMOUS
        turn.say("learned" if remembered else "corrected", understood=wording.concepts(turn, meant))
        return self._replay(meant, heard)

    def _commit(self, outcome: Outcome) -> bool:
        """The outcome goes on the tracker either way, for the listener to collect later."""
        self.outcomes.append(outcome)
        try:
            collect(self.turn.live, self.turn.sender, self.outcomes)
        except OjlError as error:
            self.turn.live.report(error)
            return False
        return True

    def _wait(self, proposal: Proposal | None) -> Events:
        example = proposal and proposal.example.to_json()
        state = dialogue.outcome_event("repair", request=self.request.id, proposal=example)
        return [*noted(self.outcomes), state, *self.turn.undo()]

    def _fail(self) -> Events:
        turn = self.turn
        turn.say("repair_failed")
        try:
            turn.open_ticket(turn.case(self.index), handoff.FAILED_REPAIR)
            turn.say("noted")
        except OjlError as error:
            turn.live.report(error)
        return [*noted(self.outcomes), *turn.undo()]

    def _replay(self, meant: Example, heard: Example | None) -> Events:
        """Undoes the request and makes it again as corrected; Rasa then fills the slots anew."""
        request, primer = self.request, self.reader.primer
        mended = set(self.heard.spans) - set(meant.spans)
        kept = [
            e
            for e in request.parse["entities"]
            if mended.isdisjoint(spans_of([e], primer.negation_role))
        ]
        added = [
            entity_of(s, meant.text, primer) | {"source": "memory"}
            for s in meant.spans
            if s not in self.heard.spans
        ]
        entities = sorted(kept + added, key=lambda entity: entity.get("start") or 0)
        parse = {
            **request.parse,
            "text": meant.text,
            "entities": entities,
            REPLAY: heard and heard.to_json(),
        }
        again = {**request.user, "timestamp": None, "text": meant.text, "parse_data": parse}
        return [*noted(self.outcomes), *back_to(self.turn, request), again]
