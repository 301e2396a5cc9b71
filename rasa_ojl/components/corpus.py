"""Reads Rasa's training data as the tagger's corpus."""

from collections.abc import Iterable
from typing import Any

from rasa.nlu.utils.pattern_utils import read_lookup_table_file
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_ojl.learning import exported
from rasa_ojl.learning.dialogue import COMPLAIN
from rasa_ojl.learning.entities import spans_of
from rasa_ojl.records import Corpus, Example, base_type
from rasa_ojl.slots.knowledge import KnowledgeSource


def requested_in(metadata: Any) -> tuple[str, ...]:
    """`requested_slots` from the metadata of a training example or a message."""
    if not isinstance(metadata, dict):
        return ()
    # YAML data nests metadata under `example` and `intent`.
    for place in (metadata, metadata.get("example"), metadata.get("intent")):
        if isinstance(place, dict) and (slots := place.get("requested_slots")):
            return tuple(map(str, slots if isinstance(slots, list) else [slots]))
    return ()


def corpus_of(
    data: TrainingData, negation_role: str | None = None, sources: Iterable[KnowledgeSource] = ()
) -> Corpus:
    examples = tuple(
        Example(
            message.get("text"),
            spans_of(message.get("entities") or (), negation_role),
            requested_in(message.get("metadata")),
            message.get("intent"),
        )
        for message in data.nlu_examples
        if message.get("text") and (message.get("entities") or not _is_unannotated(message))
    )
    lookups: dict[str, list[str]] = {}
    for table in data.lookup_tables:
        elements = table["elements"]
        listed = read_lookup_table_file(elements) if isinstance(elements, str) else elements
        lookups.setdefault(table["name"], []).extend(map(str, listed))
    for source in sources:
        for type_, mentions in source.mentions().items():
            lookups.setdefault(base_type(type_), []).extend(mentions)

    # A synonym has no type of its own: it takes that of the value that it stands for.
    types: dict[str, set[str]] = {}
    for message in data.entity_examples:
        for entity in message.get("entities"):
            types.setdefault(str(entity.get("value")).lower(), set()).add(
                base_type(entity["entity"])
            )
    for name, mentions in lookups.items():
        for mention in mentions if data.entity_synonyms else ():
            types.setdefault(mention.lower(), set()).add(name)
    for spelling, value in data.entity_synonyms.items():
        for type_ in sorted(types.get(str(value).lower(), ())):
            lookups.setdefault(type_, []).append(spelling)

    return Corpus(
        examples,
        {name: tuple(dict.fromkeys(mentions)) for name, mentions in lookups.items()},
        tuple((regex["name"], regex["pattern"]) for regex in data.regex_features),
    )


def _is_unannotated(message: Any) -> bool:
    """Such examples hold concepts that nobody marked, and would teach the tagger to miss them."""
    return message.get("intent") == COMPLAIN or exported.is_unannotated(message.get("metadata"))


def complaints_of(data: TrainingData) -> list[str]:
    return [m.get("text") for m in data.intent_examples if m.get("intent") == COMPLAIN]


def synonyms_of(data: TrainingData) -> dict[str, str]:
    annotated = (
        (message.get("text")[entity["start"] : entity["end"]], entity.get("value"))
        for message in data.entity_examples
        for entity in message.get("entities")
    )
    pairs = [*data.entity_synonyms.items(), *annotated]
    return {text.lower(): str(value) for text, value in pairs if value and text != str(value)}
