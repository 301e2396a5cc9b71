"""The paper's data sets (its section 5.2), generated from the cooking patterns and mentions."""

import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from random import Random

from rasa_ojl.bundle import bundled
from rasa_ojl.errors import DataError
from rasa_ojl.records import Corpus, Example, Mention, Span, base_type
from rasa_ojl.simulation.cooking import load_cooking
from rasa_ojl.simulation.slots.experiment import INITIAL, LEARN, UNKNOWN, Experiment
from rasa_ojl.slots.patterns import Pattern, Slot
from rasa_ojl.slots.replay import Pool
from rasa_ojl.text import Key, key

NEW_PATTERN, NEW_MENTION = 0.7, 0.3
THINNED = 0.4
DEV = "DEV"
# Equal thirds. A fifth of the first occurs only in the development set.
_DEAL = (INITIAL, LEARN, UNKNOWN) * 4 + (DEV, LEARN, UNKNOWN)


@dataclass(frozen=True)
class Sizes:
    train: int
    dev: int
    dialogues: int
    test: int


SIZES = {"small": Sizes(600, 200, 1000, 250), "paper": Sizes(20_000, 4000, 20_000, 1000)}


def cooking_experiment(sizes: Sizes, seed: int) -> Experiment:
    cooking = load_cooking()
    parts = divide(cooking, Random(seed))
    old = parts[INITIAL]

    def draw(name: str, count: int, new: Pool, mixed: bool = False) -> list[Example]:
        # Each set has its own generator, so that the size of one does not change the others.
        return _draw(old if mixed else new, new, count, Random(f"{seed} {name}"))

    ingredients = [mention for mention in cooking.mentions if mention.type == "ingredient"]
    rare = set(ingredients[round((1 - THINNED) * len(ingredients)) :])
    return Experiment(
        Corpus(tuple(draw("train", sizes.train, old))),
        draw("stream", sizes.dialogues, parts[LEARN], mixed=True),
        {name: draw(name, sizes.test, parts[name]) for name in (INITIAL, LEARN, UNKNOWN)},
        draw(DEV, sizes.dev, parts[DEV], mixed=True),
        knowledge=[*old.mentions, *(m for m in parts[LEARN].mentions if m not in rare)],
        missing=[mention for mention in parts[LEARN].mentions if mention in rare],
        opening="I want a recipe with",
    )


def divide(pool: Pool, rng: Random) -> dict[str, Pool]:
    """Disjoint parts, dealt type by type so that INITIAL shows every type."""
    counts = Counter(slot.type for pattern in pool.patterns for slot in pattern.slots)
    by_rarest: dict[str, list[Pattern]] = {}
    for pattern in {pattern.identity: pattern for pattern in pool.patterns}.values():
        rarest = min((slot.type for slot in pattern.slots), key=counts.__getitem__)
        by_rarest.setdefault(rarest, []).append(pattern)
    patterns: dict[str, list[Pattern]] = {name: [] for name in _DEAL}
    for group in by_rarest.values():
        for pattern, name in zip(rng.sample(group, len(group)), cycle(_DEAL)):
            patterns[name].append(pattern)

    mentions: dict[str, list[Mention]] = {name: [] for name in _DEAL}
    deals = {mention.type: cycle(_DEAL) for mention in pool.mentions}
    # A phrase with two types goes to one part under both.
    homes: dict[Key, str] = {}
    for mention in rng.sample(pool.mentions, len(pool.mentions)):
        if (phrase := key(mention.text)) not in homes:
            homes[phrase] = next(deals[mention.type])
        mentions[homes[phrase]].append(mention)
    return {name: Pool(patterns[name], mentions[name]) for name in patterns}


def _draw(old: Pool, new: Pool, count: int, rng: Random) -> list[Example]:
    old_texts, new_texts = old.texts_by_type(), new.texts_by_type()

    def mention_for(slot: Slot) -> str:
        texts = new_texts if rng.random() < NEW_MENTION else old_texts
        return rng.choice(texts[base_type(slot.type)])

    return [
        rng.choice((new if rng.random() < NEW_PATTERN else old).patterns).fill(mention_for)
        for _ in range(count)
    ]


def real_requests(path: Path) -> Sequence[Example]:
    """The Recipe-MPR requests in `path`, with our labels, which hold no text of their own."""
    lines = (bundled("data") / "cooking/recipe_mpr_labels.jsonl").read_text("utf-8").splitlines()
    labels = {each["crc32"]: each["spans"] for each in map(json.loads, lines)}
    remedy = 'Give --real the Recipe-MPR requests, one {"text": ...} a line, in UTF-8.'
    try:
        rows = path.read_text("utf-8-sig").splitlines()
        texts = [json.loads(row)["text"] for row in rows if row.strip()]
        found = [labels.get(zlib.crc32(text.encode())) for text in texts]
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. {remedy}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DataError(f"{path} is not in the expected form. {remedy}") from None
    if not texts:
        raise DataError(f"{path} is empty. {remedy}")
    examples = []
    for text, spans in zip(texts, found, strict=True):
        if spans is None:
            raise DataError(f"{path} holds {text[:60]!r}, which has no labels. {remedy}")
        examples.append(Example(text, tuple(Span(*span) for span in spans)))
    return examples
