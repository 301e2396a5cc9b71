"""Reduces the outcomes of a stream to the figures that a report shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rasa_ojl.simulation.stream import Outcome, Summary

SUGGESTIONS = 5
_WINDOWS = 40
_LEAST_WINDOW = 50
COVERAGES = np.arange(2, 51) / 50


@dataclass(frozen=True)
class Scores:
    """Shares are fractions, and None where there is nothing to divide by."""

    turns: int
    accuracy_answered: float | None
    human_turns: int = 0
    human_share: float = 0.0
    check_share: float = 0.0
    suggested: float | None = None
    """Among deferred turns, how often the right answer was one of the five suggested."""

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Scores":
        summary = Summary.of(outcomes)
        hits = [
            each.gold in dict(each.decision.ranking[:SUGGESTIONS])
            for each in outcomes
            if not each.decision.sure
        ]
        humans = sum(each.needed_human for each in outcomes)
        return cls(
            summary.turns,
            summary.accuracy_answered,
            humans,
            summary.human_share,
            (humans - len(hits)) / summary.turns,
            sum(hits) / len(hits) if hits else None,
        )


@dataclass(frozen=True)
class Course:
    """How a stream from nothing went."""

    whole: Scores
    last_tenth: Scores
    windows: Sequence[Scores]
    risks: Sequence[float]
    """In the second half, the error on the surest turns, at each of `COVERAGES`."""

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], windows: int) -> "Course":
        edges = np.linspace(0, len(outcomes), windows + 1).astype(int)
        return cls(
            Scores.of(outcomes),
            Scores.of(outcomes[len(outcomes) * 9 // 10 :]),
            [Scores.of(outcomes[a:b]) for a, b in zip(edges[:-1], edges[1:], strict=True)],
            risks(outcomes[len(outcomes) // 2 :]),
        )


def window_count(turns: int) -> int:
    return min(max(turns // _LEAST_WINDOW, 2), _WINDOWS)


def risks(outcomes: Sequence[Outcome]) -> list[float]:
    # Answered turns go first, so the curve passes through the point at which the system ran.
    # The whole part of a score only names the gate that judged it.
    ranked = sorted(outcomes, key=lambda each: (not each.decision.sure, -(each.decision.score % 1)))
    errors = np.cumsum([not each.right for each in ranked])
    counts = np.ceil(COVERAGES * len(ranked) - 1e-9).astype(int)
    return (errors[counts - 1] / counts).tolist()
