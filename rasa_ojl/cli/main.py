"""Builds the `ojl` command, for `rasa ojl` and for the `rasa-ojl` script.

Every run of `rasa` imports this module, so each command imports what it needs when it runs.
"""

import argparse
import gc
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from rasa_ojl.cli import (
    add,
    doctor,
    inbox,
    init,
    models,
    operators,
    review,
    run,
    simulate,
    transfer,
    undo,
    worker,
)
from rasa_ojl.errors import OjlError

_COMMANDS = (
    init,
    add,
    doctor,
    run,
    simulate,
    models,
    inbox,
    review,
    operators,
    undo,
    transfer,
    worker,
)
_HELP = "Lets an assistant learn on the job."


def add_commands(parser: argparse.ArgumentParser, parents: Sequence[Any]) -> None:
    parser.set_defaults(func=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, handler: Callable, help: str) -> argparse.ArgumentParser:
        own = commands.add_parser(
            name, help=help, description=help, parents=parents, conflict_handler="resolve"
        )
        own.set_defaults(func=partial(_run, handler))
        return own

    for module in _COMMANDS:
        module.register(command)


def _run(handler: Callable[[argparse.Namespace], None], args: argparse.Namespace) -> None:
    # Rasa shows these, and its own dependencies raise dozens.
    warnings.filterwarnings("ignore", category=DeprecationWarning)
    # Or the collector goes through all that Rasa has imported, now and again on exit.
    gc.freeze()
    try:
        handler(args)
        sys.stdout.flush()
    except OjlError as error:
        sys.exit(f"Error: {error}")
    except BrokenPipeError:  # As in `rasa ojl inbox | head`. Python would flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def refine_cli(subparsers: Any, parent_parsers: Sequence[Any]) -> None:
    add_commands(subparsers.add_parser("ojl", help=_HELP, description=_HELP), parent_parsers)


def main() -> None:
    parser = argparse.ArgumentParser(prog="rasa-ojl", description=_HELP)
    add_commands(parser, [])
    sys.path.insert(1, os.getcwd())
    args = parser.parse_args()
    args.func(args)
