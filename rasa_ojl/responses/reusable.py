"""Turns an operator's reply into an answer that is safe to give to anyone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

import regex

from rasa_ojl.phrases import Phrases
from rasa_ojl.responses.placeholders import PLACEHOLDER, rename
from rasa_ojl.text import fold, key, tokenize_all

_EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
# Five digits in a row, or seven with the separators of phone, card and account numbers.
_NUMBER = r"\+?\d(?:[ ().\-/]{0,2}\d){6,}|(?<![\w-])[\w-]*\d{5,}[\w-]*"
_CONTACT = regex.compile(f"{_EMAIL}|{_NUMBER}")
_NAME = r"(\p{Lu}[\p{L}'-]+)(?: (\p{Lu}[\p{L}'-]+))?"
_GREETING = "hi|hello|hey|dear|thanks|thank you|sorry|hallo|hola|bonjour|ciao"
_GREETED = regex.compile(rf"\b(?:(?i:{_GREETING}),?|Mrs?\.?|Ms\.?) {_NAME}")
_INTRODUCED = regex.compile(
    rf"\b(?i:i am|i['’]m|this is|it['’]s|ich bin|je suis|soy) {_NAME}|\b{_NAME} here\b"
)
_NAMED = regex.compile(
    r"(?i)\b(?:name is|name['’]s|call me|ich heiße|me llamo|m['’]appelle) (\p{L}{2,})"
)
_NOT_NAMES = regex.compile(
    r"(?:i|we|you|it|that|they)(?:'\w+)?|our|your|the|this|there|yes|no|please|thanks?"
    r"|but|and|for|about|back|on|at|when|if"
)


@dataclass(frozen=True)
class Reusable:
    text: str
    """With this conversation's entities replaced by placeholders."""
    held: tuple[str, ...]
    """What may be personal. The answer is not shared while any remains."""


def reusable_form(
    reply: str, entities: Mapping[str, str], private: Iterable[str], public: Collection[str] = ()
) -> Reusable:
    """`private` are this user's name and slot values; `public`, what the operator vouches for."""
    vouched = {_compact(value) for value in public}
    renamed = {name: v for name, v in entities.items() if _compact(v) not in vouched}
    text = rename(reply.strip(), renamed)
    bare = PLACEHOLDER.sub(" ", text)
    # Contact details are looked for before renaming too, which may have cut one in pieces.
    whole = {_compact(value) for value in renamed.values()}
    held = [found for found in _CONTACT.findall(reply) if _compact(found) not in whole]
    personal: Phrases[str] = Phrases({key(v): v for v in [*private, *_names(_GREETED, bare)]})
    held += [value for _, _, value in personal.longest(tokenize_all(bare))]
    return Reusable(text, tuple(v for v in dict.fromkeys(held) if _compact(v) not in vouched))


def names_given(texts: Iterable[str]) -> list[str]:
    """The names by which a user has introduced themselves."""
    return [name for t in texts for pattern in (_INTRODUCED, _NAMED) for name in _names(pattern, t)]


def _names(pattern: regex.Pattern, text: str) -> list[str]:
    names = (name for match in pattern.finditer(text) for name in match.groups() if name)
    return [name for name in names if not _NOT_NAMES.fullmatch(fold(name))]


def _compact(value: str) -> str:
    return "".join(filter(str.isalnum, fold(value)))
