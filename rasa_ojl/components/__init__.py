"""The components and the policy that go in `config.yml`."""

from rasa_ojl.components.classifier import OnlineIntentClassifier
from rasa_ojl.components.extractor import BiLSTMEntityExtractor
from rasa_ojl.components.policy import OjlPolicy
from rasa_ojl.components.selector import UncertaintyResponseSelector

__all__ = [
    "BiLSTMEntityExtractor",
    "OjlPolicy",
    "OnlineIntentClassifier",
    "UncertaintyResponseSelector",
]
