"""What a fine-tune is given, and how its result is judged."""

from rasa_ojl.records import Corpus, Mention, Span
from rasa_ojl.slots.holdout import held_out, mastered, regressions
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.replay import Pool, generate
from rasa_ojl.slots.syllabus import Syllabus
from tests.learning.kitchen import example
from tests.slots.scripted import primer, reader

OLD = Pool([Pattern.parse("old $x")], [Mention("apple", "x")])
NEW = Pool(
    [Pattern.parse(f"new {n} $negative_x") for n in range(40)],
    [Mention(f"fig{n}", "x") for n in range(40)],
)


def share(examples, word):
    return sum(word in each.text for each in examples) / len(examples)


def test_rpm_replays_old_patterns_and_rm_does_not():
    rpm, rm = (generate(OLD, NEW, 1000, replay, 0) for replay in ("rpm", "rm"))
    assert 0.45 < share(rpm, "old") < 0.55 and share(rm, "old") == 0
    assert all(0.45 < share(each, "apple") < 0.55 for each in (rpm, rm))
    used = {span.of(each.text) for each in rpm for span in each.spans}
    assert used == {"apple", *(mention.text for mention in NEW.mentions)}
    assert rpm == generate(OLD, NEW, 1000, "rpm", 0) != generate(OLD, NEW, 1000, "rpm", 1)


def test_one_new_item_does_not_swamp_the_rest():
    made = generate(OLD, Pool(NEW.patterns[:1], NEW.mentions[:1]), 1000, "rpm", 0)
    assert 0 < share(made, "new") < 0.05 and 0 < share(made, "fig") < 0.05


def test_a_pattern_that_cannot_be_filled_is_left_out():
    assert generate(Pool([Pattern.parse("$y")], OLD.mentions), Pool(), 5, "rpm", 0) == []


def test_a_syllabus_holds_the_new_the_old_and_the_training_data():
    old, new = example("got [sumac](ingredient)"), example("[yule](event) is near")
    fresh = [new, Pattern.of(new), Mention("yule", "event")]
    examples = Syllabus(primer(), [old], fresh, fresh).examples(1000, "rpm", 0)
    assert {old, new, *primer().corpus.examples} <= set(examples)
    assert example("[easter](event) is near") in examples
    assert any("yule" in each.text and "near" not in each.text for each in examples)


def test_a_small_assistant_keeps_half_of_its_sentences_for_replay():
    lines = [f"{verb} [{food}](x)" for verb in ("get", "buy") for food in ("fig", "oat", "rye")]
    check = held_out(Primer(Corpus(tuple(map(example, lines[:4])))))
    assert len(check) == len(set(check)) == 3


def test_a_regression_is_more_than_a_slip():
    gold = [[Span(0, 1, "common")]] * 400 + [[Span(0, 1, "rare")]] * 10
    assert regressions(gold, gold, [*gold[:-2], [], []]) == []
    assert regressions(gold, gold, gold[:-6] + [[]] * 6) == ["rare fell from 100.0 to 57.1"]
    assert regressions(gold, gold, [[]] * 20 + gold[20:])[0].startswith("overall F1 fell")


def test_a_lesson_is_mastered_only_if_it_is_read_right_without_memory():
    lines = "play [yule](album)", "no [yuzu](ingredient)"
    items = [*map(example, lines), Mention("yule", "album"), Mention("yuzu", "album")]
    # The tagger agrees with the second, but the cues overrule it, so memory must keep it.
    assert mastered(reader(*lines), dict(enumerate(items))) == {0, 2}
