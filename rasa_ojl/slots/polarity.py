"""Mends the tagger's worst mistake: reading "without eggs" as a wish for eggs."""

from collections.abc import Sequence
from dataclasses import replace

from rasa_ojl.records import Example, Span, base_type, with_polarity
from rasa_ojl.slots.language import COMMAS
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.text import tokenize


def with_exclusions(
    text: str, spans: Sequence[Span], requested: tuple[str, ...], primer: Primer
) -> list[Span]:
    """Negates each concept that a sure cue excludes. It never removes a negation."""
    if not any(span.type in primer.negatable for span in spans):
        return list(spans)
    excluded: set[Span] = set()
    for index, span in enumerate(spans):
        if base_type(span.type) in primer.negatable and primer.cues.excludes(text, span, spans):
            excluded.update(_list_from(text, spans[index:], primer))
    if (
        not excluded
        or Pattern.of(Example(text, tuple(spans), requested)).identity in primer.patterns
    ):
        # The assistant's own data outranks the cues.
        return list(spans)
    return [replace(s, type=with_polarity(s.type, True)) if s in excluded else s for s in spans]


def _list_from(text: str, spans: Sequence[Span], primer: Primer) -> Sequence[Span]:
    """ "Eggs, milk or nuts". Commas alone make no list: "no eggs, chocolate on top"."""
    last = 0
    for index in range(1, len(spans)):
        start, end = spans[index - 1].end, spans[index].start
        between = [token for token in tokenize(text) if start <= token.start < end]
        link = [token for token in between if token.folded not in COMMAS]
        joined = "joining" in primer.cues.kinds(link)
        same = base_type(spans[index].type) == base_type(spans[0].type)
        if not same or not between or (link and not joined):
            break
        last = index if joined else last
    return spans[: last + 1]
