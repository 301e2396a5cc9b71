"""The mentions and regexes that a version knows of, and where a sentence holds them."""

import contextlib
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from rasa_ojl.errors import DataError
from rasa_ojl.phrases import Phrases
from rasa_ojl.slots.tagger.tags import token_range
from rasa_ojl.text import MAX_CHARS, Key, mention_key, tokenize

_REGEX_SECONDS = 0.05


class Match(NamedTuple):
    name: str
    """A base type, or a regex's name."""
    tokens: range
    listed: bool
    """Whether it is a known mention rather than a regex's match."""


class Gazetteer:
    def __init__(
        self,
        mentions: Mapping[str, Sequence[Key]],
        regexes: Sequence[tuple[str, str]],
        coverage: Mapping[str, float],
    ) -> None:
        self.mentions = mentions
        self.regexes = regexes
        self.coverage = coverage
        """For each annotated type, the chance that its next mention is a known one."""
        self._compiled = [(name, _compile(name, pattern)) for name, pattern in regexes]
        self._phrases: Phrases[tuple[str, ...]] = Phrases()
        for type_, keys in mentions.items():
            alone = (type_,)
            for each in keys:
                self._phrases[each] = self._phrases.get(each, ()) + alone

    @classmethod
    def of(
        cls,
        annotated: Mapping[str, Sequence[str]],
        lookups: Mapping[str, Sequence[str]],
        regexes: Sequence[tuple[str, str]],
    ) -> "Gazetteer":
        """`annotated` holds each mention as often as the examples do."""
        mentions = {
            name: [*annotated.get(name, ()), *lookups.get(name, ())]
            for name in {*annotated, *lookups}
        }
        coverage = {}
        for type_, used in annotated.items():
            # Good and Turing's estimate: new mentions are as common as those met only once.
            counts = Counter(map(mention_key, mentions[type_]))
            coverage[type_] = sum(counts[mention_key(each)] > 1 for each in used) / len(used)
        return cls(_keys(mentions), regexes, coverage)

    def renewed(self, mentions: Mapping[str, Sequence[str]], types: Container[str]) -> "Gazetteer":
        """With other mentions of `types`. A lookup table that is named after no type stays."""
        kept = {name: keys for name, keys in self.mentions.items() if name not in types}
        return Gazetteer(kept | _keys(mentions), self.regexes, self.coverage)

    def matches(self, text: str) -> Iterator[Match]:
        tokens = tokenize(text)
        for first, last, types in self._phrases.matches(tokens):
            yield from (Match(type_, range(first, last), True) for type_ in types)
        for name, pattern in self._compiled:
            # A runaway regex costs its own clue and not the turn.
            with contextlib.suppress(TimeoutError):
                for found in pattern.finditer(text, endpos=MAX_CHARS, timeout=_REGEX_SECONDS):
                    if found[0] and (where := token_range(tokens, *found.span())):
                        yield Match(name, where, False)


def _keys(mentions: Mapping[str, Sequence[str]]) -> dict[str, Sequence[Key]]:
    return {name: sorted(set(map(mention_key, mentions[name]))) for name in sorted(mentions)}


def _compile(name: str, pattern: str) -> regex.Pattern:
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except regex.error as error:
        raise DataError(f"The regex '{name}' is not valid ({error}). Correct it.") from None
