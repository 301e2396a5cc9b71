"""What an operator needs to answer a turn and to teach from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rasa_ojl.learning.dialogue import Exchange, history
from rasa_ojl.records import Query
from rasa_ojl.responses.records import Decision, Verdict
from rasa_ojl.responses.reusable import names_given
from rasa_ojl.text import MAX_CHARS

_MIN_PRIVATE_CHARS = 3


@dataclass(frozen=True)
class Case:
    """The context of a ticket, a check or a proposal."""

    query: Query | None = None
    """None where there is no question to learn, as when someone only asks for a person."""
    entities: Mapping[str, str] = field(default_factory=dict)
    private: Sequence[str] = ()
    candidates: Sequence[Mapping[str, Any]] = ()
    """The five likeliest answers, each with `id`, `text` and `confidence`."""
    decision: Mapping[str, Any] | None = None
    complaint: bool = False

    @classmethod
    def of(
        cls,
        sender: str,
        said: Sequence[Exchange],
        slots: Mapping[str, Any],
        complaint: bool = False,
    ) -> "Case":
        """For the question `said[0]`; earlier exchanges follow it."""
        asked, selection = said[0], said[0].selection
        reason = selection.get("reason")
        teachable = (
            not asked.is_payload and len(asked.text) <= MAX_CHARS and reason != "unintelligible"
        )
        metadata = asked.user.get("metadata") or {}
        names = [name for each in _named(metadata) for name in each.split()]
        values = _strings({name: v for name, v in slots.items() if name != "requested_slot"})
        private = [sender, *names, *names_given(e.text[:MAX_CHARS] for e in said), *values]
        return cls(
            Query(asked.text, history(said[1:])) if teachable else None,
            selection.get("entities", {}),
            [v for v in dict.fromkeys(private) if _MIN_PRIVATE_CHARS <= len(v) <= MAX_CHARS],
            selection.get("candidates", ()),
            selection.get("decision"),
            complaint,
        )

    def verdict(self, label_id: str) -> Verdict | None:
        """What it says of the selector's decision that `label_id` is the right answer."""
        if not self.decision or not self.decision["ranking"]:
            return None
        decision = Decision.from_json(self.decision)
        return Verdict.of(decision, decision.ranking[0][0] == label_id, self.complaint)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "query": self.query and self.query.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Case":
        return cls(**{**data, "query": data["query"] and Query.from_json(data["query"])})


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(each)
    elif isinstance(value, str | int | float) and not isinstance(value, bool):
        yield str(value)


def _named(metadata: Any) -> Iterator[str]:
    """Values that a channel's metadata gives as someone's name."""
    for name, value in metadata.items() if isinstance(metadata, Mapping) else ():
        if isinstance(value, str) and "name" in name.lower():
            yield value
        yield from _named(value)
