"""Whole assistants on SNIPS, with one rule, story and response for each intent."""

import shutil
from pathlib import Path

from benchmarks.rasa_runs import WHOLE_ENTITIES, read_examples
from rasa_ojl.cli.adoption.pipeline import automatic
from rasa_ojl.cli.starter import yaml
from tests.servers import ojl


def ours(folder: Path, train: Path) -> Path:
    """The support starter as `init` makes it. One sender's word shares a lesson."""
    ojl(folder.parent, "init", folder, "--template", "support")
    (folder / "ojl.yml").write_text("sharing: {votes: 1}\n")
    return _with_intents(folder, train)


def stock(folder: Path, train: Path) -> Path:
    """Rasa's automatic configuration: DIET and TED, with trackers in memory."""
    (folder / "data").mkdir(parents=True)
    config = {key: automatic(key) for key in ("pipeline", "policies")}
    [diet] = (each for each in config["pipeline"] if each["name"] == "DIETClassifier")
    diet.update(WHOLE_ENTITIES)
    head = {"recipe": "default.v1", "assistant_id": "stock", "language": "en"}
    yaml().dump(head | config, folder / "config.yml")
    (folder / "credentials.yml").write_text("rest:\n")
    (folder / "domain.yml").write_text("intents: []\nentities: []\nresponses: {}\n")
    return _with_intents(folder, train)


def add_example(folder: Path) -> Path:
    """The same data would be found in Rasa's cache, and not trained at all."""
    more = folder / "data/more.yml"
    more.write_text("nlu:\n- intent: PlayMusic\n  examples: |\n    - play a song\n")
    return more


def _with_intents(folder: Path, train: Path) -> Path:
    examples, domain = read_examples(train), yaml().load(folder / "domain.yml")
    intents = sorted({example["intent"] for example in examples})
    domain["intents"] += [{name: {"use_entities": []}} for name in intents]
    domain["entities"] += sorted({e["entity"] for x in examples for e in x["entities"]})
    domain["responses"].update({f"utter_{name}": [{"text": name}] for name in intents})
    yaml().dump(domain, folder / "domain.yml")

    def flows(kind: str) -> list[dict]:
        return [{kind: n, "steps": [{"intent": n}, {"action": f"utter_{n}"}]} for n in intents]

    core = {"version": "3.1", "rules": flows("rule"), "stories": flows("story")}
    yaml().dump(core, folder / "data/core.yml")
    shutil.copyfile(train, folder / "data/nlu.json")
    return folder
