"""What can be told from the wording of a message, with no model."""

from functools import lru_cache

import regex

from rasa_ojl.records import Query
from rasa_ojl.text import MAX_CHARS, key, sentence_key, words

_PLACEHOLDER = regex.compile(r"\$([^\W\d][\w.-]*?)(_\d+)?\$")
_SENTENCE_BREAK = regex.compile(r"(?<=[.!?])\s+|(?<=[。！？])(?=.)")
_QUESTION_MARKS = ("?", "？", "؟")
_KEYBOARD_MASH = regex.compile(
    r"asdf|sdfg|dfgh|fghj|ghjk|hjkl|qwer|zxcv|xcvb|cvbn|vbnm|^([a-z])\1{3,}$"
    # Acronyms such as "smtp" have no vowel either, but they are short and use common letters.
    r"|^(?=[b-df-hj-np-tv-xz]{4,}$)(?:.{7}|.*[jqxz].*[jqxzv])"
)
_REPLY_WORDS = frozenset(
    sentence_key(
        "yes yeah yep no nope ok okay sure please thanks thank you fine right correct that's it "
        "ja nein bitte danke oui non merci sí si por favor gracias sim não obrigado да нет"
    )
)


@lru_cache(maxsize=4096)
def placeholders(text: str) -> frozenset[str]:
    return frozenset(match[0] for match in _PLACEHOLDER.finditer(text, endpos=MAX_CHARS))


@lru_cache(maxsize=4096)
def placeholder_type(placeholder: str) -> str:
    return _PLACEHOLDER.sub(r"\1", placeholder)


def last_reply(query: Query) -> str:
    return next((turn.text for turn in reversed(query.history) if turn.speaker == "bot"), "")


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_BREAK.split(text[:MAX_CHARS].strip())


def without_numbering(text: str) -> str:
    """Puts each placeholder's type in its place: which one it is says nothing about the topic."""
    return _PLACEHOLDER.sub(lambda match: match[1].replace("_", " "), text[:MAX_CHARS])


def tokens_with_placeholders(text: str) -> list[str]:
    """Like `text.key`, with each placeholder as one token."""
    tokens: list[str] = []
    end = 0
    for match in _PLACEHOLDER.finditer(text, endpos=MAX_CHARS):
        tokens += [*key(text[end : match.start()]), match[0]]
        end = match.end()
    return [*tokens, *key(text[end:])]


def is_unintelligible(text: str) -> bool:
    """No word, a lone letter, or keyboard mashing. Knows no vocabulary, so any language passes."""
    found = sentence_key(text)
    if len(found) == 1 and regex.fullmatch("[a-z]", found[0]):
        return True
    return 2 * sum(bool(_KEYBOARD_MASH.search(word)) for word in found) >= len(found)


def stands_alone(query: Query, answer: str = "") -> bool:
    """Whether the message means the same anywhere, unlike a "yes", a name or a number."""
    if not placeholders(answer) <= placeholders(query.text):
        return False
    text = _PLACEHOLDER.sub(" ", query.text[:MAX_CHARS])
    spoken = [word for word in words(text) if not word.text.isdigit()]
    telling = [word for word in spoken if word.folded not in _REPLY_WORDS]
    if not telling or len(spoken) < 2:
        return False
    if _asks(text):
        return True
    if all(word.text.istitle() for word in telling) and len(spoken) <= 3:
        return False
    # A question in the opening exchange is "how can I help?", which prompts nothing in particular.
    prompted = len(query.history) > 2 and _asks(last_reply(query))
    return len(telling) >= (3 if prompted else 2)


def answers_a_question(query: Query) -> bool:
    """Whether the message takes its meaning from what the bot has just asked."""
    return _asks(last_reply(query)) and not stands_alone(query)


def _asks(text: str) -> bool:
    return text.rstrip().endswith(_QUESTION_MARKS)
