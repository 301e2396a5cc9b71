"""What a simulation found, and the files that show it."""

from rasa_ojl.simulation.report.progress import Advance, progress
from rasa_ojl.simulation.report.records import Curve, Plot, Report, Table

__all__ = ["Advance", "Curve", "Plot", "Report", "Table", "progress"]
