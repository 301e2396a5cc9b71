"""Splits a confirmed reading into mentions, a pattern and an example, and judges each."""

from typing import NamedTuple

from rasa_ojl.phrases import MAX_PHRASE_TOKENS
from rasa_ojl.records import Example, Mention, Span, base_type
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.text import key, sentence_key, tokenize

_LOST_NEGATION = "removes a negation"


class Finding(NamedTuple):
    item: Item
    confirmed: bool = False
    """It follows from what is already shared, so everyone may have it at once."""
    concern: str | None = None
    """Why only an operator may share it."""


def findings(example: Example, heard: tuple[Span, ...], knowledge: KnowledgeBase) -> list[Finding]:
    """What there is to learn from `example`, which the assistant had read as `heard`."""
    text, pattern = example.text, Pattern.of(example)
    corrected = example.spans != heard
    concern = _sentence_concern(example, heard, pattern, knowledge)
    mentions = {span: _mention(span, text, heard, knowledge) for span in example.spans}
    read_right = {(span.start, span.end, base_type(span.type)) for span in heard}
    found = [
        finding
        for span, finding in mentions.items()
        if _stands_alone(span.of(text))
        and not (
            base_type(span.type) in knowledge.primer.types_by_phrase.get(key(span.of(text)), ())
            and (span.start, span.end, base_type(span.type)) in read_right
        )
    ]
    doubts = concern or next((f.concern for f in mentions.values() if f.concern), None)
    if pattern.identity not in knowledge.primer.patterns:
        found.append(Finding(pattern, concern=concern))
    derived = knowledge.knows(pattern) and all(f.confirmed for f in mentions.values())
    in_training = (sentence_key(text), example.requested) in knowledge.primer.sentences
    if corrected or (derived and not in_training):
        found.append(Finding(example, derived and not doubts, doubts))
    return found


def _stands_alone(mention: str) -> bool:
    """A bare number has no type outside its sentence."""
    tokens = tokenize(mention)
    return len(tokens) <= MAX_PHRASE_TOKENS and any(token.text[0].isalpha() for token in tokens)


def _mention(span: Span, text: str, heard: tuple[Span, ...], knowledge: KnowledgeBase) -> Finding:
    mention = Mention(span.of(text), base_type(span.type))
    types, tokens = knowledge.types(mention.text), tokenize(mention.text)
    if types and mention.type not in types:
        return Finding(mention, concern=f"the knowledge base has it as {', '.join(sorted(types))}")
    if knowledge.is_empty(tokens):
        return Finding(mention, concern="is made of common words")
    if types:
        return Finding(mention, confirmed=len(types) == 1)
    cues = knowledge.primer.cues
    swallows = cues.holds("negative", tokens) or cues.holds("negative_after", tokens)
    hides = any(s.negative and s.overlaps(span) and not span.negative for s in heard)
    negated = bool(knowledge.primer.negatable) and (swallows or hides)
    return Finding(mention, concern=_LOST_NEGATION if negated else None)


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
