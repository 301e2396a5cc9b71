"""Plays questions to a responder with a simulated operator: predict, score, then learn."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Protocol

from rasa_ojl.learning.config import Retraining as Schedule
from rasa_ojl.records import Query
from rasa_ojl.responses.records import Decision, Label, Lesson, Verdict
from rasa_ojl.responses.responder import Responder


class Student(Protocol):
    """What a stream needs of a responder, or of a baseline."""

    def query_many(self, queries: Sequence[Query], turn_ids: Sequence[str]) -> list[Decision]: ...

    def learn_many(self, lessons: Sequence[Lesson]) -> None: ...


@dataclass(frozen=True)
class Outcome:
    """One turn: what the responder decided, and the id of the right label."""

    decision: Decision
    gold: str

    @property
    def right(self) -> bool:
        return _leads(self.decision, self.gold)

    @property
    def needed_human(self) -> bool:
        return not self.decision.sure or self.decision.check


@dataclass(frozen=True)
class Summary:
    turns: int
    answered: int
    accuracy_answered: float | None
    human_share: float
    """Deferrals and checks, as a share of all turns."""

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Summary":
        rights = [outcome.right for outcome in outcomes if outcome.decision.sure]
        humans = sum(outcome.needed_human for outcome in outcomes)
        accuracy = sum(rights) / len(rights) if rights else None
        return cls(len(outcomes), len(rights), accuracy, humans / max(len(outcomes), 1))


class Retraining:
    """A responder that is consolidated as often as the learner process does by default.

    With many hundreds of answers that takes long, so the pauses then grow with their number.
    """

    def __init__(self, responder: Responder) -> None:
        self._responder = responder
        self._due: float = Schedule.questions

    def query_many(self, queries: Sequence[Query], turn_ids: Sequence[str]) -> list[Decision]:
        return self._responder.query_many(queries, turn_ids)

    def learn_many(self, lessons: Sequence[Lesson]) -> None:
        self._responder.learn_many(lessons)
        if (held := len(self._responder.lesson_ids)) >= self._due:
            self._responder.consolidate()
            grown = Schedule().snapshot_growth * held
            self._due = held + max(Schedule.questions, grown, len(self._responder.labels) // 2)


def run_stream(
    student: Student,
    turns: Iterable[tuple[Query, Label]],
    *,
    batch_size: int = 1,
    delay: int = 0,
    mistake_rate: float = 0.0,
    learning: bool = True,
    first_id: int = 0,
    seed: int = 0,
) -> Iterator[Outcome]:
    """Yields each turn's outcome. The operator labels every deferral and every check.

    Turns are judged `batch_size` at a time. A label arrives `delay` turns late, and with chance
    `mistake_rate` it is some other label seen so far. Turns and lessons are numbered from
    `first_id`, so a second stream for the same student starts where the first ended.
    """
    random = Random(seed)
    seen: dict[str, Label] = {}
    waiting: deque[Lesson] = deque()
    numbered = enumerate(turns, first_id)
    while batch := list(islice(numbered, batch_size)):
        queries = [query for _, (query, _) in batch]
        decisions = student.query_many(queries, [f"{seed}:{number}" for number, _ in batch])
        for (number, (query, label)), decision in zip(batch, decisions, strict=True):
            outcome = Outcome(decision, label.id)
            seen[label.id] = label
            if learning and outcome.needed_human:
                if len(seen) > 1 and random.random() < mistake_rate:
                    label = random.choice([each for each in seen.values() if each.id != label.id])
                verdict = Verdict.of(decision, _leads(decision, label.id))
                waiting.append(Lesson(number, query, label, verdict))
            yield outcome
        due = []
        while waiting and waiting[0].id + delay <= batch[-1][0]:
            due.append(waiting.popleft())
        if due:
            student.learn_many(due)
    if waiting:
        student.learn_many(list(waiting))


def _leads(decision: Decision, label_id: str) -> bool:
    return bool(decision.ranking) and decision.ranking[0][0] == label_id
