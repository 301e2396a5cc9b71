"""Runs every system on one task."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import PaperSettings, ResponderSettings
from rasa_ojl.simulation.report import Curve, progress
from rasa_ojl.simulation.responses.data import Task, Turns
from rasa_ojl.simulation.responses.embedding_map import embedding_map
from rasa_ojl.simulation.responses.measures import Course, Scores, window_count
from rasa_ojl.simulation.responses.plan import ABLATIONS, DEFAULT, PAPER, RIVALS, SUPERVISED, Plan
from rasa_ojl.simulation.responses.rivals import Rival
from rasa_ojl.simulation.stream import Outcome, Retraining, Student, run_stream

_PAPER_BATCH = 32


@dataclass(frozen=True)
class Result:
    """One system on one task with one seed. None marks a part that does not apply."""

    system: str
    task: str
    seed: int
    course: Course | None = None
    test: Scores | None = None
    shifted_frozen: Scores | None = None
    shifted_learning: Scores | None = None
    map: Sequence[Curve] = field(default_factory=list)


class Experiment:
    def __init__(self, plan: Plan, task: Task, seed: int) -> None:
        self._plan, self._task, self._seed = plan, task, seed

    def run(self) -> list[Result]:
        """Ablations, rivals and maps are for the last task alone, and maps for one seed."""
        results = []
        for system in self._plan.systems:
            if self._task.shifted and system in (*ABLATIONS, *RIVALS):
                continue
            name = f"{self._task.name}, seed {self._seed}, {system}"
            with progress(name, self._turn_count(system)) as self._advance:
                if system in SUPERVISED:
                    results.append(self._supervised(system))
                elif system in RIVALS:
                    results.append(self._rival(system))
                else:
                    results.append(self._responder(system))
        return results

    def _turn_count(self, system: str) -> int:
        task = self._task
        if system in RIVALS:
            return len(task.stream)
        passes = 1 if system in SUPERVISED else 2
        return len(task.stream) + len(task.test) + passes * len(task.shifted)

    def _responder(self, system: str) -> Result:
        task, responder = self._task, self._untrained(system)
        student: Student = Retraining(responder) if system == DEFAULT else responder
        batch = 1 if system == DEFAULT else _PAPER_BATCH
        stream = self._play(student, task.stream, batch)
        if system == DEFAULT:
            human_turns = [each.needed_human for each in stream]
            self._make_rival = partial(Rival, embed=responder.embed_many, human_turns=human_turns)
        # Numbers go on from one pass to the next: they name lessons, and seed the checks.
        first = len(task.stream)
        test = self._play(student, task.test, batch, first, learning=False)
        first += len(task.test)
        frozen = self._play(student, task.shifted, batch, first, learning=False)
        learning = self._play(student, task.shifted, batch, first)
        points = []
        if not task.shifted and system not in ABLATIONS and self._seed == self._plan.seeds[0]:
            points = embedding_map(responder, task.test or task.stream, test or stream, self._seed)
        own, before, after = (Scores.of(e) if e else None for e in (test, frozen, learning))
        return Result(system, task.name, self._seed, _course(stream), own, before, after, points)

    def _rival(self, system: str) -> Result:
        rival = self._make_rival(system, seed=self._seed)
        course = _course(self._play(rival, self._task.stream, 1))
        return Result(system, self._task.name, self._seed, course)

    def _supervised(self, system: str) -> Result:
        task = self._task
        if system == "tf-idf":
            from rasa_ojl.simulation.responses.retrieval import TfIdf

            reply_many = TfIdf.train(task.stream).reply_many
            self._advance(len(task.stream))
        else:
            from rasa_ojl.simulation.responses.neural import NETWORKS

            network = NETWORKS[system](task.stream, self._seed)
            network.fit(task.stream, self._advance)
            reply_many = network.reply_many

        def score(turns: Turns) -> Scores | None:
            if not turns:
                return None
            replies = reply_many([query for query, _ in turns])
            self._advance(len(turns))
            hits = sum(a == b.id for a, (_, b) in zip(replies, turns, strict=True))
            return Scores(len(turns), hits / len(turns))

        return Result(system, task.name, self._seed, None, score(task.test), score(task.shifted))

    def _untrained(self, system: str) -> Responder:
        plan = self._plan
        if system == DEFAULT:
            settings = ResponderSettings(
                encoder=plan.encoder, target_error=plan.target_error, seed=self._seed
            )
        else:
            published = PaperSettings(
                batch_size=_PAPER_BATCH,
                divergence_test=system in (PAPER, "paper-divergence"),
                probability_test=system in (PAPER, "paper-probability"),
                safeguards=False,
            )
            settings = ResponderSettings("paper", "none", seed=self._seed, paper=published)
        return Responder.train([], settings, plan.language)

    def _play(
        self, student: Student, turns: Turns, batch: int, first_id: int = 0, learning: bool = True
    ) -> list[Outcome]:
        outcomes = []
        for outcome in run_stream(
            student,
            turns,
            batch_size=batch,
            delay=self._plan.delay,
            mistake_rate=self._plan.mistakes,
            learning=learning,
            first_id=first_id,
            seed=self._seed,
        ):
            outcomes.append(outcome)
            self._advance(1)
        return outcomes


def _course(outcomes: Sequence[Outcome]) -> Course:
    return Course.of(outcomes, window_count(len(outcomes)))
