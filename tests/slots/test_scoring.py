import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics import classification_report, f1_score
from seqeval.metrics.sequence_labeling import get_entities

from rasa_ojl.records import Span
from rasa_ojl.slots.scoring import f1, f1_by_type

TAG = st.sampled_from(["O", "B-meal", "I-meal", "B-event", "I-event"])
SENTENCES = st.lists(st.lists(st.tuples(TAG, TAG), min_size=1, max_size=8), min_size=1, max_size=4)


def spans(sentences):
    return [[Span(a, b + 1, name) for name, a, b in get_entities(tags)] for tags in sentences]


@pytest.mark.filterwarnings("ignore")
@given(SENTENCES)
def test_agrees_with_seqeval(pairs):
    gold, found = ([[pair[side] for pair in each] for each in pairs] for side in (0, 1))
    assert f1(spans(gold), spans(found)) == pytest.approx(100 * f1_score(gold, found))
    for name, score in f1_by_type(spans(gold), spans(found)).items():
        report = classification_report(gold, found, output_dict=True)
        assert score == pytest.approx(100 * report[name]["f1-score"])


def test_sides_must_be_equally_long():
    with pytest.raises(ValueError):
        f1([[], []], [[]])
