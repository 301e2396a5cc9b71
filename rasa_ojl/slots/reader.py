"""Reads a sentence with the tagger, then with everyone's memory, then with the speaker's."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rasa_ojl.records import Example, Mention, Span, base_type
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.memory import Item, Memory
from rasa_ojl.slots.merge import algorithm_1, mended
from rasa_ojl.slots.polarity import with_exclusions
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.text import MAX_CHARS, tokenize


class Reading(NamedTuple):
    spans: list[Span]
    complete: bool
    """Memory knew the whole sentence, so it has no other concepts."""


class Reader:
    def __init__(self, tagger: Tagger, primer: Primer) -> None:
        self.tagger = tagger
        self.primer = primer
        self.knowledge = KnowledgeBase(primer, tagger.settings.paper)
        self.shared = Memory()
        self.private: dict[str, Memory] = {}
        self.base_types = sorted({base_type(type_) for type_ in tagger.types})
        self.titles = {type_: type_ for type_ in self.base_types}

    def can_use(self, item: Item) -> bool:
        """False for a lesson about a type that the assistant no longer has."""
        if isinstance(item, Mention):
            return item.type in self.base_types
        parts = item.spans if isinstance(item, Example) else item.slots
        return all(base_type(part.type) in self.base_types for part in parts)

    def own(self, example: Example) -> Example:
        """Without other extractors' types, which repair leaves alone."""
        spans = tuple(span for span in example.spans if base_type(span.type) in self.titles)
        return Example(example.text, spans, example.requested)

    def read_one(self, text: str, sender: str | None = None, requested: tuple = ()) -> Reading:
        return self.recall(text, self.tagger.tag_one(text, requested), sender, requested)

    def recall(
        self, text: str, tagged: Sequence[Span], sender: str | None = None, requested: tuple = ()
    ) -> Reading:
        """Mends the tagger's spans from the negation cues, and from memory."""
        paper, complete = self.tagger.settings.paper, False
        spans = list(tagged) if paper else with_exclusions(text, tagged, requested, self.primer)
        for memory in filter(None, (self.shared, self.private.get(sender or ""))):
            if paper:
                spans = algorithm_1(text, spans, memory.mentions(text), self.knowledge)
                continue
            own = memory is not self.shared
            spans = mended(text, spans, memory.mentions(text), self.knowledge, own)
            if len(text) > MAX_CHARS:
                continue
            whole = memory.reading(text, requested, partial(self._fillers, text, spans))
            if whole is not None:
                # Where the model already agrees, it keeps the credit and its confidence.
                spans, complete = [spans[spans.index(s)] if s in spans else s for s in whole], True
        return Reading(spans, complete)

    def read_many(self, examples: Sequence[Example]) -> list[list[Span]]:
        """As for someone with no lessons of their own."""
        pairs = zip(examples, self.tagger.tag_many(examples), strict=True)
        return [self.recall(e.text, tagged, None, e.requested).spans for e, tagged in pairs]

    def _fillers(self, text: str, spans: list[Span]) -> list[Span]:
        """What has been read so far, and known mentions that do not cut across any of it."""
        tokens = tokenize(text)
        known = [
            Span(tokens[first].start, tokens[last - 1].end, type_)
            for first, last, types in self.knowledge.phrases.matches(tokens)
            for type_ in sorted(types)
        ]
        settled = [s for s in spans if s.source == "memory" or self.knowledge.types(s.of(text))]
        return [k for k in known if not any(k.overlaps(s) for s in settled)] + spans

    def likeliest_types(self, text: str, span: Span, requested: tuple = ()) -> list[str]:
        """Base types for a stretch: those that the knowledge base allows, then by probability."""
        odds, known = self.odds(text, span, requested), self.knowledge.types(span.of(text))
        return sorted(odds, key=lambda type_: (type_ not in known, -odds[type_]))

    def odds(self, text: str, span: Span, requested: tuple = ()) -> dict[str, float]:
        """The tagger's probability of each base type, given that `span` is a mention."""
        odds = dict.fromkeys(self.base_types, 0.0)
        for type_, probability in self.tagger.rank_types(text, span.start, span.end, requested):
            odds[base_type(type_)] += probability
        return odds
