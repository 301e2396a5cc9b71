"""The paper's network, with the sizes of its section 5.4 and of the authors' code.

The functions take their weights as an argument. A process so traces each graph once, and a new
model version costs nothing to swap in.
"""

from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from rasa_ojl.responses.paper.tokens import VOCABULARY

HIDDEN = 32
LATENT = 20
SAMPLES = 50
_LEARNING_RATE = 0.001
_GRADIENT_NORM = 40.0

Tensor = Any
Weights = dict[str, Tensor]

_LAYERS = {
    **{f"{gru}_input": (HIDDEN, 3 * HIDDEN) for gru in ("forward", "backward")},
    **{f"{gru}_state": (HIDDEN, 3 * HIDDEN) for gru in ("forward", "backward", "context")},
    "context_input": (2 * HIDDEN, 3 * HIDDEN),
    "attention_hidden": (2 * HIDDEN, HIDDEN),
    "attention_output": (HIDDEN, 1),
    "prior_hidden": (HIDDEN, 50),
    "prior_output": (50, 2 * LATENT),
    "inference_hidden": (3 * HIDDEN, 50),
    "inference_output": (50, 2 * LATENT),
    "score": (HIDDEN + LATENT, 2 * HIDDEN),
}
# A layer's last row is its bias.
SHAPES = {"embedding": (VOCABULARY, HIDDEN)} | {
    name: (inputs + 1, outputs) for name, (inputs, outputs) in _LAYERS.items()
}
_WEIGHTS = {name: tf.TensorSpec(shape) for name, shape in SHAPES.items()}
_IDS = tf.TensorSpec([None, None], tf.int32)
_MATRIX = tf.TensorSpec([None, None])
_NOISE = tf.TensorSpec([None, SAMPLES, LATENT])
_SCALAR = tf.TensorSpec([])
_graph = partial(tf.function, autograph=False)


def initial_weights(random: np.random.Generator) -> Weights:
    """PyTorch's defaults, which the authors used."""
    weights = {"embedding": random.standard_normal(SHAPES["embedding"])}
    for name, (inputs, _) in _LAYERS.items():
        weights[name] = random.uniform(-1, 1, SHAPES[name]) / inputs**0.5
        if name.startswith("attention"):
            weights[name][-1] = 0
    return as_tensors(weights)


def as_tensors(arrays: dict[str, np.ndarray]) -> Weights:
    return {name: tf.constant(array, tf.float32) for name, array in arrays.items()}


@_graph(input_signature=[_WEIGHTS, _IDS])
def encode_utterances(weights: Weights, words: Tensor) -> Tensor:
    """Eq. 1 to 3. Padding is masked, so an encoding does not depend on its batch."""
    mask = tf.transpose(words > 0)
    embedded = tf.gather(weights["embedding"], tf.transpose(words))
    forward = _gru(weights, "forward", embedded, mask)
    backward = _gru(weights, "backward", embedded[::-1], mask[::-1])[::-1]
    states = tf.concat([forward, backward], -1)
    scores = tf.where(mask, _mlp(weights, "attention", states)[..., 0], -1e9)
    return tf.reduce_sum(tf.nn.softmax(scores, axis=0)[..., None] * states, 0)


@_graph(input_signature=[_WEIGHTS, _IDS, _IDS])
def encode_contexts(weights: Weights, words: Tensor, turns: Tensor) -> Tensor:
    """Eq. 4."""
    return _read_turns(weights, encode_utterances.python_function(weights, words), turns)


@_graph(input_signature=[_WEIGHTS, _MATRIX, _MATRIX, _NOISE])
def sample_responses(
    weights: Weights, contexts: Tensor, responses: Tensor, noise: Tensor
) -> Tensor:
    """Eq. 6 and 7: for each context, a distribution over the responses for each sample."""
    mean, log_variance = tf.split(_mlp(weights, "prior", contexts), 2, -1)
    return tf.nn.softmax(_scores(weights, contexts, mean, log_variance, noise, responses))


