"""Exact-span F1, as conlleval counts it: a span is right when its offsets and type are."""

from collections import Counter
from collections.abc import Sequence

from rasa_ojl.records import Span

Sentences = Sequence[Sequence[Span]]


def f1(gold: Sentences, predicted: Sentences) -> float:
    """Micro-averaged, from 0 to 100. Like conlleval's, it is 0 when there are no spans at all."""
    right, spans = _count(gold, predicted)
    return 200 * right.total() / max(spans.total(), 1)


def f1_by_type(gold: Sentences, predicted: Sentences) -> dict[str, float]:
    """The F1 of every type that occurs on either side."""
    right, spans = _count(gold, predicted)
    return {type_: 200 * right[type_] / spans[type_] for type_ in sorted(spans)}


def _count(gold: Sentences, predicted: Sentences) -> tuple[Counter[str], Counter[str]]:
    """By type: the spans that the two sides share, and the spans of both together."""
    right: list[str] = []
    spans: list[str] = []
    for pair in zip(gold, predicted, strict=True):
        wanted, found = ({(span.type, span.start, span.end) for span in side} for side in pair)
        right += [span[0] for span in wanted & found]
        spans += [span[0] for span in (*wanted, *found)]
    return Counter(right), Counter(spans)
