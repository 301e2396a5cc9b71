import numpy as np
import pytest

from rasa_ojl.features.runtime import one_thread
from rasa_ojl.responses.gate import Gate, checked_error, spare_check_rate
from rasa_ojl.responses.records import Decision, Verdict

START = 0.4


@one_thread()
def play(gate, error_at, turns=6000, checks=True, seed=0):
    """Returns whether each answered turn was wrong."""
    random = np.random.default_rng([seed, len(gate.evidence)])
    answered = []
    for _ in range(turns // 50):
        verdicts = {}
        for score in random.random(50):
            wrong = random.random() < error_at(score)
            lesson_id = len(gate.evidence) + len(verdicts)
            if score < gate.threshold:
                verdicts[lesson_id] = Verdict(score, not wrong, "deferred")
                continue
            answered.append(wrong)
            if checks and random.random() < gate.check_rate:
                verdicts[lesson_id] = Verdict(score, not wrong, "check", gate.check_rate)
        gate.add(verdicts)
    return answered


@pytest.mark.parametrize("steepness", [5, 12])
def test_it_holds_the_target_on_hard_and_easy_data(steepness):
    def error_at(score):
        return np.exp(-steepness * score)

    runs = [play(Gate(START, 0.02), error_at, 12000, seed=seed) for seed in range(5)]
    assert np.mean(np.concatenate(runs)) < 0.03
    assert np.mean([len(answered) for answered in runs]) > 2400


def test_it_loosens_only_if_somebody_does_the_checks():
    checked, unchecked = Gate(START, 0.02), Gate(START, 0.02)
    play(checked, lambda score: 0)
    play(unchecked, lambda score: 0, checks=False)
    assert checked.threshold < START == unchecked.threshold


def test_it_shuts_on_bad_data_and_reopens_on_good():
    gate = Gate(START, 0.02)
    assert len(play(gate, lambda score: 0.3, 2000)) < 200
    assert play(gate, lambda score: 0, 3000)


def test_complaints_do_not_move_it_and_verdicts_can_be_taken_back():
    gate = Gate(START, 0.02)
    gate.add({i: Verdict(0.9, False, "complaint", 0.3) for i in range(50)})
    assert gate.threshold == START
    gate.add({i: Verdict(0.9, False, "check", 0.3) for i in range(5)})
    assert gate.threshold > START
    for lesson_id in range(5):
        gate.remove(lesson_id)
    assert gate.threshold == START


@pytest.mark.parametrize(("deferrals", "checks", "rate"), [(280, 1, 1), (25, 10, 0.01), (99, 0, 0)])
def test_the_fewer_turns_are_answered_the_more_are_checked(deferrals, checks, rate):
    new, repeats = Gate(START, 0.02), Gate(0, 0.02)
    new.add({i: Verdict(0.1, False, "deferred") for i in range(deferrals)})
    repeats.add({500 + i: Verdict(0.9, True, "check", 0.2) for i in range(checks)})
    assert spare_check_rate([new, repeats]) == pytest.approx(rate)


def test_an_answer_that_was_not_drawn_is_no_check():
    assert Verdict.of(Decision((), True, "confident", 0.5, 0.1, True), True).kind == "check"
    assert Verdict.of(Decision((), True, "confident", 0.5, 0.1), True).kind == "complaint"
    assert Verdict.of(Decision((), False, "ambiguous"), True).kind == "deferred"


def test_the_checked_error_weighs_checks_by_their_rate():
    assert checked_error([Verdict(0.1, False, "deferred")]) == (0, 0, 1, 0)
    even = [Verdict(0.5, i >= 10, "check", 0.1) for i in range(100)]
    assert checked_error(even) == pytest.approx((0.1, 0.0552, 0.1744, 100), abs=1e-4)
    uneven = [Verdict(0.5, False, "check", 0.3), Verdict(0.5, True, "check", 0.1)]
    assert checked_error(uneven)[0] == pytest.approx(0.25)


def test_it_shuts_soon_after_the_questions_change():
    def wrong_answers(seed):
        gate = Gate(START, 0.02)
        play(gate, lambda score: 0.5 * (score < 0.05), 20000, seed=seed)
        assert gate.threshold < START
        return sum(play(gate, lambda score: 0.4, 6000, seed=seed))

    # Answering on would get about 2,000 wrong.
    assert np.mean([wrong_answers(seed) for seed in range(5)]) < 200


def test_a_run_of_deferrals_brings_more_checks():
    gate = Gate(START, 0.02)
    gate.add({i: Verdict(0.9 * (i % 2), True, "check", 0.01 * (i % 2)) for i in range(300)})
    assert spare_check_rate([gate]) < 0.01
    gate.add({300 + i: Verdict(0.1, False, "deferred") for i in range(20)})
    assert spare_check_rate([gate]) == 0.15
