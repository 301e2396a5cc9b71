"""Deals out training batches, with some of each sentence's clues hidden every time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rasa_ojl.features.interface import by_length
from rasa_ojl.records import Example, base_type
from rasa_ojl.slots.tagger.gazetteer import Match
from rasa_ojl.slots.tagger.inputs import Bags, full_bags, pack, spelling_bags
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.slots.tagger.tags import placed
from rasa_ojl.text import Token, tokenize

_SIZE = 32

# How often each clue is hidden, so that the network also learns to do without it.
_CASE = 0.2
_WORD = 0.15
_VECTOR = 0.2
_FEATURE = 0.1
_REQUESTED = 0.2

_LEAST_SHOWN = 0.05


class Batch(NamedTuple):
    """Sentences of one length."""

    vectors: np.ndarray
    """Tokens by sentences by the encoder's width."""
    buckets: np.ndarray
    owners: np.ndarray
    """The token that each bucket belongs to, counting sentence by sentence."""
    tags: np.ndarray
    seed: np.ndarray


class _Sentence(NamedTuple):
    tokens: tuple[Token, ...]
    vectors: np.ndarray
    tags: np.ndarray
    requested: tuple[str, ...]
    giveaways: list[Match]
    """The known mentions that are this sentence's own annotations."""
    matches: list[Match]
    """All other matches."""


class Dealer:
    def __init__(
        self, tagger: Tagger, examples: Sequence[Example], trust: float, rng: np.random.Generator
    ) -> None:
        """An annotation is shown as a known mention more often the more of its type are known,
        and at most `trust` of the time. The network comes to rely on a match that much.
        """
        self._paper, self._rng = tagger.settings.paper, rng
        self._coverage, self._trust = tagger.gazetteer.coverage, trust
        vectors = tagger.encoder.tokens_for_training([example.text for example in examples])
        self._sentences = [_prepare(tagger, *pair) for pair in zip(examples, vectors, strict=True)]

    def deal(self, epochs: int) -> Iterator[tuple[float, Batch]]:
        """Shuffled batches, each with the share of the run that lies before its middle.

        The epochs are dealt together, which fills up the batches of rare lengths.
        """
        order = [
            self._sentences[place]
            for _ in range(epochs)
            for place in self._rng.permutation(len(self._sentences))
        ]
        plan = list(by_length((len(sentence.tokens) for sentence in order), _SIZE))
        self._rng.shuffle(plan)
        for step, places in enumerate(plan):
            yield (step + 0.5) / len(plan), self._batch([order[place] for place in places])

    def _batch(self, sentences: Sequence[_Sentence]) -> Batch:
        buckets, sizes = pack(map(self._bags, sentences))
        owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        vectors = np.stack([sentence.vectors for sentence in sentences], axis=1)
        if not self._paper:
            kept = self._rng.random(len(buckets)) > _FEATURE
            buckets, owners = buckets[kept], owners[kept]
            vectors[self._rng.random(vectors.shape[:2]) < _VECTOR] = 0
        tags = np.stack([sentence.tags for sentence in sentences], axis=1)
        return Batch(vectors, buckets, owners, tags, np.array(self._rng.integers(2**31), np.int32))

    def _bags(self, sentence: _Sentence) -> Bags:
        if self._paper:
            return spelling_bags(sentence.tokens)
        draw = self._rng.random
        lower = draw() < _CASE
        tokens = [
            Token(text.lower() if lower else text, start, end, "" if draw() < _WORD else folded)
            for text, start, end, folded in sentence.tokens
        ]
        shown = [match for match in sentence.giveaways if draw() < self._shown(match.name)]
        requested = sentence.requested if draw() > _REQUESTED else ()
        return full_bags(tokens, requested, sentence.matches + shown)

    def _shown(self, type_: str) -> float:
        return _LEAST_SHOWN + (self._trust - _LEAST_SHOWN) * self._coverage.get(type_, 0.5) ** 2


def _prepare(tagger: Tagger, example: Example, vectors: np.ndarray) -> _Sentence:
    own = {Match(base_type(span.type), where, listed=True) for span, where in placed(example)}
    found = list(tagger.gazetteer.matches(example.text))
    return _Sentence(
        tokenize(example.text),
        vectors,
        tagger.tags.encode(example),
        example.requested,
        [match for match in found if match in own],
        [match for match in found if match not in own],
    )
