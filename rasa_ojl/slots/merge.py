"""Two ways to combine the model's spans with the mentions that memory found."""

from collections.abc import Sequence
from dataclasses import replace

from rasa_ojl.records import Span, base_type, with_polarity
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.usage import FIRST, LAST
from rasa_ojl.text import Token, sentence_key, tokenize


def algorithm_1(
    text: str, model: Sequence[Span], remembered: Sequence[Span], knowledge: KnowledgeBase
) -> list[Span]:
    """Veron et al.'s Algorithm 1, comparing token spans. It never adds what the model missed."""
    merged: list[Span] = []
    for found in model:
        added = []
        for known in remembered:
            same = found.covers(known) and known.covers(found)
            if same and found.type == known.type:
                added.append(found)
            elif same and found.negative:
                added.append(replace(known, type=with_polarity(known.type, True)))
            elif known.covers(found):
                added.append(known)
            elif found.covers(known):
                added.append(found if knowledge.types(found.of(text)) else known)
        for span in added or [found]:
            if not any(span.overlaps(other) for other in merged):
                merged.append(span)
    return merged


def mended(
    text: str,
    model: Sequence[Span],
    remembered: Sequence[Span],
    knowledge: KnowledgeBase,
    own: bool,
) -> list[Span]:
    """Algorithm 1, but it adds what the model missed, and keeps polarity, roles and groups.

    Only the speaker's `own` lessons may cut an unknown phrase short: someone else's "milk" must
    not spoil "yak milk". Nor do others' lessons overrule the model where only the sentence can
    decide: on a common word, or a phrase with several types.
    """
    merged = list(model)
    for known in remembered:
        touched = [span for span in merged if span.overlaps(known)]
        if _needs_context(known.of(text), bool(touched), knowledge, own):
            continue
        rest = [token for token in tokenize(text) if _spills(token.start, touched, known)]
        left, right = (
            [t for t in rest if (t.start < known.start) == side] for side in (True, False)
        )
        (left_known, left_unknown), (right_known, right_unknown) = map(
            knowledge.divide, (left, right)
        )
        if rest and any(s.covers(known) and knowledge.types(s.of(text)) for s in touched):
            continue
        if not own and (left_unknown or right_unknown):
            continue
        alone = not (left_known or right_known)
        if not own and alone and _may_be_longer(known, touched, left, right, knowledge):
            continue
        if any(Span(s.start, s.end, base_type(s.type)) == known for s in touched):
            continue
        pieces = [known, *(span for span in left_known + right_known if span.type)]
        merged = [span for span in merged if span not in touched]
        merged += [_in_context(text, span, touched, merged, knowledge) for span in pieces]
    return sorted(merged, key=lambda span: span.start)


def _may_be_longer(
    known: Span,
    touched: Sequence[Span],
    left: Sequence[Token],
    right: Sequence[Token],
    knowledge: KnowledgeBase,
) -> bool:
    """Whether "this Saturday" may be the date here, though "Saturday" was elsewhere."""
    if not any(s.covers(known) and base_type(s.type) == known.type for s in touched):
        return False
    ends = zip((left[:1], right[-1:]), (FIRST, LAST), strict=True)
    return all(knowledge.primer.usage.may_bound(t.folded, side) for end, side in ends for t in end)


def _needs_context(mention: str, found: bool, knowledge: KnowledgeBase, own: bool) -> bool:
    if set(sentence_key(mention)) <= knowledge.primer.function_words:
        return True
    ambiguous = found and len(knowledge.types(mention)) > 1
    return not own and (ambiguous or knowledge.is_empty(tokenize(mention)))


def _spills(offset: int, touched: Sequence[Span], known: Span) -> bool:
    return not known.start <= offset < known.end and any(s.start <= offset < s.end for s in touched)


def _in_context(
    text: str, span: Span, touched: Sequence[Span], others: Sequence[Span], knowledge: KnowledgeBase
) -> Span:
    """Gives a remembered mention the polarity, role and group that the sentence calls for."""
    found = next((other for other in touched if other.overlaps(span)), None)
    cued = knowledge.primer.cues.negates(text, span, others)
    negative = bool(cued) or any(other.negative and other.overlaps(span) for other in touched)
    span = replace(span, type=knowledge.primer.signed(span.type, negative), source="memory")
    if found is not None and base_type(found.type) == base_type(span.type):
        return replace(span, role=found.role, group=found.group)
    return span
