import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ojl.records import Query, Turn
from rasa_ojl.responses.records import Decision, Label
from rasa_ojl.simulation.responses.data import support_tasks
from rasa_ojl.simulation.responses.measures import COVERAGES, Scores, risks
from rasa_ojl.simulation.responses.plan import RIVALS
from rasa_ojl.simulation.responses.retrieval import TfIdf
from rasa_ojl.simulation.responses.rivals import Budget, Rival
from rasa_ojl.simulation.stream import Outcome, run_stream


def outcome(gold, sure, score=0.5, check=False):
    ranking = tuple((label, 0.1) for label in "abcdef")
    return Outcome(Decision(ranking, sure, "", score, check=check), gold)


def accuracy(model, turns):
    replies = model.reply_many([query for query, _ in turns])
    return np.mean([reply == label.id for reply, (_, label) in zip(replies, turns, strict=True)])


def needing_context(count):
    """The reply to "yes" depends on what the bot said last."""
    topics = np.random.default_rng(0).choice(["tea", "milk", "soup", "rice"], count).tolist()
    return [
        (Query("yes", (Turn("user", "hi"), Turn("bot", f"want {x}"))), Label(x, f"here is {x}"))
        for x in topics
    ]


def test_checks_count_as_answers_and_as_human_turns():
    answered = [outcome("a", True), outcome("a", True, check=True), outcome("b", True)]
    scores = Scores.of([*answered, outcome("e", False), outcome("f", False)])
    assert scores == Scores(5, 2 / 3, 3, 0.6, 0.2, 0.5)


def test_with_no_answer_there_is_no_accuracy():
    assert Scores.of([outcome("a", False)]).accuracy_answered is None


@given(st.lists(st.tuples(st.sampled_from("ab"), st.booleans(), st.floats(0, 3)), min_size=1))
def test_risk_at_full_coverage_is_the_plain_error(turns):
    curve = risks([outcome(*each) for each in turns])
    assert len(curve) == len(COVERAGES)
    assert curve[-1] == pytest.approx(np.mean([gold == "b" for gold, *_ in turns]))


def test_risk_rises_only_once_the_unsure_turns_are_covered():
    turns = [outcome("b", False, 0.1)] * 50 + [outcome("a", True, 0.9)] * 50
    curve = dict(zip(COVERAGES, risks(turns), strict=True))
    assert curve[0.5] == 0 < curve[0.52]


@settings(max_examples=30)
@given(st.integers(1, 700), st.floats(0, 1), st.integers(1, 50))
def test_a_budget_is_spent_exactly(count, share, distinct):
    random = np.random.default_rng(count)
    human_turns = random.random(count) < share * np.linspace(1, 0.2, count)
    budget = Budget(human_turns, random)
    spent = sum(budget.defers(each) for each in random.integers(distinct, size=count))
    assert spent == human_turns.sum()


def test_a_budget_goes_to_the_least_confident_turns():
    random = np.random.default_rng(0)
    budget, confidences = Budget(random.random(2000) < 0.2, random), random.random(2000)
    deferred = confidences[[budget.defers(each) for each in confidences]]
    assert np.quantile(deferred, 0.95) < 0.3


@pytest.mark.parametrize("kind", RIVALS)
def test_a_rival_learns_separate_topics(kind):
    def embed(queries):
        return np.eye(8, dtype=np.float32)[[int(query.text or 0) for query in queries]]

    texts = np.random.default_rng(0).integers(8, size=400).astype(str).tolist()
    rival = Rival(kind, embed, [True] * 50 + [False] * 350, seed=0)
    outcomes = list(run_stream(rival, [(Query(text), Label(text, text)) for text in texts]))
    assert all(each.right for each in outcomes[200:])


def test_tf_idf_reads_the_history_where_that_helps():
    assert accuracy(TfIdf.train(needing_context(100)), needing_context(20)) == 1


def test_tf_idf_scores_under_80_percent_on_the_generated_sets():
    for task in support_tasks([1, 5], 300, 100, seed=0):
        assert 0.3 < accuracy(TfIdf.train(task.stream), task.test) < 0.8


@pytest.mark.parametrize("name", ["embeddings", "dual-lstm", "memory-network"])
def test_a_neural_baseline_learns_from_the_history(name):
    from rasa_ojl.simulation.responses.neural import NETWORKS

    turns, steps = needing_context(2000), []
    network = NETWORKS[name](turns, seed=0)
    network.fit(turns, steps.append)
    assert sum(steps) == len(turns)
    assert accuracy(network, turns[:50]) == 1
    assert len(network.reply_many([Query("never seen")])) == 1


def test_each_level_is_tested_on_fresh_dialogues_and_on_the_last_level():
    first, last = support_tasks([1, 5], 20, 20, seed=3)
    assert (first.name, last.name) == ("SubD1", "SubD5")
    assert first.shifted == last.test != last.stream and not last.shifted
    (next_seed,) = support_tasks([5], 20, 20, seed=4)
    assert next_seed.stream not in (last.stream, last.test)
