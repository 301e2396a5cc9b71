"""Turns the default learner's strengths into probabilities, by cross-validation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rasa_ojl.responses.records import RANKING_LENGTH

_OUT_OF_SCOPE_SHARE = 0.1
_THRESHOLDS = np.arange(10, 26) / 50
_FLUKE = 0.25
"""Lets a small assistant off two held-out labels that resemble another."""
_MOST_BACKGROUND = 0.25
"""Among many labels a held-out one has close siblings, which overstates the background."""
_PRIOR_STRENGTH = 2.0
_FEW_LESSONS = 8


@dataclass(frozen=True)
class Trial:
    """A training example judged without itself, or without its whole label."""

    strengths: Sequence[float]
    """Best first."""
    right: bool
    in_scope: bool
    label: str


@dataclass(frozen=True)
class Calibration:
    """A label's odds are its strength to a power, against a background for "none of these".

    The defaults serve an assistant that starts from nothing.
    """

    power: float = 2.5
    background: float = 0.15
    threshold: float = 0.4
    luck: float = 0.0
    """The kernel value that each e-fold of a label's lessons adds, by chance, to its nearest."""

    def earned(self, strengths: np.ndarray, nearest: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Scales down each label whose nearest lesson is no nearer than its many would be anyway.

        Otherwise a large label wins any message, on faint likenesses that add up.
        """
        if not self.luck:
            return strengths
        return strengths * np.minimum(nearest / (self.luck * np.log1p(counts / _FEW_LESSONS)), 1)

    def probabilities(self, strengths: np.ndarray) -> np.ndarray:
        odds = (np.maximum(strengths, 1e-3) / self.background) ** self.power
        return odds / (1 + odds.sum(axis=-1, keepdims=True))

    def fitted(self, trials: Sequence[Trial], target_error: float) -> "Calibration":
        in_scope = np.array([trial.in_scope for trial in trials], bool)
        if in_scope.all() or not in_scope.any():
            return self
        # Held-out labels count alike, or a large one would hide what it draws from the others.
        sizes = Counter(trial.label for trial in trials)
        even = np.array([len(trials) / len(sizes) / sizes[trial.label] for trial in trials])
        weights = np.where(in_scope, 1, _OUT_OF_SCOPE_SHARE * even)
        strengths = np.zeros((len(trials), RANKING_LENGTH))
        for row, trial in zip(strengths, trials, strict=True):
            row[: len(trial.strengths)] = trial.strengths
        right = np.array([trial.right for trial in trials])

        def loss(candidate: Calibration) -> float:
            top = candidate.probabilities(strengths)[:, 0].clip(1e-4, 1 - 1e-4)
            shift = np.log([candidate.power / self.power, candidate.background / self.background])
            return _PRIOR_STRENGTH * shift @ shift - weights @ np.log(np.where(right, top, 1 - top))

        margins = strengths[:, 0] - strengths[:, 1].clip(0)
        answered = (margins >= _THRESHOLDS[:, None]) * weights
        safe = answered @ ~right <= target_error * answered.sum(axis=1) + _FLUKE
        threshold = float(_THRESHOLDS[safe.argmax() if safe.any() else -1])
        grid = [
            replace(self, power=float(power), background=float(background), threshold=threshold)
            for power in np.geomspace(1.5, 6, 11)
            for background in np.geomspace(0.04, _MOST_BACKGROUND, 20)
        ]
        return min(grid, key=loss)
