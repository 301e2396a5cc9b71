"""Reads the scenarios and wording in `data/support`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

from ruamel.yaml import YAML

from rasa_ojl.bundle import bundled

Paraphrases = tuple[tuple[str, ...], ...]
"""Templates, each with all its spellings, so that one with many choices is drawn no more often."""


@dataclass(frozen=True)
class Level:
    """One of the nested sets. `scenarios.yml` explains the fields."""

    scenarios: Mapping[str, float]
    lengths: tuple[float, ...]
    emotion: float


@dataclass(frozen=True)
class Feeling:
    """Praise or one kind of complaint. `emotions.yml` explains the fields."""

    opening: str
    reply: str
    before: frozenset[str]
    says: Paraphrases


@dataclass(frozen=True)
class Script:
    """Everything that the customer and the agent can say."""

    levels: tuple[Level, ...]
    replies: Mapping[str, str]
    requests: Mapping[str, Paraphrases]
    features: Mapping[str, Mapping[str, Paraphrases]]
    feelings: Mapping[str, Feeling]


@cache
def load_script() -> Script:
    emotions = _read("emotions")
    return Script(
        levels=_levels(_read("scenarios")),
        replies=_read("replies"),
        requests=_table(_read("requests")),
        features={name: _table(forms) for name, forms in _read("features").items()},
        feelings={
            name: Feeling(
                opening=emotions["openings"][entry["tone"]],
                reply=entry["reply"],
                before=frozenset(entry["before"]),
                says=_paraphrases(entry["says"]),
            )
            for name, entry in emotions["feelings"].items()
        },
    )


def _read(name: str) -> Any:
    return YAML(typ="safe").load((bundled("data") / "support" / f"{name}.yml").read_bytes())


def _levels(entries: list[dict[str, Any]]) -> tuple[Level, ...]:
    levels = []
    scenarios: dict[str, float] = {}
    for entry in entries:
        scenarios = scenarios | entry["adds"]
        levels.append(Level(scenarios, tuple(entry["lengths"]), entry.get("emotion", 0.0)))
    return tuple(levels)


def _table(entries: Mapping[str, list[str]]) -> dict[str, Paraphrases]:
    return {name: _paraphrases(templates) for name, templates in entries.items()}


def _paraphrases(templates: list[str]) -> Paraphrases:
    return tuple(_spellings(template) for template in templates)


def _spellings(template: str) -> tuple[str, ...]:
    choices = (part.split("|") for part in re.split(r"[()]", template))
    return tuple("".join(parts) for parts in product(*choices))
