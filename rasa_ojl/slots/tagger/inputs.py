"""What the network reads: each token's frozen vector, and a bag of hashed features."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rasa_ojl.slots.tagger.gazetteer import Match
from rasa_ojl.text import fold, tokenize

BUCKETS = 2**16
_LONGEST_WORD = 24


class Bags(NamedTuple):
    """The hashed features of a run of tokens, laid end to end."""

    ids: list[int]
    sizes: list[int]


def bags(text: str, requested: Sequence[str], matches: Iterable[Match]) -> Bags:
    tokens = tokenize(text)
    asked = [_bucket(f"asked {slot}") for slot in requested]
    own = [[*_spelling(token.text), *asked] for token in tokens]
    for at in range(1, len(tokens)):
        if tokens[at].start == tokens[at - 1].end:
            own[at].append(_bucket("joined"))
    for name, where, listed in matches:
        for at in where:
            place = f"{listed} {at == where[0]} {at == where[-1]}"
            own[at] += _bucket(f"match {listed} {name}"), _bucket(f"{place} {name}"), _bucket(place)
    return Bags([id_ for ids in own for id_ in ids], [len(ids) for ids in own])


def by_length(lengths: Iterable[int], size: int) -> Iterator[list[int]]:
    """Batches of the places of equally long sentences, which need no padding. Skips empty ones."""
    groups = defaultdict(list)
    for place, length in enumerate(lengths):
        if length:
            groups[length].append(place)
    for places in groups.values():
        yield from (places[first : first + size] for first in range(0, len(places), size))


@lru_cache(maxsize=4096)
def _bucket(feature: str) -> int:
    return zlib.crc32(feature.encode()) % BUCKETS


@lru_cache(maxsize=2**15)
def _spelling(token: str) -> tuple[int, ...]:
    word = f"<{fold(token)[:_LONGEST_WORD]}>"
    case = "upper" if token.isupper() else "title" if token[0].isupper() else "lower"
    shape = f"digits {len(token)}" if token.isdigit() else case if token[0].isalpha() else "sign"
    grams = [word[at : at + 3] for at in range(len(word) - 2)]
    features = [f"word {word}", f"shape {shape}", word[:4], word[-4:], word[-5:], *grams]
    return tuple(zlib.crc32(each.encode()) % BUCKETS for each in dict.fromkeys(features))
