"""Text files that are edited in memory, shown as a diff, and then written all together."""

import difflib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from rasa_ojl.errors import DataError

EXPORT_HEADER = "# Written by `rasa ojl export`, which replaces this file each time."
_SECRET = re.compile(
    r"(?i)((?:password|secret|token|key|verify|authorization)[\w-]*['\"]?:[ \t]*)\S.*"
    r"|(://)[^/\s]*(?=@)"
)


class TextFile:
    """`original` is None for a file that is yet to be made. Line ends and a BOM are kept."""

    def __init__(self, path: Path, holds_secrets: bool = False) -> None:
        self.path, self._holds_secrets = path, holds_secrets
        try:
            self.original = path.read_bytes().decode() if path.exists() else None
        except OSError as error:
            raise DataError(f"Cannot read {path} ({error.strerror}). Check the path.") from None
        except UnicodeDecodeError:
            raise DataError(f"{path} is not UTF-8, which Rasa needs. Save it as UTF-8.") from None
        self.text = self.original or ""
        self.newline = "\r\n" if "\r\n" in self.text else "\n"

    @property
    def changed(self) -> bool:
        return self.text != (self.original or "")

    @property
    def is_export(self) -> bool:
        return self.text.lstrip("\ufeff").startswith(EXPORT_HEADER)

    def appended(self, block: str) -> str:
        """The text, a blank line, and `block`."""
        text = self.text
        while text.strip("\ufeff") and not text.endswith(("\n\n", "\n\r\n")):
            text += self.newline
        return text + block.replace("\n", self.newline)

    def diff(self) -> Iterator[str]:
        """Secrets are masked, since this ends up in terminals and build logs."""
        before = "/dev/null" if self.original is None else str(self.path)
        old, new = (self.original or "").splitlines(), self.text.splitlines()
        context = 0 if self._holds_secrets else 2
        for line in difflib.unified_diff(old, new, before, str(self.path), n=context, lineterm=""):
            yield _SECRET.sub(r"\1\2***", line) if self._holds_secrets else line


def write_all(files: Sequence[TextFile]) -> None:
    """Nothing is replaced until every file has been written beside its place."""
    staged: list[tuple[Path, Path]] = []
    try:
        for file in files:
            target = file.path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
            draft.touch()
            staged.append((draft, target))
            if target.exists():
                shutil.copymode(target, draft)
            draft.write_bytes(file.text.encode())
    except OSError as error:
        for draft, _ in staged:
            draft.unlink()
        raise DataError(
            f"Cannot write {file.path} ({error.strerror}), so nothing was changed. "
            "Make it and its folder writable."
        ) from None
    for draft, target in staged:
        draft.replace(target)
