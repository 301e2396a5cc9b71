"""Works out the right reading of a request from the user's rephrase (Veron et al., 4.2)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Example, Span, base_type, with_polarity
from rasa_ojl.slots.candidates import Comparison
from rasa_ojl.slots.concepts import Concept, shared_concepts
from rasa_ojl.slots.reader import Reader
from rasa_ojl.text import MAX_CHARS, key, sentence_key, tokenize

MAX_QUESTIONS = 3
TYPES_OFFERED = 5
NO_TYPE = "-"
_LIKELY, _SURE = 0.5, 0.8


@dataclass(frozen=True)
class Proposal:
    """A corrected reading. Spans with an empty base type wait for the user to choose one."""

    example: Example

    @property
    def question(self) -> Span | None:
        return next((span for span in self.example.spans if not base_type(span.type)), None)

    def answer(self, type_: str, reader: Reader) -> "Proposal":
        """Gives the open span a type, or with `NO_TYPE` drops it.

        A neighbour of that type joins it: "tiger" and "nuts" are the ingredient "tiger nuts".
        """
        asked, text = self.question, self.example.text
        spans = [span for span in self.example.spans if span != asked]
        if asked and type_ != NO_TYPE:
            typed = replace(asked, type=reader.primer.signed(type_, asked.negative))
            for other in [span for span in spans if base_type(span.type) == type_]:
                if not text[min(typed.end, other.end) : max(typed.start, other.start)].strip(" -"):
                    spans.remove(other)
                    start, end = min(typed.start, other.start), max(typed.end, other.end)
                    typed = replace(other if other.negative else typed, start=start, end=end)
            spans.append(typed)
        return Proposal(_with_spans(self.example, spans))


def propose(
    heard: Example, rephrase: str, reader: Reader, titles: Mapping[str, str] | None = None
) -> Proposal | None:
    """The reading of `heard.text` that `rephrase` calls for; None if it shows no mistake."""
    if max(len(heard.text), len(rephrase)) > MAX_CHARS or not reader.base_types:
        return None
    comparison = Comparison.of(heard, rephrase, reader, titles or reader.titles)
    # The user says that something is wrong, so a cautious reading that finds nothing gives way.
    for literal in (False, True):
        concepts, denied = shared_concepts(comparison, literal)
        spans = [concept.span for concept in concepts]
        unmentioned = [s for s in heard.spans if not any(s.overlaps(o) for o in spans + denied)]
        restated = any(span in heard.spans for span in spans)
        if denied or any(c.new or c.span not in heard.spans for c in concepts):
            kept = [s for s in unmentioned if _survives(s, heard.text, restated, reader)]
            return _with_questions(heard, concepts, kept, insist=False)
        excluded = [s for s in unmentioned if _was_excluded(s, heard.text, reader)]
        if restated and unmentioned != excluded:
            return _with_questions(heard, concepts, excluded, insist=False)
    # The user repeats what was heard, so a guessed type must be the mistake.
    if any(concept.odds is not None for concept in concepts):
        return _with_questions(heard, concepts, unmentioned, insist=True)
    # Or else an exclusion that they left out is no concept, as in "no rush". Only they can say.
    unknown = [span for span in excluded if not reader.knowledge.types(span.of(heard.text))]
    if restated and unknown and not refinement(heard, rephrase, reader):
        asked = Span(unknown[0].start, unknown[0].end, with_polarity("", True))
        return Proposal(_with_spans(heard, [asked, *(s for s in heard.spans if s != unknown[0])]))
    return None


def _survives(span: Span, text: str, restated: bool, reader: Reader) -> bool:
    """ "No, without eggs" mends one concept and leaves the rest. A fuller restatement also drops
    what it leaves out, unless the knowledge base vouches for that or the user had excluded it.
    """
    if reader.knowledge.vouches(span.of(text)) or _was_excluded(span, text, reader):
        return True
    common = set(sentence_key(span.of(text))) <= reader.primer.function_words
    return not (restated or common) and span.confidence >= _LIKELY


def _was_excluded(span: Span, text: str, reader: Reader) -> bool:
    """Leaving "without nuts" out of a rephrase does not ask for nuts."""
    return span.negative and reader.primer.cues.excludes(text, span)


def _with_questions(
    heard: Example, concepts: list[Concept], kept: list[Span], insist: bool
) -> Proposal | None:
    """Asks about the most doubtful type, and about others only where a guess would likely fail.

    The user hears the guesses read back, and can object again.
    """
    guesses = sorted((c for c in concepts if c.odds is not None), key=lambda c: c.odds or 0)
    asked = [c for c in guesses if c.new and (c.odds or 0) < _LIKELY]
    asked = asked or [c for c in guesses if insist or c.new or (c.odds or 0) < _SURE][:1]
    if len(asked) > MAX_QUESTIONS:
        return None
    spans = [
        Span(c.span.start, c.span.end, with_polarity("", c.negative)) if c in asked else c.span
        for c in concepts
    ]
    return Proposal(_with_spans(heard, spans + kept))


def refinement(
    heard: Example, rephrase: str, reader: Reader, sender: str | None = None
) -> Example | None:
    """ "A cake", then "no, without eggs", adds an exclusion: nothing was misread."""
    said = tokenize(heard.text)
    excluded = [
        span
        for span in reader.read_one(rephrase, sender).spans
        if span.negative and not any(Phrases({key(span.of(rephrase)): span}).matches(said))
    ]
    if not excluded:
        return None
    shift = len(heard.text) + 1
    moved = [replace(span, start=span.start + shift, end=span.end + shift) for span in excluded]
    return replace(heard, text=f"{heard.text} {rephrase}", spans=(*heard.spans, *moved))


def _with_spans(example: Example, spans: list[Span]) -> Example:
    return replace(example, spans=tuple(sorted(spans, key=lambda span: span.start)))
