"""The tagger's pure pieces: tags, the CRF and the gazetteer."""

import itertools
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

from rasa_ojl.errors import DataError
from rasa_ojl.records import Example, Span
from rasa_ojl.slots.tagger.crf import Chain
from rasa_ojl.slots.tagger.gazetteer import Gazetteer, Match
from rasa_ojl.slots.tagger.tags import TagSet, aligned, misaligned
from rasa_ojl.text import tokenize

SPAN = st.builds(Span, st.integers(0, 20), st.integers(0, 20), st.sampled_from(["a", "negative_a"]))


@given(st.text("ab 7,蛋🍰", max_size=20), st.lists(SPAN, max_size=4))
def test_any_annotations_survive_as_tags_or_are_reported(text, spans):
    example = Example(text, tuple(spans))
    tags = TagSet().grown([example])
    encoded = tags.encode(example).tolist()
    decoded = tags.decode(encoded, [1.0] * len(encoded), tokenize(text))
    assert decoded == list(aligned(example).spans)
    for span in set(spans) - set(misaligned(example)):
        assert span.of(text).strip() in [each.of(text) for each in decoded]


def test_split_tokens_and_overlaps_are_reported():
    split, whole, inner = Span(0, 3, "food"), Span(9, 21, "food"), Span(17, 21, "drink")
    example = Example("eggplant coconut milk", (split, whole, inner))
    assert misaligned(example) == [split, inner]
    assert aligned(example).spans == (Span(0, 8, "food"), whole)


def test_growing_keeps_the_numbers_of_tags_and_parts():
    old = TagSet().grown([Example("tea", (Span(0, 3, "meal"),))])
    new = old.grown([Example("tea", (Span(0, 3, "negative_meal"),))])
    assert np.array_equal(new.parts[: len(old.parts), :3], old.parts)
    assert not new.parts[len(old.parts) :, :3].any()


@given(st.integers(0, 10_000), st.integers(1, 4), st.sampled_from([0.5, 8.0]))
def test_the_chain_agrees_with_trying_every_path(seed, length, spread):
    rng = np.random.default_rng(seed)
    scores, moves = rng.normal(0, spread, (length, 1, 3)), rng.normal(0, 1, (3, 3))
    paths = list(itertools.product(range(3), repeat=length))
    totals = [scores[range(length), 0, p].sum() + moves[(0, *p[:-1]), p].sum() for p in paths]
    chances = np.exp(totals - logsumexp(totals))
    chain = Chain(moves)
    assert tuple(chain.decode(scores)[0][:, 0]) == paths[np.argmax(totals)]
    assert chain.posterior(scores).log_total[0] == pytest.approx(logsumexp(totals))

    by_scores, by_moves = np.zeros_like(scores), np.zeros_like(moves)
    for path, weight in [*zip(paths, chances, strict=True), (paths[-1], -1)]:
        by_scores[range(length), 0, path] += weight
        np.add.at(by_moves, ((0, *path[:-1]), path), weight)
    found = chain.gradients(scores, np.array(paths[-1])[:, None])
    assert np.allclose(found[0], by_scores, atol=1e-5)
    assert np.allclose(found[1], by_moves, atol=1e-5)


def test_mentions_match_whole_tokens_in_any_case():
    gazetteer = Gazetteer.of({"food": ["egg", "Coconut milk"]}, {}, [("zip", r"\d{5}")])
    assert list(gazetteer.matches("eggplant, coconut MILK 12345")) == [
        Match("food", range(2, 4), listed=True),
        Match("zip", range(4, 5), listed=False),
    ]


def test_a_runaway_regex_is_cut_short():
    began = time.process_time()
    assert not list(Gazetteer({}, [("slow", r"(a|aa)+$")], {}).matches("a" * 200 + "!"))
    assert time.process_time() - began < 1


def test_a_bad_regex_is_named():
    with pytest.raises(DataError, match="'zip'"):
        Gazetteer({}, [("zip", "(")], {})


def test_coverage_is_the_share_of_mentions_known_from_elsewhere():
    annotated = {"food": ["egg", "Egg", "yuzu", "sumac"], "song": ["Help", "Jolene"]}
    assert Gazetteer.of(annotated, {"food": ["sumac"]}, ()).coverage == {"food": 0.75, "song": 0}


def test_the_lstm_is_trained_by_its_true_gradient():
    import tensorflow as tf

    from rasa_ojl.slots.tagger.network import _bilstm

    random = np.random.default_rng(0)
    shapes = (3, 2, 4), (2, 7, 12), (2, 12)
    inputs = [tf.constant(random.normal(0, 0.5, shape), tf.float32) for shape in shapes]
    given, measured = tf.test.compute_gradient(_bilstm, inputs, delta=0.01)
    for own, expected in zip(given, measured, strict=True):
        assert own == pytest.approx(expected, abs=1e-3)
