"""Finds known phrases in a sentence, by whole tokens and regardless of case."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from rasa_ojl.text import Key, Token

V = TypeVar("V")

MAX_PHRASE_TOKENS = 16


class Phrases(dict[Key, V], Generic[V]):
    """Values by `text.key`. Search time does not depend on how many there are."""

    def matches(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, V]]:
        """Every `tokens[first:last]` that is a phrase, leftmost first and then longest first."""
        folded = tuple(token.folded for token in tokens) if self else ()
        for first in range(len(folded)):
            for last in range(min(len(folded), first + MAX_PHRASE_TOKENS), first, -1):
                if folded[first:last] in self:
                    yield first, last, self[folded[first:last]]

    def longest(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, V]]:
        """The leftmost-longest matches, which never overlap."""
        position = 0
        for first, last, value in self.matches(tokens):
            if first >= position:
                position = last
                yield first, last, value
