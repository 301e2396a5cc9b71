"""Trains a tagger, from nothing or from an earlier version."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rasa_ojl.features.encoder import load_encoder
from rasa_ojl.records import Corpus, Example, base_type
from rasa_ojl.slots.tagger.augment import aligned, annotated_mentions, variants
from rasa_ojl.slots.tagger.gazetteer import Gazetteer, mention_key
from rasa_ojl.slots.tagger.inputs import bags, by_length
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.slots.tagger.network import Batch, grown, initial_weights, shared_network
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.slots.tagger.tags import TagSet, placed

X = dict(
    variants=2000, seen=8000, rate=0.005, batch=32, feat=0.1, word=0.1, vec=0.1, gmin=0.15, gmax=0.8
)


def train(
    corpus: Corpus, settings: TaggerSettings, language: str = "en", dev: Sequence[Example] = ()
) -> Tagger:
    encoder = load_encoder(settings.encoder, language)
    examples = [aligned(example) for example in corpus.examples]
    mentions = annotated_mentions(examples)
    novelty = {}
    for name, own in mentions.items():
        counts = Counter(map(mention_key, own))
        novelty[name] = float(
            np.clip(sum(n == 1 for n in counts.values()) / len(own), X["gmin"], X["gmax"])
        )
    for name, listed in corpus.lookups.items():
        mentions[name] = [*mentions.get(name, ()), *listed]
    rng = np.random.default_rng(settings.seed)
    tags = TagSet().grown(examples)
    weights = grown(initial_weights(encoder.width, settings.paper, rng), tags)
    examples += variants(examples, corpus.lookups, X["variants"], random.Random(settings.seed))
    tagger = Tagger(settings, encoder, tags, Gazetteer.of(mentions, corpus.regexes), weights)
    return _fit(
        tagger,
        examples,
        settings.epochs or max(2, round(X["seen"] / max(len(examples), 1))),
        X["rate"],
        rng,
        novelty,
    )


def fine_tune(
    tagger: Tagger,
    examples: Sequence[Example],
    mentions: Mapping[str, Sequence[str]],
    dev: Sequence[Example] = (),
    seed: int = 0,
) -> Tagger:
    tags = tagger.tags.grown(examples)
    gazetteer = Gazetteer.of(mentions, tagger.gazetteer.regexes)
    start = Tagger(tagger.settings, tagger.encoder, tags, gazetteer, grown(tagger.weights, tags))
    return _fit(start, examples, 1, 0.002, np.random.default_rng(seed), {})


def _fit(
    tagger: Tagger,
    examples: Sequence[Example],
    epochs: int,
    rate: float,
    rng: np.random.Generator,
    novelty: dict,
) -> Tagger:
    if not tagger.types:
        return tagger
    encodings = tagger.encoder.encode_many([example.text for example in examples])
    tags = [tagger.tags.encode(example) for example in examples]
    matches = [list(tagger.gazetteer.matches(example.text)) for example in examples]
    gold = [{where: base_type(s.type) for s, where in placed(e)} for e in examples]
    intents = {name: n for n, name in enumerate(sorted({e.intent for e in examples if e.intent}))}
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(epochs)]).tolist()
    plan = [
        [order[i] for i in places]
        for places in by_length((len(tags[i]) for i in order), X["batch"])
    ]
    network = shared_network(tagger.settings.paper)
    with network.lock:
        network.load(tagger.weights, tagger.tags, len(intents))
        for step, index in enumerate(rng.permutation(len(plan))):
            rows = plan[index]
            own = []
            for i in rows:
                hidden = {w for w, t in gold[i].items() if rng.random() < novelty.get(t, 0.3)}
                kept = [m for m in matches[i] if not (m.listed and m.tokens in hidden)]
                own.append(
                    bags(
                        examples[i].text,
                        examples[i].requested if rng.random() > 0.2 else (),
                        kept if X["gmin"] < 1 else (),
                    )
                )
            ids = np.array([x for b in own for x in b.ids], np.int32)
            sizes = [x for b in own for x in b.sizes]
            owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
            keep = (rng.random(len(ids)) > X["feat"]) & (rng.random(len(sizes)) > X["word"])[owners]
            vectors = np.stack([encodings[i].tokens for i in rows], axis=1)
            vectors *= rng.random((*vectors.shape[:2], 1)) > X["vec"]
            batch = Batch(
                vectors,
                ids[keep],
                owners[keep],
                np.stack([tags[i] for i in rows], axis=1),
                np.array([intents.get(examples[i].intent, -1) for i in rows], np.int32),
            )
            done = step / len(plan)
            network.step(
                batch,
                np.float32(rate * min(1, (done + 1 / len(plan)) * 20, (1 - done) * 1.5)),
                np.int32(rng.integers(2**31)),
            )
        weights = network.weights()
    return Tagger(tagger.settings, tagger.encoder, tagger.tags, tagger.gazetteer, weights)
