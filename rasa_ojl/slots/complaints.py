"""Spots a complaint that an intent classifier would take for the request that follows it."""

import re

from rasa_ojl.records import Example
from rasa_ojl.slots.alignment import statements
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.repair import propose, refinement
from rasa_ojl.text import MAX_CHARS, sentence_key, tokenize, words

_PAPER = re.compile(r"wrong|not what I|misunderstood", re.IGNORECASE)
_MAX_LEAD, _MAX_WORDS = 2, 10


def is_complaint(text: str, heard: Example, reader: Reader, sender: str) -> bool:
    """Whether `text` objects to the way that the previous message was `heard`."""
    if reader.tagger.settings.preset == "paper" and _PAPER.search(text, endpos=MAX_CHARS):
        return True
    if _opens_with_complaint(text, reader):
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


def _opens_with_complaint(text: str, reader: Reader) -> bool:
    """One of the training data's complaints, after at most a "hmm" or a "sorry"."""
    said, known = sentence_key(text), reader.primer.complaint_keys
    if said[:1] in known and not any(token.is_word for token in tokenize(text)[1:2]):
        return True
    return any(
        said[start:end] in known
        for start in range(_MAX_LEAD + 1)
        if start == 0 or reader.knowledge.is_empty(words(text)[1:start]) and "?" not in text
        for end in range(start + 2, min(len(said), start + _MAX_WORDS) + 1)
    )
