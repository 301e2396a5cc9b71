"""The paper's learner: one gradient step for each batch of lessons, and no replay."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rasa_ojl.features.encoder import Encoder
from rasa_ojl.records import Query
from rasa_ojl.responses.archive import State
from rasa_ojl.responses.learner import Estimate
from rasa_ojl.responses.paper import network, tokens
from rasa_ojl.responses.paper.uncertainty import refusal
from rasa_ojl.responses.records import RANKING_LENGTH, Label, Lesson
from rasa_ojl.responses.settings import ResponderSettings

_FEWEST_LABELS = 4
"""With fewer, the best probability always passes its test and the model would never ask again."""
_FEWEST_LESSONS = 2
_KNOWN_WORDS = 0.7
_BATCH = 32
_QUERY_BATCH = 256
_MOST_REPLAY_STEPS = 5000
_FITTED = 0.1
_PARTS = ("weights", "first_moment", "second_moment")


class _Pair(NamedTuple):
    context: tokens.Context
    label: str
    response: tokens.Utterance


class PaperLearner:
    threshold: float | None = None

    def __init__(self, settings: ResponderSettings) -> None:
        self._settings = settings
        self._pool: dict[int, _Pair] = {}
        self._responses: dict[str, dict[int, tokens.Utterance]] = {}
        self._words: dict[str, Counter[int]] = {}
        self._encoded: network.Tensor | None = None
        """The candidates' encodings, kept until the weights or the candidates change."""
        self._reset()

    @classmethod
    def train(
        cls, examples: Sequence[Lesson], settings: ResponderSettings, encoder: Encoder
    ) -> "PaperLearner":
        self = cls(settings)
        for example in examples:
            self._add(example.id, _pair(example))
        self.consolidate({})
        return self

    def embed_many(self, queries: Sequence[Query]) -> np.ndarray:
        contexts = [tokens.context(query) for query in queries]
        batches = [contexts[i : i + _QUERY_BATCH] for i in range(0, len(contexts), _QUERY_BATCH)]
        rows = [network.encode_contexts(self._state[0], *tokens.batched(each)) for each in batches]
        return np.concatenate([np.zeros((0, network.HIDDEN), np.float32), *rows])

    def estimate_many(self, queries: Sequence[Query], seeds: Sequence[int]) -> list[Estimate]:
        if not self._responses:
            return [Estimate((), {})] * len(queries)
        labels, responses = self._candidates()
        if self._encoded is None:
            self._encoded = network.encode_utterances(self._state[0], tokens.padded(responses))
        estimates = []
        for start in range(0, len(queries), _QUERY_BATCH):
            batch = slice(start, start + _QUERY_BATCH)
            noise = np.concatenate([_noise(np.random.default_rng(s), 1) for s in seeds[batch]])
            contexts = self.embed_many(queries[batch])
            samples = network.sample_responses(self._state[0], contexts, self._encoded, noise)
            for query, own in zip(queries[batch], samples.numpy(), strict=True):
                estimates.append(self._estimate(query, own, labels))
        return estimates

    def learn_many(self, lessons: Sequence[Lesson]) -> None:
        size = self._settings.paper.batch_size
        for start in range(0, len(lessons), size):
            batch = {lesson.id: _pair(lesson) for lesson in lessons[start : start + size]}
            for lesson_id, pair in batch.items():
                self._add(lesson_id, pair)
            warmed = min((self._steps + 1) / self._settings.paper.kl_warmup_steps, 1.0)
            self._update(list(batch.values()), warmed)

    def forget_one(self, lesson_id: int) -> None:
        pair = self._pool.pop(lesson_id)
        self._words[pair.label] -= Counter(pair.context[-1])
        del self._responses[pair.label][lesson_id]
        if not self._responses[pair.label]:
            del self._responses[pair.label], self._words[pair.label]
        self._encoded = None

    def consolidate(self, labels: Mapping[str, Label]) -> None:
        """Trains anew on the pool, which leaves nothing of a forgotten lesson in the weights."""
        self._reset()
        random = np.random.default_rng(self._settings.seed)
        pairs, is_example = list(self._pool.values()), [each < 0 for each in self._pool]
        loss = 1.0
        while len(self._responses) > 1 and loss > _FITTED and self._steps < _MOST_REPLAY_STEPS:
            batch = [
                _in_any_dialogue(pairs[i], pairs, random) if is_example[i] else pairs[i]
                for i in random.integers(len(pairs), size=_BATCH)
            ]
            loss = 0.9 * loss + 0.1 * self._update(batch, 1.0)
        if self._steps:
            # Replay trains the prior too, which a new warm-up would undo.
            self._steps += self._settings.paper.kl_warmup_steps

    def to_state(self) -> State:
        arrays = {
            f"{part}.{name}": tensor.numpy()
            for part, tensors in zip(_PARTS, self._state, strict=True)
            for name, tensor in tensors.items()
        }
        return arrays | {"steps": self._steps, "pool": list(self._pool.items())}

    @classmethod
    def from_state(
        cls, state: State, settings: ResponderSettings, encoder: Encoder
    ) -> "PaperLearner":
        self = cls(settings)
        self._steps = state["steps"]
        self._state = [
            network.as_tensors({name: state[f"{part}.{name}"] for name in network.SHAPES})
            for part in _PARTS
        ]
        for lesson_id, (context, label, response) in state["pool"]:
            self._add(lesson_id, _Pair(tuple(map(tuple, context)), label, tuple(response)))
        return self

    def _reset(self) -> None:
        zeros = network.as_tensors({name: np.zeros(each) for name, each in network.SHAPES.items()})
        weights = network.initial_weights(np.random.default_rng(self._settings.seed))
        self._state = [weights, zeros, zeros]
        self._steps = 0
        self._encoded = None

    def _add(self, lesson_id: int, pair: _Pair) -> None:
        self._pool[lesson_id] = pair
        self._responses.setdefault(pair.label, {})[lesson_id] = pair.response
        self._words.setdefault(pair.label, Counter()).update(pair.context[-1])

    def _candidates(self) -> tuple[list[str], list[tokens.Utterance]]:
        labels = sorted(self._responses)
        return labels, [next(reversed(self._responses[label].values())) for label in labels]

    def _update(self, batch: Sequence[_Pair], kl_weight: float) -> float:
        self._steps += 1
        random = np.random.default_rng([self._settings.seed, self._steps])
        labels, responses = self._candidates()
        words, turns = tokens.batched([*(pair.context for pair in batch), *zip(responses)])
        self._state, loss = network.update(
            self._state,
            words,
            turns[: len(batch)],
            turns[len(batch) :, 0] - 1,
            np.array([labels.index(pair.label) for pair in batch], np.int32),
            _noise(random, len(batch)),
            # Dropout of one half, on the context as the decoder sees it.
            2 * random.integers(2, size=(len(batch), network.HIDDEN)).astype(np.float32),
            kl_weight,
            float(self._steps),
        )
        self._encoded = None
        return float(loss)

    def _estimate(self, query: Query, samples: np.ndarray, labels: Sequence[str]) -> Estimate:
        mean = samples.mean(axis=0)
        order = np.argsort(-mean, kind="stable")[:RANKING_LENGTH]
        ranking = tuple((labels[each], float(mean[each])) for each in order)
        doubt = refusal(samples, self._settings.paper)
        if len(labels) < _FEWEST_LABELS:
            doubt = "little_evidence"
        elif self._settings.paper.safeguards:
            doubt = doubt or self._novelty(query, ranking[0][0])
        return Estimate(ranking, dict(ranking), doubt)

    def _novelty(self, query: Query, label: str) -> str | None:
        """Nothing in the loss widens the prior on unseen input, so that needs a test of its own."""
        if len(self._responses[label]) < _FEWEST_LESSONS:
            return "little_evidence"
        known = [word in self._words[label] for word in tokens.utterance(query.text)]
        return "unfamiliar" if sum(known) < _KNOWN_WORDS * len(known) else None


def _pair(lesson: Lesson) -> _Pair:
    return _Pair(tokens.context(lesson.query), lesson.label.id, tokens.utterance(lesson.label.text))


def _noise(random: np.random.Generator, count: int) -> np.ndarray:
    return random.standard_normal((count, network.SAMPLES, network.LATENT), np.float32)


def _in_any_dialogue(pair: _Pair, pool: Sequence[_Pair], random: np.random.Generator) -> _Pair:
    """A training example holds at any point, so it is shown after up to two random exchanges."""
    history: list[tokens.Utterance] = []
    for index in random.integers(len(pool), size=random.integers(3)):
        for speaker, words in (("user", pool[index].context[-1]), ("bot", pool[index].response)):
            history.append(tokens.marked(words, speaker, len(history)))
    return pair._replace(context=(*history, pair.context[-1]))
