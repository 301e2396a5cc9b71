"""What the commands share: opening the store, asking, and printing."""

import argparse
import getpass
import json
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rasa_ojl.errors import OjlError

if TYPE_CHECKING:
    from rasa_ojl.learning.config import Config
    from rasa_ojl.store.database import Database

Register = Callable[[str, Callable[[argparse.Namespace], None], str], argparse.ArgumentParser]


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="Print JSON.")


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="Do not ask for confirmation.")


def add_operator(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--operator", metavar="NAME", help="Who is acting. Default: your login.")


def operator_of(args: argparse.Namespace) -> str:
    return args.operator or getpass.getuser()


def open_store() -> tuple["Database", "Config"]:
    """The store of the assistant in this folder. It is never created outside an assistant."""
    from pathlib import Path

    from rasa_ojl.learning.config import load_config
    from rasa_ojl.store.database import Database

    database = Database()
    if not database.exists and not any(Path().glob("config*.y*ml")):
        raise OjlError("There is no assistant here. Go to its folder, or run `rasa ojl init DIR`.")
    return database, load_config()


def confirm(question: str, args: argparse.Namespace) -> bool:
    if args.yes:
        return True
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        raise OjlError("Nobody is there to confirm, so nothing was done. Add --yes.") from None


def plain(value: Any) -> str:
    """Users' text, with no control character that a terminal would obey."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in str(value))


def print_json(data: Any) -> None:
    json.dump(data, sys.stdout, indent=2)
    print()


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headers = (Column(name, overflow="fold") for name in columns)
    table = Table(*headers, title=title, title_justify="left", box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
