"""Spots a complaint that an intent classifier would take for the request that follows it."""

import re

from rasa_ojl.records import Example
from rasa_ojl.slots.alignment import opening_complaint, statements
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.repair import propose, refinement
from rasa_ojl.text import MAX_CHARS, tokenize

_PAPER = re.compile(r"wrong|not what I|misunderstood", re.IGNORECASE)


def is_complaint(text: str, heard: Example, reader: Reader, sender: str) -> bool:
    """Whether `text` objects to the way that the previous message was `heard`."""
    if reader.tagger.settings.paper and _PAPER.search(text, endpos=MAX_CHARS):
        return True
    if opening_complaint(text, reader.knowledge):
        return True
    if "?" in text:
        return False
    # "No, ..." and "X is an event" are complaints only if they do mend something.
    tokens, cues = tokenize(text), reader.primer.cues
    denies = cues.opens_with("objection", tokens[:4]) and len(tokens) > 2
    if denies and tokens[1].is_word and cues.opens_with("negative", tokens[:1]):
        denies = reader.knowledge.is_empty(tokens[1:2])  # "No eggs" is a request.
    if not denies and not any(statements(text, reader.titles, reader.knowledge)):
        return False
    return bool(propose(heard, text, reader) or refinement(heard, text, reader, sender))
