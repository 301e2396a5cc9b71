"""Chooses which of our training examples an assistant gets, so that its intents keep theirs."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from rasa_ojl.errors import ModelError
from rasa_ojl.learning.dialogue import COMPLAIN, REQUEST_HUMAN
from rasa_ojl.learning.kinds import QUESTION_INTENT
from rasa_ojl.text import sentence_key

Examples = Mapping[str, Sequence[str]]

_PERSON = "(human|agent|person|operator|representative|staff)"
_HANDOFF = re.compile(
    rf"hand_?(off|over)|escalat|^{_PERSON}$"
    rf"|(talk|speak|chat|request|contact|connect|transfer|live|want|need)_?(to|with|a|an|_)*{_PERSON}",
    re.IGNORECASE,
)
_SHARED_WITH_A_TWIN = 2
_SAME_MEANING = 0.6
_COMPARED_PER_INTENT = 50


def own_handoff_intent(ours: Examples, theirs: Examples) -> str | None:
    """The intent with which the assistant's users already ask for a person."""
    asking = set(map(sentence_key, ours[REQUEST_HUMAN]))
    shared = {
        intent: len(asking & set(map(sentence_key, texts))) for intent, texts in theirs.items()
    }
    twins = [i for i in sorted(theirs) if shared[i] >= _SHARED_WITH_A_TWIN or _HANDOFF.search(i)]
    return max(twins, key=lambda intent: (shared[intent], len(theirs[intent])), default=None)


def without_repeats(ours: Examples, theirs: Examples) -> dict[str, list[str]]:
    """A complaint is recognised by its opening, so it may not open one of their examples either."""
    taken = {sentence_key(text) for texts in theirs.values() for text in texts}
    openings = {key[:end] for key in taken for end in range(2, len(key))}
    return {
        intent: [
            text
            for text in texts
            if sentence_key(text) not in taken
            and not (intent == COMPLAIN and sentence_key(text) in openings)
        ]
        for intent, texts in ours.items()
    }


def unlike(questions: Sequence[str], theirs: Examples) -> list[str] | None:
    """The sample questions that no intent of theirs is about. None without the English encoder."""
    from rasa_ojl.features.encoder import load_encoder

    try:
        encoder = load_encoder("auto")
    except ModelError:
        return None
    others = [
        text
        for intent, texts in theirs.items()
        if intent != QUESTION_INTENT
        for text in texts[:_COMPARED_PER_INTENT]
    ]
    known = np.array([each.sentence for each in encoder.encode_many(others)])
    known = known.reshape(-1, encoder.width)
    return [
        question
        for question in questions
        if (known @ encoder.encode_one(question).sentence).max(initial=0) < _SAME_MEANING
    ]
