"""The two-layer BiLSTM in TensorFlow, and one step of its training."""

import threading
from functools import cache

import numpy as np
import tensorflow as tf

from rasa_ojl.slots.tagger.batches import Batch
from rasa_ojl.slots.tagger.crf import Chain
from rasa_ojl.slots.tagger.inputs import BUCKETS
from rasa_ojl.slots.tagger.tags import OUTSIDE, TagSet
from rasa_ojl.slots.tagger.weights import LAYERS, Weights

Tensors = dict[str, tf.Tensor]

_DROPOUT = 0.2
_MOVES_SPEED = 15.0
"""A move's score is one number, which has to travel far in few steps."""
_TABLE_DAMPING, _PAPER_TABLE_DAMPING = 10.0, 3.0
"""Adagrad's epsilon. So large a one keeps rare features from memorising their sentences."""
_MARGIN, _MISS_MARGIN = 1.5, 2.0
"""How far the right tag must lead any other, and the outside tag besides (softmax-margin,
Gimpel and Smith 2010). The second makes up for new mentions looking fainter than known ones."""


class Network:
    """Its variables have no fixed size, so one traced graph trains every tagger of a preset."""

    def __init__(self, paper: bool) -> None:
        self.lock = threading.Lock()
        """Hold it from `load` to the last `weights`."""
        self._paper = paper
        ranks = {"output": 2, "output_bias": 1, "moves": 2}
        ranks |= {} if paper else {"projection": 2, "context": 2}
        for layer in LAYERS:
            ranks |= {f"{layer}_kernel": 3, f"{layer}_bias": 2}
        self._dense, self._means, self._squares = (
            {name: _variable(rank) for name, rank in ranks.items()} for _ in range(3)
        )
        self._table, self._table_squares = _variable(2), _variable(2)
        self._parts, self._barred, self._steps = _variable(2), _variable(2), _variable(0)
        batch = Batch(
            vectors=tf.TensorSpec([None] * 3, tf.float32),
            buckets=tf.TensorSpec([None], tf.int32),
            owners=tf.TensorSpec([None], tf.int32),
            tags=tf.TensorSpec([None] * 2, tf.int32),
            seed=tf.TensorSpec([], tf.int32),
        )
        rate = tf.TensorSpec([], tf.float32)
        self.step = tf.function(self._step, [batch, rate, rate], autograph=False)

    def load(self, weights: Weights, tags: TagSet) -> None:
        """Starts from these weights, with fresh optimisers."""
        for name, variable in self._dense.items():
            variable.assign(weights[name])
            self._means[name].assign(tf.zeros(weights[name].shape))
            self._squares[name].assign(tf.zeros(weights[name].shape))
        shape = BUCKETS, weights["table"].shape[1]
        rows = weights["table"].astype(np.float32)
        self._table.assign(tf.scatter_nd(weights["buckets"][:, None], rows, shape))
        self._table_squares.assign(tf.zeros(shape))
        self._parts.assign(tags.parts)
        self._barred.assign(tags.barred)
        self._steps.assign(0)

    def weights(self) -> Weights:
        table = self._table.numpy()
        buckets = np.flatnonzero(table.any(axis=1)).astype(np.int32)
        # The table is most of a saved version, and half precision costs it nothing.
        hashed = {"buckets": buckets, "table": table[buckets].astype(np.float16)}
        return hashed | {name: variable.numpy() for name, variable in self._dense.items()}

    def scores(self, values: Tensors, batch: Batch, share: float = _DROPOUT) -> tf.Tensor:
        """Tokens by sentences by tags. The default adds a projection and residual paths."""

        def dropout(tensor: tf.Tensor, stream: int) -> tf.Tensor:
            return tf.nn.experimental.stateless_dropout(tensor, share, [batch.seed, stream])

        length, count = tf.unstack(tf.shape(batch.tags))
        hashed = tf.sparse.segment_sum(
            values["table"], batch.buckets, batch.owners, num_segments=length * count
        )
        hashed = tf.transpose(tf.reshape(hashed, [count, length, -1]), [1, 0, 2])
        vectors = dropout(batch.vectors, 0)
        if self._paper:
            states = tf.concat([vectors, hashed], axis=2)
        else:
            mean = tf.concat([tf.reduce_mean(each, axis=0) for each in (vectors, hashed)], axis=1)
            states = hashed + _each_token(vectors, values["projection"]) + mean @ values["context"]
        for stream, layer in enumerate(LAYERS, start=1):
            kernel, bias = values[f"{layer}_kernel"], values[f"{layer}_bias"]
            read = _bilstm(dropout(states, stream), kernel, bias)
            states = read if self._paper else states + read
        scores = _each_token(dropout(states, len(LAYERS) + 1), values["output"] @ self._parts)
        return scores + values["output_bias"][None] @ self._parts

    def _step(self, batch: Batch, rate: tf.Tensor, table_rate: tf.Tensor) -> None:
        # Only the batch's own rows of the table are read and updated.
        used, places = tf.unique(batch.buckets)
        values = {name: variable.value() for name, variable in self._dense.items()}
        values["table"] = tf.gather(self._table, used)
        scores = self.scores(values, batch._replace(buckets=places))
        if self._paper:
            loss = tf.reduce_sum(tf.nn.sparse_softmax_cross_entropy_with_logits(batch.tags, scores))
        else:
            loss = _crf_loss(scores, values["moves"] + self._barred, batch.tags)
        gradients = dict(zip(values, tf.gradients(loss, list(values.values())), strict=True))
        tf.raw_ops.ResourceSparseApplyAdagradV2(
            var=self._table.handle,
            accum=self._table_squares.handle,
            lr=table_rate,
            epsilon=_PAPER_TABLE_DAMPING if self._paper else _TABLE_DAMPING,
            grad=tf.convert_to_tensor(gradients.pop("table")),
            indices=used,
        )
        self._adam(gradients, rate)

    def _adam(self, gradients: Tensors, rate: tf.Tensor) -> None:
        # Keras's optimisers need variables of a fixed size.
        steps = self._steps.assign_add(1)
        beta1, beta2 = 0.9, 0.999 if self._paper else 0.99
        for name, gradient in gradients.items():
            if gradient is not None:
                tf.raw_ops.ResourceApplyAdam(
                    var=self._dense[name].handle,
                    m=self._means[name].handle,
                    v=self._squares[name].handle,
                    beta1_power=beta1**steps,
                    beta2_power=beta2**steps,
                    lr=rate * (_MOVES_SPEED if name == "moves" else 1),
                    beta1=beta1,
                    beta2=beta2,
                    epsilon=1e-6,
                    grad=gradient,
                )


