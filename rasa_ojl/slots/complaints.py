"""Spots a complaint that an intent classifier would take for the request that follows it."""

import re

from rasa_ojl.slots.alignment import statements
from rasa_ojl.slots.reader import Reader
from rasa_ojl.text import MAX_CHARS, sentence_key, words

_PAPER = re.compile(r"wrong|not what I|misunderstood", re.IGNORECASE)


def is_complaint(text: str, previous: str, reader: Reader) -> bool:
    """Whether `text` opens with a known complaint, or names the type of a word in `previous`."""
    if reader.tagger.settings.preset == "paper" and _PAPER.search(text, endpos=MAX_CHARS):
        return True
    said = sentence_key(text)
    if any(said[:length] in reader.primer.complaint_keys for length in range(2, 12)):
        return True
    earlier = {word.folded for word in words(previous) if not reader.knowledge.is_empty([word])}
    ends = {word.end for word in words(text) if word.folded in earlier}
    return (
        bool(ends)
        and "?" not in text
        and any(
            statement.subject_end in ends
            for statement in statements(text, reader.titles, reader.knowledge)
        )
    )
