"""Dialogues as a stream of questions with known replies."""

import codecs
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rasa_ojl.errors import DataError
from rasa_ojl.records import Query, Turn

MAX_HISTORY = 50
"""Past messages that a query carries, as in the code of Wang et al. (2019)."""

_FORM = 'Write one {"turns": [{"user": "...", "bot": "..."}]} a line, in UTF-8.'


@dataclass(frozen=True)
class Exchange:
    """A user's message and the right reply to it."""

    user: str
    bot: str


Dialogue = tuple[Exchange, ...]


def read_dialogues(path: str | Path) -> list[Dialogue]:
    """Reads a JSONL file with one dialogue a line."""
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. Name a JSONL file.") from error
    dialogues = []
    # Split as bytes, because `str.splitlines` also cuts at characters that JSON strings may hold.
    for number, line in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if line.strip():
            try:
                dialogues.append(_dialogue(line))
            except ValueError as error:
                raise DataError(f"{path}, line {number}: {error}. {_FORM}") from error
    if not dialogues:
        raise DataError(f"{path} holds no dialogues. {_FORM}")
    return dialogues


def turns_of(dialogues: Iterable[Dialogue]) -> Iterator[tuple[Query, str]]:
    """Each user's message with the dialogue before it, and the right reply."""
    for dialogue in dialogues:
        history: tuple[Turn, ...] = ()
        for exchange in dialogue:
            yield Query(exchange.user, history), exchange.bot
            history += (Turn("user", exchange.user), Turn("bot", exchange.bot))
            history = history[-MAX_HISTORY:]


def _dialogue(line: bytes) -> Dialogue:
    try:
        record = json.loads(line.decode("utf-8"))
    except UnicodeDecodeError as error:
        raise ValueError("not UTF-8 text") from error
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON ({error.msg}, column {error.colno})") from error
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    turns = record.get("turns") if isinstance(record, dict) else None
    if not isinstance(turns, list) or not turns:
        raise ValueError('"turns" is missing, empty or not a list')
    return tuple(_exchange(turn, number) for number, turn in enumerate(turns, 1))


def _exchange(turn: object, number: int) -> Exchange:
    if not isinstance(turn, dict):
        raise ValueError(f"turn {number} is not an object")
    for speaker in ("user", "bot"):
        if not isinstance(turn.get(speaker), str):
            raise ValueError(f'turn {number} has no "{speaker}" text')
    # A user may be silent while the bot goes on, but an empty reply cannot be taught.
    if not turn["bot"].strip():
        raise ValueError(f'turn {number} has an empty "bot" text')
    return Exchange(turn["user"], turn["bot"])
