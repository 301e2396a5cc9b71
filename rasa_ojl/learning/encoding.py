"""Encodes each taught question once, and not again for every Rasa model, replica and rebuild."""

from collections.abc import Sequence
from contextlib import suppress

from rasa_ojl.errors import StoreError
from rasa_ojl.features.encoder import Encoder
from rasa_ojl.features.sentence import meaning
from rasa_ojl.responses.context import messages_of
from rasa_ojl.responses.records import Lesson
from rasa_ojl.store import meanings
from rasa_ojl.store.database import Database
from rasa_ojl.store.lessons import digest


def provide(database: Database, encoder: Encoder, lessons: Sequence[Lesson]) -> None:
    """Hands the encoder the stored vectors of these lessons, and stores those that are missing."""
    if not encoder.width:
        return
    texts = {
        (lesson.id, digest(encoder.digest, text)): text
        for lesson in lessons
        for text in messages_of(lesson.query)
    }
    # Without the store, this only takes longer.
    with suppress(StoreError):
        with database.read() as connection:
            stored = meanings.load(connection, [lesson.id for lesson in lessons])
        # A row of another size is damaged.
        vectors = {place: each for place, each in stored.items() if len(each) == encoder.width}
        new = {at: meaning(encoder, text) for at, text in texts.items() if at not in vectors}
        vectors |= new
        encoder.meanings = {text: vectors[place] for place, text in texts.items()}
        if new:
            with database.write() as write:
                meanings.store(write, new)
