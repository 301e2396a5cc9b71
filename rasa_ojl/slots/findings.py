"""Splits a confirmed reading into mentions, a pattern and an example, and judges each."""

from typing import NamedTuple

from rasa_ojl.records import Example, Mention, Span, base_type
from rasa_ojl.slots.knowledge import KnowledgeBase, stands_alone
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.text import sentence_key, tokenize, words

_LOST_NEGATION = "removes a negation"
_COMMON = "is made of common words"


class Finding(NamedTuple):
    item: Item
    confirmed: bool = False
    """It follows from what is already shared, so everyone may have it at once."""
    concern: str | None = None
    """Why only an operator may share it."""


def findings(example: Example, heard: tuple[Span, ...], knowledge: KnowledgeBase) -> list[Finding]:
    """What there is to learn from `example`, which the assistant had read as `heard`."""
    text, pattern = example.text, Pattern.of(example)
    if not words(text):
        return []
    corrected = example.spans != heard
    read_right = {(span.start, span.end, base_type(span.type)) for span in heard}
    found, judged = [], []
    for span in example.spans:
        mention = Mention(span.of(text), base_type(span.type))
        if stands_alone(tokenize(mention.text)):
            judged.append(_judged(mention, span, heard, knowledge))
            was_right = (span.start, span.end, mention.type) in read_right
            if not (was_right and knowledge.was_taught(mention)):
                found.append(judged[-1])

    concern = _sentence_concern(example, heard, pattern, knowledge)
    familiar = knowledge.knows(pattern)
    if pattern.identity not in knowledge.primer.patterns and (corrected or not familiar):
        found.append(Finding(pattern, concern=concern))
    # Common words do no harm in the one sentence where they are a mention.
    doubts = concern or next((f.concern for f in judged if f.concern not in (None, _COMMON)), None)
    derived = familiar and sum(finding.confirmed for finding in judged) == len(example.spans)
    # The paper also keeps sentences that were read right, though replay can generate them.
    in_training = (sentence_key(text), example.requested) in knowledge.primer.sentences
    if corrected or (knowledge.paper and derived and not in_training):
        found.append(Finding(example, derived and not doubts, doubts))
    return found


def _judged(
    mention: Mention, span: Span, heard: tuple[Span, ...], knowledge: KnowledgeBase
) -> Finding:
    types, tokens, primer = knowledge.types(mention.text), tokenize(mention.text), knowledge.primer
    if types and mention.type not in types:
        return Finding(mention, concern=f"the knowledge base has it as {', '.join(sorted(types))}")
    if types:
        return Finding(mention, confirmed=len(types) == 1)
    if primer.negatable:
        swallows = any(primer.cues.holds(kind, tokens) for kind in ("negative", "negative_after"))
        hides = any(s.negative and s.overlaps(span) and not span.negative for s in heard)
        # As an event, "nuts please" would take the nuts out of "without nuts please".
        parts, unknown = knowledge.divide(tokens)
        inside = {type_ for part in parts for type_ in knowledge.types(part.of(mention.text))}
        disguises = not unknown and mention.type not in inside and inside & primer.negatable
        if swallows or hides:
            return Finding(mention, concern=_LOST_NEGATION)
        if disguises:
            return Finding(mention, concern="is made of known mentions of other types")
    common = all(primer.usage.is_common(token.folded) for token in tokens if token.is_word)
    return Finding(mention, concern=_COMMON if common and knowledge.is_empty(tokens) else None)


def _sentence_concern(
    example: Example, heard: tuple[Span, ...], pattern: Pattern, knowledge: KnowledgeBase
) -> str | None:
    primer, text = knowledge.primer, example.text
    if pattern.identity in primer.patterns:
        return None
    known = [span for span in knowledge.divide(tokenize(text))[0] if span.type]
    # The cues count as well as what was heard: the speaker's own memory shapes the latter.
    negated = [span for span in heard if span.negative] + [
        span
        for span in [*example.spans, *known]
        if span.type in primer.negatable and primer.cues.negates(text, span, example.spans)
    ]
    if any(not any(s.negative and s.overlaps(span) for s in example.spans) for span in negated):
        return _LOST_NEGATION
    if (
        pattern.outline in primer.outlines
        or (sentence_key(text), example.requested) in primer.sentences
    ):
        return "contradicts the training data"
    return None
