"""The knowledge base: which phrases are mentions, and of what type."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from rasa_ojl.phrases import MAX_PHRASE_TOKENS, Phrases
from rasa_ojl.records import Mention, Span
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.text import Key, Token, key, tokenize


class KnowledgeSource(Protocol):
    """Adds to an assistant's knowledge base. It is read when the assistant is trained."""

    def mentions(self) -> Mapping[str, Iterable[str]]:
        """Mentions by entity type."""


def stands_alone(tokens: Sequence[Token]) -> bool:
    """A bare number has no type outside its sentence."""
    return len(tokens) <= MAX_PHRASE_TOKENS and any(token.text[0].isalpha() for token in tokens)


class KnowledgeBase:
    """The training data's mentions and patterns, completed by shared lessons."""

    def __init__(self, primer: Primer, paper: bool = False) -> None:
        self.primer = primer
        self.paper = paper
        self.phrases: Phrases[frozenset[str]] = Phrases(primer.types_by_phrase)
        self._lessons: dict[int, Mention | Pattern] = {}
        self._types: dict[Key, set[str]] = {}
        self._listed: dict[Key, set[str]] = {}
        self._patterns: Counter[tuple] = Counter()

    def complete(self, mentions: Iterable[Mention]) -> None:
        """Adds mentions that can type a repair, though no model has been taught them."""
        for mention in mentions:
            self._listed.setdefault(phrase := key(mention.text), set()).add(mention.type)
            self._index(phrase)

    def add(self, lesson_id: int, item: Mention | Pattern) -> None:
        self.discard(lesson_id)
        self._lessons[lesson_id] = item
        if isinstance(item, Pattern):
            self._patterns[item.identity] += 1
        else:
            self._types.setdefault(key(item.text), set()).add(item.type)
            self._index(key(item.text))

    def discard(self, lesson_id: int) -> None:
        item = self._lessons.pop(lesson_id, None)
        if isinstance(item, Pattern):
            self._patterns[item.identity] -= 1
        elif item is not None:
            self._types.get(key(item.text), set()).discard(item.type)
            self._index(key(item.text))

    def _index(self, phrase: Key) -> None:
        if types := self._taught(phrase).union(self._listed.get(phrase, ())):
            self.phrases[phrase] = types
        else:
            self.phrases.pop(phrase, None)
            self._types.pop(phrase, None)

    def _taught(self, phrase: Key) -> frozenset[str]:
        trained = self.primer.types_by_phrase.get(phrase, frozenset())
        return trained.union(self._types.get(phrase, ()))

    def was_taught(self, mention: Mention) -> bool:
        """By the training data, or by a shared lesson."""
        return mention.type in self._taught(key(mention.text))

    def types(self, mention: str) -> frozenset[str]:
        return self.phrases.get(key(mention), frozenset())

    def vouches(self, mention: str) -> bool:
        """Whether it is a mention wherever it occurs, unlike "book" or "7"."""
        tokens = tokenize(mention)
        return bool(self.types(mention)) and stands_alone(tokens) and not self.is_empty(tokens)

    def knows(self, pattern: Pattern) -> bool:
        return pattern.identity in self.primer.patterns or self._patterns[pattern.identity] > 0

    def is_empty(self, tokens: Iterable[Token]) -> bool:
        """Whether the tokens are all punctuation, or words that carry no concept."""
        return all(not t.is_word or t.folded in self.primer.empty_words for t in tokens)

    def divide(self, tokens: Sequence[Token]) -> tuple[list[Span], list[Span]]:
        """Divides a stretch into known mentions and unknown remainders.

        Empty words are trimmed at the edges only, which keeps "leg of lamb" whole. A span's type
        is "" unless the knowledge base gives exactly one.
        """
        known, gaps, position = [], [], 0
        for first, last, types in self.phrases.longest(tokens):
            if not self.is_empty(tokens[first:last]):
                type_ = next(iter(types)) if len(types) == 1 else ""
                known.append(Span(tokens[first].start, tokens[last - 1].end, type_))
                gaps.append(tokens[position:first])
                position = last
        full = ([t for t in gap if not self.is_empty([t])] for gap in [*gaps, tokens[position:]])
        return known, [Span(gap[0].start, gap[-1].end, "") for gap in full if gap]
