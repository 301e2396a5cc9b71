"""`rasa ojl forget`."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rasa_ojl.cli import common
from rasa_ojl.errors import OjlError, SettingError, StoreError

_ENDPOINTS = "endpoints.yml"
_ELSEWHERE = [
    "earlier exports, and Rasa models trained on them",
    "backups, and what the event broker, the ticket webhook and the channel have received",
]


def register(command: common.Register) -> None:
    parser = command("forget", forget, "Erase a sender, and rebuild the models that they taught.")
    parser.add_argument("sender", metavar="SENDER")
    parser.add_argument("--endpoints", default=_ENDPOINTS, help="Names the tracker store.")
    for add in (common.add_yes, common.add_operator, common.add_json):
        add(parser)


def forget(args: argparse.Namespace) -> None:
    from rasa_ojl.learning import forgetting
    from rasa_ojl.learning.job import describe, train_due

    database, config = common.open_store()
    tracker_store = _tracker_store_settings(args.endpoints)
    if not common.confirm(f"Erase everything from {common.plain(args.sender)}, for good?", args):
        return print("Nothing was erased.")
    done = forgetting.forget(database, config, args.sender, common.operator_of(args))
    try:
        remains = _delete_conversation(tracker_store, args.sender)
    finally:
        database.erase_free_pages()
    remains += [f"the export {path}" for path in done.exports] + _ELSEWHERE
    if database.path is None:
        remains.append("PostgreSQL's write-ahead log, until it is recycled")
    if not args.json:
        print(f"Erased: {done.lessons} lessons, {done.tickets} tickets, {done.checks} checks.")
        if done.kept:
            print(f"Kept without their support, as others taught them too: {done.kept} lessons.")
        print(
            "Out of reach:", *(f"  {common.plain(each)}" for each in remains), sep="\n", flush=True
        )
    made = [describe(version) for version in train_due(database, config.retraining)]
    if args.json:
        return common.print_json(asdict(done) | {"out_of_reach": remains, "versions": made})
    print("\n".join(made) or "No model had to be trained again.")


def _tracker_store_settings(path: str) -> dict[str, Any]:
    from rasa.shared.exceptions import RasaException
    from rasa.shared.utils.io import read_config_file

    if not Path(path).exists():
        if path != _ENDPOINTS:
            raise SettingError(f"There is no file {path}. Correct --endpoints.")
        return {}
    try:
        settings = read_config_file(path).get("tracker_store") or {}
    except RasaException as error:
        cause = str(error).strip().partition("\n")[0]
        raise SettingError(f"Cannot read {path} ({cause}). Nothing was erased.") from None
    wraps = "LearningTrackerStore" in str(settings.get("type"))
    return (settings.get("store") or {}) if wraps else settings


def _delete_conversation(settings: dict[str, Any], sender: str) -> list[str]:
    """Returns what is left of it."""
    from rasa_ojl.server import conversations
    from rasa_ojl.store.engines import erase_free_pages

    kind = str(settings.get("type") or "in_memory").lower()
    if "inmemory" in kind.replace("_", ""):
        return ["the conversation in a running server's memory, until it is next read"]
    if kind not in ("sql", "redis"):
        return [f"the conversation in the tracker store ({settings['type']}): delete it there"]
    try:
        store = conversations.open_wrapped(settings)
        conversations.delete(store, sender)
        if kind == "redis":
            return ["Redis's snapshot and append-only file, until they are rewritten"]
        if store.engine.dialect.name != "sqlite":
            # Rewriting a table of all conversations would stop chat for too long.
            return ["the free pages of the tracker store's table `events`, until it is rewritten"]
        erase_free_pages(store.engine, ())
    except OjlError:
        raise
    except Exception as error:  # Each store has a client with errors of its own.
        raise StoreError(
            f"The lessons and tickets are erased, but the tracker store ({kind}) failed with "
            f"{type(error).__name__}. Check that it is up, and run this again."
        ) from None
    return []
