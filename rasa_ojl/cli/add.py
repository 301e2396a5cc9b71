"""`rasa ojl add`: puts the plugin into an assistant that already exists."""

import argparse
from pathlib import Path

from rasa_ojl.cli import common

_PATHS = {
    "config": "Default: config.yml.",
    "domain": "A file or a folder. Default: domain.yml, or else domain.",
    "data": "The folder of training data. Default: data.",
    "endpoints": "Default: endpoints.yml.",
    "credentials": "Default: credentials.yml.",
}


def register(command: common.Register) -> None:
    parser = command("add", add, "Add the plugin to the assistant in this folder.")
    add_all_paths(parser)
    parser.add_argument(
        "--keep-diet", action="store_true", help="Keep DIETClassifier and ResponseSelector."
    )
    parser.add_argument("--dry-run", action="store_true", help="Only show the changes.")
    common.add_yes(parser)


def add_paths(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(f"--{name}", type=Path, metavar="PATH", help=_PATHS[name])


def add_all_paths(parser: argparse.ArgumentParser) -> None:
    add_paths(parser, *_PATHS)
    parser.add_argument("--actions", default="actions", help="The assistant's own actions package.")


def add(args: argparse.Namespace) -> None:
    from rasa_ojl.cli.adoption.assistant import Assistant
    from rasa_ojl.cli.adoption.files import write_all
    from rasa_ojl.cli.adoption.pipeline import replaceable
    from rasa_ojl.cli.adoption.plan import plan

    assistant = Assistant(args)
    assistant.check()
    names = replaceable(assistant.config)
    question = f"Replace {names} with components that learn while they serve?"
    replace = (
        bool(names) and not args.keep_diet and (args.dry_run or common.confirm(question, args))
    )
    edits = plan(assistant, replace)
    if not edits.files:
        return print("Nothing to change: this assistant has the plugin.")
    for file in edits.files:
        print(*map(common.plain, file.diff()), "", sep="\n")
    for note in edits.notes:
        print(f"Note: {note}")
    if args.dry_run or not common.confirm(f"Write these {len(edits.files)} files?", args):
        return print("Nothing was changed.")
    write_all(edits.files)
    options = "".join(
        f" --{name} {path}"
        for name, usual in (("config", "config.yml"), ("domain", "domain.yml"), ("data", "data"))
        if (path := assistant.path(name)) != Path(usual)
    )
    print(f"Done. Start the assistant with:\n  rasa train{options} && rasa ojl run")
