"""The plain records that every layer passes around."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

NEGATIVE = "negative_"

Files = dict[str, bytes]
"""A saved model: file names and contents, the same in a Rasa archive and in the store."""


def base_type(type_: str) -> str:
    return type_.removeprefix(NEGATIVE)


def with_polarity(type_: str, negative: bool) -> str:
    return NEGATIVE + base_type(type_) if negative else base_type(type_)


@dataclass(frozen=True)
class Span:
    """A concept in a text, by code-point offsets. Equality ignores who found it and how surely."""

    start: int
    end: int
    type: str
    role: str | None = None
    group: str | None = None
    confidence: float = field(default=1.0, compare=False)
    source: str = field(default="model", compare=False)

    @property
    def negative(self) -> bool:
        return self.type.startswith(NEGATIVE)

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True)
class Example:
    """A sentence, its concepts in order, and the slots that a form had just asked for."""

    text: str
    spans: tuple[Span, ...] = ()
    requested: tuple[str, ...] = ()
    intent: str | None = None

    def to_json(self) -> dict[str, Any]:
        spans = [[s.start, s.end, s.type, s.role, s.group] for s in self.spans]
        return {**vars(self), "spans": spans, "requested": list(self.requested)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Example":
        spans = tuple(Span(*span) for span in data["spans"])
        return cls(data["text"], spans, tuple(data["requested"]), data["intent"])


@dataclass(frozen=True)
class Mention:
    """A phrase and its base type. Polarity belongs to the sentence, so it has none."""

    text: str
    type: str


@dataclass(frozen=True)
class Corpus:
    """An assistant's own entity data."""

    examples: tuple[Example, ...]
    lookups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Mentions by base type, from lookup tables, synonyms and knowledge sources."""
    regexes: tuple[tuple[str, str], ...] = ()
    """Pairs of name and pattern."""


@dataclass(frozen=True)
class Turn:
    """One past message. `speaker` is `user` or `bot`; an operator speaks as the bot."""

    speaker: str
    text: str


@dataclass(frozen=True)
class Query:
    """A user's message and the dialogue before it, oldest first, with entities renamed."""

    text: str
    history: tuple[Turn, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"text": self.text, "history": [[turn.speaker, turn.text] for turn in self.history]}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Query":
        return cls(data["text"], tuple(Turn(*turn) for turn in data["history"]))
