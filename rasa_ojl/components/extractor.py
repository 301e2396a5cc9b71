"""The tagger and its short-term memory, as a Rasa entity extractor."""

import hashlib
from dataclasses import dataclass, fields
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.common import class_from_module_path
from rasa.shared.utils.io import raise_warning

from rasa_ojl.components.base import LearningComponent, one_line_errors, sender_of, spoken
from rasa_ojl.components.corpus import complaints_of, corpus_of, requested_in, synonyms_of
from rasa_ojl.errors import SettingError
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.entities import entity_of, spans_of
from rasa_ojl.records import base_type
from rasa_ojl.slots.complaints import is_complaint
from rasa_ojl.slots.knowledge import KnowledgeSource
from rasa_ojl.slots.language import Cues
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader, Reading
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.slots.tagger.tags import misaligned
from rasa_ojl.store import versions

_NAMED_IN_WARNING = 20


@dataclass(frozen=True)
class ExtractorSettings(TaggerSettings):
    knowledge: tuple[str, ...] = ()
    """Paths of `KnowledgeSource` classes."""
    negation_role: str | None = None
    cues: Cues = Cues()


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=True)
class BiLSTMEntityExtractor(LearningComponent, EntityExtractorMixin):
    MODEL = versions.SLOTS
    SETTINGS = ExtractorSettings

    @classmethod
    def knowledge_sources(cls, settings: ExtractorSettings) -> list[KnowledgeSource]:
        """Override this to add to the knowledge base from code."""
        try:
            return [class_from_module_path(path)() for path in settings.knowledge]
        except (ImportError, AttributeError) as error:
            raise SettingError(
                f"config.yml: cannot load a class under `knowledge` ({error}). "
                "Give its path from the assistant's folder, as module.Class."
            ) from None

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str | None:
        with one_line_errors():
            sources = cls.knowledge_sources(cls.read_settings(config))
        known = [sorted((t, sorted(many)) for t, many in s.mentions().items()) for s in sources]
        return hashlib.sha256(repr((super().fingerprint_addon(config), known)).encode()).hexdigest()

    def train(self, training_data: TrainingData) -> Resource:
        from rasa_ojl.slots.tagger.training import train

        own = self.settings
        with one_line_errors():
            corpus = corpus_of(training_data, own.negation_role, self.knowledge_sources(own))
            settings = TaggerSettings(
                **{f.name: getattr(own, f.name) for f in fields(TaggerSettings)}
            )
            tagger = train(corpus, settings, self.language)
        odd = [f"'{s.of(e.text)}' in '{e.text}'" for e in corpus.examples for s in misaligned(e)]
        if odd:
            raise_warning(
                f"{len(odd)} annotations split a word or overlap another, so they are widened or "
                f"left out: {'; '.join(odd[:_NAMED_IN_WARNING])}. Annotate whole words."
            )
        complaints, synonyms = complaints_of(training_data), synonyms_of(training_data)
        primer = Primer.of(corpus, self.language, complaints, own.cues, synonyms, own.negation_role)
        return self.save({**tagger.to_files(), **primer.to_files()})

    def process(self, messages: list[Message], tracker: DialogueStateTracker) -> list[Message]:
        previous = next(
            dialogue.exchanges(dialogue.as_json(tracker.events if tracker else ())), None
        )
        sender = sender_of(tracker)
        for message in spoken(messages):
            text = message.get("text")
            with self.current(message) as served:
                reader = served.reader
                requested = requested_in(message.get("metadata")) or _requested(tracker, reader)
                reading = reader.read_one(text, sender, requested)
                complaint = bool(
                    previous and is_complaint(text, reader.own(previous.example), reader, sender)
                )
            entities = _combine(text, reading, message.get("entities") or [], reader)
            message.set("entities", entities, add_to_output=True)
            details = {
                "base": self._handle.base,
                "version": self._handle.number,
                "requested": list(requested),
                "negation_role": reader.primer.negation_role,
                "complaint": complaint,
            }
            message.set(dialogue.READING, details, add_to_output=True)
        return messages


def _requested(tracker: DialogueStateTracker | None, reader: Reader) -> tuple[str, ...]:
    """The slot that the active form asked for, by the name that the training data knows."""
    slot = tracker.get_slot("requested_slot") if tracker and tracker.active_loop_name else None
    if not tracker or slot is None or slot not in tracker.slots:
        return ()
    names = [slot, *(mapping.get("entity") for mapping in tracker.slots[slot].mappings)]
    return (next((name for name in names if name in reader.primer.requested), slot),)


def _combine(text: str, reading: Reading, others: list[dict], reader: Reader) -> list[dict]:
    """One entity for each concept, where earlier extractors have found some of the same.

    Memory outranks them all. One that agrees with our model on the type keeps its entity, whose
    value may be normalised. Types that the tagger does not know, such as Duckling's, are left.
    """
    ours = list(reading.spans)
    kept: list[dict] = []
    for entity in others:
        theirs = spans_of([entity], reader.primer.negation_role)
        if theirs and base_type(theirs[0].type) in reader.base_types:
            rivals = [span for span in reading.spans if span.overlaps(theirs[0])]
            normalised = entity.get("value") != theirs[0].of(text)
            agrees = [span.type for span in rivals] == [theirs[0].type] and rivals[0] in ours
            if agrees and normalised and rivals[0].source == "model":
                ours.remove(rivals[0])
            elif (
                rivals
                or reading.complete
                or any(theirs[0].overlaps(s) for s in spans_of(kept, None))
            ):
                continue
        kept.append(entity)
    entities = kept + [entity_of(span, text, reader.primer) for span in ours]
    return sorted(entities, key=lambda entity: entity.get("start") or 0)
