"""What repair needs to know of a language: its empty words, and how it negates."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

from ruamel.yaml import YAML

from rasa_ojl.phrases import Phrases
from rasa_ojl.records import Span
from rasa_ojl.text import Token, key, tokenize

_WINDOW = 6
_CLAUSE_ENDS = frozenset(".!?;:。,、")
COMMAS = frozenset(",、")


@dataclass(frozen=True)
class Cues:
    """See `cues.yml`."""

    negative: tuple[str, ...] = ()
    negative_after: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    copula: tuple[str, ...] = ()
    objection: tuple[str, ...] = ()
    excluding: tuple[str, ...] = ()
    joining: tuple[str, ...] = ()
    article: tuple[str, ...] = ()

    def with_builtin(self, language: str) -> "Cues":
        builtin = YAML(typ="safe").load(Path(__file__).with_name("cues.yml")).get(language, {})
        return Cues(*((*builtin.get(f.name, ()), *getattr(self, f.name)) for f in fields(self)))

    @cached_property
    def _phrases(self) -> Phrases[set[str]]:
        phrases: Phrases[set[str]] = Phrases()
        for field in fields(self):
            for phrase in getattr(self, field.name):
                kinds = {field.name, "negative"} if field.name == "excluding" else {field.name}
                phrases.setdefault(key(phrase), set()).update(kinds)
        return phrases

    def kinds(self, tokens: Sequence[Token]) -> set[str]:
        """Of the cue that is exactly these tokens."""
        return self._phrases.get(tuple(token.folded for token in tokens), set())

    def holds(self, kind: str, tokens: Sequence[Token]) -> bool:
        return any(kind in kinds for _, _, kinds in self._phrases.matches(tokens))

    def opens_with(self, kind: str, tokens: Sequence[Token]) -> bool:
        return any(not first and kind in kinds for first, _, kinds in self._phrases.matches(tokens))

    def negates(self, text: str, span: Span, concepts: Collection[Span] = ()) -> bool | None:
        """Whether the words around `span` negate it; None where they do not say.

        A negation carries over the other `concepts` of a list: "no eggs, milk or nuts".
        """
        tokens = tokenize(text)
        if self._follows(tokens, span, concepts):
            return True
        before = _clause_before(tokens, span, concepts)
        for first, _, kinds in reversed(list(self._phrases.longest(before))):
            if "negative" in kinds:
                return True
            if "positive" in kinds:
                # "don't want", "nothing with"; but not "without eggs but with", nor "no I want".
                return self._governs(before[max(first - 3, 0) : first], before[0])
        return None

    def excludes(self, text: str, span: Span, concepts: Collection[Span] = ()) -> bool:
        """Whether a cue that leaves no doubt stands right beside `span`: "without any eggs"."""
        tokens = tokenize(text)
        before = _clause_before(tokens, span, concepts)
        found = list(self._phrases.longest(before))
        # Another negation may turn it round: "I can't live without chocolate".
        if any("negative" in kinds and "excluding" not in kinds for _, _, kinds in found):
            return False
        end = len(before)
        for first, last, kinds in reversed(found):
            if last < end or not kinds & {"excluding", "article"}:
                break
            if "excluding" in kinds:
                return True
            end = first
        return self._follows(tokens, span, concepts)

    def _follows(self, tokens: Sequence[Token], span: Span, concepts: Collection[Span]) -> bool:
        after = [t for t in tokens if t.start >= span.end and t.text != "-"][:3]
        after = [_GAP if _in_concept(token, concepts) else token for token in after]
        # The longest match keeps "cake free of nuts" from reading as "cake-free".
        first, _, kinds = next(self._phrases.longest(after), (1, 1, set()))
        return first == 0 and "negative_after" in kinds

    def _governs(self, tokens: Sequence[Token], opening: Token) -> bool:
        for first, last, kinds in self._phrases.longest(tokens):
            gap = tokens[last:]
            interjection = tokens[first] is opening and len(gap) > 0
            if "negative" in kinds and not interjection and _GAP not in gap:
                return True
        return False


_GAP = Token("_", 0, 0, "_")
"""Stands for another concept, whose own words ("sugar-free") are no cues for this one."""


def _in_concept(token: Token, concepts: Collection[Span]) -> bool:
    return any(other.start <= token.start < other.end for other in concepts)


def _clause_before(tokens: Sequence[Token], span: Span, concepts: Collection[Span]) -> list[Token]:
    earlier = [token for token in tokens if token.end <= span.start]
    clause: list[Token] = []
    for index in reversed(range(len(earlier))):
        token = earlier[index]
        if _in_concept(token, concepts):
            clause.append(_GAP)
        elif token.folded in COMMAS and index > 0 and _in_concept(earlier[index - 1], concepts):
            continue
        elif token.folded in _CLAUSE_ENDS or len(clause) - clause.count(_GAP) >= _WINDOW:
            break
        else:
            clause.append(token)
    return clause[::-1]


def stop_words(language: str) -> frozenset[str]:
    """spaCy's list for the language, or nothing where it has none."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # spaCy's own imports are full of deprecations.
        from spacy.util import get_lang_class

    try:
        listed = get_lang_class(language).Defaults.stop_words
    except ImportError:
        return frozenset()
    return frozenset(parts[-1] for word in listed if len(parts := key(word.lstrip("'’"))) == 1)
