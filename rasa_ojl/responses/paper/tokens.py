"""Dialogues as arrays of word ids. Words are hashed, so the vocabulary needs no fixing."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rasa_ojl.features.sentence import hash_text
from rasa_ojl.records import Query
from rasa_ojl.responses.wording import tokens_with_placeholders

VOCABULARY = 1 << 14
_MOST_WORDS = 60
_MOST_TURNS = 50

Utterance = tuple[int, ...]
Context = tuple[Utterance, ...]
"""The history, and then the message."""


@lru_cache(maxsize=16384)
def utterance(text: str) -> Utterance:
    return tuple(map(_word_id, tokens_with_placeholders(text)[:_MOST_WORDS] or [""]))


def context(query: Query) -> Context:
    history = query.history[-_MOST_TURNS:]
    past = [marked(utterance(turn.text), turn.speaker, i) for i, turn in enumerate(history)]
    return (*past, utterance(query.text))


def marked(words: Utterance, speaker: str, position: int) -> Utterance:
    """As in the authors' code, a past utterance ends with its speaker and its turn's number."""
    return (*words, _word_id(f"<{speaker}>"), _word_id(f"<{position // 2}>"))


def padded(rows: Sequence[Sequence[int]]) -> np.ndarray:
    array = np.zeros((len(rows), max(map(len, rows))), np.int32)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return array


def batched(contexts: Sequence[Context]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct utterances, and each context as their numbers. Both pad with zero."""
    numbers: dict[Utterance, int] = {}
    turns = [[numbers.setdefault(each, len(numbers) + 1) for each in one] for one in contexts]
    return padded(list(numbers)), padded(turns)


def _word_id(word: str) -> int:
    return 1 + hash_text(word) % (VOCABULARY - 1)
