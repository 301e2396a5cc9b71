"""Makes more examples by swapping mentions within their type."""

import itertools
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from rasa_ojl.records import Example, Span, base_type
from rasa_ojl.slots.patterns import Pattern

_PER_EXAMPLE = 20
_SWAPPED = 0.7
_FROM_LOOKUP = 0.5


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
    most: int,
    rng: np.random.Generator,
) -> list[Example]:
    """Copies of the annotated examples, which must be `aligned`, with other mentions in them."""
    mentions = annotated_mentions(examples)
    sources = [examples[place] for place in rng.permutation(len(examples)) if examples[place].spans]

    def filler(span: Span, text: str) -> str:
        if rng.random() > _SWAPPED:
            return span.of(text)
        listed = lookups.get(base_type(span.type)) if rng.random() < _FROM_LOOKUP else None
        pool = listed or mentions[base_type(span.type)]
        return pool[rng.integers(len(pool))]

    def vary(example: Example) -> Example:
        fillers = (filler(span, example.text) for span in example.spans)
        return Pattern.of(example).fill(lambda _: next(fillers))

    count = min(_PER_EXAMPLE * len(sources), most)
    return list(map(vary, itertools.islice(itertools.cycle(sources), count)))
