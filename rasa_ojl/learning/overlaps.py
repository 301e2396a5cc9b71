"""Finds lessons that contradict each other, and answers that say nearly the same."""

import threading
import time
from collections.abc import Collection, Hashable
from itertools import combinations, islice
from typing import Any

import numpy as np
import sqlalchemy as sa

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.learning import kinds
from rasa_ojl.learning.families import family
from rasa_ojl.learning.grouping import SLICE_SECONDS, Likeness, alike
from rasa_ojl.learning.listing import describe_lessons
from rasa_ojl.records import Example
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import audit
from rasa_ojl.store.tables import lessons as table
from rasa_ojl.text import key, sentence_key

SAME_ANSWER = 0.8
MAX_SIDES = 10
_KEPT_APART = "kept apart"
_BATCH, _SHOWN, _NEIGHBOURS = 200, 20, 3


def claim_of(lesson: Any) -> tuple[Hashable, Hashable] | None:
    """What a lesson is about, and what it says of that. Two that differ only there conflict."""
    if lesson.kind == kinds.MENTION:
        return key(lesson.text), lesson.body["type"]
    if lesson.kind == kinds.INTENT:
        return sentence_key(lesson.text), lesson.body["intent"]
    if lesson.kind == kinds.QUESTION:
        # What the bot had just said may rightly change the answer.
        prompt = [text for _, text in lesson.body["query"]["history"][-1:]]
        return (sentence_key(lesson.text), *prompt), lesson.body["label"]
    if lesson.kind not in (kinds.PATTERN, kinds.EXAMPLE):
        return None
    pattern = Pattern.of(example := Example.from_json(lesson.body))
    whole = example.requested, sentence_key(example.text)
    return pattern.outline if lesson.kind == kinds.PATTERN else whole, pattern.key


