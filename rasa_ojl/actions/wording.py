"""Puts concepts and types into the domain's words."""

import json
from collections.abc import Iterable, Sequence

from rasa_ojl.actions.turn import Turn
from rasa_ojl.learning.dialogue import CHOOSE
from rasa_ojl.records import Example, base_type
from rasa_ojl.slots.repair import NO_TYPE, TYPES_OFFERED

TYPE_ENTITY = "ojl_type"
MORE = "..."


def titles(turn: Turn, types: Iterable[str]) -> dict[str, str]:
    return {type_: turn.phrase(f"type_{type_}", type_) for type_ in types}


def concepts(turn: Turn, example: Example) -> str:
    named = titles(turn, (base_type(span.type) for span in example.spans))
    parts = [
        turn.phrase(
            "negated_concept" if span.negative else "concept",
            "{value} ({type})",
            value=span.of(example.text),
            type=" ".join(filter(None, (named[base_type(span.type)], span.role))),
        )
        for span in example.spans
    ]
    return ", ".join(parts) or turn.phrase("no_concept", "-")


def type_buttons(
    turn: Turn, ranked: Sequence[str], rest: bool, negative: bool
) -> list[dict[str, str]]:
    """The likeliest types and a button for the rest; or the rest, and one for none of them.

    What was heard as an exclusion is often no concept at all, so that button then comes at once.
    """
    shown = titles(turn, ranked[TYPES_OFFERED:] if rest else ranked[:TYPES_OFFERED])
    complete = rest or len(ranked) <= TYPES_OFFERED
    if complete or negative:
        shown[NO_TYPE] = turn.phrase("no_type", NO_TYPE)
    if not complete:
        shown[MORE] = turn.phrase("other_types", MORE)
    return [
        {"title": title, "payload": f"/{CHOOSE}{json.dumps({TYPE_ENTITY: type_})}"}
        for type_, title in shown.items()
    ]
