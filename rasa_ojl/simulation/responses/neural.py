"""The paper's three neural baselines, at its sizes: 32 units, batches of 32, one epoch.

Each turns a context and every known response into vectors, and is trained by cross-entropy on
their dot products. They read the same tokens as the paper preset.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from rasa_ojl.records import Query
from rasa_ojl.responses.paper import tokens
from rasa_ojl.simulation.dialogues import MAX_HISTORY
from rasa_ojl.simulation.report import Advance
from rasa_ojl.simulation.responses.data import Turns

Tensor = Any

_WIDTH = 32
_BATCH = 32
_QUERY_BATCH = 512
_LEARNING_RATE = 0.01
"""Ten times the paper's, which leaves them undertrained after one epoch on a smaller set."""
_HOPS = 3
_LSTM_WORDS = 80
_IDS = [tf.TensorSpec([None, None, None], tf.int32), tf.TensorSpec([None], tf.int32)]


class _Baseline(ABC):
    """A batch of contexts is an array of [context, utterance, word], the message first."""

    def __init__(self, turns: Turns, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        labels = {label.id: tokens.utterance(label.text) for _, label in turns}
        self._labels = np.array(list(labels), object)
        known = {word for each in labels.values() for word in each}
        known.update(word for query, _ in turns for each in tokens.context(query) for word in each)
        # Small tables make a step fast. Zero is padding, and one is any unknown word.
        self._rows = np.ones(tokens.VOCABULARY, np.int32)
        self._rows[[0, *sorted(known)]] = [0, *range(2, len(known) + 2)]
        self._responses = tf.constant(self._rows[tokens.padded(list(labels.values()))])
        self._words = self._weights(len(known) + 2, _WIDTH)

    def fit(self, turns: Turns, advance: Advance) -> None:
        optimiser = tf.keras.optimizers.legacy.Adam(_LEARNING_RATE, global_clipnorm=5)

        @tf.function(input_signature=_IDS, autograph=False)
        def step(contexts: Tensor, answers: Tensor) -> None:
            with tf.GradientTape() as tape:
                losses = tf.nn.sparse_softmax_cross_entropy_with_logits(
                    answers, self._scores(contexts)
                )
                loss = tf.reduce_mean(losses)
            weights = tape.watched_variables()
            gradients = map(tf.convert_to_tensor, tape.gradient(loss, weights))
            optimiser.apply_gradients(zip(gradients, weights, strict=True))

        numbers = {label: number for number, label in enumerate(self._labels)}
        order = self._random.permutation(len(turns))
        for start in range(0, len(turns), _BATCH):
            queries, labels = zip(*(turns[i] for i in order[start : start + _BATCH]), strict=True)
            step(self._arrange(queries), np.array([numbers[each.id] for each in labels], np.int32))
            advance(len(queries))

    def reply_many(self, queries: Sequence[Query]) -> list[str]:
        batches = (queries[i : i + _QUERY_BATCH] for i in range(0, len(queries), _QUERY_BATCH))
        best = [np.argmax(self._scores(tf.constant(self._arrange(each))), 1) for each in batches]
        return self._labels[np.concatenate(best)].tolist()

    @abstractmethod
    def _scores(self, contexts: Tensor) -> Tensor:
        """For each context, a logit for each response."""

    def _arrange(self, queries: Sequence[Query]) -> np.ndarray:
        words, turns = tokens.batched([tokens.context(query)[::-1] for query in queries])
        return self._rows[np.pad(words, [(1, 0), (0, 0)])[turns]]

    def _weights(self, *shape: int) -> Tensor:
        return tf.Variable(self._random.normal(0, 0.1, shape), dtype=tf.float32)


def _bag(table: Tensor, words: Tensor) -> Tensor:
    return tf.reduce_sum(tf.gather(table, words) * tf.cast(words > 0, tf.float32)[..., None], -2)


class Embeddings(_Baseline):
    """Supervised embeddings (Bordes et al. 2016): bags of words for message, history and reply."""

    def __init__(self, turns: Turns, seed: int) -> None:
        super().__init__(turns, seed)
        self._past_words = self._weights(*self._words.shape)
        self._response_words = self._weights(*self._words.shape)

    def _scores(self, contexts: Tensor) -> Tensor:
        past = tf.reduce_sum(_bag(self._past_words, contexts[:, 1:]), 1)
        past /= tf.maximum(tf.math.count_nonzero(contexts[:, 1:, :1], 1, dtype=tf.float32), 1)
        state = _bag(self._words, contexts[:, 0]) + past
        return state @ tf.transpose(_bag(self._response_words, self._responses))


class MemoryNetwork(_Baseline):
    """An end-to-end memory network (Sukhbaatar et al. 2015) with an embedding of each age."""

    def __init__(self, turns: Turns, seed: int) -> None:
        super().__init__(turns, seed)
        self._response_words = self._weights(*self._words.shape)
        self._ages = self._weights(MAX_HISTORY + 1, _WIDTH)
        self._hop = self._weights(_WIDTH, _WIDTH)

    def _scores(self, contexts: Tensor) -> Tensor:
        bags = _bag(self._words, contexts)
        memories = bags + self._ages[: tf.shape(contexts)[1]]
        state = bags[:, 0]
        for _ in range(_HOPS):
            match = tf.where(contexts[..., 0] > 0, tf.linalg.matvec(memories, state), -1e9)
            state += tf.reduce_sum(tf.nn.softmax(match)[..., None] * memories, 1) @ self._hop
        return state @ tf.transpose(_bag(self._response_words, self._responses))


class DualLstm(_Baseline):
    """A dual encoder (Lowe et al. 2015): one LSTM reads the context, and each response."""

    def __init__(self, turns: Turns, seed: int) -> None:
        super().__init__(turns, seed)
        self._kernel = self._weights(2 * _WIDTH, 4 * _WIDTH)
        self._bias = tf.Variable(np.repeat([0, 0, 1, 0], _WIDTH), dtype=tf.float32)
        self._bilinear = tf.Variable(tf.eye(_WIDTH))

    def _arrange(self, queries: Sequence[Query]) -> np.ndarray:
        """Each context as a single utterance: its last words, in order."""
        joined = [sum(tokens.context(query), ())[-_LSTM_WORDS:] for query in queries]
        return self._rows[tokens.padded(joined)][:, None]

    def _scores(self, contexts: Tensor) -> Tensor:
        state = self._read(contexts[:, 0]) @ self._bilinear
        return state @ tf.transpose(self._read(self._responses))

    def _read(self, words: Tensor) -> Tensor:
        """The fused kernel is several times faster on a CPU than Keras's loop."""
        start, no_peephole = tf.zeros([tf.shape(words)[0], _WIDTH]), tf.zeros(_WIDTH)
        states = tf.raw_ops.BlockLSTM(
            seq_len_max=tf.shape(words, tf.int64)[1],
            x=tf.gather(self._words, tf.transpose(words)),
            cs_prev=start,
            h_prev=start,
            w=self._kernel,
            wci=no_peephole,
            wcf=no_peephole,
            wco=no_peephole,
            b=self._bias,
            forget_bias=0,
            cell_clip=-1,
        ).h
        last = tf.math.count_nonzero(words, 1, dtype=tf.int32) - 1
        return tf.gather(tf.transpose(states, [1, 0, 2]), last, batch_dims=1)


NETWORKS: dict[str, type[_Baseline]] = {
    "embeddings": Embeddings,
    "dual-lstm": DualLstm,
    "memory-network": MemoryNetwork,
}
