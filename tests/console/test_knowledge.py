"""Finding, editing, merging and reconciling lessons."""

import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.features.encoder import NoEncoder
from rasa_ojl.learning import kinds, overlaps
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.desk import Reply
from rasa_ojl.learning.editing import Edit, Editor, Vocabulary
from rasa_ojl.learning.grouping import Likeness
from rasa_ojl.learning.knowledge import Knowledge, Search
from rasa_ojl.learning.review import Review
from rasa_ojl.learning.spans import checked_spans
from rasa_ojl.learning.status import status
from rasa_ojl.learning.trends import trends
from rasa_ojl.records import Corpus, Example, Mention
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.store import tallies, versions
from rasa_ojl.text import tokenize
from tests.console import stock

TYPES = ["event", "ingredient", "negative_ingredient"]


@pytest.fixture
def editor(database):
    knowledge = KnowledgeBase(Primer(Corpus(())))
    return Editor(database, "bob", Vocabulary(TYPES, ["greet"], knowledge))


def texts(database, *wanted):
    return sorted(each.text for each in stock.shared(database, *wanted))


def test_search_takes_words_in_any_case_and_no_wildcards(database):
    known = ["Crème BRÛLÉE", "50% off", "500 off", "a_b", "axb", "é[^*]?", "Борщ"]
    for text in known:
        stock.answer(database, "what?", text)

    def found(q, **more):
        page = Knowledge(database, "bob").search(Search(q=q, kind="answer", **more))
        return [each["text"] for each in page["lessons"]], page["more"]

    for q, i in {"brûlée CRÈME": 0, "0%": 1, "a_": 3, "É[^*]?": 5, "бОРЩ": 6}.items():
        assert found(q) == ([known[i]], False)
    for q in ("é*", "' OR 1=1 --", "\0", "x\ud800", "\\"):
        assert found(q) == ([], False)
    assert found("off", limit=1) == (["500 off"], True)


def test_an_edited_answer_keeps_its_id_and_is_held_like_a_new_one(database, editor):
    answer, other = (stock.answer(database, "when?", text) for text in ("At nine.", "Never."))
    refused = {"Call 020 7946 0018": "personal", "$city_1$": "no value", " ": "empty"}
    for text, cause in (refused | {"NEVER.": "Merge"}).items():
        with pytest.raises((DataError, ConflictError), match=cause):
            editor.edit(answer, Edit(text))
    assert editor.edit(answer, Edit("Call 020 7946 0018", public=("02079460018",))) == answer
    editor.edit(answer, Edit("Ring 020 7946 0018"))
    Review(database, "bob").reject(other)
    editor.edit(answer, Edit("Never."))
    assert stock.answer(database, "ever?", "never.") == answer


def test_editing_a_sentence_replaces_its_parts_and_keeps_its_sources(database, editor):
    wrong = stock.sentence("soup without black garlic", event="garlic")
    stock.correct(database, "uma", wrong)
    old = stock.correct(database, "vic", wrong)
    Review(database, "ada").approve(old[-1])
    Knowledge(database, "ada").expire(old[-1], end := time.time() + 60)
    new = editor.edit(old[-1], Edit(spans=((14, 24, "negative_ingredient"),)))
    assert {stock.row(database, each).status for each in old} == {"withdrawn"}
    parts = texts(database, "mention", "pattern")
    assert parts == ["black garlic", "soup without $negative_ingredient"]
    shown = Knowledge(database, "bob").lesson(new)
    assert (shown["supporters"], shown["approved_by"]) == (["uma", "vic"], "bob")
    assert shown["expires_at"] == pytest.approx(end, abs=0.01) and len(shown["parts"]) == 2


def test_a_part_that_others_taught_outlives_the_sentence(database):
    *_, first = stock.correct(
        database, "uma", stock.sentence("soup with ramps", ingredient="ramps")
    )
    stock.correct(database, "vic", Mention("ramps", "ingredient"))
    Review(database, "ada").approve(first)
    Review(database, "ada").reject(first)
    assert texts(database, *kinds.SLOT_KINDS) == ["ramps"]


