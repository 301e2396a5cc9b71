"""`rasa ojl worker`: the learner, apart from the servers."""

import argparse
import logging
import signal
import sys
from contextlib import suppress

from rasa_ojl.cli import common


def register(command: common.Register) -> None:
    command(
        "worker", worker, "Train when the triggers fire. Several may run; one trains at a time."
    )


def worker(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.worker import Worker

    database, config = common.open_store()
    with database.read():  # A wrong address is an error now; an outage later is waited out.
        pass
    logging.basicConfig(format="%(asctime)s %(levelname)s worker - %(message)s")
    # An orderly exit stops the training process too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    print(f"Learning from {database.path or repr(database.url)}. Stop with Ctrl+C.", flush=True)
    with suppress(KeyboardInterrupt):
        Worker(database, config).run()
