"""Decides what each shared lesson becomes in training data, or why it has to stay in the store."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle

import sqlalchemy as sa
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_ojl.cli.adoption.entries import ANSWER, EXAMPLE, MENTION, Entry, unreadable
from rasa_ojl.cli.adoption.stored import serving_files, serving_primer
from rasa_ojl.learning import exported, kinds
from rasa_ojl.learning.entities import entity_of, spans_of
from rasa_ojl.records import Example, Mention, Query, base_type
from rasa_ojl.responses.placeholders import PLACEHOLDER
from rasa_ojl.responses.responder import FALLBACK_THRESHOLD, Responder
from rasa_ojl.responses.reusable import names_given, reusable_form
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store import curriculum, versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.lessons import Lesson
from rasa_ojl.store.tables import lessons as table
from rasa_ojl.text import Key, sentence_key

_KINDS = (*kinds.SLOT_KINDS, kinds.ANSWER, kinds.QUESTION, kinds.INTENT)
_MIN_WORDS_IN_CONTEXT = 3


class _Stays(Exception):
    """Why a lesson cannot be written as training data."""


class Export:
    """`entries` are to be written; `skipped` are the other lessons, each with the reason."""

    def __init__(self, database: Database, own: Iterable[TrainingData]) -> None:
        """`own` is the assistant's training data, without the last export."""
        with database.read() as connection:
            self._lessons = {each.id: each for each in curriculum.shared(connection, _KINDS)}
            expiring = sa.select(table.c.id).where(table.c.expires_at.isnot(None))
            self._expiring = set(connection.execute(expiring).scalars())
            self._primer = serving_primer(connection)
        self._database = database
        self._learn_from(own)
        self._found: dict[int, Entry] = {}
        self._reasons: dict[int, str] = {}
        self._labels: dict[str, str] = {}

        self._take(kinds.ANSWER, self._answer)
        self._take(kinds.QUESTION, self._question)
        self._take(kinds.INTENT, self._intent)
        self._take(kinds.MENTION, self._mention)
        self._take(kinds.EXAMPLE, self._example)
        self._take(kinds.PATTERN, self._pattern)
        self._drop_contradictions()
        asked = {f"utter_{entry.name}" for entry in self._found.values() if entry.kind == EXAMPLE}
        self._drop(lambda e: e.kind == ANSWER and e.name not in asked, "no question is exported")
        self.entries = set(self._found.values())
        self.skipped = [(self._lessons[i], reason) for i, reason in sorted(self._reasons.items())]

    def _learn_from(self, own: Iterable[TrainingData]) -> None:
        self._own: dict[Key, list[Entry]] = defaultdict(list)
        self._intents_by_type: dict[str, set[str]] = defaultdict(set)
        self._mentions: dict[str, list[str]] = defaultdict(list)
        for message in (message for data in own for message in data.intent_examples):
            text, intent = message.get("text"), message.get_full_intent()
            spans = spans_of(message.get("entities") or (), None)
            self._own[sentence_key(text)].append(Entry(EXAMPLE, intent, text, spans))
            for span in spans:
                self._intents_by_type[base_type(span.type)].add(intent)
                self._mentions[base_type(span.type)].append(span.of(text))
        self._intents = {entry.name for same in self._own.values() for entry in same}
        self._types = {*self._mentions, *(mention.type for mention in self._primer.mentions)}

    def _take(self, kind: str, convert: Callable[[Lesson], Entry | None]) -> None:
        """`convert` gives None for a lesson that the data will hold anyway."""
        found = {}
        for lesson in (each for each in self._lessons.values() if each.kind == kind):
            try:
                if lesson.id in self._expiring:
                    raise _Stays("it expires")
                if (entry := convert(lesson)) and not self._is_own(entry):
                    found[lesson.id] = entry
            except _Stays as reason:
                self._reasons[lesson.id] = str(reason)
        self._found |= found
        bad = set(unreadable(list(dict.fromkeys(found.values()))))
        self._drop(bad.__contains__, "Rasa would read it differently")

    def _drop(self, unwanted: Callable[[Entry], bool], reason: str) -> None:
        for lesson_id in [i for i, entry in self._found.items() if unwanted(entry)]:
            del self._found[lesson_id]
            self._reasons[lesson_id] = reason

    def _is_own(self, entry: Entry) -> bool:
        same = self._own.get(sentence_key(entry.text), ()) if entry.kind == EXAMPLE else ()
        for own in same:
            intent = own.name if "/" in entry.name else own.name.partition("/")[0]
            differs = intent != entry.name if entry.spans is None else _read(own) != _read(entry)
            if differs:
                raise _Stays(f"your data has it otherwise, under {own.name}: correct it there")
        return bool(same)

    def _drop_contradictions(self) -> None:
        """Training data has no context, which is what tells such lessons apart."""
        said = {(sentence_key(e.text), e.name) for e in self._found.values() if e.kind == EXAMPLE}
        meanings = Counter(key for key, _ in said)
        self._drop(
            lambda entry: entry.kind == EXAMPLE and meanings[sentence_key(entry.text)] > 1,
            "the same words have another meaning too",
        )

    def _answer(self, lesson: Lesson) -> Entry:
        if PLACEHOLDER.search(lesson.text):
            raise _Stays("it has placeholders")
        label = exported.label_id(lesson.text)
        self._labels[label] = kinds.answer_label_id(lesson.id)
        return Entry(ANSWER, f"utter_{label}", lesson.text)

    def _question(self, lesson: Lesson) -> Entry:
        label = lesson.body["label"]
        answer = self._found.get(kinds.answer_lesson_id(self._labels.get(label, label)) or 0)
        if not answer and label not in self._intents:
            raise _Stays("its answer is not exported")
        short = len(sentence_key(lesson.text)) < _MIN_WORDS_IN_CONTEXT
        if short and lesson.body["query"]["history"]:
            raise _Stays("it means little without its conversation")
        name = answer.name.removeprefix("utter_") if answer else label
        return Entry(EXAMPLE, name, _public(lesson.text).strip())

    def _intent(self, lesson: Lesson) -> Entry:
        if (intent := lesson.body["intent"]) not in self._plain_intents:
            raise _Stays(f"the data has no intent {intent}")
        return Entry(EXAMPLE, intent, _public(lesson.text).strip())

    @cached_property
    def _plain_intents(self) -> set[str]:
        return {intent.partition("/")[0] for intent in self._intents}

    def _mention(self, lesson: Lesson) -> Entry:
        mention = Mention(**lesson.body)
        self._require([mention.type])
        return Entry(MENTION, mention.type, _public(mention.text).strip())

    def _example(self, lesson: Lesson) -> Entry:
        return self._sentence(Example.from_json(lesson.body))

    def _pattern(self, lesson: Lesson) -> Entry | None:
        pattern = Pattern.from_json(lesson.body)
        if pattern.identity in self._exported_patterns:
            return None
        types = {base_type(slot.type) for slot in pattern.slots}
        self._require(types, self._mentions)
        fillers = {type_: cycle(dict.fromkeys(self._mentions[type_])) for type_ in types}
        return self._sentence(pattern.fill(lambda slot: next(fillers[base_type(slot.type)])))

    @cached_property
    def _exported_patterns(self) -> set[tuple]:
        taken = (self._lessons[i] for i in self._found if self._lessons[i].kind == kinds.EXAMPLE)
        return {Pattern.of(Example.from_json(lesson.body)).identity for lesson in taken}

    def _require(self, types: Iterable[str], known: Iterable[str] | None = None) -> None:
        if unknown := set(types) - set(self._types if known is None else known):
            raise _Stays(f"the data annotates no entity {min(unknown)}")

    def _sentence(self, example: Example) -> Entry:
        types = [base_type(span.type) for span in example.spans]
        self._require(types)
        text = _public(example.text)
        cut = len(text) - len(text.lstrip())
        written = spans_of((entity_of(s, text, self._primer) for s in example.spans), None)
        spans = tuple(replace(s, start=s.start - cut, end=s.end - cut) for s in written)
        intent = example.intent or self._intent_of(text, types)
        return Entry(EXAMPLE, intent, text.strip(), spans, example.requested)

    def _intent_of(self, text: str, types: Sequence[str]) -> str:
        """A correction is about entities, and Rasa wants an intent with them."""
        if own := self._own.get(sentence_key(text)):
            return own[0].name
        fitting = {intent for type_ in types for intent in self._intents_by_type[type_]}
        if len(fitting) == 1:
            return fitting.pop()
        ranking = self._classifier.rank_one(Query(text)) if self._classifier else ()
        for intent, confidence in ranking[:1]:
            if confidence >= FALLBACK_THRESHOLD and intent in (fitting or self._intents):
                return intent
        raise _Stays("its intent is unclear")

    @cached_property
    def _classifier(self) -> Responder | None:
        with self._database.read() as connection:
            files = serving_files(connection, versions.INTENTS)
        return Responder.from_files(files) if files else None


def _public(text: str) -> str:
    """A user's words on one line, unless they are unfit for version control."""
    if reusable_form(text, {}, names_given([text])).held:
        raise _Stays("it may be personal")
    return re.sub(r"[\t\r\n]", " ", text)


def _read(entry: Entry) -> list[tuple]:
    return [(sentence_key(s.of(entry.text)), s.type, s.role, s.group) for s in entry.spans or ()]
