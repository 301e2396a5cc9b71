"""Draws a plot."""

import io
import warnings

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from rasa_ojl.simulation.report.records import Plot

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_LINES = ("-", "--", "-.", ":")
_MARKERS = "ox^sD"
# The browser draws the text, so any script shows. The salt makes ids repeat between runs.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "ojl", "font.size": 10}


def svg_of(plot: Plot) -> bytes:
    buffer = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _figure(plot).savefig(buffer, format="svg", bbox_inches="tight", metadata={"Date": None})
    return buffer.getvalue()


def _figure(plot: Plot) -> Figure:
    figure = Figure(figsize=(7, 3.8))
    axes = figure.subplots()
    for number, curve in enumerate(plot.curves):
        y = np.array(curve.y, dtype=float)
        look = number if curve.colour is None else curve.colour
        style = {"color": _COLOURS[look % len(_COLOURS)], "label": _literal(curve.label)}
        if curve.dots or len(y) == 1:
            size = 8 if curve.shape is None and len(y) < 10 else 4
            marker = _MARKERS[(number if curve.shape is None else curve.shape) % len(_MARKERS)]
            axes.plot(curve.x, y, marker, markersize=size, alpha=0.8, zorder=3, **style)
        else:
            axes.plot(curve.x, y, _LINES[look % len(_LINES)], linewidth=1.6, **style)
    axes.set(xlabel=_literal(plot.x_label), ylabel=_literal(plot.y_label))
    for name in plot.percent:
        getattr(axes, f"{name}axis").set_major_formatter(PercentFormatter(1))
    if "y" in plot.percent:
        # A flat line at 100% would otherwise get an axis that runs to 105%.
        low, high = axes.get_ylim()
        if axes.dataLim.y1 <= 1:
            axes.set_ylim(low, min(high, 1 + 0.04 * (1 - low)))
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    if plot.curves:
        axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)
    return figure


def _literal(text: str) -> str:
    """Matplotlib reads `$` as mathematics, and hides a label that starts with `_`."""
    printable = "".join(each if each.isprintable() else " " for each in text)
    return " " + printable.replace("$", r"\$")
