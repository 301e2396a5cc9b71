"""Saves a store, weights included, as this release writes it: python -m tests.store.make_release"""

import lzma
import tempfile
from importlib.metadata import version
from pathlib import Path

from rasa_ojl.learning import forgetting
from rasa_ojl.store import tickets
from rasa_ojl.store.database import Database
from tests.learning.kitchen import Kitchen

RELEASES = Path(__file__).parent / "releases"


def fill(kitchen):
    """What test_releases.py expects of every release's store."""
    kitchen.teach("do you deliver on sundays", "Not on Sundays.")
    kitchen.teach("can you wrap it as a gift", "We can.")
    kitchen.train()
    kitchen.teach("do you sell candles", "We do.")
    kitchen.share("songkran")
    kitchen.correct("bob", "I want a cake with [purim](event)")
    ticket = kitchen.open_ticket("cy", "is it vegan")
    with kitchen.database.write() as write:
        tickets.add_message(write, tickets.get(write, ticket), "operator", "One moment.", "olga")
    forgetting.forget(kitchen.database, kitchen.live.config, "gone", "olga")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        database = Database(f"sqlite:///{folder}/ojl.db")
        fill(Kitchen(database))
        database.erase_free_pages()
        RELEASES.mkdir(exist_ok=True)
        target = RELEASES / f"{version('rasa-ojl')}.db.xz"
        target.write_bytes(lzma.compress(database.path.read_bytes()))
    print(f"Wrote {target} ({target.stat().st_size} bytes).")
