"""A more cautious version of a fine-tuned tagger, made with no further training."""

import numpy as np

from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.slots.tagger.weights import grown


def halfway(parent: Tagger, tuned: Tagger) -> Tagger:
    """The mean of the weights before and after a fine-tune."""
    old, new = grown(parent.weights, tuned.tags), tuned.weights
    # A feature that the parent never met had no weight.
    table = np.zeros_like(new["table"])
    _, was, now = np.intersect1d(old["buckets"], new["buckets"], return_indices=True)
    table[now] = old["table"][was]
    old["table"] = table
    means = {name: (old[name] + new[name]) / 2 for name in new if name != "buckets"}
    return tuned.with_weights(new | means)
