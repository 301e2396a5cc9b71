"""Simple online learners, given the default's features and the same amount of human help."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from rasa_ojl.records import Query
from rasa_ojl.responses.cells import with_room
from rasa_ojl.responses.records import RANKING_LENGTH, Decision, Lesson

Embed = Callable[[Sequence[Query]], np.ndarray]

_HORIZON = 200
_REPLAYED = 32
_LEARNING_RATE = 30.0


class Budget:
    """A threshold that keeps step with another system's human turns, and ends on its total."""

    def __init__(self, human_turns: Sequence[bool], random: np.random.Generator) -> None:
        self._allowed = np.cumsum(human_turns)
        self._random = random
        self._recent: deque[float] = deque(maxlen=_HORIZON)
        self._turn = self._spent = 0

    def defers(self, confidence: float) -> bool:
        """Spends what the next turns allow on the least confident of them."""
        end = min(self._turn + _HORIZON, len(self._allowed))
        rate = (self._allowed[end - 1] - self._spent) / (end - self._turn)
        self._recent.append(confidence)
        recent = np.array(self._recent)
        rank = (recent < confidence).sum() + self._random.random() * (recent == confidence).sum()
        defers = bool(rank / len(recent) < rate)
        self._turn += 1
        self._spent += defers
        return defers


class Rival:
    """`nearest` thresholds the cosine of the nearest lesson. `softmax` and `margin` threshold a
    logistic regression's best probability, or its lead over the second."""

    def __init__(self, kind: str, embed: Embed, human_turns: Sequence[bool], seed: int) -> None:
        self._kind = kind
        self._embed = embed
        self._random = np.random.default_rng(seed)
        self._budget = Budget(human_turns, self._random)
        self._labels: dict[str, int] = {}
        self._count = 0
        self._vectors = self._unit([Query("")])[:0]
        self._answers = np.zeros(0, np.int64)
        self._weights = self._vectors.copy()

    def query_many(self, queries: Sequence[Query], turn_ids: Sequence[str]) -> list[Decision]:
        names = list(self._labels)
        decisions = []
        for vector in self._unit(queries):
            scores = self._scores(vector)
            best = np.argsort(-scores, kind="stable")[:RANKING_LENGTH]
            first, second = [*scores[best].tolist(), 0.0, 0.0][:2]
            confidence = first - second if self._kind == "margin" else first
            sure = not self._budget.defers(confidence if len(names) > 1 else 0.0)
            ranking = tuple((names[each], float(scores[each])) for each in best)
            reason = "confident" if sure else "ambiguous"
            decisions.append(Decision(ranking, sure, reason, min(max(confidence, 0.0), 0.999999)))
        return decisions

    def learn_many(self, lessons: Sequence[Lesson]) -> None:
        vectors = self._unit([lesson.query for lesson in lessons])
        for lesson, vector in zip(lessons, vectors, strict=True):
            row, self._count = self._count, self._count + 1
            self._vectors = with_room(self._vectors, self._count)
            self._answers = with_room(self._answers, self._count)
            self._vectors[row] = vector
            self._answers[row] = self._labels.setdefault(lesson.label.id, len(self._labels))
            if self._kind != "nearest":
                self._weights = with_room(self._weights, len(self._labels))
                self._descend(np.append(self._random.integers(self._count, size=_REPLAYED), row))

    def _unit(self, queries: Sequence[Query]) -> np.ndarray:
        vectors = self._embed(queries)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    def _scores(self, vector: np.ndarray) -> np.ndarray:
        if self._labels and self._kind != "nearest":
            return softmax(self._weights[: len(self._labels)] @ vector)
        scores = np.full(len(self._labels), -1, np.float32)
        np.maximum.at(scores, self._answers[: self._count], self._vectors[: self._count] @ vector)
        return scores

    def _descend(self, rows: np.ndarray) -> None:
        """One step of gradient descent, on a new lesson and some replayed ones."""
        weights, vectors = self._weights[: len(self._labels)], self._vectors[rows]
        errors = softmax(vectors @ weights.T, axis=1)
        errors[np.arange(len(rows)), self._answers[rows]] -= 1
        weights -= (_LEARNING_RATE / len(rows) * errors.T) @ vectors
