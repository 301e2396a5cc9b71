"""What the responder needs of a model: the three modules of Wang et al. (2019), section 3."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rasa_ojl.records import Query
from rasa_ojl.responses.archive import State
from rasa_ojl.responses.records import Label, Lesson, Ranking


@dataclass(frozen=True)
class Estimate:
    ranking: Ranking
    strengths: Mapping[str, float]
    """The evidence for the leading labels, from about 0 to about 1."""
    doubt: str | None = None
    """The learner's own reason to refuse."""
    by_rule: bool = False
    """Learned rules judged the context, which outweighs a like message in another dialogue."""

    def margin(self, label: str) -> float:
        """How far `label` leads every other, from 0 to just under 1."""
        rival = max([0.0, *(value for other, value in self.strengths.items() if other != label)])
        return min(max(self.strengths.get(label, 0.0) - rival, 0.0), 0.999)


class Learner(Protocol):
    threshold: float | None
    """The margin at which the gate starts, or None if the learner's own tests decide."""

    def embed_many(self, queries: Sequence[Query]) -> np.ndarray:
        """Dialogue embedding: one row for each query."""

    def estimate_many(self, queries: Sequence[Query], seeds: Sequence[int]) -> list[Estimate]:
        """Uncertainty estimation. Changes no state."""

    def learn_many(self, lessons: Sequence[Lesson]) -> None:
        """Online learning. The ids are new to the learner."""

    def forget_one(self, lesson_id: int) -> None: ...

    def consolidate(self, labels: Mapping[str, Label]) -> None:
        """Mends by replay whatever learning one lesson at a time has left undone."""

    def to_state(self) -> State: ...
