"""The two-layer BiLSTM in TensorFlow, and one step of its training."""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from rasa_ojl.slots.tagger.crf import Chain
from rasa_ojl.slots.tagger.graph import LAYERS, Weights
from rasa_ojl.slots.tagger.inputs import BUCKETS
from rasa_ojl.slots.tagger.tags import TagSet

X = dict(
    hidden=128,
    hashed=64,
    drop=0.3,
    drop_in=0.3,
    table_rate=0.05,
    intent=0.0,
    moves=5.0,
    wd=0.0,
    b2=0.99,
)


class Batch(NamedTuple):
    """Sentences of one length."""

    vectors: np.ndarray
    """Tokens by sentences by width."""
    ids: np.ndarray
    owners: np.ndarray
    """The token that each id belongs to, counting sentence by sentence."""
    tags: np.ndarray
    intents: np.ndarray
    """-1 where there is none."""


_BATCH_SPEC = Batch(
    tf.TensorSpec([None] * 3, tf.float32),
    tf.TensorSpec([None], tf.int32),
    tf.TensorSpec([None], tf.int32),
    tf.TensorSpec([None] * 2, tf.int32),
    tf.TensorSpec([None], tf.int32),
)


def initial_weights(width: int, paper: bool, rng: np.random.Generator) -> Weights:
    """For an encoder of this width, and no tags yet."""
    hidden = X["hidden"]

    def glorot(rows: int) -> np.ndarray:
        bound = np.sqrt(6 / (rows + 4 * hidden))
        return rng.uniform(-bound, bound, (2, rows, 4 * hidden))

    weights = {
        "table": np.zeros((BUCKETS, X["hashed"])),
        "output": np.zeros((2 * hidden, 0)),
        "output_bias": np.zeros(0),
        "moves": np.zeros((0, 0)),
    }
    for layer, rows in zip(LAYERS, (width + X["hashed"], 2 * hidden), strict=True):
        weights[f"{layer}_kernel"] = glorot(rows)
        weights[f"{layer}_recurrent"] = glorot(hidden)
        # The forget gate starts open.
        weights[f"{layer}_bias"] = np.tile(np.repeat([0, 1, 0, 0], hidden), (2, 1))
    return {name: value.astype(np.float32) for name, value in weights.items()}


def grown(weights: Weights, tags: TagSet) -> Weights:
    """Makes room for new tags. Each starts with what its known parts have learned."""
    parts = len(tags.parts) - len(weights["output_bias"])
    return weights | {
        "output": np.pad(weights["output"], [(0, 0), (0, parts)]),
        "output_bias": np.pad(weights["output_bias"], (0, parts)),
        "moves": np.pad(weights["moves"], (0, len(tags.barred) - len(weights["moves"]))),
    }


def _variable(rank: int) -> tf.Variable:
    return tf.Variable(tf.zeros([0] * rank), shape=tf.TensorShape([None] * rank))


