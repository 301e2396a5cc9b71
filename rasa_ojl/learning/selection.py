"""Chooses an answer for a turn, with this conversation's entities filled in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rasa_ojl.learning import kinds
from rasa_ojl.learning.served import ServedResponses
from rasa_ojl.records import Query
from rasa_ojl.responses.placeholders import fill, rename_query

CANDIDATES = 5


def select(
    served: ServedResponses, query: Query, entities: Mapping[str, str], turn_id: str
) -> dict[str, Any]:
    """The selection as it is kept in parse data, from where actions and tickets read it."""
    decision = served.responder.query_one(query, turn_id)
    # Only answers with placeholders were taught for any value; the rest, for the words as asked.
    if entities and served.with_placeholders:
        renamed = served.responder.query_one(rename_query(query, entities), turn_id)
        top = renamed.ranking and kinds.answer_lesson_id(renamed.ranking[0][0])
        better = (renamed.sure, renamed.score) > (decision.sure, decision.score)
        if top in served.with_placeholders and better:
            decision = renamed
    decision = replace(decision, ranking=decision.ranking[:CANDIDATES])
    candidates = [
        {"id": label.id, "text": label.text, "confidence": float(confidence)}
        for label_id, confidence in decision.ranking
        if (label := served.label(label_id))
    ]
    label = served.label(decision.ranking[0][0]) if decision.ranking else None
    text = label and fill(label.text, entities)
    if decision.sure and text is None:
        decision = replace(decision, sure=False, reason="missing_value", check=False)
    return {
        "sure": decision.sure,
        "reason": decision.reason,
        "label": label and label.id,
        "text": text,
        "candidates": candidates,
        "entities": dict(entities),
        "decision": dict(vars(decision)),
    }
