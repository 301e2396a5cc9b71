"""The hashed features of each token, which the network reads beside the encoder's vectors."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rasa_ojl.slots.tagger.gazetteer import Match
from rasa_ojl.text import Token

BUCKETS = 2**16
_LONGEST_WORD = 24

Bags = list[list[int]]
"""The buckets of each token of a sentence."""


class Packed(NamedTuple):
    """The bags of a batch laid end to end, sentence by sentence."""

    buckets: np.ndarray
    sizes: np.ndarray


def pack(batch: Iterable[Bags]) -> Packed:
    bags = [bag for sentence in batch for bag in sentence]
    buckets = np.array([bucket for bag in bags for bucket in bag], np.int32)
    return Packed(buckets, np.array([len(bag) for bag in bags]))


def spelling_bags(tokens: Sequence[Token]) -> Bags:
    """All that the paper preset adds to its word vectors, so that new words differ."""
    return [list(_spelling(token.folded)) for token in tokens]


def full_bags(tokens: Sequence[Token], requested: Sequence[str], matches: Iterable[Match]) -> Bags:
    """Training hides a word by emptying its `folded`."""
    names = []
    for at, token in enumerate(tokens):
        shape, edges = _shape(token.text), f"{at == 0} {at == len(tokens) - 1}"
        own = [f"shape {shape}", f"edges {edges}"]
        if at and token.start == tokens[at - 1].end:
            own.append("joined")
        for side, other in (("after", at - 1), ("before", at + 1)):
            if 0 <= other < len(tokens) and (neighbour := tokens[other].folded):
                own.append(f"{side} {neighbour}")
                if token.folded:
                    own.append(f"{token.folded} {side} {neighbour}")
        if requested:
            own.append(f"asked {tuple(requested)}")
        for slot in dict.fromkeys(requested):
            own += f"asked {slot}", f"asked {slot} {shape}", f"asked {slot} {edges}"
        names.append(own)
    for name, where, listed in matches:
        for at in where:
            place = f"match {listed} {at == where[0]} {at == where[-1]}"
            names[at] += place, f"{place} {name}", f"match {listed} {name}"
    bags = spelling_bags(tokens)
    return [[*bag, *map(_bucket, own)] for bag, own in zip(bags, names, strict=True)]


@lru_cache(maxsize=4096)
def _bucket(feature: str) -> int:
    return zlib.crc32(feature.encode(errors="replace")) % BUCKETS


@lru_cache(maxsize=4096)
def _shape(token: str) -> str:
    if token.isdigit():
        return f"{len(token)} digits"
    if not token[0].isalpha():
        return "sign"
    return "upper" if token.isupper() else "title" if token[0].isupper() else "lower"


@lru_cache(maxsize=2**15)
def _spelling(folded: str) -> tuple[int, ...]:
    if not folded:
        return ()
    word = f"<{folded[:_LONGEST_WORD]}>"
    grams = (word[at : at + size] for size in (3, 4) for at in range(len(word) - size + 1))
    return tuple(map(_bucket, dict.fromkeys([f"word {word}", word[:5], word[-5:], *grams])))
