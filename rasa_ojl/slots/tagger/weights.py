"""The arrays that make up a network.

`table` has a row for each of `buckets`, the hashed features that training has met. An LSTM
layer has a `kernel` over its inputs and then its state, and a `bias`; both hold the forward
direction and then the backward one, with the gates in the order input, forget, cell, output.
"""

import numpy as np

from rasa_ojl.slots.tagger.tags import TagSet

Weights = dict[str, np.ndarray]
LAYERS = ("lower", "upper")

_PAPER_HIDDEN, _PAPER_HASHED = 128, 32
_HIDDEN = 64


def initial_weights(width: int, tags: TagSet, paper: bool, rng: np.random.Generator) -> Weights:
    """For an encoder of this width."""
    hidden = _PAPER_HIDDEN if paper else _HIDDEN
    hashed = _PAPER_HASHED if paper else 2 * hidden
    weights: Weights = {
        "table": np.zeros((0, hashed)),
        # With no encoder every input starts at zero, and learns only as fast as this is large.
        "output": rng.normal(0, 0.02 if width else 0.15, (2 * hidden, len(tags.parts))),
        "output_bias": np.zeros(len(tags.parts)),
        "moves": np.zeros_like(tags.barred),
    }
    if not paper:
        weights["projection"] = rng.normal(0, 0.3 / np.sqrt(width or 1), (width, hashed))
        weights["context"] = np.zeros((width + hashed, hashed))
    for layer, inputs in zip(
        LAYERS, (width + hashed if paper else hashed, 2 * hidden), strict=True
    ):
        glorot = np.sqrt(6 / (inputs + 4 * hidden))
        weights[f"{layer}_kernel"] = rng.uniform(-glorot, glorot, (2, inputs + hidden, 4 * hidden))
        # The forget gate starts open.
        weights[f"{layer}_bias"] = np.tile(np.repeat([0, 1, 0, 0], hidden), (2, 1))
    floats = {name: value.astype(np.float32) for name, value in weights.items()}
    return floats | {"buckets": np.zeros(0, np.int32)}


def grown(weights: Weights, tags: TagSet) -> Weights:
    """Makes room for new tags. Each starts with what its known parts have learned."""
    parts = len(tags.parts) - len(weights["output_bias"])
    return weights | {
        "output": np.pad(weights["output"], [(0, 0), (0, parts)]),
        "output_bias": np.pad(weights["output_bias"], (0, parts)),
        "moves": np.pad(weights["moves"], (0, len(tags.barred) - len(weights["moves"]))),
    }
