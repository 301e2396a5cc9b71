"""Works out the right reading of a request from the user's rephrase (Veron et al., 4.2)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from rasa_ojl.records import Example, Span, base_type, with_polarity
from rasa_ojl.slots.alignment import Chunk, common_chunks, statements
from rasa_ojl.slots.reader import Reader
from rasa_ojl.text import MAX_CHARS

MAX_QUESTIONS = 3
TYPES_OFFERED = 5


@dataclass(frozen=True)
class Proposal:
    """A corrected reading. Spans with an empty base type wait for the user to choose one."""

    example: Example

    @property
    def question(self) -> Span | None:
        return next((span for span in self.example.spans if not base_type(span.type)), None)

    def answer(self, type_: str | None, reader: Reader) -> "Proposal":
        """Gives the open span a type, or with None drops it.

        A neighbour of that type joins it: "tiger" and "nuts" are the ingredient "tiger nuts".
        """
        asked, text = self.question, self.example.text
        spans = [span for span in self.example.spans if span != asked]
        if asked and type_:
            typed = replace(asked, type=reader.primer.signed(type_, asked.negative))
            for other in [span for span in spans if base_type(span.type) == type_]:
                if not text[min(typed.end, other.end) : max(typed.start, other.start)].strip(" -"):
                    spans.remove(other)
                    start, end = min(typed.start, other.start), max(typed.end, other.end)
                    typed = replace(other if other.negative else typed, start=start, end=end)
            spans.append(typed)
        return Proposal(_with_spans(self.example, spans))


class _Concept(NamedTuple):
    span: Span
    """In the request, with its corrected type."""
    guessed: bool
    """The type is the one first heard, and nothing confirms it."""


def propose(
    heard: Example, rephrase: str, reader: Reader, titles: Mapping[str, str] | None = None
) -> Proposal | None:
    """The reading of `heard.text` that `rephrase` calls for; None if it shows no mistake."""
    if max(len(heard.text), len(rephrase)) > MAX_CHARS:
        return None
    titles = titles or reader.titles
    concepts, denied = _concepts(heard, rephrase, reader, titles)
    spans = [concept.span for concept in concepts]
    unmentioned = [s for s in heard.spans if not any(s.overlaps(o) for o in spans + denied)]
    changed = bool(denied) or any(span not in heard.spans for span in spans)
    restated = any(span in heard.spans for span in spans)

    if changed:
        # "No, without eggs" mends one concept and leaves the rest. A fuller restatement also
        # drops what it leaves out, unless the knowledge base vouches for that.
        vouched = [s for s in unmentioned if reader.knowledge.types(s.of(heard.text))]
        spans += vouched if restated else unmentioned
    elif not (restated and unmentioned):
        # The user repeats what was heard, so a guessed type must be the mistake.
        guesses = [concept.span for concept in concepts if concept.guessed]
        if not guesses:
            return None
        doubt = min(guesses, key=lambda span: heard.spans[heard.spans.index(span)].confidence)
        spans[spans.index(doubt)] = Span(doubt.start, doubt.end, with_polarity("", doubt.negative))
    if sum(not base_type(span.type) for span in spans) > MAX_QUESTIONS:
        return None
    return Proposal(_with_spans(heard, spans))


def _concepts(
    heard: Example, rephrase: str, reader: Reader, titles: Mapping[str, str]
) -> tuple[list[_Concept], list[Span]]:
    """The concepts that both sentences share, and the stretches said to be none."""
    primer, text = reader.primer, heard.text
    reread = reader.tagger.tag_one(rephrase, heard.requested)
    stated = {s.subject_end: s for s in statements(rephrase, titles, reader.knowledge)}
    pairs = [
        (span, chunk.in_rephrase(span))
        for chunk in common_chunks(text, rephrase)
        for span in _candidates(chunk, heard, reread, stated, reader)
    ]
    pairs = [p for p in pairs if not any(end < p[1].end <= s.end for end, s in stated.items())]
    concepts, denied = [], []
    for span, echo in pairs:
        before = next((s for s in heard.spans if s.overlaps(span)), None)
        again = next((s for s in reread if s.overlaps(echo)), None)
        statement = stated.get(echo.end)
        if statement and statement.denied:
            denied.append(span)
            continue

        negative = None if statement else primer.cues.negates(rephrase, echo, [p[1] for p in pairs])
        if negative is None:
            cued = primer.cues.negates(text, span, [p[0] for p in pairs])
            witness = before if statement else again
            negative = bool(cued) or (witness is not None and witness.negative)

        type_, guessed = statement.type if statement else span.type, False
        if not type_ and before and before.covers(span) and span.covers(before):
            known = reader.knowledge.types(span.of(text))
            if not known or base_type(before.type) in known:
                type_, guessed = base_type(before.type), True
        typed = replace(
            span, type=primer.signed(type_, negative) if type_ else with_polarity("", negative)
        )
        # The rephrase was made to be clear, so its role outranks the one first heard.
        for witness in (before, again):
            if witness and base_type(witness.type) == type_:
                group = typed.group or witness.group
                typed = replace(typed, role=witness.role or typed.role, group=group)
        concepts.append(_Concept(typed, guessed))
    return concepts, denied


def _candidates(
    chunk: Chunk, heard: Example, reread: list[Span], stated: Mapping[int, object], reader: Reader
) -> Iterator[Span]:
    """The mentions in one common chunk, as spans of the request."""
    tokens = chunk.request
    known, unknown = reader.knowledge.divide(tokens)
    pieces = sorted(known + unknown, key=lambda span: span.start)
    if not pieces:
        # A mention made of empty words ("Let It Be") counts when it is repeated whole.
        whole = Span(tokens[0].start, tokens[-1].end, "")
        yield from (Span(s.start, s.end, "") for s in heard.spans if whole.covers(s))
        return
    whole = Span(pieces[0].start, pieces[-1].end, "")
    echo = chunk.in_rephrase(whole)
    inner = [token for token in tokens if whole.start <= token.start < whole.end]
    if len(pieces) > 1 and echo.end in stated and not reader.knowledge.is_empty(inner[-2:-1]):
        yield whole
        return
    # Both readings may show that an unknown word belongs to the known one beside it.
    for span in heard.spans:
        if whole.covers(span) and any(span.overlaps(piece) for piece in unknown):
            moved = chunk.in_rephrase(span)
            agreed = any(s.covers(moved) and moved.covers(s) for s in reread)
            if agreed and all(span.covers(p) for p in pieces if p.overlaps(span)):
                pieces = [p for p in pieces if not p.overlaps(span)] + [
                    Span(span.start, span.end, "")
                ]
    # In a long shared stretch, an unknown word that no reading marks is part of the wording.
    wordy = len(tokens) - len(inner) >= 4
    for piece in pieces:
        marked = any(piece.overlaps(s) for s in heard.spans) or any(
            chunk.in_rephrase(piece).overlaps(s) for s in reread
        )
        if piece in known or marked or not wordy or len(unknown) == 1:
            yield piece


def refinement(heard: Example, rephrase: str, reader: Reader, sender: str) -> Example | None:
    """ "A cake", then "no, without eggs", adds an exclusion: nothing was misread."""
    added = reader.read_one(rephrase, sender).spans
    excluded = [s for s in added if s.negative and s.of(rephrase).lower() not in heard.text.lower()]
    if not excluded:
        return None
    shift = len(heard.text) + 1
    moved = [replace(span, start=span.start + shift, end=span.end + shift) for span in excluded]
    return replace(heard, text=f"{heard.text} {rephrase}", spans=(*heard.spans, *moved))


def _with_spans(example: Example, spans: list[Span]) -> Example:
    return replace(example, spans=tuple(sorted(spans, key=lambda span: span.start)))
