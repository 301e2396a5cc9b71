"""Trains a tagger, from nothing or from an earlier version."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from rasa_ojl.features.encoder import load_encoder, load_vectors
from rasa_ojl.features.runtime import one_thread
from rasa_ojl.records import Corpus, Example, base_type
from rasa_ojl.slots.scoring import f1
from rasa_ojl.slots.tagger.augment import annotated_mentions, variants
from rasa_ojl.slots.tagger.batches import Dealer
from rasa_ojl.slots.tagger.gazetteer import Gazetteer
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.slots.tagger.network import Network, shared_network
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.slots.tagger.tags import TagSet, aligned
from rasa_ojl.slots.tagger.weights import grown, initial_weights

_RATE, _PAPER_RATE = 0.002, 0.001
_TUNING_PACE = 0.7
"""A fine-tune's share of the default preset's rates."""
_TRUST, _TUNING_TRUST = 0.75, 0.5
"""In known mentions. A fine-tune's examples are generated from them, which flatters them."""

_TABLE_RATE, _PAPER_TABLE_RATE = 0.25, 0.025
_VARIANTS, _LONE_VARIANTS = 2000, 500
"""With an encoder, and when the hashed features are all there is."""

_EPOCHS, _LONG_EPOCHS, _TUNING_EPOCHS = 4, 7, 3
_LARGE_SET = 6000
"""The long run is for sets this large, and for taggers with no encoder to lean on."""
_FEWEST_READ, _PAPER_FEWEST_READ, _TUNING_FEWEST_READ = 3000, 30_000, 1000
"""A small set gets more epochs, until this many sentences have been read."""
_MOST_EPOCHS = 100
_FEWEST_TO_HOLD_OUT = 200


def train(
    corpus: Corpus, settings: TaggerSettings, language: str = "en", dev: Sequence[Example] = ()
) -> Tagger:
    """The paper preset keeps its best epoch on `dev`, or else on a tenth of a large corpus."""
    rng = np.random.default_rng(settings.seed)
    examples = [aligned(example) for example in corpus.examples]
    tags = TagSet().grown(examples)
    if settings.paper:
        encoder, gazetteer = load_vectors(settings.vectors), Gazetteer({}, (), {})
        if not dev and len(examples) >= _FEWEST_TO_HOLD_OUT:
            shuffled = [examples[place] for place in rng.permutation(len(examples))]
            dev, examples = shuffled[: len(shuffled) // 10], shuffled[len(shuffled) // 10 :]
    else:
        encoder = load_encoder(settings.encoder, language)
        gazetteer = Gazetteer.of(annotated_mentions(examples), corpus.lookups, corpus.regexes)
        examples += variants(
            examples, corpus.lookups, _VARIANTS if encoder.width else _LONE_VARIANTS, rng
        )
    weights = initial_weights(encoder.width, tags, settings.paper, rng)
    start = Tagger(settings, encoder, tags, gazetteer, weights)
    fewest = _PAPER_FEWEST_READ if settings.paper else _FEWEST_READ
    usual = _LONG_EPOCHS if len(examples) >= _LARGE_SET or not encoder.width else _EPOCHS
    epochs = settings.epochs or _epochs(examples, usual, fewest)
    return _fit(start, examples, dev, epochs, rng, _TRUST, 1.0)


def fine_tune(
    tagger: Tagger,
    examples: Sequence[Example],
    mentions: Mapping[str, Sequence[str]],
    dev: Sequence[Example] = (),
    seed: int = 0,
) -> Tagger:
    """A new version that goes on from `tagger`. `mentions` replaces those that it knew of."""
    tags = tagger.tags.grown(examples)
    gazetteer = tagger.gazetteer
    if not tagger.settings.paper:
        gazetteer = gazetteer.renewed(mentions, set(map(base_type, tagger.types)))
    rng = np.random.default_rng(seed)
    if tagger.types:
        weights, pace = grown(tagger.weights, tags), _TUNING_PACE
    else:
        # Its corpus had no entities, so it was never trained.
        weights, pace = initial_weights(tagger.encoder.width, tags, tagger.settings.paper, rng), 1.0
    start = Tagger(tagger.settings, tagger.encoder, tags, gazetteer, weights)
    epochs = _epochs(examples, _TUNING_EPOCHS, _TUNING_FEWEST_READ)
    return _fit(start, examples, dev, epochs, rng, _TUNING_TRUST, pace)


def _epochs(examples: Sequence[Example], usual: int, fewest_read: int) -> int:
    return min(max(usual, math.ceil(fewest_read / (len(examples) or 1))), _MOST_EPOCHS)


@one_thread()
def _fit(
    start: Tagger,
    examples: Sequence[Example],
    dev: Sequence[Example],
    epochs: int,
    rng: np.random.Generator,
    trust: float,
    pace: float,
) -> Tagger:
    if not start.types:
        return start
    dealer, network = Dealer(start, examples, trust, rng), shared_network(start.settings.paper)
    with network.lock:
        network.load(start.weights, start.tags)
        if start.settings.paper:
            return _best_epoch(start, network, dealer, dev, epochs)
        for done, batch in dealer.deal(epochs):
            # The rates warm up, hold and fall to zero, so the last weights are the ones to keep.
            share = pace * min(20 * done, 1, 1.5 * (1 - done))
            network.step(batch, share * _RATE, share * _TABLE_RATE)
        return start.with_weights(network.weights())


def _best_epoch(
    start: Tagger, network: Network, dealer: Dealer, dev: Sequence[Example], epochs: int
) -> Tagger:
    """The paper's way. Of epochs that score alike, as all do without `dev`, the last is kept."""
    best, best_score = start, 0.0
    for epoch in range(1, epochs + 1):
        for _, batch in dealer.deal(1):
            network.step(batch, _PAPER_RATE, _PAPER_TABLE_RATE)
        if dev or epoch == epochs:
            tagger = start.with_weights(network.weights())
            score = f1([example.spans for example in dev], tagger.tag_many(dev))
            if score >= best_score:
                best, best_score = tagger, score
    return best
