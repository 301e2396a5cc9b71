"""Writes report.json, a CSV file for each plot, and report.html."""

import base64
import csv
import io
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rasa_ojl.errors import DataError
from rasa_ojl.simulation.report.records import Plot, Report


def prepare(folder: Path) -> None:
    """Makes the folder and tries it, so that a long run does not end in an error."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()


def write_report(report: Report, folder: Path) -> None:
    prepare(folder)
    data = report.to_json()

    def write(name: str, text: str) -> None:
        with _writing(folder):
            (folder / name).write_bytes(text.encode("utf-8", "replace"))

    write("report.json", json.dumps(data, indent=1) + "\n")
    for plot in report.plots:
        write(f"{plot.name}.csv", _csv(plot, data["curves"][plot.name]))
    write("report.html", _html(report, data["settings"]))


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(
            f"Cannot write to {folder}: {error.strerror}. Give --out a folder that you can write."
        ) from error


def _csv(plot: Plot, curves: dict[str, dict[str, list]]) -> str:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(map(_inert, ("curve", plot.x_label, plot.y_label)))
    for label, curve in curves.items():
        cell = _inert(label)
        writer.writerows((cell, *point) for point in zip(curve["x"], curve["y"], strict=True))
    return buffer.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = text.replace("\0", " ")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _html(report: Report, settings: dict[str, object]) -> str:
    from jinja2 import Template

    from rasa_ojl.simulation.report.figures import svg_of
    from rasa_ojl.simulation.report.page import PAGE

    images = [base64.b64encode(svg_of(plot)).decode() for plot in report.plots]
    return Template(PAGE, autoescape=True).render(
        report=report,
        tables=[report.summary_table(), *report.tables],
        plots=zip(report.plots, images, strict=True),
        settings=settings,
    )
