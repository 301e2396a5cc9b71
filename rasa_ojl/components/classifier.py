"""The online learner, as a Rasa intent classifier."""

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_ojl.components.base import LearningComponent, one_line_errors, sender_of, spoken
from rasa_ojl.records import Query
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.store import versions


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class OnlineIntentClassifier(LearningComponent, IntentClassifier):
    MODEL = versions.INTENTS
    SETTINGS = ResponderSettings

    def train(self, training_data: TrainingData) -> Resource:
        examples = [
            (Query(message.get("text")), Label(message.get("intent"), message.get("intent")))
            for message in training_data.intent_examples
            if message.get("text")
        ]
        with one_line_errors():
            return self.save(Responder.train(examples, self.settings, self.language).to_files())

    def process(self, messages: list[Message], tracker: DialogueStateTracker) -> list[Message]:
        for message in messages:
            ranking: list[tuple[str, float]] = []
            if spoken([message]):
                with self.current(message) as served:
                    ranking = list(served.responder.rank_one(Query(message.get("text"))))
                    confirmed = served.confirmed(sender_of(tracker), message.get("text"))
                if confirmed:
                    ranking = [(confirmed, 1.0), *((n, 0.0) for n, _ in ranking if n != confirmed)]
            ranked = [{"name": name, "confidence": float(chance)} for name, chance in ranking]
            intent = dict(ranked[0]) if ranked else {"name": None, "confidence": 0.0}
            message.set("intent", intent, add_to_output=True)
            message.set("intent_ranking", ranked, add_to_output=True)
        return messages
