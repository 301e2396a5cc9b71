"""A progress bar on standard error, which leaves standard output to the results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

Advance = Callable[[int], object]


@contextmanager
def progress(description: str, total: int, unit: str = "turn") -> Iterator[Advance]:
    """Yields a function that takes the number of steps just done."""
    # A log keeps every redraw, so it gets few.
    interval = 0.2 if sys.stderr.isatty() else 30
    with tqdm(
        desc=description, total=total, unit=unit, mininterval=interval, maxinterval=60
    ) as bar:
        yield bar.update
