"""The production learner on a store of its own, called as the Rasa adapters call it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from rasa_ojl.errors import LimitError
from rasa_ojl.learning import job, kinds
from rasa_ojl.learning.collector import Outcome, collect
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.live import Live
from rasa_ojl.learning.review import Review
from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Example, Files, Mention
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.repair import Proposal, propose
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.tables import PENDING, lessons
from rasa_ojl.text import key, tokenize

_HELD = sa.select(lessons.c.id).where(
    lessons.c.status == PENDING, lessons.c.kind == kinds.EXAMPLE, lessons.c.corrected
)


class _Store(Database):
    """Tells simulated time, so that hourly and daily limits do not depend on the machine."""

    now = 0.0

    @contextmanager
    def write(self) -> Iterator[Write]:
        with super().write() as write:
            yield replace(write, now=self.now)


class Assistant:
    def __init__(self, store: _Store, files: Files, config: Config) -> None:
        self.store = store
        self.live = Live(store, config)
        self.handle = self.live.serve(versions.SLOTS, files)
        self.attempts: list[versions.Version] = []
        self.extra: list[Mention] = []
        """What the knowledge base holds beyond the training data and the lessons."""
        self._oracle: Phrases[Mention] = Phrases()

    @classmethod
    @contextmanager
    def temporary(cls, files: Files, config: Config) -> Iterator["Assistant"]:
        with tempfile.TemporaryDirectory(prefix="ojl-simulation-") as folder:
            store = _Store(f"sqlite:///{folder}/store.db")
            sa.event.listen(store.engine, "connect", _never_wait_for_the_disk)
            try:
                yield cls(store, files, config)
            finally:
                store.engine.dispose()

    @property
    def reader(self) -> Reader:
        return self.handle.served.reader

    def know(self, mentions: Sequence[Mention], on_demand: Sequence[Mention] = ()) -> None:
        """Adds to the knowledge base: `mentions` now, and the rest when a repair needs them."""
        self.extra += mentions
        self.reader.knowledge.complete(mentions)
        self._oracle.update((key(mention.text), mention) for mention in on_demand)

    def hear(self, sender: str, said: Example) -> Example:
        reading = self.reader.read_one(said.text, sender, said.requested)
        return Example(said.text, tuple(reading.spans), said.requested)

    def repair(self, heard: Example, rephrase: str) -> Proposal | None:
        repeated = {match[2] for match in self._oracle.longest(tokenize(rephrase))}
        for _, _, mention in list(self._oracle.longest(tokenize(heard.text))):
            if mention in repeated:
                self._oracle.pop(key(mention.text), mention)
                self.know([mention])
        return propose(heard, rephrase, self.reader)

    def collect(self, sender: str, outcome: Outcome) -> None:
        try:
            collect(self.live, sender, [outcome])
        except LimitError:
            return  # As on a server, the chat goes on and nothing is learned.
        self.live.sync()

    def approve_held(self) -> int:
        """As an operator who takes users at their word. Returns how many sentences waited."""
        review = Review(self.store, "operator")
        with self.store.read() as connection:
            held = connection.execute(_HELD).scalars().all()
        for lesson_id in held:
            review.approve(lesson_id)
        self.live.sync()
        return len(held)

    def train(self) -> None:
        """One round of the learner, which takes no simulated time."""
        made = job.train_due(self.store, self.live.config.retraining, models=[versions.SLOTS])
        if made:
            self.attempts += made
            self.live.sync()
            self.live.swap_versions()
            self.reader.knowledge.complete(self.extra)


def _never_wait_for_the_disk(connection: Any, _: Any) -> None:
    connection.execute("PRAGMA synchronous=OFF")
