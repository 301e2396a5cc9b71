"""An index that keeps the search for neighbours short, whatever the number of rows.

Every row belongs to the cell of its nearest leader, and leaders are picked by a hash of the
lesson's id. So the index depends on which rows it holds and not on what it once held.
"""

import numpy as np

_CELL_SIZE = 64
_CELLS_SEARCHED = 32
_MOST_ROWS = 4096
_CHUNK = 1024
_NO_CELL, _REMOVED = -1, -2


def with_room(array: np.ndarray, rows: int) -> np.ndarray:
    """`array`, or a longer copy. Untouched zeros take no memory, so it grows in rare leaps."""
    if rows <= len(array):
        return array
    longer = np.zeros((8 * rows, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


class Cells:
    def __init__(self, width: int) -> None:
        self.sketches = np.zeros((0, width), np.int8)
        self._size = 0
        self._leaders = np.zeros(0, np.int64)
        self._centres = np.zeros((0, width), np.float32)
        self._cell = np.zeros(0, np.int64)
        self._closeness = np.zeros(0, np.float32)

    def append(self, ids: np.ndarray, sketches: np.ndarray) -> None:
        old, self._size = self._size, self._size + len(ids)
        self.sketches = with_room(self.sketches, self._size)
        self._cell = with_room(self._cell, self._size)
        self._closeness = with_room(self._closeness, self._size)
        self.sketches[old : self._size] = sketches
        mixed = ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        leads = np.flatnonzero(mixed < np.uint64(2**64 // _CELL_SIZE))
        if len(leads):
            first = len(self._leaders)
            self._leaders = np.append(self._leaders, old + leads)
            self._centres = np.vstack([self._centres, sketches[leads]])
            self._offer(np.flatnonzero(self._cell[:old] != _REMOVED), first)
        self._assign(np.arange(old, self._size))

    def remove(self, row: int) -> None:
        cells = self._cell[: self._size]
        cells[row] = _REMOVED
        for cell in np.flatnonzero(self._leaders == row):
            self._leaders = np.delete(self._leaders, cell)
            self._centres = np.delete(self._centres, cell, axis=0)
            orphans = np.flatnonzero(cells == cell)
            cells[cells > cell] -= 1
            self._assign(orphans)

    def rows_near(self, sketch: np.ndarray) -> np.ndarray:
        """In order of arrival. Of a crowd of like messages, the latest."""
        cells = self._cell[: self._size]
        if len(self._leaders) <= _CELLS_SEARCHED:
            return np.flatnonzero(cells != _REMOVED)[-_MOST_ROWS:]
        # The two spare places at the end are where the negative marks point.
        searched = np.zeros(len(self._leaders) + 2, bool)
        searched[highest(self._centres @ sketch, _CELLS_SEARCHED)] = True
        return np.flatnonzero(searched.take(cells))[-_MOST_ROWS:]

    def _assign(self, rows: np.ndarray) -> None:
        self._cell[rows], self._closeness[rows] = _NO_CELL, -np.inf
        if len(self._leaders):
            self._offer(rows, 0)

    def _offer(self, rows: np.ndarray, first: int) -> None:
        """Moves rows to any leader from `first` on that is as near as their own, or nearer."""
        for start in range(0, len(rows), _CHUNK):
            chunk = rows[start : start + _CHUNK]
            closeness = self.sketches[chunk].astype(np.float32) @ self._centres[first:].T
            best = closeness.max(axis=1)
            moved = best >= self._closeness[chunk]
            # The latest leader wins a tie, as in `highest`.
            self._cell[chunk[moved]] = len(self._leaders) - 1 - closeness[moved, ::-1].argmax(1)
            self._closeness[chunk[moved]] = best[moved]


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` highest scores, in order. The later one wins a tie."""
    if len(scores) <= count:
        return np.arange(len(scores))
    return np.sort(np.argpartition(scores + np.arange(len(scores)) * 1e-8, -count)[-count:])
