"""A small network that learns the rules of a dialogue from all lessons at once.

Neighbours alone need a lesson for every combination of request, product and mood. The network
builds each answer from its sentences, words and placeholders, so that it learns each part once.
It serves as the prior mean of the Gaussian process, which corrects it by the lessons since.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from rasa_ojl.features.sentence import UNIT
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.wording import placeholders, sentences_of, without_numbering
from rasa_ojl.text import sentence_key

_HIDDEN = 128
_BATCH = 32
_EPOCHS = 20
_FEWEST_STEPS, _MOST_STEPS = 300, 6000
_DROPOUT = 0.2
_BALANCE = 0.5
_HIDDEN_RATE, _OUTPUT_RATE = 4.0, 0.5
_MESSAGE_SCALE, _VIEW_SCALE = 1.6, 0.7
"""Saved weights are read at these scales, so they cannot change."""
_MESSAGE_GAIN = 1.25
"""How much more the message counts while fitting. It ends up in the weights."""
_WORD_WEIGHT = 0.4
_SHARPNESS = 8
_SUREST = 9
"""The log-odds that count as full strength."""


@dataclass(frozen=True)
class Prior:
    names: Sequence[str]
    trained_on: np.ndarray
    """Lesson ids."""
    centre: np.ndarray
    hidden: np.ndarray
    output: np.ndarray

    @classmethod
    def fit(
        cls,
        ids: np.ndarray,
        vectors: np.ndarray,
        views: np.ndarray,
        answers: Sequence[str],
        labels: Mapping[str, Label],
    ) -> "Prior":
        """Stochastic gradient descent from a fixed seed, so the lessons alone decide the result."""
        random = np.random.default_rng(0)
        numbers = {name: number for number, name in enumerate(dict.fromkeys(answers))}
        targets = np.array([numbers[name] for name in answers])
        parts = _parts([labels[name].text for name in numbers])
        by_part = parts.T.tocsr()
        centre = _inputs(vectors.mean(axis=0)[None], views.mean(axis=0)[None])[0]
        gains = np.ones_like(centre)
        gains[: vectors.shape[1]] = _MESSAGE_GAIN
        hidden = 0.1 * random.standard_normal((len(centre), _HIDDEN), np.float32)
        output = 0.05 * random.standard_normal((parts.shape[1], _HIDDEN), np.float32)
        steps = min(max(_EPOCHS * len(ids) // _BATCH, _FEWEST_STEPS), _MOST_STEPS)
        # A new answer has few lessons, and would be slow to tell from a common one like it.
        odds = np.bincount(targets)[targets] ** -_BALANCE
        for step, rows in enumerate(random.choice(len(ids), (steps, _BATCH), p=odds / odds.sum())):
            inputs = (_inputs(vectors[rows], views[rows]) - centre) * gains
            sums = inputs @ hidden
            slopes = (sums > 0) * (random.random(sums.shape) >= _DROPOUT) / np.float32(1 - _DROPOUT)
            states, by_label = sums * slopes, parts @ output
            errors = _softmax(states @ by_label.T)
            errors[np.arange(_BATCH), targets[rows]] -= 1
            errors *= (1 - step / steps) / _BATCH
            output -= by_part @ (_OUTPUT_RATE * errors.T @ states)
            hidden -= inputs.T @ (_HIDDEN_RATE * errors @ by_label * slopes)
        return cls(list(numbers), ids, centre, hidden * gains[:, None], parts @ output)

    def chances(self, vectors: np.ndarray, views: np.ndarray) -> np.ndarray:
        """For each message, one for each of `names`."""
        states = np.maximum((_inputs(vectors, views) - self.centre) @ self.hidden, 0)
        return _softmax(states @ self.output.T).astype(float)


def strengths(chances: np.ndarray) -> np.ndarray:
    """On the process's scale of 0 to 1, along which the gate expects errors to fall steadily.

    Most of the network's answers lie above 99%, and differ tenfold in how often they are wrong.
    """
    return -np.log(np.maximum(1 - chances, np.exp(-_SUREST))) / _SUREST


def explained(chances: np.ndarray) -> np.ndarray:
    """How much of a lesson's label the network accounts for. The process adds the rest."""
    return chances**_SHARPNESS


def _inputs(vectors: np.ndarray, views: np.ndarray) -> np.ndarray:
    inputs = np.hstack([vectors, views.reshape(len(views), -1)]).astype(np.float32)
    inputs[:, : vectors.shape[1]] *= _MESSAGE_SCALE / UNIT
    inputs[:, vectors.shape[1] :] *= _VIEW_SCALE / UNIT
    return inputs


def _softmax(logits: np.ndarray) -> np.ndarray:
    # Without the floor, tiny values become subnormal numbers, which are slow to multiply.
    odds = np.exp(np.maximum(logits - logits.max(axis=1, keepdims=True), -30))
    return odds / odds.sum(axis=1, keepdims=True)


def _parts(texts: Sequence[str]) -> sparse.csr_matrix:
    """A row for each answer, and a column for each sentence, placeholder and word."""
    columns: dict[object, int] = {}
    cells = []
    for row, text in enumerate(texts):
        plain = without_numbering(text)
        words = dict.fromkeys(sentence_key(plain))
        # Long answers would otherwise take longer steps than short ones.
        word_weight = _WORD_WEIGHT * min(1, (10 / max(len(words), 1)) ** 0.5)
        own: dict[object, float] = dict.fromkeys(words, word_weight)
        own |= dict.fromkeys([*map(sentence_key, sentences_of(plain))][:3], 1.0)
        own |= dict.fromkeys(sorted(placeholders(text)), 1.0)
        # Two answers may have every part in common.
        own[row] = _WORD_WEIGHT
        cells += [
            (value, row, columns.setdefault(part, len(columns))) for part, value in own.items()
        ]
    values, rows, places = zip(*cells, strict=True)
    return sparse.csr_matrix((values, (rows, places)), dtype=np.float32)
