"""What every encoder offers."""

import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from rasa_ojl.records import Files

_CACHE_BYTES = 2**28
_ENTRY_BYTES = 1024


class Encoding(NamedTuple):
    tokens: np.ndarray
    """One row for each token of `text.tokenize`."""
    sentence: np.ndarray
    """Of unit length, or zero."""


class Encoder(ABC):
    """Frozen, and safe to share between threads. Callers must not write to its arrays."""

    width: int
    files: Files
    """All that `encoder_from_files` needs. Every name starts with `encoder.`."""
    digest = ""
    """Of its files."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.meanings: Mapping[str, bytes] = {}
        """What `sentence.meaning` gave earlier for texts that are about to be asked for again."""
        cache: LRUCache = LRUCache(_CACHE_BYTES, lambda tokens: tokens.nbytes + _ENTRY_BYTES)
        self._remembered = cached(cache, lock=threading.Lock())(self.tokens_one)

    @abstractmethod
    def encode_one(self, text: str) -> Encoding: ...

    def encode_many(self, texts: Sequence[str]) -> list[Encoding]:
        return [self.encode_one(text) for text in texts]

    def tokens_one(self, text: str) -> np.ndarray:
        """`encode_one(text).tokens`, which may be less work alone."""
        return self.encode_one(text).tokens

    def tokens_many(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Like `tokens_one`, and cached: version after version is scored on the same texts."""
        return [self._remembered(text) for text in texts]

    def tokens_for_training(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Like `tokens_one`, but may trade a little rounding noise for speed."""
        return [self.tokens_one(text) for text in texts]


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.sqrt(vector @ vector) or 1)


def by_length(lengths: Iterable[int], size: int) -> Iterator[list[int]]:
    """Batches of the places of equally long sentences, which need no padding. Skips empty ones."""
    groups = defaultdict(list)
    for place, length in enumerate(lengths):
        if length:
            groups[length].append(place)
    for places in groups.values():
        yield from (places[first : first + size] for first in range(0, len(places), size))
