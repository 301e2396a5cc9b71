"""`rasa ojl rollback`, `withdraw` and `audit`."""

import argparse
import re
import time
from datetime import datetime
from typing import TYPE_CHECKING, Any

from rasa_ojl.cli import common, forget
from rasa_ojl.errors import DataError

if TYPE_CHECKING:
    from rasa_ojl.learning.undo import Scope

_MODELS = ("slots", "intents", "responses")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}


def register(command: common.Register) -> None:
    parser = command("rollback", rollback, "Serve an earlier version of a model.")
    parser.add_argument("number", type=int, nargs="?", metavar="VERSION", help="Default: the last.")
    parser.add_argument("--model", choices=_MODELS, help="Default: the one that changed last.")
    for add in (common.add_yes, common.add_operator, common.add_json):
        add(parser)

    parser = command("withdraw", withdraw, "Take back lessons, or all from a sender or a period.")
    parser.add_argument("lessons", type=int, nargs="*", metavar="LESSON")
    for add in (_add_scope, common.add_yes, common.add_operator, common.add_json):
        add(parser)

    forget.register(command)

    parser = command("audit", audit, "List who taught, approved and withdrew what.")
    parser.add_argument("--lesson", type=int, help="Only this lesson.")
    parser.add_argument("--limit", type=int, default=100, help="Default: the newest 100.")
    for add in (_add_scope, common.add_json):
        add(parser)


def _add_scope(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sender", help="Only this sender's.")
    parser.add_argument(
        "--since", metavar="TIME", help="2031-05-17, 2031-05-17T14:30, or 2h (ago)."
    )
    parser.add_argument("--until", metavar="TIME", help="Up to, but not including, this time.")


def _scope(args: argparse.Namespace) -> "Scope":
    from rasa_ojl.learning.undo import Scope

    scope = Scope(args.sender, _moment(args.since), _moment(args.until))
    if scope.since is not None and scope.until is not None and scope.since >= scope.until:
        raise DataError("--since is not before --until. Swap them.")
    return scope


def _moment(text: str | None) -> float | None:
    """A time with no zone is local, as `audit` prints it."""
    if text is None:
        return None
    if ago := re.fullmatch(r"(\d{1,9}) ?([smhd])", text.strip()):
        return time.time() - int(ago[1]) * _SECONDS[ago[2]]
    try:
        return datetime.fromisoformat(text.strip().replace("Z", "+00:00")).timestamp()
    except ValueError:
        raise DataError(
            f"{text!r} is not a time. Write 2031-05-17, 2031-05-17T14:30, or an age such as 2h."
        ) from None


def rollback(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.undo import roll_back
    from rasa_ojl.store import versions

    database, _ = common.open_store()
    with database.read() as connection:
        families = [versions.history(connection, model) for model in versions.MODELS]
    learned = [v for family in families for v in family[1:] if v.files]
    if args.number is None:
        learned = [version for version in learned if version.status == versions.SERVING]
    elif not args.model and len({version.model for version in learned}) > 1:
        raise DataError("Several models have versions. Say which to roll back, with --model.")
    if not (args.model or learned):
        raise DataError("No learned version is serving, so there is nothing to roll back.")
    model = args.model or max(learned, key=lambda version: version.id).model
    version = roll_back(database, model, args.number, common.operator_of(args))
    if args.json:
        return common.print_json({"model": model, "version": version.number})
    print(f"Version {version.number} of the {model} model is serving.")
    print("Shared lessons still apply. To take one back, use `rasa ojl withdraw`.")


def withdraw(args: argparse.Namespace) -> None:
    from rasa_ojl.learning import undo

    scope, operator = _scope(args), common.operator_of(args)
    if bool(args.lessons) == bool(scope.evidence):
        raise DataError("Give either lesson numbers, or any of --sender, --since and --until.")
    database, config = common.open_store()
    if args.lessons:
        undo.withdraw(database, args.lessons, operator)
        outcome = {"withdrawn": sorted(set(args.lessons)), "pending": [], "shared": []}
    else:
        count = undo.count_taught(database, scope)
        if count and not common.confirm(f"Withdraw what was taught for {count} lessons?", args):
            return print("Nothing was withdrawn.")
        outcome = undo.withdraw_taught(database, config, scope, operator)
    if args.json:
        return common.print_json(outcome)
    print(f"Lessons withdrawn: {len(outcome['withdrawn'])}.")
    for status, fate in (("pending", "Kept for their other authors"), ("shared", "Still shared")):
        if outcome[status]:
            print(f"{fate}, as others taught them too: {' '.join(map(str, outcome[status]))}")


def audit(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.undo import trail

    if args.limit < 1:
        raise DataError("--limit has to be at least 1.")
    entries = trail(common.open_store()[0], _scope(args), args.lesson, args.limit)
    if args.json:
        return common.print_json(entries)
    if not entries:
        return print("Nothing is on record.")
    columns = ["Time", "Who", "Action", "Lesson", "Kind", "Now", "Text"]
    common.print_table("Newest first", columns, map(_row, entries))


def _row(entry: dict[str, Any]) -> list[Any]:
    moment = datetime.fromtimestamp(entry["time"]).isoformat(timespec="seconds")
    middle = (entry[name] for name in ("who", "action", "lesson", "kind", "status"))
    return [moment, *middle, entry["text"] or entry["detail"]]
