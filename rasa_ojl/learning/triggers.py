"""Decides when a model is due for the learner."""

import math
from typing import Any, NamedTuple

from rasa_ojl.learning import kinds
from rasa_ojl.learning.config import Retraining
from rasa_ojl.store import curriculum, versions

TRAIN, SURVEY = "train", "survey"
_NEARLY = 0.75


def thresholds(model: str, settings: Retraining) -> dict[str, int]:
    if model == versions.SLOTS:
        counts = settings.mentions, settings.patterns, settings.examples
        return dict(zip(kinds.SLOT_KINDS, counts, strict=True))
    own = [kinds.INTENT] if model == versions.INTENTS else []
    return dict.fromkeys([kinds.QUESTION, *own], settings.questions)


class Progress(NamedTuple):
    """Towards the next retraining, by kind of lesson."""

    new_lessons: dict[str, int]
    thresholds: dict[str, int]

    def reached(self, share: float = 1.0) -> bool:
        return any(self.new_lessons[kind] >= share * n for kind, n in self.thresholds.items())


def progress(connection: Any, model: str, settings: Retraining) -> Progress:
    """Counted from the last attempt, so that a rejection or a rollback is not retried at once."""
    family = versions.history(connection, model)
    attempts = [version.snapshot for version in family if version.status not in versions.LOST]
    last = max([*attempts, versions.examined(connection, family[0])]) if family else 0
    limits = thresholds(model, settings)
    new = curriculum.count_taught_since(connection, last, limits)
    # These grow with what the model has learned, or a long stream would keep it training.
    growth = settings.growth if model == versions.SLOTS else settings.snapshot_growth
    for kind, total in curriculum.count_taught_since(connection, 0, limits).items():
        limits[kind] = max(limits[kind], math.ceil(growth * (total - new[kind])))
    return Progress(new, limits)


def nearly_due(connection: Any, settings: Retraining) -> dict[str, int] | None:
    """The tagger's new lessons by kind, if a few more would make it due."""
    found = progress(connection, versions.SLOTS, settings)
    return found.new_lessons if found.reached(_NEARLY) else None


def due(connection: Any, model: str, settings: Retraining) -> str | None:
    """`TRAIN`, or `SURVEY` for a fresh base that meets a few older lessons, or None."""
    version = versions.serving(connection, model)
    if version is None:
        return None
    if progress(connection, model, settings).reached():
        return TRAIN
    if versions.lost_since(connection, version, versions.examined(connection, version)):
        return TRAIN
    taken_back = curriculum.unshared_since(connection, version.snapshot) if version.number else None
    if taken_back and taken_back & versions.lesson_ids(connection, version, "trained_on"):
        return TRAIN
    fresh = model == versions.SLOTS and version.snapshot == 0
    if fresh and curriculum.any_shared_before(connection, version.created_at, kinds.SLOT_KINDS):
        return SURVEY
    return None
