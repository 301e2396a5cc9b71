"""One version of a model, with the lessons that it has yet to absorb laid over it."""

import logging
from collections.abc import Iterable, Set
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Protocol

from rasa_ojl.errors import ModelError
from rasa_ojl.learning import encoding, exported, kinds
from rasa_ojl.records import Example, Files, Query
from rasa_ojl.responses.placeholders import PLACEHOLDER
from rasa_ojl.responses.records import Label, Verdict
from rasa_ojl.responses.responder import Responder
from rasa_ojl.slots.memory import Memory
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.lessons import SHARED, Lesson
from rasa_ojl.text import Key, sentence_key

logger = logging.getLogger(__name__)
_MIN_INTENT_WORDS = 3
"""A shorter question ("yes", "the blue one") means nothing without its context."""


class Served(Protocol):
    def apply(self, lesson: Lesson) -> None:
        """Takes in a new or changed lesson of any kind. Applying one twice changes nothing."""


class ServedSlots:
    def __init__(self, files: Files, mastered: Set[int] = frozenset(), snapshot: int = 0) -> None:
        self.reader = Reader(Tagger.from_files(files), Primer.from_files(files))
        self._mastered, self._snapshot = mastered, snapshot
        self._authors: dict[int, list[str]] = {}

    def apply(self, lesson: Lesson) -> None:
        if lesson.kind not in kinds.SLOT_KINDS:
            return
        reader = self.reader
        reader.knowledge.discard(lesson.id)
        reader.shared.discard(lesson.id)
        for author in self._authors.pop(lesson.id, ()):
            reader.private[author].discard(lesson.id)
            if not reader.private[author]:
                del reader.private[author]
        if not lesson.body or not reader.can_use(item := kinds.slot_item(lesson)):
            return
        if lesson.status == SHARED and not isinstance(item, Example):
            reader.knowledge.add(lesson.id, item)
        mastered = lesson.id in self._mastered and lesson.taught <= self._snapshot
        if lesson.status == SHARED and not mastered:
            reader.shared.add(lesson.id, item, lesson.approved)
        for author, revision in lesson.authors.items():
            # A mastered lesson stays only to outrank what its author taught before it.
            if lesson.status != SHARED or not mastered or author in reader.private:
                reader.private.setdefault(author, Memory()).add(lesson.id, item, revision)
                self._authors.setdefault(lesson.id, []).append(author)


class ServedResponses:
    """A question counts while both it and its answer are shared."""

    def __init__(self, files: Files, snapshot: int = 0) -> None:
        self.responder = Responder.from_files(files)
        self._snapshot = snapshot
        self.answers: dict[int, str] = {}
        self.with_placeholders: set[int] = set()
        self._own = {
            i: label for i, label in self.responder.labels.items() if not kinds.answer_lesson_id(i)
        }
        self._questions: dict[int, dict[int, Lesson]] = {}
        self._answer_of: dict[int, int] = {}
        self._taught: dict[int, int] = {}

    def apply(self, lesson: Lesson) -> None:
        if lesson.kind == kinds.ANSWER:
            self.answers.pop(lesson.id, None)
            self.with_placeholders.discard(lesson.id)
            if lesson.status == SHARED:
                self.answers[lesson.id] = lesson.text
                if PLACEHOLDER.search(lesson.text):
                    self.with_placeholders.add(lesson.id)
            for question in self._questions.get(lesson.id, {}).values():
                self._settle(question)
        elif lesson.kind == kinds.QUESTION:
            if before := self._answer_of.pop(lesson.id, None):
                del self._questions[before][lesson.id]
            if answer := kinds.answer_lesson_id(lesson.body.get("label", "")):
                self._answer_of[lesson.id] = answer
                self._questions.setdefault(answer, {})[lesson.id] = lesson
            self._settle(lesson)

    def label(self, label_id: str) -> Label | None:
        """With its present wording, which an operator may have edited."""
        text = self.answers.get(kinds.answer_lesson_id(label_id) or 0)
        return Label(label_id, text) if text else self._own.get(label_id)

    def target(self, lesson: Lesson) -> tuple[Query, Label, Verdict | None] | None:
        label, verdict = self.label(lesson.body["label"]), lesson.body["verdict"]
        if label is None:
            return None
        return Query.from_json(lesson.body["query"]), label, verdict and Verdict.from_json(verdict)

    def _settle(self, lesson: Lesson) -> None:
        edited = lesson.taught > self._taught.get(lesson.id, self._snapshot or lesson.taught)
        self._taught[lesson.id] = lesson.taught
        answer = self._answer_of.get(lesson.id)
        shared = lesson.status == SHARED and (not answer or answer in self.answers)
        if shared and not edited and lesson.id in self.responder.lesson_ids:
            return
        target = self.target(lesson) if shared else None
        counts = exported.counts(self.responder, lesson, target and target[1])
        self.responder.forget_one(lesson.id)
        if target and counts:
            self.responder.learn_one(lesson.id, *target)


