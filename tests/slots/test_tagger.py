"""The tagger as its callers use it, trained on a small kitchen corpus."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ojl.errors import ModelError
from rasa_ojl.records import Corpus, Example, Span, base_type
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.scoring import f1
from rasa_ojl.slots.tagger.batches import Batch
from rasa_ojl.slots.tagger.inputs import full_bags, pack
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.slots.tagger.network import shared_network
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.slots.tagger.training import fine_tune, train
from rasa_ojl.text import tokenize

PLAIN = TaggerSettings(encoder="none")
MENTIONS = {
    "ingredient": ("eggs", "nuts", "pear", "coconut milk", "rice", "leek", "feta", "brown sugar"),
    "meal": ("lunch", "dinner", "breakfast", "brunch"),
    "order": ("48213", "90417", "11852"),
}
PATTERNS = [
    "I want a $ingredient, please",
    "cake with $ingredient but without $negative_ingredient",
    "without $negative_ingredient",
    "something with $ingredient for $meal",
    "I like $ingredient",
    "ideas for $meal",
    "where is $order",
]
CHATTER = ["hello there", "I like it", "where is the shop", "where is 12", "thanks a lot", "ok"]


def generate(patterns, count, mentions=MENTIONS):
    rng = random.Random(0)
    return [
        Pattern.parse(patterns[n % len(patterns)]).fill(
            lambda slot: rng.choice(mentions[base_type(slot.type)])
        )
        for n in range(count)
    ]


def read(tagger, text, requested=()):
    return [(span.of(text), span.type) for span in tagger.tag_one(text, requested)]


def score(tagger, examples):
    return f1([example.spans for example in examples], tagger.tag_many(examples))


EXAMPLES = generate(PATTERNS, 35)
TRIP = Example("from Rome to Oslo", (Span(5, 9, "city", "from", "1"), Span(13, 17, "city", "to")))
ANSWERS = [
    Example(str(n), (Span(0, 1, slot),), (slot,))
    for n in range(1, 5)
    for slot in ("people", "time")
]
CORPUS = Corpus(
    (*EXAMPLES, TRIP, *ANSWERS, *(Example(text) for text in CHATTER * 40)),
    lookups={"ingredient": ("sumac", *(f"herb {a}{b}" for a in "bcdfg" for b in "aeiou"))},
    regexes=(("order", r"\b\d{5}\b"),),
)


@pytest.fixture(scope="module")
def tagger():
    return train(CORPUS, PLAIN)


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    words = sorted({token.folded for each in EXAMPLES for token in tokenize(each.text)})
    rows = np.random.default_rng(0).normal(size=(len(words), 300))
    lines = [" ".join([word, *map(str, row)]) for word, row in zip(words, rows, strict=True)]
    path = tmp_path_factory.mktemp("vectors") / "words.txt"
    path.write_text("\n".join([f"{len(words)} 300", *lines]))
    chosen = TaggerSettings(preset="paper", vectors=str(path), epochs=35)
    return train(Corpus(tuple(EXAMPLES)), chosen)


@pytest.fixture(params=["tagger", "paper"])
def either(request):
    return request.getfixturevalue(request.param)


def test_fits_its_examples_and_reloads(either):
    assert score(either, EXAMPLES) == 100
    reloaded = Tagger.from_files(either.to_files() | {"other.json": b"?"})
    assert reloaded.tag_many(CORPUS.examples) == either.tag_many(CORPUS.examples)
    assert (reloaded.settings, reloaded.to_files()) == (either.settings, either.to_files())


def test_the_served_graph_computes_what_was_trained(either):
    text = "cake with nuts"
    packed = pack([full_bags(tokenize(text), (), ())])
    vectors = either.encoder.tokens_one(text)
    table = np.zeros((2**16, either.weights["table"].shape[1]), np.float32)
    table[either.weights["buckets"]] = either.weights["table"]
    owners = np.repeat(np.arange(3, dtype=np.int32), packed.sizes)
    batch = Batch(vectors[:, None], packed.buckets, owners, np.zeros((3, 1), np.int32), 0)
    network = shared_network(either.settings.paper)
    network.load(either.weights, either.tags)
    trained = network.scores(either.weights | {"table": table}, batch, share=0.0)
    assert np.allclose(either._graph.scores([vectors], packed), trained, atol=1e-3)


def test_the_paper_preset_has_the_published_shape(paper):
    assert paper.encoder.width == 300
    assert paper.weights["upper_kernel"].shape == (2, 2 * 128 + 128, 4 * 128)
    assert not paper.weights["moves"].any()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I want a pear, please", [("pear", "ingredient")]),
        ("🍰 WITHOUT EGGS", [("EGGS", "negative_ingredient")]),
        (
            "cake with nuts but without eggs",
            [("nuts", "ingredient"), ("eggs", "negative_ingredient")],
        ),
        ("I like sumac", [("sumac", "ingredient")]),
        ("I like it", []),
        ("where is 77306", [("77306", "order")]),
        ("where is 12", []),
        ("", []),
        (" \n", []),
    ],
)
def test_reads(tagger, text, expected):
    assert read(tagger, text) == expected


def test_roles_and_groups(tagger):
    assert tagger.tag_one(TRIP.text) == list(TRIP.spans)


@pytest.mark.parametrize("slot", ["people", "time"])
def test_the_requested_slot_decides_a_bare_answer(tagger, slot):
    assert read(tagger, "7", (slot,)) == [("7", slot)]
    assert tagger.rank_types("7", 0, 1, (slot,))[0][0] == slot


@settings(deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(["eggs", "without", "🍰", "蛋", "\ud83d"]) | st.text(max_size=4)))
def test_any_text_gives_ordered_spans_alone_or_in_a_batch(tagger, words):
    text = " ".join(words)
    spans = tagger.tag_one(text)
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    assert edges == sorted(edges)
    assert all(0 < span.confidence <= 1 for span in spans)
    assert tagger.tag_many([Example(text), TRIP, Example(text)])[2] == spans


def test_only_the_start_of_a_long_text_is_read(tagger):
    assert 0 < tagger.tag_one("without eggs " * 100_000)[-1].end <= 1000


def test_threads_share_a_tagger(tagger):
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(tagger.tag_one, [example.text for example in EXAMPLES]))
    assert found == tagger.tag_many(EXAMPLES)


@pytest.mark.parametrize(("start", "end"), [(8, 12), (0, 12), (7, 8), (50, 60)])
def test_ranks_every_type_for_any_stretch(either, start, end):
    types, chances = zip(*either.rank_types("without yuzu", start, end), strict=True)
    assert tuple(sorted(types)) == either.types
    assert sum(chances) == pytest.approx(1)
    assert list(chances) == sorted(chances, reverse=True)


def test_ranking_takes_polarity_from_context(tagger):
    assert tagger.rank_types("without yuzu", 8, 12)[0][0] == "negative_ingredient"


def test_text_without_spaces():
    rows = [(lead, food) for lead in ("不要", "我要") for food in ("鸡蛋", "牛奶", "花生")]
    types = {"不要": "negative_food", "我要": "food"}
    examples = tuple(Example(f"{a}{b}的蛋糕", (Span(2, 4, types[a]),)) for a, b in rows)
    chinese = train(Corpus(examples), TaggerSettings(epochs=10), "zh")
    assert chinese.tag_one("不要鸡蛋的蛋糕") == [Span(2, 4, "negative_food")]


def test_the_english_encoder_reads_mentions_that_nothing_lists():
    english = train(Corpus(tuple(EXAMPLES)), TaggerSettings(epochs=2))
    reloaded = Tagger.from_files(english.to_files())
    assert read(reloaded, "something with carrots for supper") == [
        ("carrots", "ingredient"),
        ("supper", "meal"),
    ]


def test_the_seed_decides_the_bytes():
    quick = replace(PLAIN, epochs=1)
    first, again, other = (
        train(Corpus(tuple(EXAMPLES[:7])), replace(quick, seed=seed)).to_files()
        for seed in (1, 1, 2)
    )
    assert first == again
    assert first["tagger.safetensors"] != other["tagger.safetensors"]


def test_fine_tuning_learns_a_mention_and_a_type_and_keeps_the_rest(tagger):
    before = tagger.to_files()
    rare = generate(["I like $meal", "ideas for $meal"], 10, {"meal": ["elevenses"]})
    negated = generate(["anything but $negative_meal"], 20)
    known = MENTIONS | {"meal": (*MENTIONS["meal"], "elevenses")}
    tuned = fine_tune(tagger, [*generate(PATTERNS, 400), *rare, *negated], known)
    assert read(tuned, "I like elevenses") == [("elevenses", "meal")]
    assert read(tuned, "anything but lunch") == [("lunch", "negative_meal")]
    assert score(tuned, EXAMPLES) == 100
    assert tagger.to_files() == before
    assert shared_network(False).step.experimental_get_tracing_count() == 1


def test_the_paper_preset_fine_tunes(paper):
    negated = generate(["without $negative_meal"], 100)
    tuned = fine_tune(paper, negated + EXAMPLES * 12, MENTIONS, dev=negated + EXAMPLES)
    assert score(tuned, negated) > score(paper, negated)


@pytest.mark.parametrize("examples", [(), (Example("hello"), Example(""))])
def test_a_corpus_without_entities_finds_nothing(examples):
    blank = Tagger.from_files(train(Corpus(examples), PLAIN).to_files())
    assert blank.types == ()
    assert blank.tag_one("eggs") == blank.rank_types("eggs", 0, 4) == []
    assert blank.tag_many(EXAMPLES[:2]) == [[], []]


def test_a_tagger_that_knew_no_entities_can_learn_some():
    taught = fine_tune(train(Corpus(()), PLAIN), EXAMPLES, MENTIONS)
    assert score(taught, EXAMPLES) > 90


@pytest.mark.parametrize("name", ["tagger.json", "tagger.safetensors"])
def test_damage_is_a_model_error(tagger, paper, name):
    files = tagger.to_files()
    for content in (files[name][:-9], paper.to_files()[name]):
        with pytest.raises(ModelError, match="damaged"):
            Tagger.from_files(files | {name: content})


def test_a_newer_format_is_a_model_error(tagger):
    with pytest.raises(ModelError, match="Upgrade"):
        Tagger.from_files(tagger.to_files() | {"tagger.json": json.dumps({"format": 99}).encode()})


def test_serving_needs_no_tensorflow():
    code = "import sys, rasa_ojl.slots.tagger.model; sys.exit('tensorflow' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