shared_network = cache(Network)


def _variable(rank: int) -> tf.Variable:
    return tf.Variable(tf.zeros([0] * rank), shape=tf.TensorShape([None] * rank))


def _each_token(states: tf.Tensor, matrix: tf.Tensor) -> tf.Tensor:
    """One large product, which is much faster than a batched one."""
    length, count, width = tf.unstack(tf.shape(states))
    return tf.reshape(tf.reshape(states, [length * count, width]) @ matrix, [length, count, -1])


def _bilstm(inputs: tf.Tensor, kernels: tf.Tensor, biases: tf.Tensor) -> tf.Tensor:
    zeros = tf.zeros([tf.shape(inputs)[1], tf.shape(biases)[1] // 4])

    def lstm(sequence: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
        # The fused kernel needs no traced loop. Its peepholes are off. `BlockLSTMV2` has our order
        # of gates, but TensorFlow 2.12 gives it this one's gradient (python/ops/rnn_grad.py).
        return tf.raw_ops.BlockLSTM(
            seq_len_max=tf.shape(sequence, tf.int64)[0],
            x=sequence,
            cs_prev=zeros,
            h_prev=zeros,
            w=_cell_before_forget(kernel),
            wci=zeros[0],
            wcf=zeros[0],
            wco=zeros[0],
            b=_cell_before_forget(bias),
            forget_bias=0,
            cell_clip=-1,
        ).h

    ahead, back = zip(tf.unstack(kernels, 2), tf.unstack(biases, 2), strict=True)
    backward = tf.reverse(lstm(tf.reverse(inputs, [0]), *back), [0])
    return tf.concat([lstm(inputs, *ahead), backward], axis=2)


def _cell_before_forget(gates: tf.Tensor) -> tf.Tensor:
    enter, forget, cell, output = tf.split(gates, 4, axis=-1)
    return tf.concat([enter, cell, forget, output], axis=-1)


def _crf_loss(scores: tf.Tensor, moves: tf.Tensor, tags: tf.Tensor) -> tf.Tensor:
    """Has the gradient of the CRF's loss, which `Chain` works out faster than a traced loop."""
    inputs = [tf.stop_gradient(scores), tf.stop_gradient(moves), tags]
    by_scores, by_moves = tf.numpy_function(_crf_gradients, inputs, [tf.float32, tf.float32])
    return tf.reduce_sum(scores * by_scores) + tf.reduce_sum(moves * by_moves)


def _crf_gradients(
    scores: np.ndarray, moves: np.ndarray, tags: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    handicapped = scores + _MARGIN * (tags[..., None] != np.arange(len(moves)))
    handicapped[..., OUTSIDE] += _MISS_MARGIN * (tags != OUTSIDE)
    return Chain(moves).gradients(handicapped, tags)
