"""Scores every test set after every dialogue, without reading every sentence again."""

from collections.abc import Iterable, Mapping, Sequence

from rasa_ojl.learning import kinds
from rasa_ojl.records import Example, Mention, Span
from rasa_ojl.simulation.slots.assistant import Assistant
from rasa_ojl.simulation.slots.experiment import WEIGHTS
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.scoring import f1
from rasa_ojl.store import curriculum, lessons
from rasa_ojl.store.database import revision_of
from rasa_ojl.text import sentence_key

WEIGHTED = "Weighted"
Scores = dict[str, float]
Tests = Mapping[str, Sequence[Example]]


class TestSet:
    """As read for a stranger, who has everyone's lessons and none of their own."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._holding: dict[str, set[int]] = {}
        for place, example in enumerate(examples):
            for word in sentence_key(example.text):
                self._holding.setdefault(word, set()).add(place)
        self._tagged: Sequence[Sequence[Span]] = ()
        self._read: list[list[Span] | None] = [None] * len(examples)
        self.f1 = 0.0

    def tag(self, reader: Reader) -> None:
        self._tagged = reader.tagger.tag_many(self._examples)
        self.recall(reader, [()])

    def recall(self, reader: Reader, changes: Iterable[Sequence[str]]) -> None:
        """Reads again each sentence that has all the words of one of the `changes`."""
        places: set[int] = set()
        for words in changes:
            holders = [self._holding.get(word, set()) for word in words]
            places.update(set.intersection(*holders) if holders else range(len(self._examples)))
        changed = False
        for place in places:
            example = self._examples[place]
            spans = reader.recall(example.text, self._tagged[place], None, example.requested).spans
            changed |= spans != self._read[place]
            self._read[place] = spans
        if changed:
            self.f1 = f1([e.spans for e in self._examples], [s or () for s in self._read])


def score_once(reader: Reader, tests: Tests) -> Scores:
    sets = {name: TestSet(examples) for name, examples in tests.items()}
    for each in sets.values():
        each.tag(reader)
    return _scores(sets)


class Scoreboard:
    """Tags once for each version. Between versions, only a shared lesson can change a reading."""

    def __init__(self, assistant: Assistant, tests: Tests) -> None:
        self._assistant = assistant
        self._sets = {name: TestSet(examples) for name, examples in tests.items()}
        self._reader: Reader | None = None
        self._shared: dict[int, Sequence[str]] = {}
        self._revision = self._extra = 0

    def scores(self) -> Scores:
        reader, changes = self._assistant.reader, self._changes()
        for each in self._sets.values():
            if reader is self._reader:
                each.recall(reader, changes)
            else:
                each.tag(reader)
        self._reader = reader
        return _scores(self._sets)

    def _changes(self) -> list[Sequence[str]]:
        with self._assistant.store.read() as connection:
            changed = curriculum.changed_since(connection, self._revision)
            self._revision = revision_of(connection)
        changes = [_words(mention) for mention in self._assistant.extra[self._extra :]]
        self._extra = len(self._assistant.extra)
        for lesson in changed:
            if lesson.status == lessons.SHARED:
                self._shared[lesson.id] = _words(kinds.slot_item(lesson))
            # A lesson that was taken back has lost its text, so its words are kept here.
            if lesson.id in self._shared:
                changes.append(self._shared[lesson.id])
        return changes


def _words(item: Item) -> Sequence[str]:
    if isinstance(item, Mention | Example):
        return sentence_key(item.text)
    return [part for part in item.key if isinstance(part, str)]


def _scores(sets: Mapping[str, TestSet]) -> Scores:
    """Real data may have nothing for one of the sets, whose weight then goes to the others."""
    scores = {name: each.f1 for name, each in sets.items()}
    weights = {name: weight for name, weight in WEIGHTS.items() if name in scores}
    weighted = sum(weight * scores[name] for name, weight in weights.items())
    return scores | {WEIGHTED: weighted / sum(weights.values())}
