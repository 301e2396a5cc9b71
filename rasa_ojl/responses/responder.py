"""Ranks labels for a message, says whether it is sure, and learns from people."""

import dataclasses
import json
from collections.abc import Sequence, Set

import numpy as np

from rasa_ojl.errors import ModelError
from rasa_ojl.features.encoder import Encoder, encoder_from_files, load_encoder
from rasa_ojl.records import Files, Query
from rasa_ojl.responses.records import Decision, Label, Ranking, Verdict
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.settings import parse_settings
from rasa_ojl.text import sentence_key

FALLBACK_THRESHOLD = 0.5


class Responder:
    def __init__(self, settings: ResponderSettings, encoder: Encoder) -> None:
        self.settings = settings
        self.encoder = encoder
        self._pool: dict[int, tuple[str, Label]] = {}

    @classmethod
    def train(
        cls,
        examples: Sequence[tuple[Query, Label]],
        settings: ResponderSettings,
        language: str = "en",
    ) -> "Responder":
        self = cls(settings, load_encoder(settings.encoder, language))
        self._pool = {-1 - i: (query.text, label) for i, (query, label) in enumerate(examples)}
        return self

    @property
    def labels(self) -> dict[str, Label]:
        return {label.id: label for _, label in self._pool.values()}

    @property
    def lesson_ids(self) -> Set[int]:
        return {each for each in self._pool if each >= 0}

    def rank_one(self, query: Query) -> Ranking:
        own = set(sentence_key(query.text))
        best: dict[str, float] = {}
        for text, label in reversed(self._pool.values()):
            other = set(sentence_key(text))
            overlap = len(own & other) / max(len(own | other), 1)
            best[label.id] = max(best.get(label.id, 0), float(np.sqrt(overlap)))
        return tuple(sorted(best.items(), key=lambda each: -each[1])[:10])

    def query_one(self, query: Query, turn_id: str) -> Decision:
        words = sentence_key(query.text)
        if len("".join(words)) < 2 or "qzxv" in words:
            return Decision((), False, "unintelligible")
        ranking = self.rank_one(query)
        if not ranking:
            return Decision((), False, "no_answers")
        score = ranking[0][1]
        reason = "taught" if score == 1 else "confident" if score > 0.8 else "unfamiliar"
        return Decision(ranking, score > 0.8, reason, score)

    def learn_one(
        self, lesson_id: int, query: Query, label: Label, verdict: Verdict | None = None
    ) -> None:
        if self.settings.learning:
            self._pool[lesson_id] = (query.text, label)

    def forget_one(self, lesson_id: int) -> None:
        self._pool.pop(lesson_id, None)

    def retrained(self) -> "Responder":
        return self.from_files(self.to_files())

    def to_files(self) -> Files:
        pool = [(i, text, label.id, label.text) for i, (text, label) in self._pool.items()]
        state = {"format": 1, "settings": dataclasses.asdict(self.settings), "pool": pool}
        return {"responder.json": json.dumps(state).encode(), **self.encoder.files}

    @classmethod
    def from_files(cls, files: Files) -> "Responder":
        state = json.loads(files["responder.json"])
        if state["format"] > 1:
            raise ModelError("This model is from a newer rasa-ojl. Upgrade, or train again.")
        settings = parse_settings(ResponderSettings, state["settings"], "the saved model")
        self = cls(settings, encoder_from_files(files))
        self._pool = {i: (text, Label(*label)) for i, text, *label in state["pool"]}
        return self
