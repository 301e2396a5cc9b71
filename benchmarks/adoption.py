"""Adds the plugin to stock assistants, and has each learn in a real server.

python -m benchmarks.adoption DATA [--epochs N] [--only NAME]

DATA holds `assistants/NAME/{domain.yml,data}`. Each gets the config of `rasa init` and actions that
do nothing; the assistant of `rasa init` is run as well. All work is done in temporary copies.
"""

import argparse
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from rasa.cli.utils import validate_files
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_ojl.cli.adoption.assistant import Assistant
from rasa_ojl.cli.common import print_table
from tests.servers import Server, ojl, rasa

INITIAL = Path(str(files("rasa"))) / "cli" / "initial_project"
QUESTION, ANSWER = "does your office have a bicycle rack outside", "Yes, by the side door."
UNSEEN = "zorblat"
STUBS = """from rasa_sdk import Action
from rasa_sdk.events import ActionExecuted, SessionStarted


def stub(name):
    begins = name == "action_session_start"
    events = [SessionStarted(), ActionExecuted("action_listen")] if begins else []

    class Stub(Action):
        def name(self):
            return name

        def run(self, dispatcher, tracker, domain):
            return list(events)

    return Stub


STUBS = [stub(name) for name in {names}]
"""


def prepare(source: Path, folder: Path) -> Assistant:
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755)
    shutil.copyfile(INITIAL / "config.yml", folder / "config.yml")
    stock = Assistant(argparse.Namespace(domain=folder / "domain.yml", data=folder / "data"))
    (folder / "actions").mkdir(exist_ok=True)
    names = sorted(stock.declared("actions"))
    (folder / "actions" / "stubs.py").write_text(STUBS.format(names=names))
    return stock


def validation(folder: Path) -> tuple[bool, set[str]]:
    """Whether the checks of `rasa data validate` fail, and their warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        importer = TrainingDataImporter.load_from_config(
            str(folder / "config.yml"), str(folder / "domain.yml"), [str(folder / "data")]
        )
        try:
            validate_files(fail_on_warnings=False, max_history=None, importer=importer)
            fails = False
        except SystemExit:
            fails = True
    return fails, {str(each.message) for each in caught if each.category is UserWarning}


def opening_rules(stock: Assistant) -> Iterator[tuple[str, list[str]]]:
    """The intent and actions of each rule that can open a chat. Training checks the rest."""
    for rule in (rule for file in stock.data_files for rule in file.section("rules", list)):
        first, *steps = rule["steps"]
        if not any(any(condition.values()) for condition in rule.get("condition", ())):
            actions = [step["action"] for step in steps if "action" in step]
            yield from ((s["intent"], actions) for s in first.get("or", [first]) if "intent" in s)


def last_turn(server: Server, sender: str) -> list[dict[str, Any]]:
    events = server.tracker(sender)["events"]
    return events[max(i for i, event in enumerate(events) if event["event"] == "user") :]


def failing_rules(server: Server, rules: list, examples: dict[str, list[str]]) -> list[str]:
    """Each rule is played with a sentence of its intent, where there is one."""
    failed = []
    for number, (intent, actions) in enumerate(rules):
        server.send(f"rule{number}", examples.get(intent, [f"/{intent}"])[0])
        ran = [e["name"] for e in last_turn(server, f"rule{number}") if e["event"] == "action"]
        if [name for name in ran if name != "action_unlikely_intent"][: len(actions)] != actions:
            failed.append(f"{intent}: {ran}")
    return failed


def learns_correction(server: Server, messages: list[Any]) -> bool:
    """Finds a sentence with a new word that is misread, corrects it, and approves the lesson."""
    singles = [
        (m.get("text"), m.get("entities")[0]) for m in messages if len(m.get("entities")) == 1
    ]
    trials = [(t[: e["start"]] + UNSEEN + t[e["end"] :], e["entity"]) for t, e in singles]
    trials += [(f"{UNSEEN} again", entity["entity"]) for _, entity in singles]

    def understands(sender: str, text: str, type_: str) -> bool:
        return (UNSEEN, type_) in [heard[:2] for heard in server.heard(sender, text)]

    for number, (text, type_) in enumerate(dict.fromkeys(trials)):
        sender = f"corrector{number}"
        if understands(sender, text, type_) or server.ticket(sender):
            continue
        server.send(sender, f"no, that's wrong, {UNSEEN} is a {type_}")
        for lesson in server.api("review")["lessons"]:
            server.api(f"lessons/{lesson['id']}/approve", {})
        print(f"  corrected '{text}' to {type_}", file=sys.stderr)
        return understands("newcomer", text, type_)
    return False


def learns_answer(server: Server) -> str:
    for tries in (1, 2):
        server.send("asker", QUESTION)
        if ticket := server.ticket("asker"):
            server.api(f"tickets/{ticket['id']}/answer", {"text": ANSWER, "teach": True})
            learned = server.say("second", QUESTION) == [ANSWER]
            return f"yes, ticket at message {tries}" if learned else "NO"
    return "NO ticket"


def adopt(source: Path, folder: Path, epochs: int | None) -> list[str]:
    stock = prepare(source, folder)
    rules, examples = list(opening_rules(stock)), stock.examples
    annotated = [message for data in stock.nlu_files.values() for message in data.entity_examples]
    failed_before, warned_before = validation(folder)
    ojl(folder, "add", "--yes")
    unchanged = "Nothing to change" in ojl(folder, "add", "--yes").stdout
    fails, warned = validation(folder)
    foreign = [warning for warning in warned - warned_before if "ojl_" not in warning]
    if epochs:
        config = folder / "config.yml"
        config.write_text(config.read_text().replace("epochs: 100", f"epochs: {epochs}"))
    rasa(folder, "train")
    with Server(folder) as server:
        failed = failing_rules(server, rules, examples)
        corrected = learns_correction(server, annotated) if annotated else None
        answered = learns_answer(server)
    return [
        "yes" if unchanged else "NO",
        "none" if fails <= failed_before and not foreign else f"NO: {foreign}",
        str(len(warned - warned_before)),
        f"NO: {failed}" if failed else f"{len(rules)} of {len(rules)}",
        {True: "yes", False: "NO", None: "no entities"}[corrected],
        answered,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--epochs", type=int, help="For TED and UnexpecTED, in place of 100.")
    parser.add_argument("--only", metavar="NAME", help="One assistant, or rasa-init.")
    args = parser.parse_args()
    sources = {path.name: path for path in sorted((args.data / "assistants").iterdir())}
    rows = []
    for name, source in {"rasa-init": INITIAL, **sources}.items():
        if args.only in (None, name):
            with tempfile.TemporaryDirectory() as scratch:
                rows.append([name, *adopt(source, Path(scratch, name), args.epochs)])
            print(*rows[-1], sep=" | ", file=sys.stderr)
    columns = ["Idempotent", "New errors", "New warnings", "Own rules", "Correction", "Answer"]
    print_table("After rasa ojl add --yes", ["Assistant", *columns], rows)
    sys.exit(any(cell.startswith("NO") for row in rows for cell in row))


if __name__ == "__main__":
    main()