class Network:
    """Its variables have no fixed size, so one traced graph trains every tagger of a preset."""

    def __init__(self, paper: bool) -> None:
        self.lock = threading.Lock()
        self._paper = paper
        ranks = {"table": 2, "output": 2, "output_bias": 1, "moves": 2, "intents": 2}
        for layer in LAYERS:
            ranks |= {f"{layer}_kernel": 3, f"{layer}_recurrent": 3, f"{layer}_bias": 2}
        self._weights, self._means, self._squares = (
            {name: _variable(rank) for name, rank in ranks.items()} for _ in range(3)
        )
        self._parts, self._barred = _variable(2), _variable(2)
        self._steps = tf.Variable(0.0)
        signature = [_BATCH_SPEC, tf.TensorSpec([], tf.float32), tf.TensorSpec([], tf.int32)]
        self.step = tf.function(self._step, signature, autograph=False).get_concrete_function()

    def load(self, weights: Weights, tags: TagSet, intents: int) -> None:
        head = np.zeros((len(weights["output"]), max(intents, 1)), np.float32)
        for name, value in (weights | {"intents": head}).items():
            self._weights[name].assign(value)
            self._means[name].assign(tf.zeros(value.shape))
            self._squares[name].assign(tf.zeros(value.shape))
        self._parts.assign(tags.parts)
        self._barred.assign(tags.barred)
        self._steps.assign(0)

    def weights(self) -> Weights:
        return {name: each.numpy() for name, each in self._weights.items() if name != "intents"}

    def _step(self, batch: Batch, rate: tf.Tensor, seed: tf.Tensor) -> None:
        used, places = tf.unique(batch.ids)
        values = {name: each.value() for name, each in self._weights.items() if name != "table"}
        values["table"] = tf.gather(self._weights["table"], used)
        states = self._states(values, batch._replace(ids=places), seed)
        shape = tf.shape(states)
        flat = tf.reshape(states, [-1, shape[2]])
        scores = flat @ (values["output"] @ self._parts)
        scores += tf.linalg.matvec(self._parts, values["output_bias"], transpose_a=True)
        scores = tf.reshape(scores, [shape[0], shape[1], -1])
        if self._paper:
            loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(batch.tags, scores))
        else:
            loss = _crf_loss(scores, values["moves"] + self._barred, batch.tags)
            guesses = tf.nn.log_softmax(tf.reduce_mean(states, axis=0) @ values["intents"])
            loss -= X["intent"] * tf.reduce_sum(
                guesses * tf.one_hot(batch.intents, tf.shape(guesses)[1])
            )
        gradients = tf.gradients(loss, list(values.values()))
        steps = self._steps.assign_add(1)
        for name, gradient in zip(values, gradients, strict=True):
            if gradient is None:
                continue
            if name == "table":
                tf.raw_ops.ResourceSparseApplyAdagradV2(
                    var=self._weights[name].handle,
                    accum=self._squares[name].handle,
                    lr=X["table_rate"],
                    epsilon=X.get("eps", 1e-2),
                    grad=tf.convert_to_tensor(gradient),
                    indices=used,
                )
                continue
            tf.raw_ops.ResourceApplyAdam(
                var=self._weights[name].handle,
                m=self._means[name].handle,
                v=self._squares[name].handle,
                beta1_power=0.9**steps,
                beta2_power=X["b2"] ** steps,
                lr=rate * (X["moves"] if name == "moves" else 1),
                beta1=0.9,
                beta2=X["b2"],
                epsilon=1e-6,
                grad=gradient,
            )

    def _states(self, values: dict[str, tf.Tensor], batch: Batch, seed: tf.Tensor) -> tf.Tensor:
        def dropout(tensor: tf.Tensor, share: float, stream: int) -> tf.Tensor:
            return tf.nn.experimental.stateless_dropout(tensor, share, [seed, stream])

        length, count = tf.unstack(tf.shape(batch.tags))
        hashed = tf.sparse.segment_sum(
            values["table"], batch.ids, batch.owners, num_segments=length * count
        )
        hashed = tf.transpose(tf.reshape(hashed, [count, length, -1]), [1, 0, 2])
        states = dropout(tf.concat([batch.vectors, hashed], axis=2), X["drop_in"], 0)
        for stream, layer in enumerate(LAYERS, start=1):
            own = (values[f"{layer}_{name}"] for name in ("kernel", "recurrent", "bias"))
            states = dropout(_bilstm(states, *own), X["drop"], stream)
        return states


def _bilstm(
    inputs: tf.Tensor, kernel: tf.Tensor, recurrent: tf.Tensor, bias: tf.Tensor
) -> tf.Tensor:
    zeros = tf.zeros([tf.shape(inputs)[1], tf.shape(recurrent)[1]])
    outputs = []
    for way, (w, b) in enumerate(
        zip(tf.unstack(tf.concat([kernel, recurrent], 1), 2), tf.unstack(bias, 2))
    ):
        h = tf.raw_ops.BlockLSTMV2(
            seq_len_max=tf.shape(inputs, tf.int64)[0],
            x=tf.reverse(inputs, [0]) if way else inputs,
            cs_prev=zeros,
            h_prev=zeros,
            w=w,
            wci=zeros[0],
            wcf=zeros[0],
            wco=zeros[0],
            b=b,
        )[6]
        outputs.append(tf.reverse(h, [0]) if way else h)
    return tf.concat(outputs, axis=2)


def _crf_loss(scores: tf.Tensor, moves: tf.Tensor, tags: tf.Tensor) -> tf.Tensor:
    """Has the gradient of the CRF's loss, which `Chain` works out faster than a traced loop."""
    by_scores, by_moves = tf.numpy_function(
        lambda scores, moves, tags: Chain(moves).gradients(scores, tags),
        [tf.stop_gradient(scores), tf.stop_gradient(moves), tags],
        [tf.float32, tf.float32],
    )
    return tf.reduce_sum(scores * by_scores) + tf.reduce_sum(moves * by_moves)


shared_network = lru_cache(maxsize=None)(Network)
