"""Folds lessons into a new version of the selector or the intent classifier."""

import random
from typing import cast

from rasa_ojl.learning import kinds
from rasa_ojl.learning.served import ServedResponses, build, catch_up
from rasa_ojl.records import Query
from rasa_ojl.responses.responder import Responder
from rasa_ojl.store import curriculum, versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.versions import Version

_KINDS = kinds.ANSWER, kinds.QUESTION, kinds.INTENT
_SAMPLE, _MARGIN = 500, 2.0


def retrain_responder(database: Database, version: Version) -> Version | None:
    """Publishes the next version, or records its rejection. None if there is nothing to learn."""
    with database.read() as connection:
        snapshot, files = revision_of(connection), versions.load(connection, version)
        recent = curriculum.shared_ids_since(connection, version.snapshot, _KINDS)
        if not (recent or curriculum.unshared_since(connection, version.snapshot)):
            return None
        shared = curriculum.shared_ids_since(connection, 0, _KINDS)
        trained_on = versions.lesson_ids(connection, version, "trained_on")
        tainted = not trained_on <= shared
        start = versions.history(connection, version.model, version.base)[0] if tainted else version
        files = versions.load(connection, start) if tainted else files
        # The questions that the saved model holds need not be read again.
        unread = shared if tainted else (shared - trained_on) | recent
        answers = curriculum.shared_ids_since(connection, 0, [kinds.ANSWER])
        taught = curriculum.by_ids(connection, unread | answers)
    served = cast(ServedResponses, build(version.model, files, snapshot=start.snapshot))
    catch_up(served, taught, database)
    responder, held = served.responder, set(served.responder.lesson_ids)
    if not tainted and held <= trained_on and held.isdisjoint(recent):
        return None

    with database.read() as connection:
        drawn = random.Random(0).sample(sorted(held), min(_SAMPLE, len(held)))
        sample = [each for each in curriculum.by_ids(connection, drawn) if each.body]
    pairs = [(target[0], target[1].id) for each in sample if (target := served.target(each))]
    # A version that holds a withdrawn lesson has to go, even if only to the one rebuilt online.
    online = responder.to_files() if tainted else None
    before = _accuracy(responder, pairs)
    responder.consolidate()
    after = _accuracy(responder, pairs)
    faults = [f"accuracy fell from {before} to {after}"] if before - after > _MARGIN else []
    kept = online if faults else responder.to_files()
    scores = {
        "accuracy": before if faults and kept else after,
        "lessons": len(held),
        "faults": faults,
    }
    used = held | served.answers.keys()
    with database.write() as write:
        return versions.publish(write, version, kept, snapshot, scores, used, used)


def _accuracy(responder: Responder, pairs: list[tuple[Query, str]]) -> float:
    right = sum(label == next(iter(responder.rank_one(query)), ("",))[0] for query, label in pairs)
    return round(100 * right / max(len(pairs), 1), 2)