@_graph(
    input_signature=[[_WEIGHTS] * 3, _IDS, _IDS, tf.TensorSpec([None], tf.int32)]
    + [tf.TensorSpec([None], tf.int32), _NOISE, _MATRIX, _SCALAR, _SCALAR]
)
def update(
    state: list[Weights],
    words: Tensor,
    turns: Tensor,
    candidates: Tensor,
    answers: Tensor,
    noise: Tensor,
    dropout: Tensor,
    kl_weight: Tensor,
    step: Tensor,
) -> tuple[list[Weights], Tensor]:
    """One step up the ELBO (Eq. 10 and 11). Returns the new state and the cross-entropy.

    `state` is the weights and Adam's two moments. `candidates` are rows of `words`, and `answers`
    are positions among the candidates.
    """
    weights = state[0]
    with tf.GradientTape() as tape:
        tape.watch(weights)
        utterances = encode_utterances.python_function(weights, words)
        contexts = _read_turns(weights, utterances, turns)
        responses = tf.gather(utterances, candidates)
        prior_mean, prior_log_variance = tf.split(_mlp(weights, "prior", contexts), 2, -1)
        pairs = tf.concat([contexts, tf.gather(responses, answers)], -1)
        mean, log_variance = tf.split(_mlp(weights, "inference", pairs), 2, -1)
        scores = _scores(weights, contexts * dropout, mean, log_variance, noise, responses)
        likelihoods = tf.gather(tf.nn.log_softmax(scores), answers, axis=2, batch_dims=1)
        cross_entropy = -tf.reduce_mean(likelihoods)
        spread = (tf.exp(log_variance) + (mean - prior_mean) ** 2) / tf.exp(prior_log_variance)
        kl = tf.reduce_sum(prior_log_variance - log_variance + spread - 1, -1) / 2
        loss = cross_entropy + kl_weight * tf.reduce_mean(kl)
    return _adam(state, tape.gradient(loss, weights), step), cross_entropy


def _adam(state: list[Weights], gradients: Weights, step: Tensor) -> list[Weights]:
    dense = [tf.convert_to_tensor(each) for each in gradients.values()]
    clipped, _ = tf.clip_by_global_norm(dense, _GRADIENT_NORM)
    rate = _LEARNING_RATE * tf.sqrt(1 - 0.999**step) / (1 - 0.9**step)
    weights, first, second = (dict(each) for each in state)
    for name, gradient in zip(gradients, clipped, strict=True):
        first[name] = 0.9 * first[name] + 0.1 * gradient
        second[name] = 0.999 * second[name] + 0.001 * tf.square(gradient)
        weights[name] -= rate * first[name] / (tf.sqrt(second[name]) + 1e-8)
    return [weights, first, second]


def _read_turns(weights: Weights, utterances: Tensor, turns: Tensor) -> Tensor:
    numbers = tf.transpose(turns)
    sequence = tf.gather(utterances, tf.maximum(numbers - 1, 0))
    return _gru(weights, "context", sequence, numbers > 0)[-1]


def _scores(
    weights: Weights,
    contexts: Tensor,
    mean: Tensor,
    log_variance: Tensor,
    noise: Tensor,
    responses: Tensor,
) -> Tensor:
    latent = mean[:, None] + tf.exp(log_variance / 2)[:, None] * noise
    joined = tf.concat([tf.repeat(contexts[:, None], SAMPLES, 1), latent], -1)
    return tf.einsum("bkh,rh->bkr", _linear(weights["score"], joined), responses)


def _gru(weights: Weights, name: str, inputs: Tensor, mask: Tensor) -> Tensor:
    """Every state, time first. A masked step keeps the state before it."""
    kernel, bias = weights[f"{name}_state"][:-1], weights[f"{name}_state"][-1]

    def step(state: Tensor, now: tuple[Tensor, Tensor]) -> Tensor:
        reset, keep, new = tf.split(now[0], 3, -1)
        reset_state, keep_state, new_state = tf.split(state @ kernel + bias, 3, -1)
        proposal = tf.tanh(new + tf.sigmoid(reset + reset_state) * new_state)
        return state + now[1] * (1 - tf.sigmoid(keep + keep_state)) * (proposal - state)

    steps = (_linear(weights[f"{name}_input"], inputs), tf.cast(mask, tf.float32)[..., None])
    return tf.scan(step, steps, tf.zeros([tf.shape(inputs)[1], HIDDEN]))


def _mlp(weights: Weights, name: str, inputs: Tensor) -> Tensor:
    return _linear(weights[f"{name}_output"], tf.tanh(_linear(weights[f"{name}_hidden"], inputs)))


def _linear(layer: Tensor, inputs: Tensor) -> Tensor:
    rows = tf.reshape(inputs, [-1, layer.shape[0] - 1]) @ layer[:-1] + layer[-1]
    return tf.reshape(rows, [*tf.unstack(tf.shape(inputs))[:-1], layer.shape[1]])
