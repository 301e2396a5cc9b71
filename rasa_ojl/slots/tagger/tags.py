"""Turns spans into one BIO tag a token, and back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rasa_ojl.records import Example, Span, base_type
from rasa_ojl.slots.patterns import Slot
from rasa_ojl.text import Token, tokenize

OUTSIDE = 0
FORBIDDEN = -1e4
"""A score that no path recovers from."""


def token_range(tokens: Sequence[Token], start: int, end: int) -> range:
    """The tokens that a stretch of text touches."""
    touched = [i for i, token in enumerate(tokens) if token.start < end and start < token.end]
    return range(touched[0], touched[-1] + 1) if touched else range(0)


def placed(example: Example) -> Iterator[tuple[Span, range]]:
    """The annotations that training uses, in order, each widened to whole tokens.

    Of two that overlap, the earlier is kept, and then the longer.
    """
    tokens, position = tokenize(example.text), 0
    for span in sorted(example.spans, key=lambda span: (span.start, -span.end)):
        where = token_range(tokens, span.start, span.end)
        if where and where.start >= position:
            position = where.stop
            yield span, where


def aligned(example: Example) -> Example:
    """The example as training sees it."""
    tokens = tokenize(example.text)
    spans = tuple(
        replace(span, start=tokens[where[0]].start, end=tokens[where[-1]].end)
        for span, where in placed(example)
    )
    return replace(example, spans=spans)


def misaligned(example: Example) -> list[Span]:
    """The annotations that training has to widen or to skip."""
    tokens = tokenize(example.text)
    exact = {
        span
        for span, where in placed(example)
        if span.start <= tokens[where[0]].start and tokens[where[-1]].end <= span.end
    }
    return [span for span in example.spans if span not in exact]


def slot_of(span: Span) -> Slot:
    return Slot(span.type, span.role, span.group)


class TagSet:
    """Tag 0 is outside; slot `n` begins with tag `2n + 1` and goes on with `2n + 2`.

    A tag's score is the sum of the scores of its parts, so that `negative_meal` draws on what
    was learned about meals and about negation. Growing keeps every tag's and part's number.
    """

    def __init__(self, slots: Iterable[Slot] = ()) -> None:
        self.slots = tuple(dict.fromkeys(slots))
        self.begins = {slot: 2 * index + 1 for index, slot in enumerate(self.slots)}
        parts = [["outside"], *(_parts(edge, slot) for slot in self.slots for edge in "BI")]
        names = dict.fromkeys(name for own in parts for name in own)
        self.parts = np.array([[name in own for own in parts] for name in names], np.float32)
        """Parts by tags: 1 where the tag has the part."""
        self.barred = np.zeros((len(parts), len(parts)), np.float32)
        """Previous tag by next tag: `FORBIDDEN` where a mention would go on without beginning."""
        for begin in self.begins.values():
            self.barred[:, begin + 1] = FORBIDDEN
            self.barred[begin : begin + 2, begin + 1] = 0

    def grown(self, examples: Iterable[Example]) -> "TagSet":
        found = (slot_of(span) for example in examples for span, _ in placed(example))
        return TagSet((*self.slots, *found))

    def encode(self, example: Example) -> np.ndarray:
        tags = np.full(len(tokenize(example.text)), OUTSIDE, np.int32)
        for span, where in placed(example):
            tags[where.start : where.stop] = self.begins[slot_of(span)] + 1
            tags[where.start] -= 1
        return tags

    def decode(self, tags: list[int], chances: list[float], tokens: Sequence[Token]) -> list[Span]:
        """Reads tags as conlleval does. A span is as sure as its least sure token."""
        spans, first = [], 0
        for last, tag in enumerate(tags, start=1):
            index = (tag - 1) // 2
            if tag == OUTSIDE:
                first = last
            elif last == len(tags) or tags[last] != 2 * index + 2:
                start, end = tokens[first].start, tokens[last - 1].end
                spans.append(Span(start, end, *self.slots[index], min(1.0, *chances[first:last])))
                first = last
        return spans


def _parts(edge: str, slot: Slot) -> list[str]:
    base = base_type(slot.type)
    return [
        edge,
        f"type {base}",
        f"{edge} {base}",
        f"negative {slot.type != base}",
        f"role {slot.role}",
        f"group {slot.group}",
        f"slot {slot}",
    ]
