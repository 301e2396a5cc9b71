"""The dialogue around a message, as small vectors that each show one side of it."""

from functools import lru_cache

import numpy as np

from rasa_ojl.features.interface import unit
from rasa_ojl.features.sentence import SentenceVectors, folded, hash_text, hashed_vector, quantise
from rasa_ojl.records import Query
from rasa_ojl.responses.wording import (
    last_reply,
    placeholder_type,
    placeholders,
    sentences_of,
    without_numbering,
)
from rasa_ojl.text import sentence_key

VIEW_WIDTH = 96

# For each view: its weight in the search for neighbours, and its starting weight in the kernel.
_WEIGHTS = {
    "last reply": (0.15, 0.3),
    "entities in focus": (0.4, 0.5),
    "opening sentences": (0.2, 0.3),
    "closing sentence": (0.3, 0.3),
    "entities seen": (0.05, 0.3),
    "entities in focus before": (0.05, 0.2),
    "previous message": (0.05, 0.3),
    "message before that": (0.0, 0.2),
    # For the prior alone.
    "types seen": (0.0, 0.0),
    "latest of each type": (0.0, 0.0),
}
SEARCH_WEIGHTS, KERNEL_WEIGHTS = np.array(list(_WEIGHTS.values()), np.float32).T
LAST_REPLY = 0
SITUATION = [0, 1, 4, 6]
"""The views that tell whether two messages came at the same point of a dialogue."""

_SPREAD = np.array([hash_text(str(copy)) >> 2 | 1 for copy in range(8)])


def embed_context(query: Query, sentences: SentenceVectors) -> np.ndarray:
    """One row for each view, in the order of `_WEIGHTS`."""
    past = query.history[::-1]
    mentions = [found for turn in past if (found := placeholders(turn.text))]
    own = placeholders(query.text)
    focus = mentions[0] if mentions else frozenset()
    *opening, closing = sentences_of(query.text)
    messages = messages_of(query)[1:]
    return np.array(
        [
            embed_reply(query),
            _set(own or focus),
            _wording(" ".join(opening)),
            _wording(closing),
            _set(own.union(*mentions)),
            _set(focus),
            *(_meaning(text, sentences) for text in messages),
            *[_wording("")] * (2 - len(messages)),
            _set(frozenset(map(placeholder_type, own.union(*mentions)))),
            _set(_latest_of_each_type(mentions), whole=False),
        ]
    )


def messages_of(query: Query) -> list[str]:
    """What the encoder reads: the message, and then the user's two before it."""
    earlier = [turn.text for turn in reversed(query.history) if turn.speaker == "user"]
    return [without_numbering(text) for text in (query.text, *earlier[:2])]


def embed_reply(query: Query) -> np.ndarray:
    """The view at `LAST_REPLY`."""
    return _wording(last_reply(query), whole=True)


def _latest_of_each_type(mentions: list[frozenset[str]]) -> frozenset[str]:
    """Talk of an order does not change which product "it" is."""
    latest: set[str] = set()
    for found in dict.fromkeys(mentions):
        known = set(map(placeholder_type, latest))
        latest.update(each for each in found if placeholder_type(each) not in known)
    return frozenset(latest)


def _meaning(text: str, sentences: SentenceVectors) -> np.ndarray:
    vector = folded(sentences.embed_one(text), VIEW_WIDTH).astype(np.float32)
    return quantise(unit(vector))


@lru_cache(maxsize=4096)
def _wording(text: str, whole: bool = False) -> np.ndarray:
    return _set(frozenset(sentence_key(without_numbering(text))), whole)


@lru_cache(maxsize=4096)
def _set(members: frozenset[str], whole: bool = True) -> np.ndarray:
    weights = dict.fromkeys(sorted(members), 1.0)
    if whole or not members:
        # The set as a whole is a feature too, so that one member more or less tells.
        weights[" ".join(weights) + "."] = max(len(members), 1) ** 0.5
    # With so few dimensions each feature is spread over several, so that no two coincide.
    hashes = np.array([hash_text(name) for name in weights])[:, None] * _SPREAD >> 16 & 0xFFFFFFFF
    spread = np.repeat(list(weights.values()), len(_SPREAD))
    return quantise(hashed_vector(hashes.ravel(), spread, VIEW_WIDTH))
