"""Reads a sheet as spreadsheets save it: any usual separator, with titles and blank rows."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rasa_ojl.errors import DataError, LimitError
from rasa_ojl.text import fold

MAX_BYTES, MAX_ROWS = 10_000_000, 20_000
QUESTION, ANSWER, MENTION, TYPE = "question", "answer", "mention", "type"

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_NAMES = {
    QUESTION: ("question", "q"),
    ANSWER: ("answer", "a", "response", "reply"),
    MENTION: ("mention",),
    TYPE: ("type", "entity", "entitytype"),
}
_COLUMNS = {name + end: c for c, names in _NAMES.items() for name in names for end in ("", "s")}
_FORMULA_ERRORS = ("#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!")
_RESAVE = 'Save it as "CSV UTF-8", or name its encoding with --encoding (such as cp1252 or utf-16).'


class Row(NamedTuple):
    line: int
    cells: tuple[str, ...]
    fault: str | None = None


@dataclass(frozen=True)
class Sheet:
    columns: tuple[str, ...]
    """Question and answer; mention and type; or mention alone."""
    rows: list[Row]


def read_text(path: Path, encoding: str) -> str:
    try:
        with path.open(encoding=encoding) as file:
            text = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(f"Cannot read {path} ({error.strerror}). Check the path.") from None
    except LookupError:
        raise DataError(f"There is no encoding '{encoding}'. Correct --encoding.") from None
    except UnicodeError:
        raise DataError(
            f"{path} is not text in {encoding.removesuffix('-sig')}. {_RESAVE}"
        ) from None
    if len(text) > MAX_BYTES:
        raise LimitError(f"{path} is over {MAX_BYTES // 10**6} MB. Split it.")
    if "\0" in text:
        raise DataError(f"{path} is not plain text. {_RESAVE}")
    return text


def parse(text: str, name: str, one_type: bool = False) -> Sheet:
    """With `one_type` the sheet is a list of mentions, and needs no header."""
    layouts = [(MENTION,)] if one_type else [(QUESTION, ANSWER), (MENTION, TYPE)]
    header = _find_header(text, layouts)
    if header is None and not one_type:
        raise DataError(
            f"{name} has no header row. Name its columns question and answer, or mention and "
            "type; or give --type for a plain list of mentions."
        )
    line, separator, columns, titles = header or (0, "\t", (MENTION,), [MENTION])
    if twice := [column for column in columns if titles.count(column) > 1]:
        raise DataError(f"{name}, line {line}: two columns are the {twice[0]}. Rename one.")
    if one_type and TYPE in titles:
        raise DataError(f"{name} has a column of types. Leave out --type.")
    # A list of one column is not quoted unless it has to be, and its commas separate nothing.
    separator = separator if len(titles) > 1 else "\t"
    rows = []
    for number, cells in _records(text, separator, name, after=line):
        if any(cells) and [_COLUMNS.get(_letters(cell)) for cell in cells] != titles:
            padded = cells + [""] * len(titles)
            own = tuple(padded[titles.index(column)] for column in columns)
            rows.append(Row(number, own, _fault(columns, own, any(cells[len(titles) :]))))
        if len(rows) > MAX_ROWS:
            raise LimitError(f"{name} has over {MAX_ROWS:,} rows. Split it.")
    if not rows:
        raise DataError(f"{name} has no rows to import. Check that it is the right file.")
    return Sheet(columns, rows)


def _find_header(text: str, layouts: Sequence[tuple[str, ...]]) -> tuple | None:
    for line, content in enumerate(islice(StringIO(text), _HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([content[: csv.field_size_limit()]], delimiter=separator))
            titles = [_COLUMNS.get(_letters(cell)) for cell in cells]
            for columns in layouts:
                if set(columns) <= set(titles):
                    return line, separator, columns, titles
    return None


def _letters(cell: str) -> str:
    """Blind to case, spacing and decoration, but not to a separator that was left unsplit."""
    return "".join(c for c in fold(cell[:100]) if c.isalnum() or c in _SEPARATORS)


def _records(text: str, separator: str, name: str, after: int) -> Iterator[tuple[int, list[str]]]:
    lines = islice(StringIO(text), after, None)
    # Strict, because an unclosed quote would otherwise swallow the rows that follow it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = after + 1
    try:
        for cells in reader:
            yield start, [cell.strip() for cell in cells]
            start = after + reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{name}, line {start}: a cell's quotes do not match, or it is too long ({error}). "
            'Put the whole cell in quotes, and write a quote inside it as "".'
        ) from None


def _fault(columns: tuple[str, ...], cells: tuple[str, ...], overflows: bool) -> str | None:
    if overflows:
        return "it has more cells than the header; put quotes around a cell that holds a separator"
    for column, cell in zip(columns, cells, strict=True):
        if not cell:
            return f"it has no {column}"
        if cell in _FORMULA_ERRORS:
            return f"its {column} is the spreadsheet error {cell}"
    return None
