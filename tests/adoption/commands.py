"""Runs the commands in this process, in the current folder."""

import argparse
import json
import shutil
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from uuid import uuid4

from ruamel.yaml import YAML

from rasa_ojl.cli import add, doctor, transfer
from rasa_ojl.learning import teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.review import Review
from rasa_ojl.records import Query
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Database


def copy_diner(parent):
    return Path(shutil.copytree(Path(__file__).parent / "diner", parent / "diner"))


def ojl(*words):
    """Returns what was printed. Errors are raised."""
    parser = argparse.ArgumentParser()
    commands = parser.add_subparsers()

    def command(name, handler, help):
        own = commands.add_parser(name)
        own.set_defaults(handler=handler)
        return own

    for module in (add, doctor, transfer):
        module.register(command)
    args = parser.parse_args(map(str, words))
    with redirect_stdout(StringIO()) as output:
        try:
            args.handler(args)
        except SystemExit as stop:
            output.write("" if "--json" in words else f"exit {stop.code}")
    return output.getvalue()


def ojl_json(*words):
    return json.loads(ojl(*words, "--json"))


def load(path):
    """Every scalar is a string, as it is written."""
    return YAML(typ="base").load(Path(path))


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def source():
    return lessons.Source("ann", uuid4().hex, lessons.OPERATOR)


def teach(question, answer, history=(), database=None, **case):
    """Returns the id of the answer's lesson."""
    with (database or Database()).write() as write:
        asked = Case(Query(question, history), **case)
        label = teaching.teach_text(write, asked, answer, source(), "olga").label
    return int(label.partition("/")[2])


def share(draft):
    with Database().write() as write:
        return teaching.approve(write, draft, source(), "olga")


def review():
    return Review(Database(), "olga")


def queue():
    """Oldest first."""
    return review().queue(1000)["lessons"][::-1]
