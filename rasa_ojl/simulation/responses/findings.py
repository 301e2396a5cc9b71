"""Looks up results, as means over their seeds."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from statistics import fmean

from rasa_ojl.simulation.responses.experiment import Result


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


class Findings:
    def __init__(self, results: Sequence[Result]) -> None:
        self._results = results
        self.tasks = list(dict.fromkeys(each.task for each in results))
        self.last_task = self.tasks[-1]

    def runs(self, system: str, task: str) -> list[Result]:
        return [each for each in self._results if (each.system, each.task) == (system, task)]

    def systems(self, task: str, part: str) -> list[str]:
        """Those whose results on `task` have the field `part`."""
        having = (each for each in self._results if each.task == task and getattr(each, part))
        return list(dict.fromkeys(each.system for each in having))

    def figure(self, system: str, task: str, path: str) -> float | None:
        """`path` leads from a result to a number, such as `test.human_share`."""
        runs = self.runs(system, task)
        return mean(attrgetter(path)(run) for run in runs if getattr(run, path.split(".")[0]))
