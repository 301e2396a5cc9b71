"""Finds what a request and its rephrase have in common."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Span
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.text import Token, key, tokenize

_MAX_LINK = 4


class Chunk(NamedTuple):
    """The same run of tokens in the request and in the rephrase."""

    request: Sequence[Token]
    rephrase: Sequence[Token]

    def in_rephrase(self, span: Span) -> Span:
        pairs = zip(self.request, self.rephrase, strict=True)
        inside = [new for old, new in pairs if span.start <= old.start < span.end]
        return Span(inside[0].start, inside[-1].end, span.type)


def common_chunks(request: str, rephrase: str) -> list[Chunk]:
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
    # Among equals the last in the rephrase wins: "not with eggs, without eggs".
    for (i, j), length in sorted(lengths.items(), key=lambda run: (-run[1], run[0][0], -run[0][1])):
        if used_old.isdisjoint(range(i, i + length)) and used_new.isdisjoint(range(j, j + length)):
            used_old.update(range(i, i + length))
            used_new.update(range(j, j + length))
            chunks.append(Chunk(old[i : i + length], new[j : j + length]))
    return sorted(chunks, key=lambda chunk: chunk.request[0].start)


def _stem(token: Token) -> str:
    return token.folded.removesuffix("s") if len(token.folded) > 3 else token.folded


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
    for first, last, type_ in _names(titles).longest(tokens):
        for start in range(first - 1, max(first - _MAX_LINK, 1) - 1, -1):
            link = tokens[start:first]
            if not knowledge.is_empty(link):
                break
            if cues.opens_with("copula", link):
                denied = cues.holds("negative", link)
                yield Statement(tokens[start - 1].end, tokens[last - 1].end, type_, denied)
                break


def named_type(text: str, titles: Mapping[str, str], knowledge: KnowledgeBase) -> str | None:
    """The type in a typed reply to "what is X?": "ingredient", or "it's an ingredient"."""
    tokens = tokenize(text)
    for first, last, type_ in _names(titles).longest(tokens):
        rest = [*tokens[:first], *tokens[last:]]
        if knowledge.is_empty(rest) and not knowledge.primer.cues.holds("negative", rest):
            return type_
    return next(
        (each.type for each in statements(text, titles, knowledge) if not each.denied), None
    )


def _names(titles: Mapping[str, str]) -> Phrases[str]:
    names: Phrases[str] = Phrases()
    for type_, title in titles.items():
        for name in (type_, type_.replace("_", " "), title):
            names[key(name)] = names[key(name + "s")] = type_
    return names
