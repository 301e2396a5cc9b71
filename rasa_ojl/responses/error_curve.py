"""How likely an error is at each score, going by the verdicts that people have given."""

from typing import NamedTuple

import numpy as np
from scipy.special import kl_div

BINS = 50
EDGES = np.arange(BINS + 1) / BINS
_CENTRES = (EDGES[:-1] + EDGES[1:]) / 2

# The prior on the log-odds of an error: falling with the score, and smooth.
_PRIOR_MEAN = 0.5 - 8 * _CENTRES
_PRIOR_COVARIANCE = 4 * np.exp(-0.5 * ((_CENTRES[:, None] - _CENTRES) / 0.4) ** 2)

# As the assistant learns, scores rise and errors fall. Each is judged over about so many verdicts.
_TRAFFIC_MEMORY, _LEVEL_MEMORY = 600, 150
_LEVEL_PRIOR = 3
"""Pseudo-counts of errors, which keep the recent level near that of all verdicts."""
_TELLING = 0.25
"""Lower scores are seldom answered, and their many errors would drown the others."""
_CHANGE = 7.0
"""The log-likelihood ratio from which the latest verdicts no longer agree with the earlier ones."""


class Window(NamedTuple):
    """Verdicts as columns, with the latest first. A deferral has no check rate."""

    scores: np.ndarray
    wrong: np.ndarray
    rates: np.ndarray

    def part(self, rows: slice) -> "Window":
        return Window(*(column[rows] for column in self))

    @property
    def turns(self) -> np.ndarray:
        """How many turns each verdict stands for."""
        return 1 / np.where(self.rates, self.rates, 1)

    @property
    def bins(self) -> np.ndarray:
        return (self.scores * BINS).astype(int).clip(0, BINS - 1)

    def traffic(self) -> np.ndarray:
        """Recent turns in each bin."""
        return np.bincount(self.bins, self.turns * self._recency(_TRAFFIC_MEMORY), BINS) + 1e-3

    def recent_errors(self, least: float) -> np.ndarray:
        """The shape of `errors` takes all verdicts, and its level follows the latest."""
        errors, weights = self.errors(least), self._recency(_LEVEL_MEMORY)
        weights *= self.scores >= _TELLING
        seen, expected = weights @ self.wrong, weights @ errors[self.bins]
        return errors * (seen + _LEVEL_PRIOR) / (expected + _LEVEL_PRIOR)

    def errors(self, least: float) -> np.ndarray:
        """The chance in each bin: the mode of a logistic Gaussian process, by Newton's method.

        Checks are sparse, so without the floor `least` the prior alone would vouch for high scores.
        """
        bins = self.bins
        errors, counts = np.bincount(bins, self.wrong, BINS), np.bincount(bins, None, BINS)
        prior = np.maximum(_PRIOR_MEAN, np.log(least))
        observed = (errors + 0.5) / (counts + 1)
        log_odds = np.log(observed / (1 - observed))
        for _ in range(4):
            chance = 1 / (1 + np.exp(-log_odds))
            curvature = counts * chance * (1 - chance)
            pull = curvature * (log_odds - prior) + errors - counts * chance
            system = np.eye(BINS) + curvature[:, None] * _PRIOR_COVARIANCE
            log_odds = prior + _PRIOR_COVARIANCE @ np.linalg.solve(system, pull)
        return 1 / (1 + np.exp(-log_odds))

    def since_rise(self, least: float) -> int:
        """How many verdicts have come since errors rose at a stroke, or all if they have not.

        That happens when the questions change, and the verdicts from before would hide it.
        """
        places = np.flatnonzero(self.scores >= _TELLING)
        if not len(places):
            return len(self.scores)
        seen = np.cumsum(self.wrong[places])
        expected = np.cumsum(self.errors(least)[self.bins[places]])
        expected *= seen[-1] / expected[-1]
        ratios = kl_div(seen, expected) + kl_div(seen[-1] - seen, (seen[-1] - expected).clip(1e-9))
        ratios[seen <= expected] = 0
        return places[ratios.argmax()] + 1 if ratios.max() > _CHANGE else len(self.scores)

    def _recency(self, memory: float) -> np.ndarray:
        return np.exp(-np.arange(len(self.scores)) / memory)
