"""What the store knows of the models that were last served."""

from dataclasses import replace
from typing import Any

from rasa_ojl.learning import kinds
from rasa_ojl.records import Corpus, Files, Mention
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.primer import Primer
from rasa_ojl.store import curriculum, versions


def serving_files(connection: Any, model: str) -> Files | None:
    version = versions.serving(connection, model)
    return versions.load(connection, version) if version else None


def serving_primer(connection: Any) -> Primer:
    """An empty one if no tagger has been served."""
    version = versions.serving(connection, versions.SLOTS)
    if version is None:
        return Primer(Corpus(()))
    alone = replace(version, files={Primer.FILE: version.files[Primer.FILE]})
    return Primer.from_files(versions.load(connection, alone))


def knowledge_of(connection: Any) -> KnowledgeBase:
    knowledge = KnowledgeBase(serving_primer(connection))
    for lesson in curriculum.shared(connection, [kinds.MENTION]):
        knowledge.add(lesson.id, Mention(**lesson.body))
    return knowledge
