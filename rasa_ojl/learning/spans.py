"""Checks the concepts that an operator has marked in a sentence."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import pairwise

from rasa_ojl.errors import DataError
from rasa_ojl.records import Example, Span
from rasa_ojl.text import tokenize


def checked_spans(
    example: Example, marked: Iterable[tuple[int, int, str]], types: Collection[str]
) -> tuple[Span, ...]:
    """In order, and widened to whole tokens. One that replaces a span keeps its role and group."""
    text, spans = example.text, []
    for start, end, type_ in marked:
        inside = [token for token in tokenize(text) if token.start < end and start < token.end]
        if not (0 <= start < end <= len(text) and inside):
            raise DataError(
                f"{start} to {end} marks no word of the sentence. Count code points, from 0 to "
                f"{len(text)}."
            )
        span = Span(inside[0].start, inside[-1].end, checked_type(type_, types))
        old = next((each for each in example.spans if each.overlaps(span)), span)
        spans.append(replace(span, role=old.role, group=old.group))
    spans.sort(key=lambda span: span.start)
    for first, second in pairwise(spans):
        if first.overlaps(second):
            raise DataError(f"'{first.of(text)}' and '{second.of(text)}' overlap. Remove one.")
    return tuple(spans)


def checked_type(name: str, known: Collection[str], what: str = "type") -> str:
    if name not in known:
        remedy = f"Use one of {', '.join(known)}" if known else "Add it to the training data"
        raise DataError(f"The assistant has no {what} '{name}'. {remedy}.")
    return name
