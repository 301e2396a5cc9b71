"""One vector for a message: the frozen encoder's, beside hashed word and character n-grams."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rasa_ojl.features.encoder import Encoder
from rasa_ojl.features.interface import unit
from rasa_ojl.text import sentence_key

UNIT = 127
"""The length of a vector. Components are integers, so that vectors take little room and their dot
products come out the same whatever order the additions are made in."""

_HASHED_WIDTH_ALONE = 2048
_HASHED_WIDTH = 640
_HASHED_SHARE = 0.2
_RARITY_BUCKETS = 1 << 16
_WORD_WEIGHT = 0.25
_PAIR_WEIGHT = 0.5
_REMEMBERED = 16384


def hash_text(text: str) -> int:
    # CRC is linear, so similar strings would collide together without the multiplication.
    return zlib.crc32(text.encode(errors="replace")) * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF


def hashed_vector(hashes: np.ndarray, weights: np.ndarray, width: int) -> np.ndarray:
    """The signed hashing trick (Weinberger et al. 2009). Of unit length, or zero."""
    return unit(np.bincount(hashes % width, weights * (1 - 2 * (hashes >> 31)), width))


def folded(vectors: np.ndarray, width: int) -> np.ndarray:
    """Narrower vectors with about the same dot products (a count sketch)."""
    parts = [vectors[..., start : start + width] for start in range(0, vectors.shape[-1], width)]
    total = np.zeros((*vectors.shape[:-1], width), np.int16)
    for part in parts:
        total[..., : part.shape[-1]] += part
    return total.clip(-UNIT, UNIT).astype(np.int8)


def quantise(vector: np.ndarray) -> np.ndarray:
    return np.rint(vector * UNIT).astype(np.int8)


class SentenceVectors:
    def __init__(self, encoder: Encoder, rarity: np.ndarray) -> None:
        self.encoder = encoder
        self.rarity = rarity
        self._hashed_width = _HASHED_WIDTH if encoder.width else _HASHED_WIDTH_ALONE
        self._hashed_share = _HASHED_SHARE if encoder.width else 1.0
        self.width = encoder.width + self._hashed_width
        # The next turns of a dialogue ask for this message again, as their context.
        self._recent: dict[str, np.ndarray] = {}

    @classmethod
    def fit(cls, encoder: Encoder, texts: Sequence[str]) -> "SentenceVectors":
        """Weighs n-grams by their inverse document frequency in `texts`, which may be none."""
        counts = np.zeros(_RARITY_BUCKETS)
        for text in texts:
            counts[_bucket(_ngrams(text)[0])] += 1
        return cls(encoder, (1 + np.log((len(texts) + 1) / (counts + 1))).astype(np.float16))

    def embed_one(self, text: str) -> np.ndarray:
        vector = self._recent.get(text)
        if vector is None:
            if len(self._recent) >= _REMEMBERED:
                self._recent = {}
            vector = self._recent[text] = self._embed(text)
        return vector

    def _embed(self, text: str) -> np.ndarray:
        hashes, weights = _ngrams(text)
        hashed = hashed_vector(hashes, weights * self.rarity[_bucket(hashes)], self._hashed_width)
        spelled = quantise(hashed * self._hashed_share**0.5)
        return np.concatenate([np.frombuffer(meaning(self.encoder, text), np.int8), spelled])


def meaning(encoder: Encoder, text: str) -> bytes:
    """The encoder's part of a vector: the slow part, and the same in every trained model."""
    if known := encoder.meanings.get(text):
        return known
    return quantise(encoder.encode_one(text).sentence * (1 - _HASHED_SHARE) ** 0.5).tobytes()


def _bucket(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> 12) % _RARITY_BUCKETS


def _ngrams(text: str) -> tuple[np.ndarray, np.ndarray]:
    words = sentence_key(text)
    hashes = [hash_text(f"{a} {b}") for a, b in zip(("^", *words), (*words, "$"), strict=True)]
    weights = [_PAIR_WEIGHT] * len(hashes)
    for word in words:
        own_hashes, own_weights = _word_ngrams(word)
        hashes += own_hashes
        weights += own_weights
    return np.array(hashes, np.int64), np.array(weights)


@lru_cache(maxsize=16384)
def _word_ngrams(word: str) -> tuple[list[int], list[float]]:
    padded = f"<{word}>"
    grams = [padded[i : i + n] for n in (2, 3, 4) for i in range(len(padded) - n + 1)]
    # A long word counts for more than a short one, but not in proportion.
    weights = [len(grams) ** -0.25] * len(grams)
    return [hash_text(each) for each in (*grams, f" {word}")], [*weights, _WORD_WEIGHT]
