"""Finds where the mentions begin and end in what a request and its rephrase share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rasa_ojl.records import Example, Span
from rasa_ojl.slots.alignment import (
    QUOTES,
    Chunk,
    Statement,
    common_chunks,
    opening_complaint,
    statements,
)
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.usage import FIRST, LAST
from rasa_ojl.text import Token, tokenize

_DIVIDING = {"joining", "negative", "positive", "negative_after"}
_STOPS = frozenset(",;:.!?。、")
_WORDY = 4


@dataclass(frozen=True)
class Comparison:
    heard: Example
    rephrase: str
    reread: Sequence[Span]
    """The tagger's reading of the rephrase."""
    stated: Mapping[int, Statement]
    """By where the subject ends."""
    reader: Reader

    @classmethod
    def of(
        cls, heard: Example, rephrase: str, reader: Reader, titles: Mapping[str, str]
    ) -> "Comparison":
        # The "me" of "you misunderstood me" repeats nothing, and its "not" negates nothing.
        if complaint := opening_complaint(rephrase, reader.knowledge):
            leads_on = "positive" in reader.primer.cues.kinds(complaint[-1:])
            rephrase = rephrase[complaint[-1].start if leads_on else complaint[-1].end :]
        stated = {s.subject_end: s for s in statements(rephrase, titles, reader.knowledge)}
        return cls(
            heard, rephrase, reader.tagger.tag_one(rephrase, heard.requested), stated, reader
        )

    def mentions(self, literal: bool) -> list[tuple[Span, Span]]:
        """Each as it stands in the request and in the rephrase.

        A `literal` reading takes every item that the user lists as one mention.
        """
        pairs = [
            (Span(span.start, span.end, ""), part.in_rephrase(span))
            for chunk in common_chunks(self.heard.text, self.rephrase, self.heard.spans)
            for part in self._parts(chunk)
            for span in self._in_part(part, literal)
        ]
        names = self.stated.items()
        return [p for p in pairs if not any(end < p[1].end <= s.end for end, s in names)]

    def _parts(self, chunk: Chunk) -> Iterator[Chunk]:
        """Cuts at punctuation, "and" and "without", except inside what is surely one mention."""
        tokens, knowledge = chunk.request, self.reader.knowledge
        if self._is_quoted(chunk):
            yield chunk
            return
        known = [
            Span(tokens[first].start, tokens[last - 1].end, "")
            for first, last, _ in knowledge.phrases.longest(tokens)
            if last - first > 1
        ]
        # The tagger's span holds unless it runs two known mentions together.
        for span in filter(chunk.span.covers, self.heard.spans):
            pieces, unknown = knowledge.divide([t for t in tokens if _holds(span, t)])
            if unknown or len(pieces) < 2:
                known.append(span)
        cuts = [
            index
            for index, token in enumerate(tokens)
            if self._divides(chunk, index) and not any(_holds(span, token) for span in known)
        ]
        for before, after in pairwise([-1, *cuts, len(tokens)]):
            if after - before > 1:
                yield chunk.cut(before + 1, after)

    def _divides(self, chunk: Chunk, index: int) -> bool:
        tokens, token, primer = chunk.request, chunk.request[index], self.reader.primer
        inner = 0 < index < len(tokens) - 1
        if token.folded in _STOPS or token.text in QUOTES:
            # Not in "7:30", "a.m." or "O'Neil".
            tight = inner and tokens[index - 1].end == token.start == tokens[index + 1].start - 1
            if token.text.isascii() and tight:
                return False
            return not (token.text == "." and index > 0 and _is_initial(tokens[index - 1]))
        if not primer.cues.kinds([chunk.rephrase[index]]) & _DIVIDING or self._is_capitalised(
            token
        ):
            return False
        return not (inner and primer.usage.links(token.folded))

    def _in_part(self, part: Chunk, literal: bool) -> list[Span]:
        knowledge = self.reader.knowledge
        if self._is_quoted(part):
            return [part.span]
        item = self._as_item(part)
        if item is None:
            return self._in_running_text(part)
        whole, listed = item.span, self._is_listed(item)
        named = item.rephrase[-1].end in self.stated
        phrase = any(map(self._is_wording, item.request[1:-1]))
        if self._was_heard(whole) or knowledge.types(whole.of(self.heard.text)):
            return [whole]
        if phrase and not listed:
            return self._in_running_text(item)
        if named or (literal and not phrase):
            return [whole]
        known, unknown = knowledge.divide(item.request)
        if not known:
            marked = any(whole.overlaps(span) for span in self.heard.spans)
            return [whole] if unknown or marked or listed else []
        if self._falls_apart(item, known, unknown):
            return self._in_running_text(item)
        # In "a cake recipe without eggs" the cake was heard right, and the mistake lies elsewhere.
        return known if not listed and all(map(self._was_heard, known)) else [whole]

    def _is_wording(self, token: Token) -> bool:
        """Like the "for" of "soup for Easter", which stands between mentions and not in one."""
        usage = self.reader.primer.usage
        marked = self._is_capitalised(token) or any(_holds(s, token) for s in self.heard.spans)
        return usage.is_common(token.folded) and not (marked or usage.links(token.folded))

    def _as_item(self, part: Chunk) -> Chunk | None:
        """The part without its "a" or "for", if the rephrase sets it off as a thing by itself."""
        after = self._beside(part)[1]
        kinds = self.reader.primer.cues.kinds(after)
        if after and after[0].is_word and not kinds & {*_DIVIDING, "copula"}:
            return None
        for first in range(min(2, len(part.request))):
            item = part.cut(first, len(part.request))
            known = self.reader.knowledge.types(item.span.of(self.heard.text))
            if known or all(self._may_bound(item.request[side], side) for side in (FIRST, LAST)):
                return item if any(token.is_word for token in item.request) else None
        return None

    def _may_bound(self, token: Token, side: int) -> bool:
        return (
            not self.reader.knowledge.is_empty([token])
            or any(_holds(span, token) for span in self.heard.spans)
            or self._is_capitalised(token)
            or self.reader.primer.usage.may_bound(token.folded, side)
        )

    def _falls_apart(self, item: Chunk, known: list[Span], unknown: list[Span]) -> bool:
        """Whether it is like "the lemon tart" or "yuzu tart", and unlike "tiger nuts"."""
        primer = self.reader.primer
        rest = [t for t in item.request if not any(_holds(s, t) for s in known + unknown)]
        if not all(map(self._was_heard, known)) and (
            unknown or any("article" not in primer.cues.kinds([token]) for token in rest)
        ):
            return False
        for left, right in pairwise(sorted(known + unknown, key=lambda span: span.start)):
            touching = not any(left.end <= token.start < right.start for token in rest)
            sides = (left.type, LAST), (right.type, FIRST)
            if touching and not all(primer.usage.touches(*side) for side in sides if side[0]):
                return False
        return True

    def _in_running_text(self, part: Chunk) -> list[Span]:
        """With nothing to set mentions off, the knowledge base and the two readings must do."""
        known, unknown = self.reader.knowledge.divide(part.request)
        pieces = known + unknown
        for span in filter(part.span.covers, self.heard.spans):
            touched = [piece for piece in pieces if piece.overlaps(span)]
            moved = part.in_rephrase(span)
            agreed = any(s.covers(moved) and moved.covers(s) for s in self.reread)
            # A mention made of empty words ("Let It Be") counts when it is repeated whole, and
            # an unknown word belongs to the known one beside it when both readings say so.
            joins = agreed and any(piece in unknown for piece in touched)
            if not touched or (joins and all(map(span.covers, touched))):
                pieces = [piece for piece in pieces if piece not in touched] + [span]
        # In a long shared stretch, an unknown word that no reading marks is part of the wording.
        empty = sum(self.reader.knowledge.is_empty([token]) for token in part.request)
        if empty < _WORDY or len(unknown) < 2:
            return pieces
        return [
            piece
            for piece in pieces
            if piece in known
            or any(piece.overlaps(span) for span in self.heard.spans)
            or any(part.in_rephrase(piece).overlaps(span) for span in self.reread)
        ]

    def _beside(self, part: Chunk) -> tuple[Sequence[Token], Sequence[Token]]:
        """The token before it in the rephrase and the token after it, where there is one."""
        tokens = tokenize(self.rephrase)
        first, last = tokens.index(part.rephrase[0]), tokens.index(part.rephrase[-1])
        return tokens[max(first - 1, 0) : first], tokens[last + 1 : last + 2]

    def _is_quoted(self, part: Chunk) -> bool:
        before, after = self._beside(part)
        return (
            all(side and side[0].text in QUOTES for side in (before, after))
            and (before[0].end, after[0].start) == (part.rephrase[0].start, part.rephrase[-1].end)
            and any(token.is_word for token in part.request)
        )

    def _is_listed(self, item: Chunk) -> bool:
        """Whether a comma or an "and" stands beside it."""
        cues = self.reader.primer.cues
        return any(
            side[0].folded in ",、" or "joining" in cues.kinds(side)
            for side in filter(None, self._beside(item))
        )

    def _is_capitalised(self, token: Token) -> bool:
        """As a name is, and not as a sentence's first word or an "I"."""
        earlier = self.heard.text[: token.start].rstrip()
        return token.text.istitle() and len(token.text) > 1 and earlier[-1:] not in ".!?"

    def _was_heard(self, span: Span) -> bool:
        return any((s.start, s.end) == (span.start, span.end) for s in self.heard.spans)


def _holds(span: Span, token: Token) -> bool:
    return span.start <= token.start < span.end


def _is_initial(token: Token) -> bool:
    return len(token.text) == 1 and token.text.isalpha()
