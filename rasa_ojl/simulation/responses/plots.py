"""The report's plots, which include the paper's Figures 5 and 6."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rasa_ojl.simulation.report import Curve, Plot
from rasa_ojl.simulation.responses.findings import Findings, mean
from rasa_ojl.simulation.responses.measures import COVERAGES
from rasa_ojl.simulation.responses.plan import DEFAULT, PAPER, RIVALS, SYSTEMS


def plots_of(found: Findings) -> Iterator[Plot]:
    task = found.last_task
    systems = found.systems(task, "course")
    # The rivals' effort follows the default's, and would only hide its curve.
    effort = [_windows(found, each, task, "human_share") for each in systems if each not in RIVALS]
    title = f"Turns that needed a human, on {task}"
    yield Plot("interventions", title, "Turns", "Human share", effort, percent="y")
    rights = [_windows(found, each, task, "accuracy_answered") for each in systems]
    title, note = f"Right when answering, on {task}", "A gap is a stretch with no answered turn."
    yield Plot("accuracy", title, "Turns", "Right when answering", rights, note, "y")
    yield _risk_coverage(found, [each for each in systems if each in (DEFAULT, *RIVALS)])
    for system in (each for each in (DEFAULT, PAPER) if each in systems):
        if len(found.tasks) > 1:
            yield _levels(found, system)
        if points := found.runs(system, task)[0].map:
            title = f"Contexts of four responses, as the {system} system embeds them"
            note = "Circles were answered and crosses deferred. The paper's Figure 6."
            yield Plot(f"embedding_map_{system}", title, "t-SNE 1", "t-SNE 2", points, note)


def _levels(found: Findings, system: str) -> Plot:
    curves = [
        replace(_windows(found, system, task, "human_share"), label=task, colour=None)
        for task in found.tasks
    ]
    title = f"Turns that needed a human with the {system} system, by level"
    note = "The paper's Figure 5."
    return Plot(f"interventions_{system}", title, "Turns", "Human share", curves, note, "y")


def _windows(found: Findings, system: str, task: str, measure: str) -> Curve:
    """Each point stands at the end of the stretch of turns that it covers."""
    courses = [run.course.windows for run in found.runs(system, task) if run.course]
    # Seeds draw streams of slightly different lengths.
    windows = list(zip(*courses, strict=False))
    ends = np.cumsum([np.mean([each.turns for each in window]) for window in windows])
    values = [mean(getattr(each, measure) for each in window) for window in windows]
    return Curve(system, ends.round().astype(int).tolist(), values, colour=SYSTEMS.index(system))


def _risk_coverage(found: Findings, systems: list[str]) -> Plot:
    curves = []
    for system in systems:
        risks = [run.course.risks for run in found.runs(system, found.last_task) if run.course]
        errors = np.mean(risks, axis=0).tolist()
        curves.append(Curve(system, COVERAGES.tolist(), errors, colour=SYSTEMS.index(system)))
    return Plot(
        "risk_coverage",
        f"Risk against coverage at equal human effort, on {found.last_task}",
        "Share of turns answered, surest first",
        "Error among them",
        curves,
        "The second half of the stream, each turn judged before it could be learned. "
        "Lower is better.",
        "xy",
    )
