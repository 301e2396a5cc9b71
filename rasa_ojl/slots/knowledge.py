"""The knowledge base: which phrases are mentions, and of what type."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Mention, Span
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.text import Key, Token, key


class KnowledgeSource(Protocol):
    """Adds to an assistant's knowledge base. It is read when the assistant is trained."""

    def mentions(self) -> Mapping[str, Iterable[str]]:
        """Mentions by entity type."""


class KnowledgeBase:
    """The training data's mentions and patterns, completed by shared lessons."""

    def __init__(self, primer: Primer) -> None:
        self.primer = primer
        self.phrases: Phrases[frozenset[str]] = Phrases(primer.types_by_phrase)
        self._lessons: dict[int, Mention | Pattern] = {}
        self._types: dict[Key, set[str]] = {}
        self._patterns: Counter[tuple] = Counter()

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
            self._types[key(item.text)].discard(item.type)
            self._index(key(item.text))

    def _index(self, phrase: Key) -> None:
        types = self.primer.types_by_phrase.get(phrase, frozenset()) | self._types[phrase]
        if types:
            self.phrases[phrase] = types
        else:
            del self.phrases[phrase], self._types[phrase]

    def types(self, mention: str) -> frozenset[str]:
        return self.phrases.get(key(mention), frozenset())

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
