"""The learner and its gate, as a Rasa response selector."""

import json
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_ojl.components.base import LearningComponent, one_line_errors, spoken
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.entities import spans_of
from rasa_ojl.learning.selection import select
from rasa_ojl.records import Example, Query
from rasa_ojl.responses.placeholders import name_entities
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.store import versions

_RESPONSES = "responses.json"


@dataclass(frozen=True)
class SelectorSettings(ResponderSettings):
    keep_entities: tuple[str, ...] = ()
    """Types whose value changes the answer, so that they never become placeholders."""


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class UncertaintyResponseSelector(LearningComponent):
    MODEL = versions.RESPONSES
    SETTINGS = SelectorSettings

    def train(self, training_data: TrainingData) -> Resource:
        examples, responses = [], {}
        for message in training_data.intent_examples:
            if key := message.get("intent_response_key"):
                responses[key] = training_data.responses.get(f"utter_{key}", [])
                wording = next((each["text"] for each in responses[key] if each.get("text")), key)
                examples.append((Query(message.get("text")), Label(key, wording)))
        own = {f.name: getattr(self.settings, f.name) for f in fields(ResponderSettings)}
        with one_line_errors():
            responder = Responder.train(examples, ResponderSettings(**own), self.language)
        saved = json.dumps(responses, sort_keys=True).encode()
        return self.save({**responder.to_files(), _RESPONSES: saved})

    def process(self, messages: list[Message], tracker: DialogueStateTracker) -> list[Message]:
        for message in spoken(messages):
            earlier = dialogue.recent(dialogue.as_json(tracker.events if tracker else ()))
            now = Example(message.get("text"), spans_of(message.get("entities") or (), None))
            said = [*(exchange.example for exchange in reversed(earlier)), now]
            entities = name_entities(said, self.settings.keep_entities)
            query = Query(now.text, dialogue.history(earlier))
            with self.current(message) as served:
                selection = select(served, query, entities, message.get("message_id") or "")
            message.set(dialogue.SELECTION, selection, add_to_output=True)
            output = {**message.get("response_selector", {}), **self._standard_output(selection)}
            message.set("response_selector", output, add_to_output=True)
        return messages

    @cached_property
    def _responses(self) -> dict[str, list[dict[str, Any]]]:
        return json.loads(self._handle.files[_RESPONSES])

    @cached_property
    def _retrieval_intents(self) -> list[str]:
        return sorted({key.partition("/")[0] for key in self._responses})

    def _standard_output(self, selection: dict[str, Any]) -> dict[str, Any]:
        ranking = [
            {"intent_response_key": each["id"], "confidence": each["confidence"]}
            for each in selection["candidates"]
        ]
        best: Any = ranking[0] if ranking else {"intent_response_key": None, "confidence": 0.0}
        key = best["intent_response_key"]
        learned = [{"text": selection["text"]}] if selection["text"] else None
        response = {
            **best,
            "responses": self._responses.get(key, learned),
            "utter_action": f"utter_{key}",
        }
        entry = {"response": response, "ranking": ranking}
        # Rasa fills `full_retrieval_intent_name` from the entry that is named after the intent.
        named = {key.partition("/")[0]: entry} if key in self._responses else {}
        return {"all_retrieval_intents": self._retrieval_intents, "default": entry, **named}
