"""Tells what each entry of a pipeline or a list of policies is."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from rasa.shared.utils.common import class_from_module_path

from rasa_ojl.cli.adoption.document import Document
from rasa_ojl.errors import DataError

CLASSIFIER, EXTRACTOR, SELECTOR, POLICY = OURS = (
    "OnlineIntentClassifier",
    "BiLSTMEntityExtractor",
    "UncertaintyResponseSelector",
    "OjlPolicy",
)
DIET, STOCK_SELECTOR, FALLBACK = "DIETClassifier", "ResponseSelector", "FallbackClassifier"
INTENTS, ENTITIES, ANSWERS = "intents", "entities", "answers"
"""What a component finds. `ENTITIES` are those of the training data, so Duckling has no part."""
UNLOADABLE = "unloadable"

_JOBS = {
    DIET: (INTENTS, ENTITIES),
    STOCK_SELECTOR: (ANSWERS,),
    SELECTOR: (ANSWERS,),
    EXTRACTOR: (ENTITIES,),
    CLASSIFIER: (INTENTS,),
    "IntentClassifier": (INTENTS,),
    "LogisticRegressionClassifier": (INTENTS,),
    **{f"{name}IntentClassifier": (INTENTS,) for name in ("Sklearn", "Mitie", "Keyword")},
    **{f"{name}EntityExtractor": (ENTITIES,) for name in ("CRF", "Mitie", "Regex")},
}


def class_named(path: str) -> Any:
    """None if it cannot be imported."""
    try:
        return class_from_module_path(path)
    except Exception:
        return None


@cache
def _lineage(name: str) -> tuple[str, ...]:
    """Only the assistant's own classes are imported: the others would load TensorFlow."""
    package, bare = name.partition(".")[0], name.rpartition(".")[2]
    if package in (name, "rasa") or name in (f"rasa_ojl.components.{own}" for own in OURS):
        return (bare,)
    found = class_named(name)
    return tuple(parent.__name__ for parent in found.__mro__) if found else (UNLOADABLE,)


class Lineup:
    """The entries under `pipeline` or `policies`, each with its classes' names and its jobs."""

    def __init__(self, config: Document, key: str) -> None:
        self.entries = config.section(key, list)
        if not all(isinstance(entry, dict) and entry.get("name") for entry in self.entries):
            raise DataError(f"{config.path}: every entry under '{key}' needs a `name`. Add it.")
        self.names = [str(entry["name"]) for entry in self.entries]

    def find(self, *traits: str) -> list[int]:
        """The positions of the entries that have any of these classes or jobs."""
        return [i for i in range(len(self.names)) if not self._traits(i).isdisjoint(traits)]

    def named(self, positions: Iterable[int]) -> str:
        return ", ".join(dict.fromkeys(self.names[position] for position in positions))

    def _traits(self, position: int) -> set[str]:
        lineage, entry = _lineage(self.names[position]), self.entries[position]
        # The nearest known class decides: ResponseSelector descends from DIET, and is not one.
        kind = next((name for name in lineage if name in _JOBS or name == FALLBACK), None)
        switches = {INTENTS: "intent_classification", ENTITIES: "entity_recognition", ANSWERS: ""}
        jobs = {job for job in _JOBS.get(kind or "", ()) if entry.get(switches[job], True)}
        return jobs | {name for name in lineage if name == kind or name not in _JOBS}
