"""Groups waiting questions that ask the same thing."""

import threading
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
import sqlalchemy as sa
from cachetools import LRUCache

from rasa_ojl.features.encoder import Encoder
from rasa_ojl.features.sentence import UNIT, SentenceVectors
from rasa_ojl.store import tickets
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import messages
from rasa_ojl.text import words

SLICE_SECONDS = 0.04
"""How long one request may spend on comparing texts. The next goes on where it stopped."""
SAME_QUESTION = 0.7
_MIN_WORDS = 3
"""A shorter question ("yes", "the blue one") means something else in every chat."""


class Likeness:
    """Vectors whose dot product says how alike two texts are, from 0 to 1."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._vectors = SentenceVectors.fit(encoder, [])
        self._known: LRUCache[str, np.ndarray] = LRUCache(5000)
        self._lock = threading.Lock()

    def vector(self, text: str, deadline: float = float("inf")) -> np.ndarray | None:
        """None if it would have to be worked out, and the deadline has passed."""
        with self._lock:
            if text not in self._known and time.monotonic() < deadline:
                self._known[text] = self._vectors.embed_one(text)
            return self._known.get(text)


def alike(some: Sequence[np.ndarray], others: Sequence[np.ndarray]) -> np.ndarray:
    return np.array(some, np.float32) @ np.array(others, np.float32).T / UNIT**2


def group(
    vectors: Sequence[np.ndarray | None], threshold: float = SAME_QUESTION
) -> list[list[int]]:
    """Positions, in order. All in a group are like its first, so a chain cannot drift."""
    known = {i: vector for i, vector in enumerate(vectors) if vector is not None}
    rows = dict(zip(known, alike(*[list(known.values())] * 2), strict=True)) if known else {}
    places = np.array(list(known))
    leads = np.zeros(len(known), bool)
    groups: dict[int, list[int]] = {}
    for i in range(len(vectors)):
        scores = rows[i] * leads if i in rows else np.zeros(1)
        if scores.max() >= threshold:
            groups[places[scores.argmax()]].append(i)
        else:
            groups[i] = [i]
            leads |= places == i
    return list(groups.values())


def grouped_inbox(
    database: Database, likeness: Likeness, limit: int, offset: int = 0
) -> dict[str, Any]:
    """A page of open tickets in groups. Until it is `complete`, some stand alone uncompared."""
    with database.read() as connection:
        rows, total = tickets.list_open(connection, limit, offset), tickets.count_open(connection)
        last = sa.select(sa.func.max(messages.c.id)).where(
            messages.c.ticket_id.in_([row.id for row in rows])
        )
        latest = sa.select(messages.c.ticket_id, messages.c.speaker).where(
            messages.c.id.in_(last.group_by(messages.c.ticket_id))
        )
        speakers = dict(connection.execute(latest).all())
    deadline = time.monotonic() + SLICE_SECONDS
    vectors = {row.id: likeness.vector(row.question, deadline) for row in rows if _groups(row)}
    shown = [
        {
            **tickets.summary(row),
            "holds_until": row.holds_until,
            "last_speaker": speakers.get(row.id),
        }
        for row in rows
    ]
    return {
        "groups": [[shown[i] for i in each] for each in group([vectors.get(r.id) for r in rows])],
        "total": total,
        "complete": all(vector is not None for vector in vectors.values()),
    }


def _groups(ticket: Any) -> bool:
    return ticket.context["query"] is not None and len(words(ticket.question)) >= _MIN_WORDS
