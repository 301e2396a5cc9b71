"""Finds what a request and its rephrase have in common."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Span
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.text import Token, key, sentence_key, tokenize, words

QUOTES = frozenset("\"'“”„‘’«»「」")
_MAX_LINK = 4
_MAX_LEAD, _MAX_COMPLAINT = 2, 10


class Chunk(NamedTuple):
    """The same run of tokens in the request and in the rephrase."""

    request: Sequence[Token]
    rephrase: Sequence[Token]

    def in_rephrase(self, span: Span) -> Span:
        pairs = zip(self.request, self.rephrase, strict=True)
        inside = [new for old, new in pairs if span.start <= old.start < span.end]
        return Span(inside[0].start, inside[-1].end, span.type)

    def cut(self, first: int, last: int) -> "Chunk":
        return Chunk(self.request[first:last], self.rephrase[first:last])

    @property
    def span(self) -> Span:
        return Span(self.request[0].start, self.request[-1].end, "")


def common_chunks(request: str, rephrase: str, heard: Sequence[Span] = ()) -> list[Chunk]:
    """Maximal common runs, taken longest first, since a rephrase may change their order."""
    old, new = tokenize(request), tokenize(rephrase)
    places: dict[str, list[int]] = {}
    for j, token in enumerate(new):
        places.setdefault(_stem(token), []).append(j)
    lengths: dict[tuple[int, int], int] = {}
    for i in reversed(range(len(old))):
        for j in places.get(_stem(old[i]), ()):
            lengths[i, j] = lengths.get((i + 1, j + 1), 0) + 1
    chunks = []
    used_old: set[int] = set()
    used_new: set[int] = set()
    unheard = [not any(s.start <= token.start < s.end for s in heard) for token in old]
    # Among equals: what was heard as a concept, then the last in the rephrase, as in
    # "not with eggs, without eggs".
    runs = sorted((-length, unheard[i], i, -j) for (i, j), length in lengths.items())
    while runs:
        minus_length, _, i, minus_j = heapq.heappop(runs)
        j, free = -minus_j, 0
        while free < -minus_length and i + free not in used_old and j + free not in used_new:
            free += 1
        if free == -minus_length:
            used_old.update(range(i, i + free))
            used_new.update(range(j, j + free))
            chunks.append(Chunk(old[i : i + free], new[j : j + free]))
        elif free:
            heapq.heappush(runs, (-free, unheard[i], i, minus_j))
    return sorted(chunks, key=lambda chunk: chunk.request[0].start)


def _stem(token: Token) -> str:
    return token.folded.removesuffix("s") if len(token.folded) > 3 else token.folded


def opening_complaint(text: str, knowledge: KnowledgeBase) -> Sequence[Token]:
    """The words of one of the training data's complaints, after at most a "hmm" or a "sorry"."""
    tokens, said, known = words(text), sentence_key(text), knowledge.primer.complaint_keys
    for start in range(_MAX_LEAD + 1):
        if start == 0 or (knowledge.is_empty(tokens[1:start]) and "?" not in text):
            for end in range(min(len(said), start + _MAX_COMPLAINT), start + 1, -1):
                if said[start:end] in known:
                    return tokens[start:end]
    alone = not any(token.is_word for token in tokenize(text)[1:2])
    return tokens[:1] if said[:1] in known and alone else ()


class Statement(NamedTuple):
    """ "X is an event", or with `denied`, "X is not an event"."""

    subject_end: int
    end: int
    type: str
    denied: bool


def statements(
    text: str, titles: Mapping[str, str], knowledge: KnowledgeBase
) -> Iterator[Statement]:
    """Where `text` names the type of something. `titles` holds what users call each type."""
    tokens, cues = tokenize(text), knowledge.primer.cues
    for first, last, type_ in _names(*titles.items()).longest(tokens):
        for start in range(first - 1, max(first - _MAX_LINK, 1) - 1, -1):
            link = tokens[start:first]
            if not knowledge.is_empty(link):
                break
            if cues.opens_with("copula", link):
                subject = tokens[
                    start - (2 if start > 1 and tokens[start - 1].text in QUOTES else 1)
                ]
                denied = cues.holds("negative", link)
                yield Statement(subject.end, tokens[last - 1].end, type_, denied)
                break


def named_type(text: str, titles: Mapping[str, str], knowledge: KnowledgeBase) -> str | None:
    """The type in a typed reply to "what is X?": "ingredient", or "it's an ingredient"."""
    tokens = tokenize(text)
    for first, last, type_ in _names(*titles.items()).longest(tokens):
        rest = [*tokens[:first], *tokens[last:]]
        if knowledge.is_empty(rest) and not knowledge.primer.cues.holds("negative", rest):
            return type_
    return next(
        (each.type for each in statements(text, titles, knowledge) if not each.denied), None
    )


@lru_cache(maxsize=8)
def _names(*titles: tuple[str, str]) -> Phrases[str]:
    names: Phrases[str] = Phrases()
    for type_, title in titles:
        for name in (type_, type_.replace("_", " "), title):
            names[key(name)] = names[key(name + "s")] = type_
    return names
