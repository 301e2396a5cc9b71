"""Adds the components and the policy to `config.yml`."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from rasa_ojl.cli.adoption import components as kinds
from rasa_ojl.cli.adoption.assistant import Assistant
from rasa_ojl.cli.adoption.components import Lineup
from rasa_ojl.cli.adoption.document import Document
from rasa_ojl.cli.adoption.template import template
from rasa_ojl.errors import SettingError
from rasa_ojl.learning.dialogue import FALLBACK

_REPLACEABLE = kinds.DIET, kinds.STOCK_SELECTOR


def replaceable(config: Document) -> str:
    """What our components could stand in for. It is offered once: before the extractor is in."""
    if config.data.get("recipe", "default.v1") != "default.v1":
        raise SettingError(
            f"{config.path} uses the recipe {config.data['recipe']}, and `add` edits only "
            "default.v1. Add the components by hand; docs/adding.md lists the pieces."
        )
    pipeline = Lineup(config, "pipeline")
    if not pipeline.entries:
        return ", ".join(_REPLACEABLE)
    return "" if pipeline.find(kinds.EXTRACTOR) else pipeline.named(pipeline.find(*_REPLACEABLE))


def edit_config(assistant: Assistant, replace: bool) -> Iterator[str]:
    """Yields what the user should know about the edits."""
    config = assistant.config
    if not config.data:
        head = {"recipe": "default.v1", "assistant_id": Path.cwd().name, "language": "en"}
        for key, value in head.items():
            config.add_key(key, value)
        yield f"{config.path} is new, and says `language: en`. Correct that if it is wrong."
    yield from _edit_pipeline(config, replace)
    yield from _edit_policies(assistant)


def _starter(name: str) -> dict[str, Any]:
    config = template("support/config.yml")
    return next(dict(e) for e in config["pipeline"] + config["policies"] if name in e["name"])


def automatic(key: str) -> list[Any]:
    """What Rasa trains when `key` is left empty."""
    path = files("rasa") / "engine/recipes/config_files/default_config.yml"
    return Document(Path(str(path))).data[key]


def _edit_pipeline(config: Document, replace: bool) -> Iterator[str]:
    def find(*traits: str) -> list[int]:
        return Lineup(config, "pipeline").find(*traits)

    def add(name: str, after: list[int]) -> None:
        default = min(find("EntitySynonymMapper", kinds.FALLBACK), default=None)
        config.insert("pipeline", [_starter(name)], max(after) + 1 if after else default)

    if not config.section("pipeline", list):
        lean = [_starter("Tokenizer"), {"name": "EntitySynonymMapper"}]
        config.insert("pipeline", lean if replace else automatic("pipeline"))
    replaced = replace and find(*_REPLACEABLE)
    had_diet = set(find(kinds.DIET)) & set(find(kinds.INTENTS))
    if not find(kinds.CLASSIFIER) and ((replaced and had_diet) or not find(kinds.INTENTS)):
        add(kinds.CLASSIFIER, find(kinds.INTENTS))
        if find(kinds.FALLBACK):
            yield (
                "Your FallbackClassifier keeps the threshold that it had for another classifier. "
                f"Ours is made for {_starter(kinds.FALLBACK)['threshold']}."
            )
    # Ours goes last among its rivals, so that a correction outranks them.
    if not find(kinds.EXTRACTOR):
        add(kinds.EXTRACTOR, find(kinds.INTENTS, kinds.ENTITIES, "SpacyEntityExtractor"))
    if not find(kinds.SELECTOR):
        add(kinds.SELECTOR, find(kinds.ENTITIES, kinds.ANSWERS, "DucklingEntityExtractor"))
    if not find(kinds.FALLBACK):
        config.insert("pipeline", [_starter(kinds.FALLBACK)])
    if replaced:
        for position in reversed(find(*_REPLACEABLE)):
            config.comment_out("pipeline", position)
        if any("Featurizer" in name for name in Lineup(config, "pipeline").names):
            yield "Our components use no featurizer. Remove those that nothing else needs."


def _edit_policies(assistant: Assistant) -> Iterator[str]:
    config = assistant.config
    if not config.section("policies", list):
        config.insert("policies", automatic("policies"))
    policies = Lineup(config, "policies")
    if not policies.find("RulePolicy"):
        # Its fallback would overrule predictions that the assistant acts on today.
        config.insert("policies", [{"name": "RulePolicy", "enable_fallback_prediction": False}])
    if not policies.find(kinds.POLICY):
        entry = _starter(kinds.POLICY)
        if FALLBACK in assistant.intents_in("rules") | assistant.intents_in("stories"):
            entry["handoff_on_fallback"] = False
            yield (
                f"Your own {FALLBACK} rule still takes a message that is not understood, and a "
                "second one in a row goes to a person. For the first to go, set "
                "`handoff_on_fallback: true`."
            )
        config.insert("policies", [entry])
