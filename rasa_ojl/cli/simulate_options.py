"""Types for the simulators' numeric options."""

import argparse
from collections.abc import Callable


def whole(low: int, high: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not low <= (value := int(text)) <= high:
            raise argparse.ArgumentTypeError(f"give a number from {low} to {high}, not {text}")
        return value

    return whole_number


def fraction(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise argparse.ArgumentTypeError(f"give a fraction from 0 to 1, such as 0.2, not {text}")
    return value
