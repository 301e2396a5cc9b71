"""What an assistant's training data says, kept beside the tagger for repair and replay."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Corpus, Example, Files, Mention, base_type, with_polarity
from rasa_ojl.slots.language import Cues, stop_words
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.replay import Pool
from rasa_ojl.slots.usage import Usage
from rasa_ojl.text import Key, key, mention_key, sentence_key, words


@dataclass(frozen=True)
class Primer:
    """Fixed for the life of a base model, and shared by all versions learned on top of it."""

    FILE = "primer.json"

    corpus: Corpus
    cues: Cues = Cues()
    empty_words: frozenset[str] = frozenset()
    """Words that carry no concept."""
    complaints: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)
    negation_role: str | None = None
    function_words: frozenset[str] = frozenset()
    """The empty words that the language gives, whatever the data is about."""

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        language: str = "en",
        complaints: Iterable[str] = (),
        cues: Cues | None = None,
        synonyms: Mapping[str, str] | None = None,
        negation_role: str | None = None,
    ) -> "Primer":
        """Empty words are stop words, and those that the data mostly has outside mentions."""
        code = language.lower().replace("_", "-").partition("-")[0]
        complaints, cues = tuple(complaints), (cues or Cues()).with_builtin(code)
        balance: Counter[str] = Counter()
        for example in corpus.examples:
            for word in words(example.text):
                inside = any(span.start <= word.start < span.end for span in example.spans)
                balance[word.folded] += -1 if inside else 1
        listed = {key(mention) for mentions in corpus.lookups.values() for mention in mentions}
        balance.update({word for text in complaints for word in sentence_key(text)})
        empty = {
            w for w, count in balance.items() if count > 0 and (count > 2 or (w,) not in listed)
        }
        function = {word for word in stop_words(code) if balance[word] >= 0}
        function |= {word for phrases in asdict(cues).values() for p in phrases for word in key(p)}
        return cls(
            corpus,
            cues,
            frozenset(empty | function),
            complaints,
            dict(synonyms or {}),
            negation_role,
            frozenset(function),
        )

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        annotated = (
            Mention(span.of(example.text), base_type(span.type))
            for example in self.corpus.examples
            for span in example.spans
        )
        listed = (Mention(m, type_) for type_, many in self.corpus.lookups.items() for m in many)
        return tuple(dict.fromkeys([*annotated, *listed]))

    @cached_property
    def texts_by_type(self) -> dict[str, list[str]]:
        return Pool(mentions=self.mentions).texts_by_type()

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.patterns.values(), self.types_by_phrase, self.function_words)

    @cached_property
    def types_by_phrase(self) -> Phrases[frozenset[str]]:
        phrases: Phrases[frozenset[str]] = Phrases()
        for mention in self.mentions:
            phrase = mention_key(mention.text)
            phrases[phrase] = phrases.get(phrase, frozenset()) | {mention.type}
        return phrases

    @cached_property
    def patterns(self) -> dict[tuple, Pattern]:
        """By `Pattern.identity`."""
        return {p.identity: p for p in map(Pattern.of, self.corpus.examples)}

    @cached_property
    def outlines(self) -> frozenset[tuple]:
        return frozenset(pattern.outline for pattern in self.patterns.values())

    @cached_property
    def sentences(self) -> frozenset[tuple[Key, tuple[str, ...]]]:
        return frozenset((sentence_key(e.text), e.requested) for e in self.corpus.examples)

    @cached_property
    def complaint_keys(self) -> frozenset[Key]:
        return frozenset(map(sentence_key, self.complaints))

    @cached_property
    def requested(self) -> frozenset[str]:
        return frozenset(slot for example in self.corpus.examples for slot in example.requested)

    @cached_property
    def negatable(self) -> frozenset[str]:
        """The base types that the data shows negated."""
        return frozenset(
            base_type(s.type) for e in self.corpus.examples for s in e.spans if s.negative
        )

    def signed(self, type_: str, negative: bool) -> str:
        """The type with a polarity, if the assistant has a use for it."""
        return with_polarity(type_, negative and base_type(type_) in self.negatable)

    def to_files(self) -> Files:
        data = {
            "examples": [example.to_json() for example in self.corpus.examples],
            "lookups": self.corpus.lookups,
            "regexes": self.corpus.regexes,
            "cues": asdict(self.cues),
            "empty_words": sorted(self.empty_words),
            "complaints": self.complaints,
            "synonyms": self.synonyms,
            "negation_role": self.negation_role,
            "function_words": sorted(self.function_words),
        }
        return {self.FILE: json.dumps(data, sort_keys=True).encode()}

    @classmethod
    def from_files(cls, files: Files) -> "Primer":
        """Versions of one base get one object, and so work out its properties once."""
        return cls._parse(files[cls.FILE])

    @classmethod
    @lru_cache(maxsize=2)
    def _parse(cls, saved: bytes) -> "Primer":
        data = json.loads(saved)
        corpus = Corpus(
            tuple(map(Example.from_json, data["examples"])),
            {type_: tuple(mentions) for type_, mentions in data["lookups"].items()},
            tuple((name, pattern) for name, pattern in data["regexes"]),
        )
        return cls(
            corpus,
            Cues(**{kind: tuple(phrases) for kind, phrases in data["cues"].items()}),
            frozenset(data["empty_words"]),
            tuple(data["complaints"]),
            data["synonyms"],
            data["negation_role"],
            frozenset(data.get("function_words", ())),
        )
