"""How the training data uses each word: in the wording of a request, or in a mention."""

from collections import Counter
from collections.abc import Collection, Iterable, Set
from itertools import pairwise

from rasa_ojl.records import base_type
from rasa_ojl.slots.patterns import Pattern, Slot
from rasa_ojl.text import Key

FIRST, LAST = 0, -1
_RARE = 2
_EDGE_ODDS, _LINK_ODDS = 20, 2
"""How many uses in wording one use in a mention makes up for."""


class Usage:
    def __init__(
        self, patterns: Iterable[Pattern], mentions: Collection[Key], function_words: Set[str]
    ) -> None:
        self._function_words = function_words
        self._wording: Counter[str] = Counter()
        self._touching: set[tuple[str, int]] = set()
        for pattern in patterns:
            self._wording.update(part for part in pattern.key if isinstance(part, str))
            for left, right in pairwise(pattern.key):
                if isinstance(left, Slot) and isinstance(right, Slot):
                    self._touching |= {(base_type(left.type), LAST), (base_type(right.type), FIRST)}
        self._edges = Counter((m[side], side) for m in mentions if m for side in (FIRST, LAST))
        self._inner = Counter(word for mention in mentions for word in mention[1:-1])

    def is_common(self, word: str) -> bool:
        return word in self._function_words or self._wording[word] > _RARE

    def may_bound(self, word: str, side: int) -> bool:
        """Whether a mention may have it as its `FIRST` or `LAST` word: "the" starts many titles."""
        uses = self._edges[word, side]
        return not self.is_common(word) or uses * _EDGE_ODDS > self._wording[word]

    def links(self, word: str) -> bool:
        """Whether it is at home inside a mention, as "and" is where mentions are titles."""
        return self._inner[word] * _LINK_ODDS > self._wording[word]

    def touches(self, type_: str, side: int) -> bool:
        """Whether another mention ever stands right at that side of one: "lemon tart"."""
        return (type_, side) in self._touching
