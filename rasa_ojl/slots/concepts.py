"""Gives a type, a polarity and a role to each mention that a rephrase repeats."""

from dataclasses import replace
from typing import NamedTuple

from rasa_ojl.records import Span, base_type
from rasa_ojl.slots.candidates import Comparison


class Concept(NamedTuple):
    span: Span
    """In the request, with its likeliest type."""
    negative: bool
    odds: float | None
    """That the type is right; None where the user or the knowledge base has given it."""
    new: bool
    """Its type is a guess that the user has not heard yet."""


def shared_concepts(comparison: Comparison, literal: bool) -> tuple[list[Concept], list[Span]]:
    """The concepts that both sentences share, and the stretches said to be none."""
    heard, primer = comparison.heard, comparison.reader.primer
    pairs = comparison.mentions(literal)
    spans, echoes = [span for span, _ in pairs], [echo for _, echo in pairs]
    concepts, denied = [], []
    for span, echo in pairs:
        statement = comparison.stated.get(echo.end)
        if statement and statement.denied:
            denied.append(span)
            continue
        before = [s for s in heard.spans if s.overlaps(span)]
        again = [] if statement else [s for s in comparison.reread if s.overlaps(echo)]
        negative = None if statement else primer.cues.negates(comparison.rephrase, echo, echoes)
        if negative is None:
            # Only the user's own words remove a negation.
            cued = primer.cues.negates(heard.text, span, spans)
            negative = bool(cued) or any(witness.negative for witness in before + again)

        type_, odds, new = (statement.type, None, False) if statement else _type(span, comparison)
        typed = replace(span, type=primer.signed(type_, negative))
        # The rephrase was made to be clear, so its role outranks the one first heard.
        for witness in before[:1] + again[:1]:
            if base_type(witness.type) == type_:
                group = typed.group or witness.group
                typed = replace(typed, role=witness.role or typed.role, group=group)
        concepts.append(Concept(typed, negative, odds, new))
    return concepts, denied


def _type(span: Span, comparison: Comparison) -> tuple[str, float | None, bool]:
    heard, reader = comparison.heard, comparison.reader
    mention = span.of(heard.text)
    known = reader.knowledge.types(mention).intersection(reader.base_types)
    first = next((base_type(s.type) for s in heard.spans if s.covers(span) and span.covers(s)), "")
    if len(known) == 1 and reader.knowledge.vouches(mention):
        return min(known), None, False
    odds = reader.odds(heard.text, span, heard.requested)
    if first:
        return first, odds[first], False
    best = max(sorted(known or odds), key=odds.__getitem__)
    return best, odds[best], True
