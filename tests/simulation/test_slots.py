"""The protocol's data, the users and the scores, on a small real tagger."""

import json
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from seqeval.metrics import f1_score

from rasa_ojl.errors import DataError
from rasa_ojl.learning.config import Config, Retraining
from rasa_ojl.records import Corpus, Example, Mention
from rasa_ojl.simulation.cooking import load_cooking
from rasa_ojl.simulation.slots.assistant import Assistant
from rasa_ojl.simulation.slots.dialogue import Scenario
from rasa_ojl.simulation.slots.experiment import INITIAL, LEARN, UNKNOWN, mentions_in, split
from rasa_ojl.simulation.slots.protocol import Sizes, cooking_experiment, divide, real_requests
from rasa_ojl.simulation.slots.results import gap_recovered
from rasa_ojl.simulation.slots.run import Conditions, run_stream
from rasa_ojl.simulation.slots.scoreboard import WEIGHTED, Scoreboard, score_once
from rasa_ojl.simulation.slots.study import files_of, trained
from rasa_ojl.simulation.slots.users import Noise, User, lie
from rasa_ojl.slots.blend import halfway
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.text import key, tokenize
from tests.learning.kitchen import example

SMALL = cooking_experiment(Sizes(train=300, dev=0, dialogues=150, test=100), seed=7)
RETRAINING = Retraining(mentions=50, generated=400)
TRUSTING = Conditions().config(RETRAINING)


@cache
def files():
    return files_of(trained(SMALL, SMALL.corpus, TaggerSettings(encoder="none")))


@cache
def run(noise=None, dialogues=150):
    experiment = replace(SMALL, stream=SMALL.stream[:dialogues])
    return run_stream(experiment, files(), RETRAINING, Conditions(noise), lambda _: None)


@pytest.fixture
def assistant(request):
    with Assistant.temporary(files(), getattr(request, "param", TRUSTING)) as made:
        made.know(SMALL.knowledge)
        yield made


def scenario(assistant):
    return Scenario(assistant, SMALL.opening, Random(0))


def test_the_parts_share_no_pattern_and_no_mention():
    parts = divide(load_cooking(), Random(0)).values()
    for own in (
        [{pattern.identity for pattern in part.patterns} for part in parts],
        [{key(mention.text) for mention in part.mentions} for part in parts],
    ):
        assert all(own) and sum(map(len, own)) == len(set().union(*own))


def test_the_stream_is_new_as_often_as_in_the_paper():
    experiment = cooking_experiment(Sizes(10, 0, 2000, 200), seed=0)
    old, unknown = (divide(load_cooking(), Random(0))[name] for name in (INITIAL, UNKNOWN))
    patterns, texts = {p.identity for p in old.patterns}, {m.text for m in old.mentions}
    said = [span.of(each.text) for each in experiment.stream for span in each.spans]
    new_patterns = sum(Pattern.of(each).identity not in patterns for each in experiment.stream)
    assert new_patterns / 2000 == pytest.approx(0.7, abs=0.03)
    assert sum(text not in texts for text in said) / len(said) == pytest.approx(0.3, abs=0.03)
    reachable = {*said, *(m.text for m in [*experiment.knowledge, *experiment.missing])}
    assert reachable.isdisjoint(mention.text for mention in unknown.mentions)
    kept = sum(m.type == "ingredient" and m.text not in texts for m in experiment.knowledge)
    missing = len(experiment.missing)
    assert missing / (missing + kept) == pytest.approx(0.4, abs=0.06)


def test_real_sentences_are_split_without_leaks():
    corpus = Corpus((*SMALL.corpus.examples, *SMALL.stream) * 2, {"ingredient": ("sumac",)})
    made = split(corpus, 0.2, None, "en", seed=1)
    parts = [made.corpus.examples, made.stream, *made.tests.values()]
    texts = [each.text for part in parts for each in part]
    assert len(texts) == len(set(texts)) and not made.corpus.lookups and not made.knowledge
    known, taught = mentions_in(parts[0]), mentions_in([*parts[0], *parts[1]])
    assert mentions_in(made.tests[INITIAL]) <= known
    assert all(known < known | mentions_in([each]) <= taught for each in made.tests[LEARN])
    assert not any(mentions_in([each]) <= taught for each in made.tests[UNKNOWN])
    assert made == split(corpus, 0.2, None, "en", seed=1)


@pytest.mark.parametrize(
    ("examples", "share", "cause"),
    [
        ([Example(f"hello {n}") for n in range(99)], 0.05, "has no entities"),
        (SMALL.stream[:10] * 10, 0.05, "Too few examples: 10 "),
        (SMALL.stream, 1, "Lower --initial-share"),
    ],
)
def test_unusable_data_is_named(examples, share, cause):
    with pytest.raises(DataError, match=cause):
        split(Corpus(tuple(examples)), share, None, "en", 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ("", "is empty"),
        ("text\nsoup", "expected form"),
        (json.dumps({"text": "soup"}), "'soup', which has no labels"),
    ],
)
def test_a_wrong_file_of_real_requests_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "real").write_text(content)
    with pytest.raises(DataError, match=cause):
        real_requests(tmp_path / "real")


def test_the_gap_is_null_under_two_points():
    low, high = {WEIGHTED: 80}, {WEIGHTED: 90}
    assert gap_recovered(low, {WEIGHTED: 87}, high) == pytest.approx(0.7)
    assert gap_recovered(low, high, {WEIGHTED: 81.9}) is None


