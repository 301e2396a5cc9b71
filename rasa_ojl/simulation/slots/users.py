"""Rule-based users: the paper's, and ones who err, leave, overlook or lie."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from rasa_ojl.records import Example, Span, base_type, with_polarity
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.repair import NO_TYPE
from rasa_ojl.text import key, words

COMPLAINTS = ("You misunderstood me.", "That's not what I meant.", "That's wrong.")


@dataclass(frozen=True)
class Noise:
    """Each is a chance from 0 to 1."""

    wrong: float = 0.0
    """That a correction is itself wrong."""
    leave: float = 0.0
    """That the user says no more, each time that it is their turn."""
    overlook: float = 0.0
    """That the user carries on past a mistake."""
    collude: float = 0.0
    """That one of the colluders gets in a dialogue of their own before an honest one."""


@dataclass(frozen=True)
class User:
    """Someone who means `request` as it is annotated. The assistant gets only words and clicks."""

    sender: str
    request: Example
    names_types: bool = False

    def accepts(self, heard: Example) -> bool:
        """Judges by the echo, which shows no offsets and no groups."""
        return _echo(heard) == _echo(self.request)

    def rephrase(self, heard: Example, opening: str, negation: str, rng: Random) -> str:
        """A complaint, then every concept, exclusions last."""
        text, spans, complaint = self.request.text, self.request.spans, rng.choice(COMPLAINTS)
        if not spans:
            denials = (f'"{s.of(text)}" is not a {base_type(s.type)}.' for s in heard.spans)
            return " ".join([complaint, *denials])
        wanted = _listed([span.of(text) for span in spans if not span.negative], "and")
        excluded = _listed([span.of(text) for span in spans if span.negative], "or")
        parts = [wanted and f"{opening} {wanted}", excluded and f"{negation} {excluded}"]
        sentence = ", ".join(filter(None, parts))
        read = {(span.start, span.end, base_type(span.type)) for span in heard.spans}
        named = [
            f'"{span.of(text)}" is a {base_type(span.type)}.'
            for span in spans
            if self.names_types and (span.start, span.end, base_type(span.type)) not in read
        ]
        return " ".join([complaint, f"{sentence[0].upper()}{sentence[1:]}.", *named])

    def click(self, asked: Span, offered: Sequence[str]) -> str | None:
        """The type of the concept that the assistant asks about, if it is on a button."""
        types = [base_type(span.type) for span in self.request.spans if span.overlaps(asked)]
        if asked.negative and not types:
            return NO_TYPE
        return next((type_ for type_ in types if type_ in offered), None)


def mistaken(user: User, primer: Primer, rng: Random) -> User:
    """The same user with one wrong belief: a type, a polarity, a boundary, or a lost concept."""
    text, spans = user.request.text, list(user.request.spans)
    if not spans:
        word = rng.choice(words(text))
        return _believing(user, [Span(word.start, word.end, rng.choice(primer.mentions).type)])
    span = spans.pop(rng.randrange(len(spans)))
    beliefs: list[list[Span]] = [[], [_retyped(span, primer, rng)]]
    if base_type(span.type) in primer.negatable:
        beliefs.append([replace(span, type=with_polarity(span.type, not span.negative))])
    for word in [word for word in words(text) if word.start >= span.end][:1]:
        if not any(other.start <= word.start < other.end for other in spans):
            beliefs.append([replace(span, end=word.end)])
    return _believing(user, spans + rng.choice([b for b in beliefs if b != [span]]))


def lie(request: Example, primer: Primer, rng: Random) -> Example:
    """The reading that colluders agree on: no exclusions, or else a wrong type."""
    spans = [replace(span, type=base_type(span.type)) for span in request.spans]
    if tuple(spans) == request.spans:
        spans[0] = _retyped(spans[0], primer, rng)
    return replace(request, spans=tuple(spans))


def _retyped(span: Span, primer: Primer, rng: Random) -> Span:
    others = sorted(primer.texts_by_type.keys() - {base_type(span.type)}) or [span.type]
    return replace(span, type=primer.signed(rng.choice(others), span.negative))


def _believing(user: User, spans: list[Span]) -> User:
    ordered = tuple(sorted(spans, key=lambda span: span.start))
    return User(user.sender, replace(user.request, spans=ordered), names_types=True)


def _echo(example: Example) -> Counter[tuple]:
    return Counter((key(s.of(example.text)), s.type, s.role) for s in example.spans)


def _listed(items: Sequence[str], last: str) -> str:
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
