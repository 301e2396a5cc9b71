"""What the store knows of the models that were last served."""

from typing import Any

from rasa_ojl.learning import kinds
from rasa_ojl.records import Corpus, Files, Mention
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.primer import Primer
from rasa_ojl.store import lessons, versions


def serving_files(connection: Any, model: str) -> Files | None:
    version = versions.serving(connection, model)
    return versions.load(connection, version) if version else None


def serving_primer(connection: Any) -> Primer:
    """An empty one if no tagger has been served."""
    files = serving_files(connection, versions.SLOTS)
    return Primer.from_files(files) if files else Primer(Corpus(()))


def knowledge_of(connection: Any) -> KnowledgeBase:
    knowledge = KnowledgeBase(serving_primer(connection))
    for lesson in lessons.shared(connection, [kinds.MENTION]):
        knowledge.add(lesson.id, Mention(**lesson.body))
    return knowledge
