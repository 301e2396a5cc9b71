"""The default learner's only state: a vector for every lesson, and the search among them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rasa_ojl.features.sentence import UNIT, folded
from rasa_ojl.responses.archive import State
from rasa_ojl.responses.cells import Cells, highest, with_room
from rasa_ojl.responses.context import SEARCH_WEIGHTS, VIEW_WIDTH

TRAINING, FREE, BOUND = range(3)
"""A training example holds in any context. A free lesson does until others contradict it. A bound
lesson holds in contexts like its own."""

_SKETCH_RATIO = 4
_SHORTLIST_RATIO = 4
_ROUGH_VIEWS = 3
# Whole numbers, so that a score is exact and equal lessons tie.
_SEARCH_SCALE = 20
_VIEW_SCALES = np.rint(SEARCH_WEIGHTS * _SEARCH_SCALE)[:, None]


@dataclass(frozen=True)
class Rows:
    """Lessons as columns."""

    ids: np.ndarray
    labels: Sequence[str]
    kinds: np.ndarray
    vectors: np.ndarray
    views: np.ndarray
    """Only for the rows that are not training examples, which come first."""


class Pool:
    def __init__(self, width: int) -> None:
        self.labels: list[str] = []
        self.counts: Counter[str] = Counter()
        self.kinds = np.zeros(0, np.int8)
        self.vectors = np.zeros((0, width), np.int8)
        self.views = np.zeros((0, len(SEARCH_WEIGHTS), VIEW_WIDTH), np.int8)
        self.row_of: dict[int, int] = {}
        self._sketch_width = width // _SKETCH_RATIO
        self._cells = Cells(self._sketch_width)

    def append(self, rows: Rows) -> None:
        old, size = len(self.labels), len(self.labels) + len(rows.ids)
        self.kinds = with_room(self.kinds, size)
        self.vectors = with_room(self.vectors, size)
        self.views = with_room(self.views, size)
        self.kinds[old:size], self.vectors[old:size] = rows.kinds, rows.vectors
        self.views[size - len(rows.views) : size] = rows.views.reshape(-1, *self.views.shape[1:])
        self.labels += rows.labels
        self.counts.update(rows.labels)
        self.row_of.update(zip(rows.ids.tolist(), range(old, size), strict=True))
        self._cells.append(rows.ids, folded(rows.vectors, self._sketch_width))

    def remove(self, lesson_id: int) -> None:
        row = self.row_of.pop(lesson_id)
        self.counts[self.labels[row]] -= 1
        self._cells.remove(row)

    def nearest(self, vector: np.ndarray, views: np.ndarray | None, count: int) -> np.ndarray:
        """By message, and by context too if `views` is given: by cell, by sketch, then exactly."""
        sketch = folded(vector, self._sketch_width).astype(np.float32)
        rows = self._cells.rows_near(sketch)
        if len(rows) > count * _SHORTLIST_RATIO:
            rough = None if views is None else views[:_ROUGH_VIEWS]
            scores = self._scores(rows, self._cells.sketches, sketch, rough)
            rows = rows[highest(scores, count * _SHORTLIST_RATIO)]
        if len(rows) > count:
            scores = self._scores(rows, self.vectors, vector.astype(np.float32), views)
            rows = rows[highest(scores, count)]
        return rows

    def to_state(self) -> State:
        rows = np.array(list(self.row_of.values()), np.int64)
        return {
            "ids": np.array(list(self.row_of), np.int64),
            "labels": [self.labels[row] for row in rows],
            "kinds": self.kinds[rows],
            "vectors": self.vectors[rows],
            "views": self.views[rows[self.kinds[rows] != TRAINING]],
        }

    def _scores(
        self, rows: np.ndarray, table: np.ndarray, vector: np.ndarray, views: np.ndarray | None
    ) -> np.ndarray:
        scores = _SEARCH_SCALE * (table.take(rows, axis=0).astype(np.float32) @ vector)
        if views is not None:
            scales = _VIEW_SCALES[: len(views)]
            own = self.views[rows, : len(views)].reshape(-1, views.size).astype(np.float32)
            scores += own @ (views * scales).ravel()
            scores[self.kinds[rows] == TRAINING] += scales.sum() * UNIT**2
        return scores
