"""Ranks labels for a message, says whether it is sure, and learns from people."""

import dataclasses
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import Any

import numpy as np
from safetensors import SafetensorError  # type: ignore[attr-defined]

from rasa_ojl.errors import ModelError
from rasa_ojl.features.encoder import Encoder, NoEncoder, encoder_from_files, load_encoder
from rasa_ojl.features.runtime import one_thread
from rasa_ojl.records import Files, Query
from rasa_ojl.responses.archive import pack, unpack
from rasa_ojl.responses.gate import Gate, spare_check_rate
from rasa_ojl.responses.gaussian import GaussianLearner
from rasa_ojl.responses.learner import Estimate, Learner
from rasa_ojl.responses.ledger import Ledger, Match
from rasa_ojl.responses.records import RANKING_LENGTH, Decision, Label, Lesson, Ranking, Verdict
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.responses.wording import is_unintelligible
from rasa_ojl.settings import parse_settings

FALLBACK_THRESHOLD = 0.5
"""For Rasa's FallbackClassifier, on the probabilities of `rank_one`."""

_REPEAT_CHANCE = 0.99
_DISTRUSTED_REPEAT_CHANCE = 0.5
_RIVAL_RATIO = 0.25
_BATCH = 2048


class Responder:
    """Queries may run side by side. Learning and forgetting need the responder to themselves."""

    def __init__(
        self, settings: ResponderSettings, encoder: Encoder, learner: Learner, ledger: Ledger
    ) -> None:
        self.settings = settings
        self.encoder = encoder
        self._learner = learner
        self._ledger = ledger
        self._safeguards = settings.preset != "paper" or settings.paper.safeguards
        starts = dict.fromkeys(Match, 0.0) | {Match.NEW: learner.threshold or 0.0}
        self._gates = [Gate(starts[match], settings.target_error) for match in Match]
        self._spare_rate: float | None = None
        self._gathered: dict[int, Lesson] | None = None

    @classmethod
    @one_thread()
    def train(
        cls,
        examples: Sequence[tuple[Query, Label]],
        settings: ResponderSettings,
        language: str = "en",
    ) -> "Responder":
        """Starts from an assistant's own examples, or from none."""
        paper = settings.preset == "paper"
        encoder = NoEncoder() if paper else load_encoder(settings.encoder, language)
        lessons = [Lesson(-1 - i, query, label) for i, (query, label) in enumerate(examples)]
        ledger = Ledger()
        for lesson in lessons:
            ledger.add(lesson)
        learner = _learner_class(settings).train(lessons, settings, encoder)
        return cls(settings, encoder, learner, ledger)

    @property
    def labels(self) -> Mapping[str, Label]:
        """Each in the wording of its latest lesson."""
        return self._ledger.labels

    @property
    def lesson_ids(self) -> Set[int]:
        return self._ledger.lessons.keys()

    @one_thread()
    def rank_one(self, query: Query) -> Ranking:
        """Probabilities that fall short of one by the chance that no label fits."""
        (estimate,) = self._learner.estimate_many([query], [self.settings.seed])
        _, known = self._recall(query, estimate)
        if known is not None:
            return _promoted(estimate.ranking, known, _REPEAT_CHANCE)
        return estimate.ranking

    def query_one(self, query: Query, turn_id: str) -> Decision:
        return self.query_many([query], [turn_id])[0]

    @one_thread()
    def query_many(self, queries: Sequence[Query], turn_ids: Sequence[str]) -> list[Decision]:
        """Changes no state. Whatever is random in a decision follows from its turn id."""
        seeds = [self._seed(turn_id) for turn_id in turn_ids]
        estimates = self._learner.estimate_many(queries, seeds)
        return [self._decide(*each) for each in zip(queries, estimates, seeds, strict=True)]

    def embed_many(self, queries: Sequence[Query]) -> np.ndarray:
        return self._learner.embed_many(queries)

    def learn_one(
        self, lesson_id: int, query: Query, label: Label, verdict: Verdict | None = None
    ) -> None:
        self.learn_many([Lesson(lesson_id, query, label, verdict)])

    def learn_many(self, lessons: Sequence[Lesson]) -> None:
        """Ids are zero or more. A lesson replaces an earlier one with its id."""
        if not self.settings.learning:
            return
        if any(lesson.id < 0 for lesson in lessons):
            raise ValueError("Negative ids belong to training examples. Number lessons from zero.")
        lessons = list({lesson.id: lesson for lesson in lessons}.values())
        for lesson in lessons:
            self.forget_one(lesson.id)
            self._ledger.add(lesson)
        if self._gathered is None:
            self._absorb(lessons)
        else:
            self._gathered |= {lesson.id: lesson for lesson in lessons}

    @contextmanager
    def gathering(self, prepare: Callable[[Sequence[Lesson]], None] | None) -> Iterator[None]:
        """Puts off the slow part of learning, to do it in batches. Allows no queries meanwhile."""
        self._gathered = {}
        try:
            yield
        finally:
            lessons, self._gathered = list(self._gathered.values()), None
            for start in range(0, len(lessons), _BATCH):
                batch = lessons[start : start + _BATCH]
                if prepare:
                    prepare(batch)
                self._absorb(batch)

    @one_thread()
    def _absorb(self, lessons: Sequence[Lesson]) -> None:
        self._learner.learn_many(lessons)
        self._spare_rate = None
        for match, gate in enumerate(self._gates):
            gate.add(
                {
                    each.id: dataclasses.replace(each.verdict, score=each.verdict.score - match)
                    for each in lessons
                    if each.verdict and int(each.verdict.score) == match
                }
            )

    def forget_one(self, lesson_id: int) -> None:
        if lesson_id not in self.lesson_ids:
            return
        self._ledger.remove(lesson_id)
        if self._gathered and self._gathered.pop(lesson_id, None):
            return
        self._spare_rate = None
        with one_thread():
            self._learner.forget_one(lesson_id)
            for gate in self._gates:
                gate.remove(lesson_id)

    def example_label(self, query: Query) -> str | None:
        """What the training data says of this very message, unless a lesson has a say."""
        match, label = self._ledger.recall(query)
        return label if match == Match.TRAINING else None

    def forget_examples(self, query: Query) -> None:
        """Drops the training examples with this message, for a lesson to take their place."""
        for example_id in self._ledger.remove_examples(query) if self.settings.learning else ():
            self._learner.forget_one(example_id)

    @one_thread()
    def consolidate(self) -> None:
        """Replays the lessons, which leaves no trace of forgotten ones. Too slow for a server."""
        self._learner.consolidate(self.labels)

    def to_files(self) -> Files:
        parts = {
            "settings": dataclasses.asdict(self.settings),
            "learner": self._learner.to_state(),
            "ledger": self._ledger.to_state(),
            "gates": {match.name: self._gates[match].evidence for match in Match},
        }
        return pack(parts) | self.encoder.files

    @classmethod
    @one_thread()
    def from_files(cls, files: Files) -> "Responder":
        try:
            parts = unpack(files)
            settings = parse_settings(ResponderSettings, parts["settings"], "The saved responder")
            encoder = encoder_from_files(files)
            learner = _learner_class(settings).from_state(parts["learner"], settings, encoder)
            self = cls(settings, encoder, learner, Ledger.from_state(parts["ledger"]))
            for match in Match:
                self._gates[match].hold(parts["gates"][match.name])
        except (LookupError, TypeError, ValueError, SafetensorError) as error:
            raise ModelError(
                f"The saved responder is damaged ({type(error).__name__}). Run `rasa train` again."
            ) from error
        return self

    def _recall(self, query: Query, estimate: Estimate) -> tuple[Match, str | None]:
        return (
            self._ledger.recall(query, estimate.by_rule) if self._safeguards else (Match.NEW, None)
        )

    def _decide(self, query: Query, estimate: Estimate, seed: int) -> Decision:
        match, known = self._recall(query, estimate)
        if known is None and self._safeguards and is_unintelligible(query.text):
            return Decision((), False, "unintelligible")
        if not estimate.ranking:
            return Decision((), False, "no_answers")
        gate, ranking = self._gates[match], estimate.ranking
        margin = estimate.margin(ranking[0][0] if known is None else known)
        if known is None:
            doubt = estimate.doubt
            if not doubt and self._learner.threshold is not None and margin < gate.threshold:
                doubt = _shortfall(estimate)
        else:
            trusted = match == Match.TRAINING or margin >= gate.threshold
            doubt = None if trusted else _shortfall(estimate)
            chance = _REPEAT_CHANCE if trusted else _DISTRUSTED_REPEAT_CHANCE
            ranking = _promoted(ranking, known, chance)
        if doubt:
            # The learner's own refusals say nothing about the threshold, so they carry no margin.
            refused = known is None and estimate.doubt is not None
            return Decision(ranking, False, doubt, 0.0 if refused else match + margin)
        reason = "taught" if match in (Match.REPLY, Match.QUESTION) else "confident"
        if self._spare_rate is None:
            self._spare_rate = spare_check_rate(self._gates)
        rate = max(gate.check_rate, self._spare_rate) if self._safeguards else 0.0
        return Decision(ranking, True, reason, match + margin, rate, seed / 2**64 < rate)

    def _seed(self, turn_id: str) -> int:
        named = f"{self.settings.seed}:{turn_id}".encode(errors="replace")
        return int.from_bytes(hashlib.blake2b(named, digest_size=8).digest(), "little")


def _learner_class(settings: ResponderSettings) -> Any:
    if settings.preset == "paper":
        # Imported here because it loads TensorFlow.
        from rasa_ojl.responses.paper.learner import PaperLearner

        return PaperLearner
    return GaussianLearner


def _shortfall(estimate: Estimate) -> str:
    """Why a margin is too small: a close rival, or too little for the leader."""
    best, second, *_ = *sorted(estimate.strengths.values(), reverse=True), 0.0
    return "ambiguous" if second > _RIVAL_RATIO * best else "little_evidence"


def _promoted(ranking: Ranking, label: str, chance: float) -> Ranking:
    chance = max(chance, dict(ranking).get(label, 0.0))
    others = [(other, value * (1 - chance)) for other, value in ranking if other != label]
    return ((label, chance), *others)[:RANKING_LENGTH]
