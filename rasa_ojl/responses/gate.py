"""Decides when to answer, so that the error stays at its target.

Whether a turn gets a label depends only on its score: all do below the threshold, and a known
share above it. So deferrals and checks together show the error at each score without bias, and
weighting the checks by their rate shows how scores are spread. Complaints show neither.
"""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from rasa_ojl.responses.error_curve import BINS, EDGES, Window
from rasa_ojl.responses.records import Verdict

_Z95 = 1.96
_WINDOW = 1500

_LOWEST = 0.1
"""No evidence lowers a threshold past this."""
_FEWEST_VERDICTS = 30
_LAPSE = 150
"""So many deferrals in a row mean that nobody is doing the checks."""
_ERRORS_TO_TIGHTEN = 3
_WORST_RATIO = 15
"""No single answer may be likelier to be wrong than this many times the target."""

_FIRST_CHECK_RATE = 0.3
_CHECKS_TO_QUARTER = 15
_SUSPECT_CHECK_RATE = 0.15
_LEAST_CHECK_RATE = 0.01
_CHECKS_AFTER_ERROR = 6
"""A wrong answer may be the first sign of a change, so this many checks follow it quickly."""
_CHECKS_A_DEFERRAL, _RECENT = 0.02, 300
_SURGE, _LATEST = 8, 20


class Gate:
    """A threshold on scores from 0 to 1. It depends only on the verdicts held, in their order."""

    def __init__(self, start: float, target_error: float) -> None:
        self.threshold = start
        self.check_rate = _FIRST_CHECK_RATE
        self.evidence = np.zeros((0, 4))
        """A row for each verdict: its lesson's id, its score, whether wrong, its check rate."""
        self._start = start
        self._target = target_error

    def add(self, verdicts: Mapping[int, Verdict]) -> None:
        """Takes verdicts by lesson id."""
        rows = [
            (lesson_id, verdict.score, not verdict.right, verdict.check_rate)
            for lesson_id, verdict in verdicts.items()
            if verdict.kind != "complaint"
        ]
        if rows:
            self.hold(np.vstack([self.evidence, rows]))

    def remove(self, lesson_id: int) -> None:
        kept = self.evidence[:, 0] != lesson_id
        if not kept.all():
            self.hold(self.evidence[kept])

    def hold(self, evidence: np.ndarray) -> None:
        """Replaces the evidence, and sets the threshold and the check rate by it."""
        self.evidence = evidence
        window = Window(*evidence[::-1][:_WINDOW, 1:].T)
        current = window.since_rise(self._target / 2)
        scores, wrong, rates = window = window.part(slice(max(current, _FEWEST_VERDICTS)))
        checks, turns, fitted = np.flatnonzero(rates), window.turns, self._fit(window)
        above = scores >= self._start
        missed = turns[above] @ wrong[above] > self._target * turns[above].sum()
        proven = missed and wrong[above].sum() >= _ERRORS_TO_TIGHTEN
        # Deferring a few turns more can be less work than the checks that would prove the need.
        cheap = turns[above & (scores < fitted)].sum() < _SUSPECT_CHECK_RATE * turns[above].sum()
        if fitted > self._start and (proven or (cheap and self._start)):
            self.threshold = fitted
        elif fitted < self._start and len(checks):
            if checks[0] > _LAPSE:
                # The checks have stopped, so what came after the last one cannot loosen the gate.
                fitted = max(fitted, self._fit(window.part(slice(checks[0], None))))
            self.threshold = min(self._start, max(fitted, _LOWEST))
        else:
            self.threshold = self._start
        rate = _FIRST_CHECK_RATE / (1 + len(checks) / _CHECKS_TO_QUARTER) ** 2
        # Where the curve warns of errors that the checks have yet to show, look harder.
        suspect = fitted > self.threshold > 0 or wrong[checks[:_CHECKS_AFTER_ERROR]].any()
        self.check_rate = max(rate, _SUSPECT_CHECK_RATE if suspect else _LEAST_CHECK_RATE)

    def _fit(self, window: Window) -> float:
        """The lowest threshold that meets the target, or 1 if none does."""
        error = window.recent_errors(self._target / 2)
        surplus = window.traffic() * (error - self._target)
        # Half of the bin itself, which rounds the threshold to the nearest edge.
        excess = np.cumsum(surplus[::-1])[::-1] - surplus / 2
        safe = (excess <= 0) & (error <= _WORST_RATIO * self._target)
        # The curve alone would vouch for high scores that hardly any verdict has reached.
        safe &= np.cumsum(np.bincount(window.bins, None, BINS)[::-1])[::-1] >= _FEWEST_VERDICTS
        return float(EDGES[safe.argmax()]) if safe.any() else 1.0


def spare_check_rate(gates: Iterable[Gate]) -> float:
    """More checks while deferrals are many, when they add little work and are most needed.

    If people take nearly every turn, answers are too few for a small share to show their error.
    If deferrals surge, the questions have changed, and what earlier checks showed may not hold.
    """
    evidence = np.vstack([gate.evidence[-_WINDOW:] for gate in gates])
    rates = evidence[np.argsort(evidence[:, 0], kind="stable"), 3]
    if not rates[-_WINDOW:].any():
        return 0.0
    recent, latest = (_deferral_odds(rates, count) for count in (_RECENT, _LATEST))
    surge = _SUSPECT_CHECK_RATE if latest > _SURGE * recent else 0.0
    return min(max(_CHECKS_A_DEFERRAL * recent, surge), 1.0)


def _deferral_odds(rates: np.ndarray, count: int) -> float:
    """Deferrals for each answered turn, among the latest `count` verdicts.

    Answered turns are counted by their checks. Where there is none, the last one stands in.
    """
    own = rates[-count:]
    answered = (1 / own[own > 0]).sum() or 1 / rates[rates > 0][-1]
    return float((own == 0).sum() / answered)


def checked_error(verdicts: Iterable[Verdict]) -> tuple[float, float, float, int]:
    """The error among answered turns, its 95% interval, and the number of checks behind it.

    Each check stands for 1 / `check_rate` turns. The interval is Wilson's, on Kish's effective
    sample size.
    """
    checks = [(1 / v.check_rate, v.right) for v in verdicts if v.kind == "check" and v.check_rate]
    if not checks:
        return 0.0, 0.0, 1.0, 0
    total = sum(weight for weight, _ in checks)
    error = sum(weight for weight, right in checks if not right) / total
    pull = _Z95**2 * sum(weight**2 for weight, _ in checks) / total**2
    centre = (error + pull / 2) / (1 + pull)
    half = math.sqrt(pull * error * (1 - error) + pull**2 / 4) / (1 + pull)
    return error, max(centre - half, 0.0), min(centre + half, 1.0), len(checks)