class Overlaps:
    """An index that each call brings a slice nearer to the store, so that none holds up chat."""

    def __init__(self, database: Database, likeness: Likeness) -> None:
        self._database, self._likeness = database, likeness
        self._lock = threading.Lock()
        self._read_until = 0, 0
        self._audited = 0
        self._apart: set[tuple[int, int]] = set()
        self._topic_of: dict[int, int] = {}
        self._topics: dict[int, dict[int, Hashable]] = {}
        self._disputed: set[int] = set()
        self._answers: dict[int, str] = {}
        self._uncompared: set[int] = set()
        self._vectors: dict[int, np.ndarray] = {}
        self._pairs: dict[tuple[int, int], float] = {}

    def find(self) -> dict[str, Any]:
        with self._lock, self._database.read() as connection:
            deadline = time.monotonic() + SLICE_SECONDS
            complete = self._read(connection, deadline) and self._compare(deadline)
            apart = self._read_decisions(connection)
            conflicts = (
                sides
                for sides in map(self._sides, self._disputed)
                if not set(combinations([side[0] for side in sides], 2)) <= apart
            )
            pairs = sorted(self._pairs.keys() - apart, key=lambda pair: (-self._pairs[pair], pair))
            found = {
                "conflicts": list(islice(conflicts, _SHOWN)),
                "duplicates": [[[first], [second]] for first, second in pairs[:_SHOWN]],
            }
            firsts = [side[0] for every in found.values() for sides in every for side in sides]
            rows = connection.execute(table.select().where(table.c.id.in_(firsts))).all()
            shown = {each["id"]: each for each in describe_lessons(connection, rows)}
        return {"complete": complete} | {
            name: [[shown[side[0]] | {"ids": side} for side in sides] for sides in every]
            for name, every in found.items()
        }

    def _sides(self, topic: int) -> list[list[int]]:
        sides: dict[Hashable, list[int]] = {}
        for lesson_id, says in sorted(self._topics[topic].items()):
            answer = kinds.answer_lesson_id(says) if isinstance(says, str) else None
            if answer is None or answer in self._answers:
                sides.setdefault(says, []).append(lesson_id)
        return list(sides.values())[:MAX_SIDES]

    def _read_decisions(self, connection: Any) -> set[tuple[int, int]]:
        last = connection.scalar(sa.select(sa.func.max(audit.c.id))) or 0
        new = sa.select(audit.c.lesson_id, audit.c.detail).where(
            audit.c.id > self._audited, audit.c.action == _KEPT_APART, audit.c.detail.isnot(None)
        )
        self._apart |= {(first, int(second)) for first, second in connection.execute(new)}
        self._audited = last
        return self._apart

    def _read(self, connection: Any, deadline: float) -> bool:
        ordered = table.select().order_by(table.c.revision, table.c.id)
        while True:
            # As one condition, an index would not help inside a revision, which may be an import.
            revision, lesson_id = self._read_until
            rest = ordered.where(table.c.revision == revision, table.c.id > lesson_id)
            rows = connection.execute(rest.limit(_BATCH)).all()
            later = ordered.where(table.c.revision > revision)
            rows += connection.execute(later.limit(_BATCH - len(rows))).all()
            for row in rows:
                self._take(row)
                self._read_until = row.revision, row.id
            if len(rows) < _BATCH or time.monotonic() > deadline:
                return len(rows) < _BATCH

    def _take(self, lesson: Any) -> None:
        if lesson.kind == kinds.ANSWER:
            return self._take_answer(lesson.id, lesson.status == lessons.SHARED and lesson.text)
        if (old := self._topic_of.pop(lesson.id, None)) is not None:
            del self._topics[old][lesson.id]
            if not self._topics[old]:
                del self._topics[old]
                self._disputed.discard(old)
        waits = lesson.status == lessons.PENDING and lesson.corrected
        if (lesson.status == lessons.SHARED or waits) and (claim := claim_of(lesson)):
            topic = self._topic_of[lesson.id] = hash((lesson.kind, claim[0]))
            says = claim[1] if isinstance(claim[1], str) else hash(claim[1])
            rivals = self._topics.setdefault(topic, {})
            if next(iter(rivals.values()), says) != says:
                self._disputed.add(topic)
            rivals[lesson.id] = says

    def _take_answer(self, answer: int, text: str) -> None:
        if self._answers.get(answer) == text:
            return
        self._answers.pop(answer, None)
        self._uncompared.discard(answer)
        if self._vectors.pop(answer, None) is not None:
            self._pairs = {pair: score for pair, score in self._pairs.items() if answer not in pair}
        if text:
            self._answers[answer] = text
            self._uncompared.add(answer)

    def _compare(self, deadline: float) -> bool:
        new = {}
        for answer in sorted(self._uncompared):
            if (vector := self._likeness.vector(self._answers[answer], deadline)) is None:
                break
            new[answer] = vector
        if new:
            self._uncompared -= new.keys()
            self._vectors |= new
            every, scores = list(self._vectors), alike([*new.values()], [*self._vectors.values()])
            for answer, row in zip(new, scores, strict=True):
                near = sorted(np.flatnonzero(row >= SAME_ANSWER), key=lambda i: -row[i])
                for i in [i for i in near if every[i] != answer][:_NEIGHBOURS]:
                    self._pairs[min(answer, every[i]), max(answer, every[i])] = float(row[i])
        return not self._uncompared


def settle(
    database: Database, operator: str, keep: Collection[int], withdraw: Collection[int]
) -> None:
    """Shares the lessons to `keep`, withdraws their rivals, and stops listing the kept as such."""
    if not 0 < len(keep) <= MAX_SIDES or set(keep) & set(withdraw):
        raise DataError(f"Keep from 1 to {MAX_SIDES} lessons, and withdraw only others.")
    with database.write() as write:
        kept = [lessons.get(write, each) for each in sorted(set(keep))]
        if any(each.status == lessons.WITHDRAWN or each.kind == kinds.PROPOSAL for each in kept):
            raise ConflictError("One of those lessons is no longer in dispute. Look again.")
        staying = {each for lesson in kept for each in family(write, lesson)}
        leaving = {each for i in withdraw for each in family(write, lessons.get(write, i))}
        lessons.withdraw_all(write, sorted(leaving - staying), operator)
        for each in sorted(staying):
            if lessons.get(write, each).status == lessons.PENDING:
                lessons.share(write, each, operator)
        for first, second in combinations(kept, 2):
            lessons.log(write, operator, _KEPT_APART, first.id, str(second.id))
