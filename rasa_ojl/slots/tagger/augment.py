"""Makes more examples by swapping mentions within their type."""

import dataclasses
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from rasa_ojl.records import Example, base_type
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.tagger.tags import placed
from rasa_ojl.text import tokenize

X = dict(swap=0.7, lower=0.3)


def aligned(example: Example) -> Example:
    """The example with just the annotations that training uses."""
    tokens = tokenize(example.text)
    spans = tuple(
        dataclasses.replace(span, start=tokens[where[0]].start, end=tokens[where[-1]].end)
        for span, where in placed(example)
    )
    return dataclasses.replace(example, spans=spans)


def annotated_mentions(examples: Sequence[Example]) -> dict[str, list[str]]:
    """By base type, with repeats."""
    mentions = defaultdict(list)
    for example in examples:
        for span in example.spans:
            mentions[base_type(span.type)].append(span.of(example.text))
    return dict(mentions)


def variants(
    examples: Sequence[Example],
    lookups: Mapping[str, Sequence[str]],
    count: int,
    rng: random.Random,
) -> list[Example]:
    mentions = annotated_mentions(examples)
    sources = [example for example in examples if example.spans]
    rng.shuffle(sources)

    def vary(example: Example) -> Example:
        fillers = []
        for span in example.spans:
            type_ = base_type(span.type)
            pool = lookups.get(type_) if rng.random() < 0.5 else None
            swap = rng.random() < X["swap"]
            fillers.append(rng.choice(pool or mentions[type_]) if swap else span.of(example.text))
        remaining = iter(fillers)
        varied = Pattern.of(example).fill(lambda _: next(remaining))
        lower = varied.text.lower()
        if rng.random() < X["lower"] and len(lower) == len(varied.text):
            return dataclasses.replace(varied, text=lower)
        return varied

    return [vary(sources[index % len(sources)]) for index in range(count)] if sources else []
