"""Memory, the two merges and the negation cues."""

import pytest

from rasa_ojl.records import Mention
from rasa_ojl.slots.memory import Memory
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from tests.learning.kitchen import example
from tests.slots.scripted import primer, read, reader


def recalled(tagged, *items, own=False, **options):
    by = reader(tagged, **options)
    memory = by.private.setdefault("ann", Memory()) if own else by.shared
    for number, item in enumerate(items):
        memory.add(number, item, number)
    return read(by, example(tagged).text, "ann")


@pytest.mark.parametrize(
    ("taught", "tagged", "expected"),
    [
        ("yuzu", "tart with Yuzu", "tart with [Yuzu](ingredient)"),
        ("egg", "eggplant bake", "eggplant bake"),
        ("pear", "I want a pear, please", "I want a [pear](ingredient), please"),
        ("yuzu", "🍰 without yuzu", "🍰 without [yuzu](negative_ingredient)"),
        ("yuzu", "yuzu-free", "[yuzu](negative_ingredient)-free"),
        ("oat milk", "no oat [milk](ingredient)", "no [oat milk](negative_ingredient)"),
        (
            "coconut milk",
            "[coconut](ingredient) [milk](negative_ingredient) upsets me",
            "[coconut milk](negative_ingredient) upsets me",
        ),
        ("yuzu", "[yuzu tart](dish)", "[yuzu](ingredient) [tart](dish)"),
        ("lamb", "[leg of lamb](ingredient)", "[leg of lamb](ingredient)"),
        ("milk", "[yak milk](ingredient)", "[yak milk](ingredient)"),
        ("recipe", "a recipe", "a recipe"),
        ("pasta", "[pasta](dish) tonight", "[pasta](dish) tonight"),
    ],
)
def test_a_shared_mention(taught, tagged, expected):
    assert recalled(tagged, Mention(taught, "ingredient")) == expected


def test_ones_own_mention_overrules_more_but_never_takes_a_function_word():
    pasta, the = Mention("pasta", "ingredient"), Mention("with", "ingredient")
    assert recalled("[pasta](dish) with it", pasta, the, own=True) == "[pasta](ingredient) with it"


def test_a_lesson_is_private_until_shared_and_gone_once_discarded():
    by = reader()
    by.private["ann"] = Memory()
    by.private["ann"].add(1, Mention("yuzu", "ingredient"))
    assert (read(by, "yuzu", "ann"), read(by, "yuzu", "bob")) == ("[yuzu](ingredient)", "yuzu")
    by.private["ann"].discard(1)
    assert read(by, "yuzu", "ann") == "yuzu" and not by.private["ann"]


def test_the_later_lesson_wins():
    assert recalled("yuzu", Mention("yuzu", "event"), Mention("Yuzu", "dish")) == "[yuzu](dish)"


def test_correcting_an_exclusion_leaves_other_sentences_positive():
    meant = example("[eggs](negative_ingredient) upset me")
    lessons = meant, Pattern.of(meant), Mention("eggs", "ingredient")
    assert recalled("cake with eggs", *lessons) == "cake with [eggs](ingredient)"
    assert recalled("Eggs  upset me!", *lessons) == "[Eggs](negative_ingredient)  upset me!"
    assert recalled("milk upset me", *lessons) == "[milk](negative_ingredient) upset me"


def test_a_remembered_pattern_removes_a_span():
    pattern = Pattern.parse("surprise me with $dish")
    assert recalled("[surprise](event) me with [soup](dish)", pattern) == (
        "surprise me with [soup](dish)"
    )


@pytest.mark.parametrize(
    ("tagged", "taught", "expected"),
    [
        ("[yuzu](dish)", "yuzu", "[yuzu](ingredient)"),
        ("no [yuzu](negative_dish)", "yuzu", "no [yuzu](negative_ingredient)"),
        ("[oat](dish) [milk](ingredient)", "oat milk", "[oat milk](ingredient)"),
        ("[leg of lamb](ingredient)", "lamb", "[leg of lamb](ingredient)"),
        ("[fresh yuzu](dish)", "yuzu", "fresh [yuzu](ingredient)"),
        ("[cake](dish) with yuzu", "yuzu", "[cake](dish) with yuzu"),
        ("without [yuzu](ingredient)", "sumac", "without [yuzu](ingredient)"),
    ],
)
def test_algorithm_1(tagged, taught, expected):
    assert recalled(tagged, Mention(taught, "ingredient"), preset="paper") == expected


@pytest.mark.parametrize(
    "expected",
    [
        "without [eggs](-)",
        "without any [eggs](-), [milk](-) or [nuts](-)",
        "with [nuts](+) but without [eggs](-)",
        "no [eggs](-), [nuts](+) on top",
        "no [eggs](-) and no [nuts](-)",
        "I am allergic to [nuts](-)",
        "[egg](-)-free",
        "a [lemon](+) free of [eggs](-)",
        "no, [eggs](+)",
        "I can't live without [eggs](+)",
        "made out of [rice](+)",
        "why not [rice](+)",
        "is the [lamb](+) free range",
        "show me no [salt](+) treats",
    ],
)
def test_only_a_sure_cue_overrules_the_tagger(expected):
    tagged = expected.replace("(-)", "(ingredient)").replace("(+)", "(ingredient)")
    expected = expected.replace("(-)", "(negative_ingredient)").replace("(+)", "(ingredient)")
    assert recalled(tagged) == expected


def test_cues_neither_remove_a_negation_nor_invent_a_type():
    for tagged in ("with [eggs](negative_ingredient)", "no [soup](dish)"):
        assert recalled(tagged) == tagged


def test_chinese():
    assert recalled("不要[鸡蛋](ingredient)的[蛋糕](dish)", language="zh") == (
        "不要[鸡蛋](negative_ingredient)的[蛋糕](dish)"
    )
    taught = Mention("柚子", "ingredient")
    assert recalled("不放柚子吧", taught, language="zh") == "不放[柚子](negative_ingredient)吧"
    assert recalled("加柚子的", taught, language="zh") == "加[柚子](ingredient)的"


def test_the_primer_is_saved_whole():
    assert Primer.from_files(primer().to_files()) == primer()
