"""Decides when a model is due for the learner."""

import math
from typing import Any

from rasa_ojl.learning import kinds
from rasa_ojl.learning.config import Retraining
from rasa_ojl.store import lessons, versions

TRAIN, SURVEY = "train", "survey"
_NEARLY = 0.75


def thresholds(model: str, settings: Retraining) -> dict[str, int]:
    if model == versions.SLOTS:
        counts = settings.mentions, settings.patterns, settings.examples
        return dict(zip(kinds.SLOT_KINDS, counts, strict=True))
    own = [kinds.INTENT] if model == versions.INTENTS else []
    return dict.fromkeys([kinds.QUESTION, *own], settings.questions)


def new_lessons(connection: Any, model: str, settings: Retraining) -> dict[str, int]:
    """Counted from the last attempt, so that a rejection or a rollback is not retried at once."""
    family = versions.history(connection, model)
    attempts = [version.snapshot for version in family if version.status not in versions.LOST]
    last = max([*attempts, versions.examined(connection, family[0])]) if family else 0
    return lessons.count_taught_since(connection, last, thresholds(model, settings))


def present_thresholds(connection: Any, model: str, settings: Retraining) -> dict[str, int]:
    """The tagger's grow with what it has learned, or a long stream would keep it training."""
    fixed = thresholds(model, settings)
    if model != versions.SLOTS:
        return fixed
    total = lessons.count_taught_since(connection, 0, fixed)
    new = new_lessons(connection, model, settings)
    return {k: max(n, math.ceil(settings.growth * (total[k] - new[k]))) for k, n in fixed.items()}


def nearly_due(connection: Any, settings: Retraining) -> dict[str, int] | None:
    """The tagger's new lessons by kind, if a few more would make it due."""
    limits = present_thresholds(connection, versions.SLOTS, settings)
    counts = new_lessons(connection, versions.SLOTS, settings)
    return counts if any(counts[kind] >= _NEARLY * limits[kind] for kind in limits) else None


def due(connection: Any, model: str, settings: Retraining) -> str | None:
    """`TRAIN`, or `SURVEY` for a fresh base that meets a few older lessons, or None."""
    version = versions.serving(connection, model)
    if version is None:
        return None
    limits = present_thresholds(connection, model, settings)
    counts = new_lessons(connection, model, settings)
    if any(counts[kind] >= limit for kind, limit in limits.items()):
        return TRAIN
    if versions.lost_since(connection, version, versions.examined(connection, version)):
        return TRAIN
    taken_back = lessons.unshared_since(connection, version.snapshot) if version.number else None
    if taken_back and taken_back & versions.lesson_ids(connection, version, "trained_on"):
        return TRAIN
    fresh = model == versions.SLOTS and version.snapshot == 0
    if fresh and lessons.any_shared_before(connection, version.created_at, limits):
        return SURVEY
    return None
