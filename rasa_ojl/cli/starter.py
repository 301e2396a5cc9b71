"""The files of a starter assistant that are generated, not copied."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import LiteralScalarString

from rasa_ojl.bundle import bundled
from rasa_ojl.records import Example, Mention
from rasa_ojl.simulation.cooking import load_cooking
from rasa_ojl.slots.replay import Pool, generate

_EXAMPLES_PER_PATTERN = 2
_PLAIN_EXAMPLES, _PLAIN_PATTERNS, _COMMON_MENTIONS = 400, 60, 30
"""Most requests are short and name common things. Both lists start with those."""
_QUESTIONS = 600
"""These name the same things, so that a food or a country alone does not make a request."""


def yaml() -> YAML:
    """Keeps comments, order and quotes, and indents as Rasa's own files do."""
    editor: Any = YAML()
    editor.preserve_quotes, editor.width = True, 4096
    editor.indent(mapping=2, sequence=4, offset=2)
    return editor


def write_domain(parts: Sequence[Path], folder: Path) -> None:
    domain, *others = (yaml().load(path) for path in parts)
    for other in others:
        for section, content in other.items():
            if (
                isinstance(domain.setdefault(section, content), list)
                and domain[section] is not content
            ):
                domain[section].extend(content)
            elif isinstance(content, dict):
                domain[section].update(content)
    yaml().dump(domain, folder / "domain.yml")


def write_cooking_data(folder: Path) -> None:
    cooking = load_cooking()
    requests = generate(
        cooking, Pool(), _EXAMPLES_PER_PATTERN * len(cooking.patterns), "rpm", seed=0
    )
    lookups = cooking.texts_by_type()
    common = [Mention(m, type_) for type_, many in lookups.items() for m in many[:_COMMON_MENTIONS]]
    plain = Pool(cooking.patterns[:_PLAIN_PATTERNS], common)
    requests += generate(plain, Pool(), _PLAIN_EXAMPLES, "rpm", seed=0)

    def write(name: str, items: list[tuple[str, str, list[str]]]) -> None:
        nlu: list[dict[str, Any]] = [
            {kind: title, "examples": LiteralScalarString("".join(f"- {line}\n" for line in lines))}
            for kind, title, lines in items
        ]
        yaml().dump({"version": "3.1", "nlu": nlu}, folder / "data" / name)

    questions = generate(
        Pool(load_cooking("questions.txt").patterns, common), Pool(), _QUESTIONS, "rpm", seed=0
    )
    for name, intent, examples in (
        ("requests.yml", "request_recipe", requests),
        ("food_questions.yml", "ojl_question", questions),
    ):
        write(name, [("intent", intent, list(dict.fromkeys(map(_annotated, examples))))])
    write("lookups.yml", [("lookup", type_, mentions) for type_, mentions in lookups.items()])
    (folder / "recipes").mkdir()
    for name in ("recipes.csv", "families.csv"):
        shutil.copyfile(bundled("data") / "cooking" / name, folder / "recipes" / name)


def _annotated(example: Example) -> str:
    text = example.text
    for span in reversed(example.spans):
        text = f"{text[: span.start]}[{span.of(text)}]({span.type}){text[span.end :]}"
    return text
