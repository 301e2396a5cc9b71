"""Folds lessons into a new version of the selector or the intent classifier."""

import random
from typing import cast

from rasa_ojl.learning import kinds
from rasa_ojl.learning.served import ServedResponses, build, catch_up
from rasa_ojl.records import Query
from rasa_ojl.responses.responder import Responder
from rasa_ojl.store import lessons, versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.versions import Version

_KINDS = kinds.ANSWER, kinds.QUESTION, kinds.INTENT
_SAMPLE, _MARGIN = 500, 2.0


def retrain_responder(database: Database, version: Version) -> Version | None:
    """Publishes the next version, or records its rejection. None if there is nothing to learn."""
    with database.read() as connection:
        snapshot, files = revision_of(connection), versions.load(connection, version)
        taught_since = lessons.count_taught_since(connection, version.snapshot, _KINDS)
        if not (any(taught_since.values()) or lessons.unshared_since(connection, version.snapshot)):
            return None
        shared = lessons.shared(connection, _KINDS)
        trained_on = versions.lesson_ids(connection, version, "trained_on")
        tainted = not trained_on <= {lesson.id for lesson in shared}
        start = versions.history(connection, version.model, version.base)[0] if tainted else version
        files = versions.load(connection, start) if tainted else files
    served = cast(ServedResponses, build(version.model, files, snapshot=start.snapshot))
    catch_up(served, shared)
    held = set(served.responder.lesson_ids)
    taught = [lesson for lesson in shared if lesson.id in held]
    if not tainted and held <= trained_on and all(e.taught <= start.snapshot for e in taught):
        return None

    sample = random.Random(0).sample(taught, min(_SAMPLE, len(taught)))
    targets = [target[:2] for lesson in sample if (target := served.target(lesson))]
    pairs = [(query, label.id) for query, label in targets]
    candidate = served.responder.retrained()
    before, after = _accuracy(served.responder, pairs), _accuracy(candidate, pairs)
    faults = [f"accuracy fell from {before} to {after}"] if before - after > _MARGIN else []
    # A version that holds a withdrawn lesson has to go, even if only to the one rebuilt online.
    kept = candidate if not faults else served.responder if tainted else None
    scores = {
        "accuracy": before if faults and kept else after,
        "lessons": len(held),
        "faults": faults,
    }
    used = held | served.answers.keys()
    with database.write() as write:
        return versions.publish(
            write, version, kept.to_files() if kept else None, snapshot, scores, used, used
        )


def _accuracy(responder: Responder, pairs: list[tuple[Query, str]]) -> float:
    right = sum(label == next(iter(responder.rank_one(query)), ("",))[0] for query, label in pairs)
    return round(100 * right / max(len(pairs), 1), 2)
