"""One round of training. Servers run it in a new process: TensorFlow does not survive a fork."""

import logging
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from rasa_ojl.errors import ConflictError, OjlError
from rasa_ojl.learning import triggers
from rasa_ojl.learning.config import Retraining, load_config
from rasa_ojl.learning.responder_trainer import retrain_responder
from rasa_ojl.learning.slot_trainer import fine_tune_slots, survey_slots, warm_up
from rasa_ojl.learning.worker import LOCK, STANDBY
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.versions import Version

_ATTEMPTS = 2


def train_due(
    database: Database,
    settings: Retraining,
    force: bool = False,
    models: Sequence[str] = versions.MODELS,
) -> list[Version]:
    """Trains the models that are due, or with `force` all that have anything to learn."""
    made = []
    with database.lock(LOCK):
        for model in models:
            for _ in range(_ATTEMPTS):
                # Something was taken back meanwhile, or was damaged: start from what serves now.
                with suppress(ConflictError, versions.DamageError):
                    made.append(_train(database, settings, model, force))
                    break
            else:
                made.append(_train(database, settings, model, force))
    return [version for version in made if version]


def _train(database: Database, settings: Retraining, model: str, force: bool) -> Version | None:
    with database.read() as connection:
        started = revision_of(connection)
        version = versions.serving(connection, model)
        task = triggers.TRAIN if force else triggers.due(connection, model, settings)
    if version is None or task is None:
        return None
    try:
        if task == triggers.SURVEY:
            survey_slots(database, version)
            return None
        if model == versions.SLOTS:
            made = fine_tune_slots(database, version, settings)
        else:
            made = retrain_responder(database, version)
    except versions.DamageError:
        with database.write() as write:
            versions.discard_damaged(write, version)
            versions.discard_damaged(write, versions.history(write, model, version.base)[0])
        raise
    # Also when there was nothing to learn, or the same lessons would start it over and over.
    with database.write() as write:
        versions.set_examined(write, version, started)
    return made


def describe(version: Version) -> str:
    faults = "; ".join(version.scores.get("faults", ()))
    outcome = f"was rejected: {faults}" if version.status == versions.REJECTED else "is serving"
    return f"Version {version.number} of the {version.model} model {outcome}."


def main() -> None:
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s learner - %(message)s"
    )
    if hasattr(os, "nice"):
        os.nice(10)  # Chat comes first.
    try:
        database = Database()
        if STANDBY in sys.argv:
            with suppress(OjlError):  # Training mends or reports it.
                _ready = warm_up(database)
            if not sys.stdin.readline():
                return
        for version in train_due(database, load_config().retraining):
            logging.info(describe(version))
    except OjlError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
