"""The report's tables, which include the paper's Tables 2 to 6."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from rasa_ojl.simulation.report import Table
from rasa_ojl.simulation.report.records import Cell
from rasa_ojl.simulation.responses.findings import Findings
from rasa_ojl.simulation.responses.plan import ABLATIONS, DEFAULT, PAPER, RIVALS, SUPERVISED

_STREAM_COLUMNS = {
    "Right when answering": "course.whole.accuracy_answered",
    "Human share": "course.whole.human_share",
    "Human turns": "course.whole.human_turns",
    "Right, last tenth": "course.last_tenth.accuracy_answered",
    "Human, last tenth": "course.last_tenth.human_share",
    "Answer among 5 suggested": "course.whole.suggested",
}
_STREAM_FORMATS = dict.fromkeys(_STREAM_COLUMNS, ".2%") | {"Human turns": ",.0f"}

Row = tuple[str, str, str]
"""A row's name, its system, and the part of the result that it shows."""


def tables_of(found: Findings) -> list[Table]:
    """Leaves out those that none of the chosen systems has a row in."""
    tables = [_stream(found), _seeds(found)]
    if len(found.tasks) > 1:
        tables += _shift(found)
    if found.systems(found.last_task, "test"):
        tables += _from_nothing(found)
    return [table for table in tables if table.rows]


def _stream(found: Findings) -> Table:
    task = found.last_task
    systems = found.systems(task, "course")
    notes = ["Human turns are deferrals and checks. Suggestions are counted on deferred turns."]
    if rivals := [each for each in systems if each in RIVALS]:
        notes.append(f"Given as many human turns as the default took: {', '.join(rivals)}.")
    if any(each in ABLATIONS for each in systems):
        notes.append("A paper-* system has only the refusal test that it names.")
    rows = [
        [system, *(found.figure(system, task, path) for path in _STREAM_COLUMNS.values())]
        for system in systems
    ]
    title = f"Learning {task} from nothing"
    columns = ["System", *_STREAM_COLUMNS]
    return Table("stream", title, columns, rows, " ".join(notes), _STREAM_FORMATS)


def _seeds(found: Findings) -> Table:
    rows: list[list[Cell]] = [
        [system, run.seed, *attrgetter(*_STREAM_COLUMNS.values())(run)]
        for system in (DEFAULT, PAPER)
        if len(runs := found.runs(system, found.last_task)) > 1
        for run in runs
    ]
    columns = ["System", "Seed", *_STREAM_COLUMNS]
    note = "Every other table gives the mean over these seeds."
    return Table("seeds", "The same, seed by seed", columns, rows, note, _STREAM_FORMATS)


def _shift(found: Findings) -> Iterator[Table]:
    tasks = found.tasks[:-1]
    baselines = [(each, each, "shifted_frozen") for each in SUPERVISED]
    online = [
        (f"{system}, {mode}", system, f"shifted_{mode}")
        for system in (PAPER, DEFAULT)
        for mode in ("frozen", "learning")
    ]
    setting = f"on the {found.last_task} test set, by training set"
    title = f"Table 2: right when answering {setting}"
    yield _by_task(found, "table_2", title, tasks, baselines + online, "accuracy_answered")
    title = f"Table 3: human share {setting}"
    yield _by_task(found, "table_3", title, tasks, online, "human_share")


def _from_nothing(found: Findings) -> Iterator[Table]:
    online, tasks = (PAPER, *ABLATIONS, DEFAULT), found.tasks
    tested = [(system, system, "test") for system in online]
    baselines = [(system, system, "test") for system in SUPERVISED]
    streamed = [(system, system, "course.whole") for system in online]
    title = "Table 4: right when answering on each test set, frozen"
    yield _by_task(found, "table_4", title, tasks, baselines + tested, "accuracy_answered")
    title = "Table 5: human share on each training set"
    yield _by_task(found, "table_5", title, tasks, streamed, "human_share")
    title = "Table 6: human share on each test set, frozen"
    yield _by_task(found, "table_6", title, tasks, tested, "human_share")


def _by_task(
    found: Findings, name: str, title: str, tasks: Sequence[str], rows: Sequence[Row], measure: str
) -> Table:
    cells = [
        [label, *(found.figure(system, task, f"{part}.{measure}") for task in tasks)]
        for label, system, part in rows
        if found.runs(system, tasks[-1])
    ]
    return Table(name, title, ["System", *tasks], cells, formats=dict.fromkeys(tasks, ".2%"))
