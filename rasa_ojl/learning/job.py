"""One round of training. Servers run it in a new process: TensorFlow does not survive a fork."""

import logging
import os
import sys
from collections.abc import Sequence

from rasa_ojl.errors import OjlError
from rasa_ojl.learning import triggers
from rasa_ojl.learning.config import Retraining, load_config
from rasa_ojl.learning.responder_trainer import retrain_responder
from rasa_ojl.learning.slot_trainer import fine_tune_slots, survey_slots
from rasa_ojl.learning.worker import LOCK
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.versions import Version


def train_due(
    database: Database,
    settings: Retraining,
    force: bool = False,
    models: Sequence[str] = versions.MODELS,
) -> list[Version]:
    """Trains the models that are due, or with `force` all that have anything to learn."""
    made = []
    with database.lock(LOCK, wait=force) as held:
        for model in models if held else ():
            with database.read() as connection:
                version = versions.serving(connection, model)
                task = triggers.TRAIN if force else triggers.due(connection, model, settings)
            if version is None or task is None:
                continue
            if task == triggers.SURVEY:
                survey_slots(database, version)
            elif model == versions.SLOTS:
                made.append(fine_tune_slots(database, version, settings))
            else:
                made.append(retrain_responder(database, version))
    return [version for version in made if version]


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
        for version in train_due(Database(), load_config().retraining):
            logging.info(describe(version))
    except OjlError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