class ServedIntents(ServedResponses):
    """Learns intents from confirmed fallbacks, and from the questions that operators answer."""

    def __init__(self, files: Files, snapshot: int = 0) -> None:
        super().__init__(files, snapshot)
        self._private: dict[tuple[str, Key], dict[int, tuple[int, str]]] = {}
        self._places: dict[int, list[tuple[str, Key]]] = {}

    def apply(self, lesson: Lesson) -> None:
        if lesson.kind != kinds.INTENT:
            return super().apply(lesson)
        self._settle(lesson)
        for place in self._places.pop(lesson.id, ()):
            del self._private[place][lesson.id]
            if not self._private[place]:
                del self._private[place]
        for author, revision in lesson.authors.items():
            place = author, sentence_key(lesson.text)
            self._private.setdefault(place, {})[lesson.id] = revision, lesson.body["intent"]
            self._places.setdefault(lesson.id, []).append(place)

    def confirmed(self, sender: str, text: str) -> str | None:
        """The intent that this sender last confirmed for these words."""
        known = self._private.get((sender, sentence_key(text)), {}).values()
        return max((each for each in known if each[1] in self._own), default=(0, None))[1]

    def target(self, lesson: Lesson) -> tuple[Query, Label, Verdict | None] | None:
        intent = lesson.body.get("intent")
        if intent is None:
            if len(sentence_key(lesson.text)) < _MIN_INTENT_WORDS:
                return None
            intent = lesson.body["label"].partition("/")[0]
        return (Query(lesson.text), self._own[intent], None) if intent in self._own else None


def build(model: str, files: Files, mastered: Set[int] = frozenset(), snapshot: int = 0) -> Served:
    try:
        if model == versions.SLOTS:
            return ServedSlots(files, mastered, snapshot)
        return (ServedIntents if model == versions.INTENTS else ServedResponses)(files, snapshot)
    except (LookupError, TypeError, ValueError) as error:
        raise ModelError(
            f"A saved {model} model cannot be read ({type(error).__name__}). "
            "Run `rasa ojl rollback`, or `rasa train` again."
        ) from error


def in_order(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Answers go first, so that a saved model's questions are never found without them.

    Private lessons go before shared ones, which are kept for an author only if they have any.
    """
    return sorted(
        lessons, key=lambda e: (e.kind != kinds.ANSWER, e.status == SHARED, e.taught, e.id)
    )


def catch_up(served: Served, lessons: list[Lesson], database: Database | None = None) -> None:
    """With a `database`, questions are encoded only if it has no vectors for them."""
    with _gathering(served, database):
        for lesson in in_order(lessons):
            try:
                served.apply(lesson)
            except Exception as error:  # One bad row must not cut a server off from later ones.
                logger.error("Lesson %d cannot be used (%s).", lesson.id, type(error).__name__)


def _gathering(served: Served, database: Database | None) -> AbstractContextManager:
    if not isinstance(served, ServedResponses):
        return nullcontext()
    prepare = partial(encoding.provide, database, served.responder.encoder) if database else None
    return served.responder.gathering(prepare)
