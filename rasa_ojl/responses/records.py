"""What a responder is told and what it says."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from rasa_ojl.records import Query

Ranking = tuple[tuple[str, float], ...]
"""Label ids with their probabilities, best first."""

RANKING_LENGTH = 10


@dataclass(frozen=True)
class Label:
    """An answer and its wording, or an intent and its name."""

    id: str
    text: str


@dataclass(frozen=True)
class Decision:
    """Whether to answer one turn, and with what."""

    ranking: Ranking
    sure: bool
    reason: str
    """`confident` or `taught` when sure. Otherwise `no_answers`, `unintelligible`, `unfamiliar`,
    `ambiguous` or `little_evidence`."""
    score: float = 0.0
    """What the gate judged: the `ledger.Match` as the whole part, the margin as the fraction."""
    check_rate: float = 0.0
    """The chance that this answered turn had of being drawn for a check."""
    check: bool = False

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Decision":
        known = {each.name: values[each.name] for each in fields(cls) if each.name in values}
        known["ranking"] = tuple((label, chance) for label, chance in values["ranking"])
        return cls(**known)


@dataclass(frozen=True)
class Verdict:
    """What a human's label says about a past decision."""

    score: float
    right: bool
    kind: Literal["deferred", "check", "complaint"]
    check_rate: float = 0.0

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Verdict":
        score, rate = float(values["score"]), float(values["check_rate"])
        return cls(score, bool(values["right"]), values["kind"], rate)

    @classmethod
    def of(cls, decision: Decision, right: bool, complaint: bool = False) -> "Verdict":
        """An answered turn that was not drawn is a biased sample, so it counts as a complaint."""
        if complaint or (decision.sure and not decision.check):
            return cls(decision.score, right, "complaint", decision.check_rate)
        kind: Literal["check", "deferred"] = "check" if decision.sure else "deferred"
        return cls(decision.score, right, kind, decision.check_rate)


@dataclass(frozen=True)
class Lesson:
    """A query and its right label. Training examples have negative ids."""

    id: int
    query: Query
    label: Label
    verdict: Verdict | None = None
