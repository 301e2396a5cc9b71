"""Sentences with their mentions taken out, so that others can be put in."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from rasa_ojl.records import Example, Span, base_type
from rasa_ojl.text import sentence_key

_PLACEHOLDER = re.compile(r"\$(\w+)")


class Slot(NamedTuple):
    """A gap in a pattern. Its type carries the polarity."""

    type: str
    role: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Pattern:
    """Chunks of text and slots, in order."""

    chunks: tuple[str | Slot, ...]
    requested: tuple[str, ...] = ()
    intent: str | None = None

    @classmethod
    def of(cls, example: Example) -> "Pattern":
        chunks: list[str | Slot] = []
        position = 0
        for span in example.spans:
            chunks += [example.text[position : span.start], Slot(span.type, span.role, span.group)]
            position = span.end
        return cls((*chunks, example.text[position:]), example.requested, example.intent)

    @classmethod
    def parse(cls, line: str) -> "Pattern":
        """Reads the form `a $recipe_type without $negative_ingredient`."""
        parts = _PLACEHOLDER.split(line)
        return cls(tuple(Slot(part) if index % 2 else part for index, part in enumerate(parts)))

    def __str__(self) -> str:
        return "".join(f"${c.type}" if isinstance(c, Slot) else c for c in self.chunks)

    @property
    def slots(self) -> tuple[Slot, ...]:
        return tuple(chunk for chunk in self.chunks if isinstance(chunk, Slot))

    @cached_property
    def key(self) -> tuple[str | Slot, ...]:
        """Folded words and slots: equal for patterns that differ in case or punctuation."""
        parts: list[str | Slot] = []
        for chunk in self.chunks:
            parts += [chunk] if isinstance(chunk, Slot) else sentence_key(chunk)
        return tuple(parts)

    @property
    def identity(self) -> tuple:
        """Equal for patterns that teach the same thing."""
        return self.requested, self.key

    @property
    def outline(self) -> tuple:
        """Equal for patterns that differ at most in polarity, roles and groups."""
        parts = (Slot(base_type(p.type)) if isinstance(p, Slot) else p for p in self.key)
        return self.requested, tuple(parts)

    def to_json(self) -> dict[str, Any]:
        return self.fill(lambda slot: "_").to_json()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Pattern":
        return cls.of(Example.from_json(data))

    def fill(self, mention_for: Callable[[Slot], str]) -> Example:
        text, spans = "", []
        for chunk in self.chunks:
            start = len(text)
            text += mention_for(chunk) if isinstance(chunk, Slot) else chunk
            if isinstance(chunk, Slot):
                spans.append(Span(start, len(text), *chunk))
        return Example(text, tuple(spans), self.requested, self.intent)