def test_other_kinds_are_edited_and_a_bad_edit_changes_nothing(database, editor):
    items = Mention("ramps", "event"), Pattern.parse("🍲 hold the $ingredient")
    mention, pattern = stock.correct(database, "uma", *items)
    stock.answer(database, "my name is Uma, when?", "At nine.")
    bad = [(mention, Edit(type="colour")), (mention, Edit(spans=())), (pattern, Edit(spans=()))]
    for lesson, edit in [*bad, (mention, Edit("?!")), (mention, Edit())]:
        with pytest.raises(DataError):
            editor.edit(lesson, edit)
    assert texts(database, *kinds.SLOT_KINDS) == []
    assert (
        stock.row(database, editor.edit(mention, Edit(type="ingredient"))).body["type"] == TYPES[1]
    )
    editor.edit(pattern, Edit(spans=((11, 12, "negative_ingredient"),)))
    editor.edit(stock.shared(database, "question")[0].id, Edit("when?"))
    assert texts(database, "pattern", "question") == ["when?", "🍲 hold the $negative_ingredient"]


@given(
    st.text("ab 7,é🍰\u0301字", max_size=12),
    st.lists(st.tuples(*[st.integers(-1, 13)] * 2), max_size=3),
)
def test_spans_come_out_on_tokens_and_apart_or_are_refused(text, marked):
    try:
        spans = checked_spans(Example(text), [(*each, "event") for each in marked], TYPES)
    except DataError:
        assert marked
        return
    assert len(spans) == len(marked) and all(a.end <= b.start for a, b in pairwise(spans))
    assert {s.start for s in spans} <= {token.start for token in tokenize(text)}
    assert {s.end for s in spans} <= {token.end for token in tokenize(text)}


def test_conflicts_and_near_duplicates_follow_the_store(database, editor, monkeypatch):
    monkeypatch.setattr(overlaps, "_BATCH", 3)
    index = overlaps.Overlaps(database, Likeness(NoEncoder()))

    def found(name):
        while not (result := index.find())["complete"]:
            pass
        return sorted([side["ids"] for side in sides] for sides in result[name])

    same = Mention("Easter", "event"), Mention("easter", "ingredient"), Mention("yule", "event")
    event, ingredient, _ = stock.correct(database, "uma", *same)
    patterns = [Pattern.parse(f"hold the ${each}") for each in TYPES[1:]]
    plain, negated = stock.correct(database, "vic", *patterns)
    assert found("conflicts") == [[[event], [ingredient]], [[plain], [negated]]]
    overlaps.settle(database, "bob", [event, ingredient], [])
    overlaps.settle(database, "bob", [negated], [plain])
    assert found("conflicts") == [] and texts(database, "pattern") == [str(patterns[1])]

    wordings = "We are open from nine to five.", "We are open from nine to five daily.", "No."
    asked = "when are you open?", "When are you open", "are you shut?"
    first, second, _ = map(stock.answer, [database] * 3, asked, wordings)
    assert found("duplicates") == [[[first], [second]]] and len(found("conflicts")) == 1
    assert editor.merge(second, first) == 1
    assert found("duplicates") == found("conflicts") == []
    assert len(Knowledge(database, "bob").lesson(first)["questions"]) == 2


def test_answers_with_other_placeholders_are_not_merged(database, editor):
    first, second = (stock.answer(database, "where?", t) for t in ("To $city_1$.", "To you."))
    for pair in ((first, second), (first, first)):
        with pytest.raises(DataError):
            editor.merge(*pair)


def test_memory_counts_what_the_version_has_not_mastered(database):
    ids = stock.correct(database, "uma", *(Mention(word, "event") for word in "abcd"))
    for each in ids:
        Review(database, "ada").approve(each)
    with database.write() as write:
        versions.register_base(write, versions.SLOTS, "base", {"file": b"1"})
        versions.set_mastered(write, versions.serving(write, "slots"), ids[:3], write.revision)
    assert status(database, Config())["models"]["slots"]["memory"] == 1
    Review(database, "ada").reject(ids[0])
    stock.correct(database, "vic", Mention("b", "event"))
    assert status(database, Config())["models"]["slots"]["memory"] == 2


def test_trends_leave_gaps_where_nothing_was_measured(database):
    options = [stock.candidate(stock.answer(database, "q?", text), text) for text in ("A.", "B.")]
    for pick in (1, 1, 1, 2):
        Review(database, "ada").judge(stock.check(database, "q?", *options), Reply(pick=pick))
    with database.write() as write:
        tallies.add(write, {tallies.ANSWERED: 3, tallies.DEFERRED: 2})
    earlier, _, today = trends(database, 3)
    assert (earlier["alone"], earlier["error"]) == (None, None)
    assert (today["alone"], today["error"], today["checks"]) == (0.6, 0.25, 4)
