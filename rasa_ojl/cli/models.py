"""`rasa ojl status` and `rasa ojl retrain`."""

import argparse
from typing import Any

from rasa_ojl.cli import common
from rasa_ojl.errors import ModelError


def register(command: common.Register) -> None:
    common.add_json(command("status", status, "Show what is learned, serving and waiting."))
    command("retrain", retrain, "Fine-tune now on the shared lessons, whatever the triggers say.")


def status(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.status import status

    (common.print_json if args.json else _print_status)(status(*common.open_store()))


def _print_status(found: dict[str, Any]) -> None:
    print(f"Store: {found['store']}")
    print(f"Learner: {'running' if found['learner_running'] else 'not running'}")
    for name, model in found["models"].items():
        new = ", ".join(
            f"{n}/{model['thresholds'][kind]} {kind}s" for kind, n in model["new_lessons"].items()
        )
        memory = f"; {model['memory']} shared lessons in memory" if "memory" in model else ""
        print(
            f"Model {name}: version {model['version']} on base {model['base']}; new: {new}{memory}"
        )
        for version in model["versions"][1:][-5:]:
            scores = ", ".join(
                f"{key} {value}" for key, value in version["scores"].items() if value != []
            )
            print(f"  version {version['number']}: {version['status']} ({scores})")
    if not found["models"]:
        print("Models: none served yet. Start the assistant with `rasa ojl run`.")
    for standing, counts in found["lessons"].items():
        print(f"Lessons {standing}: {', '.join(f'{n} {kind}s' for kind, n in counts.items())}")
    print(f"Open tickets: {found['open_tickets']}; answers to check: {found['waiting_checks']}")
    error = found["checked_error"]
    figure = "{error:.1%} (95% interval {low:.1%} to {high:.1%}, {checks} checks)".format(**error)
    print(f"Checked error: {figure if error['checks'] else 'unknown (0% to 100%, no checks yet)'}")


def retrain(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.job import describe, train_due
    from rasa_ojl.store import versions

    database, config = common.open_store()
    with database.read() as connection:
        if not any(versions.current_base(connection, model) for model in versions.MODELS):
            raise ModelError("No model has been served yet. Start one with `rasa ojl run` first.")
    made = train_due(database, config.retraining, force=True)
    print("\n".join(map(describe, made)) or "There are no new shared lessons to learn.")
