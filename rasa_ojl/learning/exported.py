"""Keeps a lesson from counting twice once `rasa train` has read its exported copy."""

from typing import Any

from rasa_ojl.learning import kinds
from rasa_ojl.records import Example, Mention, Query
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.responder import Responder
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.store.lessons import Lesson, digest
from rasa_ojl.text import key, sentence_key

UNANNOTATED = "ojl_unannotated"
"""In an exported example's metadata: it may hold concepts, so the tagger must not learn from it."""

_PREFIX = f"{kinds.QUESTION_INTENT}/learned_"
_NAMED_AFTER_WORDS, _DIGEST_CHARS = 4, 10


def label_id(answer: str) -> str:
    """An answer's name in training data. It is the same in every store, which an id is not."""
    words = [word for word in sentence_key(answer) if word.isascii()][:_NAMED_AFTER_WORDS]
    mark = digest(kinds.answer_draft(answer).identity)[:_DIGEST_CHARS]
    return _PREFIX + "_".join([*(word[:12] for word in words), mark])


def is_unannotated(metadata: Any) -> bool:
    """Rasa nests the metadata of a block of examples under `intent`."""
    block = metadata.get("intent") if isinstance(metadata, dict) else None
    return isinstance(block, dict) and bool(block.get(UNANNOTATED))


def counts(responder: Responder, lesson: Lesson, label: Label | None) -> bool:
    """Whether a lesson is to be learned; `label` is None for one that is not shared.

    A stored question takes the place of its exported copy, so that its context and verdict, and
    an operator's later edit or withdrawal, all hold. Other repeats of training data are left out.
    """
    trained = responder.example_label(Query(lesson.text)) if lesson.text else None
    if trained and trained.startswith(_PREFIX):
        responder.forget_examples(Query(lesson.text))
        return label is not None
    return label is not None and label.id != trained


def in_training(primer: Primer, item: Item) -> bool:
    if isinstance(item, Mention):
        return item.type in primer.types_by_phrase.get(key(item.text), ())
    if isinstance(item, Example):
        said = (sentence_key(item.text), item.requested) in primer.sentences
        return said and in_training(primer, Pattern.of(item))
    return item.identity in primer.patterns
