"""From a complaint to a corrected reading, and from that to lessons."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ojl.records import Example, Mention, Span
from rasa_ojl.slots.alignment import common_chunks, named_type
from rasa_ojl.slots.complaints import is_complaint
from rasa_ojl.slots.findings import findings
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.repair import NO_TYPE, propose, refinement
from rasa_ojl.text import tokenize
from tests.learning.kitchen import example
from tests.slots.scripted import annotated, reader


def repaired(heard, rephrase, *clicks, by=None):
    """The reading, in which a type still to be chosen is empty."""
    by = by or reader()
    proposal = propose(example(heard), rephrase, by)
    for click in clicks:
        proposal = proposal.answer(click, by)
    return proposal and annotated(proposal.example)


@pytest.mark.parametrize(
    ("heard", "rephrase", "expected"),
    [
        (
            "Do you have [cake](dish) recipes for people who react to [eggs](ingredient)?",
            "You misunderstood me, I asked for a cake recipe without eggs",
            "Do you have [cake](dish) recipes for people who react to [eggs](negative_ingredient)?",
        ),
        (
            "[cake](dish), [eggs](ingredient) upset me",
            "No, without eggs",
            "[cake](dish), [eggs](negative_ingredient) upset me",
        ),
        ("skip to [eggs](negative_ingredient)", "no, with eggs", "skip to [eggs](ingredient)"),
        (
            "skip to [eggs](negative_ingredient)",
            "that's not what I meant eggs",
            "skip to [eggs](ingredient)",
        ),
        (
            "[eggs](negative_ingredient) spoil a cake",
            "wrong. Cake, eggs",
            "[eggs](negative_ingredient) spoil a [cake](dish)",
        ),
        (
            "eggs, milk and nuts upset me",
            "without eggs, milk and nuts",
            "[eggs](negative_ingredient), [milk](negative_ingredient) and "
            "[nuts](negative_ingredient) upset me",
        ),
        ("[leg](dish) of lamb now", "I want leg of lamb", "[leg of lamb](ingredient) now"),
        ("[fish](event) and chips", "fish and chips", "[fish and chips](dish)"),
        ("[milk and rice](dish)", "milk and rice", "[milk](ingredient) and [rice](ingredient)"),
        ("one [lemon tart](dish)", "lemon, tart", "one [lemon](ingredient) [tart](dish)"),
        ("one lemon tart", "I want a lemon tart", "one [lemon](ingredient) [tart](dish)"),
        ("one yuzu [tart](dish)", "a yuzu tart", "one [yuzu]() [tart](dish)"),
        ("some tiger [nuts](ingredient)", "tiger nuts", "some [tiger nuts]()"),
        ("one yuzu [tart](dish)", 'I said "yuzu tart"', "one [yuzu tart]()"),
        ("play Gone With Me now", 'I said "Gone With Me"', "play [Gone With Me]() now"),
        ("play the [shining](album)", "I asked for the shining", "play [the shining]()"),
        ("come at 7:30 then", "I said 7:30.", "come at [7:30]() then"),
        ("[soup](dish) for yule", "yule is an event", "[soup](dish) for [yule](event)"),
        ("[soup](dish) for big day", '"big day" is an event', "[soup](dish) for [big day](event)"),
        ("[soup](dish) [quick](event)", "quick is not an event", "[soup](dish) quick"),
        ("[soup](dish) for [me](event)", "You misunderstood me. Soup", "[soup](dish) for me"),
        ("[soup](dish) for [yule](dish)", "soup for yule", "[soup](dish) for [yule]()"),
        ("a cake, please", "wrong, cake, please", "a [cake](dish), please"),
        ("[cake](dish) with [nuts](ingredient)", "cake with nuts", None),
        ("[cake](dish)", "what time is it", None),
    ],
)
def test_a_rephrase(heard, rephrase, expected):
    assert repaired(heard, rephrase) == expected


def test_an_exclusion_that_the_rephrase_leaves_out_is_kept():
    heard = "[cake](dish) without [lupin](negative_ingredient) for easter"
    assert repaired(heard, "cake for easter") == heard.replace("easter", "[easter](event)")
    heard = "[cake](dish) without [nuts](negative_ingredient) for [me](event)"
    assert repaired(heard, "a cake") == heard.replace("[me](event)", "me")


def test_an_unknown_exclusion_is_asked_about_when_nothing_else_is_wrong():
    heard = "no [rush](negative_ingredient), a [cake](dish)"
    assert repaired(heard, "wrong, a cake", NO_TYPE) == "no rush, a [cake](dish)"
    assert repaired(heard, "wrong, a cake", "ingredient") == heard
    assert repaired("no [nuts](negative_ingredient), a [cake](dish)", "wrong, a cake") is None
    refining = "a cake without [eggs](negative_ingredient)"
    assert repaired(heard, example(refining).text, by=reader(refining)) is None


def test_a_click_types_joins_or_drops_the_open_mention():
    assert repaired("no yuzu", "without yuzu", "ingredient") == "no [yuzu](negative_ingredient)"
    assert repaired("one yuzu [tart](dish)", "a yuzu tart", "dish") == "one [yuzu tart](dish)"
    assert repaired("one yuzu [tart](dish)", "a yuzu tart", NO_TYPE) == "one yuzu [tart](dish)"


def test_only_doubtful_types_are_asked_about():
    by = reader()
    assert repaired("yuzu for yule", "yule, yuzu", by=by) == "[yuzu]() for [yule]()"
    by.tagger.likely["yule"] = "event"
    assert repaired("yuzu for yule", "yule, yuzu", by=by) == "[yuzu]() for [yule](event)"
    assert repaired("aa bb cc dd", "dd, cc, bb, aa") is None


def test_the_knowledge_base_does_not_type_a_number():
    assert repaired("come at 7", "I said 7") == "come at [7]()"


def test_chinese():
    by = reader(language="zh")
    assert repaired("[蛋糕](dish)吃了[鸡蛋](ingredient)难受", "不对,不要鸡蛋", by=by) == (
        "[蛋糕](dish)吃了[鸡蛋](negative_ingredient)难受"
    )
    assert repaired("我要柚子[蛋糕](dish)", "不对,加柚子", "ingredient", by=by) == (
        "我要[柚子](ingredient)[蛋糕](dish)"
    )


def test_a_run_that_is_partly_taken_still_gives_its_beginning():
    chunks = common_chunks("x y a b c d", "x y a, a b c d")
    assert [[token.text for token in c.request] for c in chunks] == [["x", "y"], [*"abcd"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("You misunderstood me", True),
        ("hmm, that's not what I meant", True),
        ("wrong!", True),
        ("no, without eggs", True),
        ("eggs is an event", True),
        ("what's wrong with my dough?", False),
        ("wrong turn", False),
        ("no eggs", False),
        ("no, thank you", False),
        ("", False),
    ],
)
def test_complaints(text, expected):
    heard = example("[cake](dish) with [eggs](ingredient)")
    assert is_complaint(text, heard, reader(), "ann") is expected


def test_a_new_exclusion_refines_the_request():
    by = reader("no, without [egg](negative_ingredient)")
    refined = refinement(example("[eggplant](dish)"), "no, without egg", by, "ann")
    assert annotated(refined) == "[eggplant](dish) no, without [egg](negative_ingredient)"


def test_a_typed_answer():
    by = reader()
    answers = "an event", "it is not an event", "events", "cake for an event"
    named = [named_type(each, by.titles, by.knowledge) for each in answers]
    assert named == ["event", None, "event", None]


def judged(meant, heard=None):
    meant = example(meant)
    found = findings(meant, example(heard or meant.text).spans, reader().knowledge)
    return {type(each.item): each for each in found}


def test_what_was_known_and_read_right_teaches_nothing():
    said = "I want a [soup](dish) with [milk](ingredient)"
    assert judged(said, said) == {}
    assert judged("🍰 !") == {}


def test_only_what_the_knowledge_base_gives_is_confirmed():
    assert judged("got [milk](ingredient)")[Mention].confirmed
    assert not judged("got [milk](ingredient)")[Example].confirmed
    assert not judged("got [pasta](ingredient)")[Mention].confirmed
    assert judged("got [yuzu](ingredient)")[Mention] == (Mention("yuzu", "ingredient"), False, None)
    assert Mention not in judged("we are [8](people)")


@pytest.mark.parametrize(
    ("meant", "held"),
    [
        ("pie without [nuts](ingredient)", {Pattern, Example}),
        ("pie without nuts", {Pattern}),
        ("pie without [lupin](ingredient)", {Pattern, Example}),
        ("pie [without nuts](dish)", {Mention, Example}),
        ("pie [nuts please](event)", {Mention, Example}),
        ("pie [nuts](event)", {Mention, Example}),
        ("pie [with](event) it", {Mention}),
        ("I want a [cake](dish) with [nuts](negative_ingredient)", {Pattern, Example}),
        ("pie without [lupin](negative_ingredient)", set()),
    ],
)
def test_what_only_an_operator_may_share(meant, held):
    assert {kind for kind, finding in judged(meant).items() if finding.concern} == held


_ENGLISH = "cake eggs milk leg of lamb yuzu the no without with and is an event not wrong free 7"
_WORDS = st.sampled_from([*_ENGLISH.split(), "鸡蛋", "不要", *"🍰,.\"'-?İß\u2028\0"])
_TEXTS = st.text(max_size=20) | st.lists(_WORDS, max_size=10).map(" ".join)


@st.composite
def _readings(draw):
    tokens, spans, free = tokenize(text := draw(_TEXTS)), [], 0
    for first in range(len(tokens)):
        if first >= free and (size := draw(st.integers(0, 2))):
            free = min(first + size, len(tokens))
            type_ = draw(st.sampled_from(["dish", "ingredient", "negative_ingredient"]))
            spans.append(Span(tokens[first].start, tokens[free - 1].end, type_))
    return Example(text, tuple(spans))


def _assert_sound(text, spans):
    edges = [edge for span in spans for edge in (span.start, span.end)]
    assert edges == sorted(edges) and all(0 <= s.start < s.end <= len(text) for s in spans)


@given(_readings(), _TEXTS, st.booleans())
def test_any_rephrase_gives_a_sound_reading_that_memory_repeats(heard, other, repeats):
    by, rephrase = reader(), f"{other} {heard.text}" if repeats else other
    is_complaint(rephrase, heard, by, "ann")
    proposal = propose(heard, rephrase, by)
    while proposal and proposal.question:
        _assert_sound(heard.text, proposal.example.spans)
        proposal = proposal.answer("ingredient", by)
    if proposal:
        meant = proposal.example
        _assert_sound(heard.text, meant.spans)
        found = findings(meant, heard.spans, by.knowledge)
        for number, finding in enumerate(found):
            by.shared.add(number, finding.item, number)
        if any(isinstance(finding.item, Example) for finding in found):
            assert tuple(by.recall(heard.text, heard.spans).spans) == meant.spans


@given(_readings(), st.lists(_readings(), max_size=3), st.sampled_from(["default", "paper"]))
def test_any_memory_gives_a_sound_reading(heard, lessons, preset):
    by = reader(preset=preset)
    items = [Mention(token.text, "event") for token in tokenize(heard.text)[::3]]
    for each in lessons:
        items += [each, Pattern.of(each), *(Mention(s.of(each.text), "dish") for s in each.spans)]
    for number, item in enumerate(items):
        by.shared.add(number, item, number)
    _assert_sound(heard.text, by.recall(heard.text, heard.spans).spans)
