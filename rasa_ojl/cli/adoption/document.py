"""Edits a YAML file, and leaves every line that the edit is not about as it was.

Dumping a file again would re-indent and re-wrap it, so new lines are spliced in at the positions
that ruamel.yaml reports. The result is parsed to check it. Where a splice cannot work, as in
`[a, b]` lists, the file is dumped after all, which still keeps comments and order.
"""

import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML, SafeConstructor, YAMLError

from rasa_ojl.cli.adoption.files import TextFile
from rasa_ojl.cli.starter import yaml
from rasa_ojl.errors import DataError

_EMPTY_VALUE = re.compile(r":[ \t]+(null|~|\[ *\]|\{ *\})")


class _Unexpanded(SafeConstructor):
    """Once Rasa is imported, ruamel.yaml would replace `${NAME}` from the environment."""


_Unexpanded.add_constructor("!env_var", SafeConstructor.construct_scalar)


def _reader() -> Any:
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = _Unexpanded
    return reader


def dumped(data: Any) -> str:
    stream = StringIO()
    yaml().dump(data, stream)
    return stream.getvalue()


class _Section(NamedTuple):
    """Line numbers of a top-level key, and where each of its items ends."""

    key: int
    starts: list[int]
    ends: list[int]
    indent: str


class Document(TextFile):
    def __init__(self, path: Path, holds_secrets: bool = False) -> None:
        super().__init__(path, holds_secrets)
        try:
            self.data: dict[str, Any] = _reader().load(self.text) or {}
        except YAMLError as error:
            # Its own message quotes the file, and with it perhaps a password.
            mark = getattr(error, "problem_mark", None)
            where = f", line {mark.line + 1}," if mark else ""
            cause = str(getattr(error, "problem", "")).partition(" with value")[0]
            raise DataError(
                f"{path}{where} is not valid YAML ({cause or 'a control character'}). Correct it."
            ) from None
        if not isinstance(self.data, dict):
            raise DataError(f"{path} does not consist of `key: value` lines. Correct it.")

    def section(self, key: str, kind: type) -> Any:
        """The list or dict under a top-level key; an empty one if there is none."""
        found = self.data.get(key) or kind()
        if not isinstance(found, kind):
            shape = "a list" if kind is list else "`key: value` lines"
            raise DataError(f"{self.path}: '{key}' has to hold {shape}. Correct it.")
        return found

    def add_key(self, key: str, value: Any, comment: str = "") -> None:
        text = self.appended((comment and f"# {comment}\n") + dumped({key: value}))
        self._commit(text, lambda data: data.update({key: value}))

    def insert(self, key: str, items: Any, at: int | None = None) -> None:
        """Adds to the list or dict under a top-level key, by default at its end."""
        if not items:
            return
        if key not in self.data:
            return self.add_key(key, items)
        lines, section = self._lines(), self._locate(key)
        at = len(section.ends) if at is None else at
        if not section.ends:
            lines[section.key] = _EMPTY_VALUE.sub(":", lines[section.key], count=1)
        position = [section.key + 1, *section.ends][at]
        lines.insert(position, self._block(items, section.indent))

        def change(data: Any) -> None:
            if not data[key]:
                data[key] = items
            elif isinstance(items, dict):
                data[key].update(items)
            else:
                for item in reversed(items):
                    data[key].insert(at, item)

        self._commit("".join(lines), change)

    def comment_out(self, key: str, index: int) -> None:
        """Takes an item from a list that has others, and keeps its settings for reference."""
        lines, section = self._lines(), self._locate(key)
        for number in range(section.starts[index], section.ends[index]):
            if lines[number].strip():
                lines[number] = f"{section.indent}# {lines[number].removeprefix(section.indent)}"
        self._commit("".join(lines), lambda data: data[key].pop(index))

    def wrap(self, key: str, outer: dict[str, Any], under: str) -> None:
        """Moves what `key` holds one level down, to `under`, and puts `outer` beside that."""
        lines, section = self._lines(), self._locate(key)
        for number in range(section.key + 1, section.ends[-1]):
            if lines[number].strip():
                lines[number] = section.indent + lines[number]
        lines.insert(section.key + 1, self._block({**outer, under: None}, section.indent))
        self._commit("".join(lines), lambda data: data.update({key: {**outer, under: data[key]}}))

    def _lines(self) -> list[str]:
        ended = self.text if self.text.endswith("\n") else self.text + self.newline
        return [f"{line}\n" for line in ended.split("\n")[:-1]]

    def _block(self, items: Any, indent: str) -> str:
        block = textwrap.indent(textwrap.dedent(dumped({"_": items}).partition("\n")[2]), indent)
        return block.replace("\n", self.newline)

    def _locate(self, key: str) -> _Section:
        lines, pairs = self._lines(), _reader().compose(self.text).value

        def line_of(node: Any) -> int:
            return self.text.count("\n", 0, node.start_mark.index)

        keys = [line_of(name) for name, _ in pairs] + [len(lines)]
        index = next((i for i, (name, _) in enumerate(pairs) if name.value == key), None)
        if index is None:
            raise DataError(f"{self.path} gets '{key}' from a `<<` merge. Write it out in full.")
        items = pairs[index][1].value if self.data[key] else []
        starts = [line_of(item[0] if isinstance(item, tuple) else item) for item in items]
        indent = " " * _depth(lines[starts[0]]) if starts else "  "
        ends = [*starts[1:], keys[index + 1]] if starts else []
        for number, start in enumerate(starts):
            # Blank lines and outer comments belong to what follows.
            while ends[number] > start + 1 and _is_filler(lines[ends[number] - 1], len(indent)):
                ends[number] -= 1
        return _Section(keys[index], starts, ends, indent)

    def _commit(self, spliced: str, change: Callable[[Any], Any]) -> None:
        wanted = deepcopy(self.data)
        change(wanted)
        for attempt in (lambda: spliced, lambda: self._dumped_after(change)):
            with suppress(YAMLError):
                if (data := _reader().load(text := attempt())) == wanted:
                    self.text, self.data = text, data
                    return
        raise DataError(f"Cannot edit {self.path} safely. Write it in YAML's plain block style.")

    def _dumped_after(self, change: Callable[[Any], Any]) -> str:
        tree = yaml().load(self.text.replace("\r\n", "\n")) or {}
        change(tree)
        mark = "\ufeff" if self.text.startswith("\ufeff") else ""
        return mark + dumped(tree).replace("\n", self.newline)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _is_filler(line: str, depth: int) -> bool:
    return not line.strip() or (line.lstrip().startswith("#") and _depth(line) <= depth)
