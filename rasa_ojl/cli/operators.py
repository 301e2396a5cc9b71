"""`rasa ojl operators`."""

import argparse
import os
import sys
import time

from rasa_ojl.cli import common


def register(command: common.Register) -> None:
    parser = command("operators", operators, "List, add or remove the console's operators.")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--add", metavar="NAME", help="Print a new token for this operator.")
    change.add_argument("--remove", metavar="NAME", help="Stop this operator's token working.")
    for add in (common.add_yes, common.add_operator, common.add_json):
        add(parser)


def operators(args: argparse.Namespace) -> None:
    if args.add is not None:
        _add(args)
    elif args.remove is not None:
        _remove(args)
    else:
        _list(args)


def _add(args: argparse.Namespace) -> None:
    from rasa_ojl.store import operators as store

    database, _ = common.open_store()
    with database.read() as connection:
        known = store.find(connection, args.add)
    if known and not common.confirm(f"{known} has a token already. Replace it?", args):
        return print("Nothing was changed.")
    with database.write() as write:
        name, token = store.add(write, args.add, common.operator_of(args))
    _after_change(name)
    if args.json:
        return common.print_json({"name": name, "token": token})
    print(f"{name} signs in at /ojl with this token. It is not shown again.\n{token}")


def _remove(args: argparse.Namespace) -> None:
    from rasa_ojl.store import operators as store

    database, _ = common.open_store()
    with database.read() as connection:
        known = store.find(connection, args.remove)
    if known and not common.confirm(f"Remove {known}?", args):
        return print("Nothing was changed.")
    with database.write() as write:
        name = store.remove(write, args.remove, common.operator_of(args))
    _after_change(name)
    common.print_json({"removed": name}) if args.json else print(f"{name}'s token has stopped.")


def _after_change(name: str) -> None:
    from rasa_ojl.store.operators import ADMIN, TOKEN_FILE

    if name == ADMIN:
        TOKEN_FILE.unlink(missing_ok=True)
        if os.environ.get("OJL_TOKEN"):
            print(f"OJL_TOKEN still signs in as {ADMIN}, until it is unset.", file=sys.stderr)


def _list(args: argparse.Namespace) -> None:
    from rasa_ojl.store import operators as store

    with common.open_store()[0].read() as connection:
        found = store.names(connection)
    if args.json:
        common.print_json(found)
    elif found:
        rows = [(e["name"], time.strftime("%F", time.localtime(e["created_at"]))) for e in found]
        common.print_table("Operators", ["Name", "Added"], rows)
    else:
        print("No operators yet. Add one with `rasa ojl operators --add NAME`.")
