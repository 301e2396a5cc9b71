"""The paper's two refusal tests (section 3.2)."""

import numpy as np

from rasa_ojl.responses.settings import PaperSettings

_MOST_DIVERGENCE = 0.3
_LEAST_PROBABILITY = 0.3
_EPSILON = 1e-5
"""Added to every probability, as in the authors' code. It sets how much one dissenter counts."""


def symmetric_kl(samples: np.ndarray) -> float:
    """Eq. 8 and 9, for one distribution a row.

    The paper calls this Jensen-Shannon divergence. It is half the symmetric KL divergence, which
    has no upper bound, and the published threshold only suits this form.
    """
    each = samples + _EPSILON
    mean = each.mean(axis=0)
    return float(((each - mean) * np.log(each / mean)).sum(axis=1).mean() / 2)


def refusal(samples: np.ndarray, settings: PaperSettings) -> str | None:
    if settings.divergence_test and symmetric_kl(samples) >= _MOST_DIVERGENCE:
        return "unfamiliar"
    if settings.probability_test and samples.mean(axis=0).max() <= _LEAST_PROBABILITY:
        return "ambiguous"
    return None
