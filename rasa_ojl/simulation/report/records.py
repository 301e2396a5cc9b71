"""The parts of a report."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """`name` is its key in report.json."""

    name: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    formats: Mapping[str, str] = field(default_factory=dict)
    """By column, how its floats are shown, such as `.1%`. Otherwise they get two decimals."""

    def shown(self) -> list[list[str]]:
        specs = [self.formats.get(column, ".2f") for column in self.columns]
        return [[show(*each) for each in zip(row, specs, strict=True)] for row in self.rows]


@dataclass(frozen=True)
class Curve:
    label: str
    x: Sequence[float]
    y: Sequence[float | None]
    dots: bool = False
    """Drawn as points with no line."""
    colour: int | None = None
    """Curves with the same number look alike. Otherwise the look follows their position."""
    shape: int | None = None
    """The same, for the shape of the points."""


@dataclass(frozen=True)
class Plot:
    """`name` is its key in report.json, and the stem of its CSV file."""

    name: str
    title: str
    x_label: str
    y_label: str
    curves: Sequence[Curve]
    note: str = ""
    percent: str = ""
    """The axes that hold fractions to be shown as percentages: `x`, `y` or `xy`."""


@dataclass(frozen=True)
class Report:
    """Holds no clock time, so that the same seed gives the same files."""

    title: str
    settings: Mapping[str, Any]
    summary: Mapping[str, Cell]
    tables: Sequence[Table] = ()
    plots: Sequence[Plot] = ()
    notes: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        """Tables and plots are keyed by name, and each row by its columns."""
        tables = {
            table.name: [dict(zip(table.columns, row, strict=True)) for row in table.rows]
            for table in self.tables
        }
        curves = {
            plot.name: {curve.label: {"x": curve.x, "y": curve.y} for curve in plot.curves}
            for plot in self.plots
        }
        return _plain(
            {
                "title": self.title,
                "settings": self.settings,
                "summary": self.summary,
                "notes": self.notes,
                "tables": tables,
                "curves": curves,
            }
        )

    def summary_table(self) -> Table:
        rows = [(key, show(value, ".4g")) for key, value in self.summary.items()]
        return Table("summary", "Summary", ("Measure", "Value"), rows)


def show(cell: Cell, spec: str) -> str:
    value = _plain(cell)
    if value is None:
        return "-"
    return format(value, spec) if isinstance(value, float) else str(value)


def _plain(value: Any) -> Any:
    """As strict JSON can hold it: no NumPy types, and null for what is not a number."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        value = dataclasses.asdict(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)
