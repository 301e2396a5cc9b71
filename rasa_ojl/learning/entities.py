"""Converts between spans and Rasa's entity dictionaries."""

from collections.abc import Iterable, Mapping
from typing import Any

from rasa_ojl.records import Span, base_type, with_polarity
from rasa_ojl.slots.primer import Primer

EXTRACTOR = "BiLSTMEntityExtractor"


def spans_of(entities: Iterable[Mapping[str, Any]], negation_role: str | None) -> tuple[Span, ...]:
    spans = []
    for entity in entities:
        if entity.get("start") is None or entity.get("end") is None:
            continue
        type_, role = entity["entity"], entity.get("role")
        if role is not None and role == negation_role:
            type_, role = with_polarity(type_, True), None
        confidence = entity.get("confidence_entity") or 1.0
        spans.append(
            Span(entity["start"], entity["end"], type_, role, entity.get("group"), confidence)
        )
    return tuple(sorted(spans, key=lambda span: span.start))


def entity_of(span: Span, text: str, primer: Primer) -> dict[str, Any]:
    type_, role = span.type, span.role
    if span.negative and primer.negation_role:
        type_, role = base_type(type_), primer.negation_role
    entity = {
        "entity": type_,
        "start": span.start,
        "end": span.end,
        "value": primer.synonyms.get(span.of(text).lower(), span.of(text)),
        "role": role,
        "group": span.group,
        "confidence_entity": float(span.confidence),
        "extractor": EXTRACTOR,
        "source": span.source,
    }
    return {name: value for name, value in entity.items() if value is not None}
