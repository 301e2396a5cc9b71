"""Runs a plan, and reports on it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from rasa_ojl.simulation.report import Report
from rasa_ojl.simulation.responses.data import Task, Turns, own_task, support_tasks
from rasa_ojl.simulation.responses.experiment import Experiment
from rasa_ojl.simulation.responses.findings import Findings
from rasa_ojl.simulation.responses.plan import DEFAULT, PAPER, Plan
from rasa_ojl.simulation.responses.plots import plots_of
from rasa_ojl.simulation.responses.tables import tables_of

_PAPER_DIALOGUES = 20_000


def simulate_support(plan: Plan, levels: Sequence[int], train: int, test: int) -> Report:
    notes = [
        f"Each level has {train:,} training and {test:,} test dialogues. They are generated from "
        "model-written English rules, and are not the corpus of Wang et al. (2019)."
    ]
    if PAPER in plan.systems and train < _PAPER_DIALOGUES // 4:
        notes.append(
            "The paper preset needs thousands of dialogues before it answers well. "
            f"The paper used --train {_PAPER_DIALOGUES}."
        )
    sizes = {"levels": levels, "train": train, "test": test}
    return _simulate(plan, lambda seed: support_tasks(levels, train, test, seed), sizes, notes)


def simulate_own(plan: Plan, path: Path, conversations: Sequence[Turns]) -> Report:
    labels = [label.id for each in conversations for _, label in each]
    answers = len(set(labels))
    note = (
        f"{len(labels):,} turns with {answers:,} different answers, in a shuffled order. "
        f"Only a human can give an answer for the first time: {answers / len(labels):.1%} of turns."
    )
    source = {"data": str(path)}
    return _simulate(plan, lambda seed: [own_task(path, conversations, seed)], source, [note])


def _simulate(
    plan: Plan, tasks: Callable[[int], Iterable[Task]], data: Mapping[str, Any], notes: list[str]
) -> Report:
    if DEFAULT not in plan.systems:
        notes = [*notes, "The summary is empty, because --systems leaves out the default."]
    # The matrices are small, so more threads would only spin.
    with threadpool_limits(1):
        runs = [Experiment(plan, task, seed).run() for seed in plan.seeds for task in tasks(seed)]
    found = Findings([result for run in runs for result in run])
    return Report(
        "Learning responses on the job",
        {**data, **asdict(plan)},
        _summary(found),
        tables_of(found),
        [plot for plot in plots_of(found) if plot.curves],
        notes,
    )


def _summary(found: Findings) -> dict[str, float | None]:
    """The default system, over the whole of the last stream."""
    paths = {
        "accuracy_answered": "course.whole.accuracy_answered",
        "human_share": "course.whole.human_share",
        "check_share": "course.whole.check_share",
        "human_share_last_tenth": "course.last_tenth.human_share",
        "among_five_suggested": "course.whole.suggested",
    }
    return {key: found.figure(DEFAULT, found.last_task, path) for key, path in paths.items()}