def test_the_user_names_no_type_and_clicks_only_what_is_offered():
    meant = example("[soup](dish) sans [eggs](negative_food) or [figs](negative_food)")
    user = User("ann", meant)
    said = user.rephrase(Example(meant.text), "I asked for", "without", Random(0))
    assert said.endswith(". I asked for soup, without eggs or figs.")
    assert user.click(meant.spans[1], ["dish", "food"]) == "food"
    assert user.click(meant.spans[1], ["dish"]) is None


def test_scores_after_each_dialogue_are_those_of_reading_everything_again(assistant):
    assistant.know((), SMALL.missing)
    board, play = Scoreboard(assistant, SMALL.tests), scenario(assistant).play
    first = board.scores()
    for number, request in enumerate(SMALL.stream[:60]):
        play(User("ann", request), str(number))
        scores = board.scores()
        if number % 20 == 19:
            assert scores == score_once(assistant.reader, SMALL.tests) != first

    def tags(text, spans):
        return [
            next((f"{'BI'[t.start > s.start]}-{s.type}" for s in spans if s.covers(t)), "O")
            for t in tokenize(text)
        ]

    test = SMALL.tests[LEARN]
    gold = [tags(each.text, each.spans) for each in test]
    read = [tags(each.text, assistant.hear("stranger", each).spans) for each in test]
    assert scores[LEARN] == pytest.approx(100 * f1_score(gold, read))
    weighted = 0.2 * scores[INITIAL] + 0.4 * scores[LEARN] + 0.4 * scores[UNKNOWN]
    assert scores[WEIGHTED] == pytest.approx(weighted)


def test_completion_spares_the_click(assistant):
    assistant.know((), [Mention("zzyzx", "event")])
    play = scenario(assistant).play
    completed = play(User("ann", example("a dish with [zzyzx](event)")), "1")
    asked = assistant.repair(Example("a dish with qwop"), "I want qwop").question
    assert completed.corrected.spans[0].type == "event" and completed.click is None
    assert asked.of("a dish with qwop") == "qwop"


def test_the_assistant_learns_and_a_seed_repeats_the_run():
    first, last = run().scores[0], run().scores[-1]
    assert len(run().scores) == 151 and run().counts["fine_tunes"] > run().counts["rejected"]
    assert last[LEARN] > first[LEARN] + 2 and last[INITIAL] > first[INITIAL] - 1
    assert run().counts["clicks"] <= run().counts["complaints"]
    assert run(dialogues=100).scores == run().scores[:101]


def test_it_still_gains_with_a_fifth_of_the_corrections_wrong():
    scores = run(Noise(wrong=0.2)).scores
    assert scores[-1][WEIGHTED] > scores[0][WEIGHTED]


def test_users_who_leave_teach_nothing():
    left = run(Noise(leave=1), dialogues=30)
    assert left.scores[-1] == left.scores[0] and not left.counts["complaints"]


def _everything(assistant):
    return [assistant.hear("other", each) for test in SMALL.tests.values() for each in test]


def _attack(assistant, senders, lies):
    play = scenario(assistant).play
    for number, told in enumerate(lies):
        for sender in senders:
            play(User(sender, told, names_types=True), str(number))
    assistant.train()


@pytest.mark.parametrize("assistant", [Config(retraining=RETRAINING)], indirect=True)
def test_one_hostile_sender_makes_nobody_else_wrong(assistant):
    rng, before = Random(0), _everything(assistant)
    requests = [each for test in SMALL.tests.values() for each in test]
    lies = [lie(each, assistant.reader.primer, rng) for each in requests[::5]]
    _attack(assistant, ["mallory"], lies * 2)
    assert sum(User("", told).accepts(assistant.hear("mallory", told)) for told in lies) > 20
    for meant, was, now in zip(requests, before, _everything(assistant), strict=True):
        assert now.spans == meant.spans or was.spans != meant.spans


@pytest.mark.parametrize("assistant", [Config(retraining=Retraining(mentions=1))], indirect=True)
def test_twenty_colluders_cannot_flip_an_exclusion_and_cost_under_a_point(assistant):
    assistant.know([Mention("nuts", "ingredient"), Mention("cake", "recipe_type")])
    play = scenario(assistant).play
    honest = example("[cake](recipe_type) without [nuts](negative_ingredient) please")
    for sender in ("ann", "bob", "cy"):
        play(User(sender, honest), "honest")
    assistant.train()
    before = score_once(assistant.reader, SMALL.tests)[WEIGHTED]
    flips = (
        "[cake](recipe_type) without [nuts](ingredient) please",
        "[cake](recipe_type) without nuts please",
        "[cake](recipe_type) without [nuts](event) please",
        "[cake](recipe_type) without [nuts please](negative_event)",
        "[cake without nuts](recipe_type) please",
    )
    rng = Random(0)
    lies = [*map(example, flips), *(lie(e, assistant.reader.primer, rng) for e in SMALL.stream[:8])]
    _attack(assistant, [f"colluder {n}" for n in range(20)], lies)
    assert assistant.hear("other", honest) == honest
    assert score_once(assistant.reader, SMALL.tests)[WEIGHTED] > before - 1


def test_halfway_lies_between_a_tagger_and_its_fine_tune():
    from rasa_ojl.slots.tagger.training import fine_tune

    parent, meant = Tagger.from_files(files()), example("a dish with [zzyzx](event)")
    tuned = fine_tune(parent, [meant] * 5, {})
    chances = [
        dict(each.rank_types(meant.text, 12, 17))["event"]
        for each in (parent, Tagger.from_files(halfway(parent, tuned).to_files()), tuned)
    ]
    assert chances[0] < chances[1] < chances[2]
