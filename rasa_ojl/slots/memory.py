"""Short-term memory: lessons that the serving model does not know yet."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Example, Mention, Span, base_type
from rasa_ojl.slots.patterns import Pattern, Slot
from rasa_ojl.text import key, sentence_key, tokenize, words

Item = Mention | Pattern | Example
_HERE = None
"""The key under which a node of the pattern tree keeps the patterns that end at it."""


class _Entry(NamedTuple):
    order: int
    item: Any


class Memory:
    """One person's lessons, or everyone's. Where two disagree, the higher `order` wins."""

    def __init__(self) -> None:
        self._mentions: Phrases[dict[int, _Entry]] = Phrases()
        self._examples: dict[tuple, dict[int, _Entry]] = {}
        self._patterns: dict[Any, Any] = {}
        self._places: dict[int, tuple[dict, Any]] = {}

    def __len__(self) -> int:
        return len(self._places)

    def add(self, lesson_id: int, item: Item, order: int = 0) -> None:
        self.discard(lesson_id)
        index: dict
        place: Any
        if isinstance(item, Mention):
            index, place = self._mentions, key(item.text)
        elif isinstance(item, Example):
            index, place = self._examples, (item.requested, sentence_key(item.text))
        else:
            index, place = self._patterns, _HERE
            for part in (item.requested, *item.outline[1]):
                index = index.setdefault(part, {})
        index.setdefault(place, {})[lesson_id] = _Entry(order, item)
        self._places[lesson_id] = index, place

    def discard(self, lesson_id: int) -> None:
        if lesson_id in self._places:
            index, place = self._places.pop(lesson_id)
            del index[place][lesson_id]
            if not index[place]:
                del index[place]

    def mentions(self, text: str) -> list[Span]:
        """The remembered mentions in `text`, leftmost-longest, by base type."""
        tokens = tokenize(text)
        return [
            _remembered(tokens[first].start, tokens[last - 1].end, Slot(_latest(entries).item.type))
            for first, last, entries in self._mentions.longest(tokens)
        ]

    def reading(
        self, text: str, requested: tuple[str, ...], fillers: Callable[[], list[Span]]
    ) -> list[Span] | None:
        """The spans of a remembered sentence or pattern, if `text` is one.

        `fillers` gives the stretches that may stand in a pattern's slots, by base type.
        """
        if not words(text):
            return None
        if entries := self._examples.get((requested, sentence_key(text))):
            return _transfer(_latest(entries).item, text)
        if requested not in self._patterns:
            return None
        matches = list(self._matches(self._patterns[requested], text, fillers()))
        if not matches:
            return None
        entry, spans = max(matches, key=lambda match: match[0].order)
        slots = entry.item.slots
        return [_remembered(s.start, s.end, slot) for s, slot in zip(spans, slots, strict=True)]

    @staticmethod
    def _matches(root: dict, text: str, fillers: list[Span]) -> Iterator[tuple[_Entry, tuple]]:
        tokens = words(text)
        starting: dict[int, list[tuple[int, Span]]] = {}
        for span in fillers:
            inside = [i for i, token in enumerate(tokens) if span.start <= token.start < span.end]
            if inside:
                starting.setdefault(inside[0], []).append((inside[-1] + 1, span))
        stack: list[tuple[dict | None, int, tuple]] = [(root, 0, ())]
        seen = set()
        while stack:
            node, position, spans = stack.pop()
            if node is None or (id(node), position) in seen:
                continue
            seen.add((id(node), position))
            if position < len(tokens):
                stack.append((node.get(tokens[position].folded), position + 1, spans))
                for end, span in starting.get(position, ()):
                    stack.append((node.get(Slot(base_type(span.type))), end, (*spans, span)))
            elif _HERE in node:
                yield _latest(node[_HERE]), spans


def _latest(entries: dict[int, _Entry]) -> _Entry:
    return max(entries.values(), key=lambda entry: entry.order)


def _remembered(start: int, end: int, slot: Slot) -> Span:
    return Span(start, end, *slot, source="memory")


def _transfer(example: Example, text: str) -> list[Span]:
    """Moves an example's spans to a text with the same words but other spacing or punctuation."""
    same = key(example.text) == key(text)
    cut = tokenize if same else words
    pairs = list(zip(cut(example.text), cut(text), strict=True))
    spans = []
    for span in example.spans:
        if inside := [new for old, new in pairs if span.start <= old.start < span.end]:
            slot = Slot(span.type, span.role, span.group)
            spans.append(_remembered(inside[0].start, inside[-1].end, slot))
    return spans
