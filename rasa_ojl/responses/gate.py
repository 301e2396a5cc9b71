"""Decides when to answer, so that the error stays at its target."""

import math
from collections.abc import Iterable

from rasa_ojl.responses.records import Verdict

_Z95 = 1.96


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
