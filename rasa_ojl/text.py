"""Tokens and comparison keys for any language.

Servers, actions, the learner and the simulator must all cut text the same way, and only the
first has a Rasa tokenizer, so the plugin cuts text itself.
"""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

MAX_CHARS = 1000
"""Models read this much of a message. Longer messages teach nothing."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# A run of letters, a run of digits, or one visible character: "7pm," is "7", "pm" and ",".
_TOKEN = regex.compile(rf"(?:[\p{{L}}--[{_UNSPACED}]]\p{{M}}*)+|\d+|(?![\s\p{{C}}])\X", regex.V1)

Key = tuple[str, ...]


class Token(NamedTuple):
    """A token and its code-point offsets in the raw text."""

    text: str
    start: int
    end: int
    folded: str

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()


def fold(text: str) -> str:
    """Removes the differences of case and of Unicode spelling."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")


def tokenize_all(text: str) -> tuple[Token, ...]:
    return tuple(Token(m[0], m.start(), m.end(), fold(m[0])) for m in _TOKEN.finditer(text))


_tokenize_cached = lru_cache(maxsize=4096)(tokenize_all)


def tokenize(text: str) -> tuple[Token, ...]:
    """Cuts the first `MAX_CHARS` characters into tokens."""
    return _tokenize_cached(text[:MAX_CHARS])


def words(text: str) -> tuple[Token, ...]:
    """The tokens that are not punctuation or symbols."""
    return tuple(token for token in tokenize(text) if token.is_word)


def key(text: str) -> Key:
    """What two spellings of one phrase have in common."""
    return tuple(map(fold, _TOKEN.findall(text, endpos=MAX_CHARS)))


mention_key = lru_cache(maxsize=2**17)(key)
"""For the knowledge base, which every version and fine-tune goes through again."""


def sentence_key(text: str) -> Key:
    """Like `key`, and blind to punctuation as well."""
    return _sentence_key(text[:MAX_CHARS])


@lru_cache(maxsize=256)
def _sentence_key(text: str) -> Key:
    return tuple(token.folded for token in words(text))
