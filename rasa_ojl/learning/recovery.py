"""Collects from saved conversations what a server could not store before it died."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import sqlalchemy as sa

from rasa_ojl.errors import OjlError, StoreError
from rasa_ojl.learning import dialogue
from rasa_ojl.learning.collector import CHECK, Outcome, collect, outcomes_of, uncollected
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.dialogue import Event
from rasa_ojl.learning.live import Live
from rasa_ojl.store.tables import state

Conversations = Callable[[float], Iterable[tuple[str, Sequence[Event]]]]
"""Gives each sender's events since a moment, oldest first."""

_OVERLAP_SECONDS = 600
"""For turns that were under way at the last reading, and for clocks that differ."""
_FIRST_SECONDS = 86_400
_CONTEXT = 3


def collect_new(live: Live, sender: str, outcomes: Sequence[Outcome]) -> None:
    """Commits them one by one, so that a refused one costs no other. Raises only `StoreError`."""
    with live.database.read() as connection:
        new = uncollected(connection, sender, outcomes)
    for outcome in new:
        try:
            collect(live, sender, [outcome])
        except StoreError:
            raise
        except OjlError as error:
            live.report(error)


def recover(live: Live, conversations: Conversations, unless_within: float = 0) -> None:
    """Reads what has been said since any server last did this."""
    with live.database.lock("recovery"):
        with live.database.read() as connection:
            last = connection.execute(sa.select(state.c.recovered_at)).scalar()
        started = time.time()
        if last and started - last < unless_within:
            return
        for sender, events in conversations((last or started - _FIRST_SECONDS) - _OVERLAP_SECONDS):
            if outcomes := list(_outcomes(sender, events, live.config)):
                collect_new(live, sender, outcomes)
        with live.database.write() as write:
            write.update(state, recovered_at=started)


def _outcomes(sender: str, events: Sequence[Event], config: Config) -> Iterator[Outcome]:
    """Leaves out checks: without the slots, nothing could keep their values out of an answer."""
    for _, session in groupby(events, lambda e: e["event"] in ("session_started", "restart")):
        said = list(dialogue.exchanges(reversed(list(session))))
        for index in reversed(range(len(said))):
            found = outcomes_of(sender, said[index : index + _CONTEXT], {}, config)
            yield from (outcome for outcome in found if outcome.kind != CHECK)
