"""Chooses the examples of one fine-tune."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from rasa_ojl.records import Example, Mention
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.replay import Pool, Replay, generate

T = TypeVar("T")

_MAX_COLLECTED, _MAX_ORIGINAL = 2000, 400
_FEWEST_GENERATED, _GENERATED_A_LESSON = 200, 10
_DRILLS, _MAX_DRILLS = 3, 1500


@dataclass(frozen=True)
class Syllabus:
    primer: Primer
    old: Sequence[Item]
    new: Sequence[Item]
    corrected: Sequence[Item]
    """Those of the new lessons that came from a mistake, and not from a user who carried on."""

    def mentions(self) -> dict[str, list[str]]:
        return self._pool([*self.old, *self.new], self.primer).texts_by_type()

    def as_published(self, count: int, replay: Replay, seed: int) -> list[Example]:
        """The paper's: generated examples, and the collected ones."""
        generated = generate(
            self._pool(self.old, self.primer), self._pool(self.new), count, replay, seed
        )
        return generated + _some(_only(Example, self.new), _MAX_COLLECTED, seed)

    def examples(self, count: int, replay: Replay, seed: int) -> list[Example]:
        """The paper's, drills on what was corrected, and real sentences that must not be lost.

        A few lessons need fewer generated examples than `count`.
        """
        count = min(count, _FEWEST_GENERATED + _GENERATED_A_LESSON * len(self.new))
        known = self._pool([*self.old, *self.new], self.primer)
        drills = min(_DRILLS * len(self.corrected), _MAX_DRILLS)
        return [
            *self.as_published(count, replay, seed),
            *generate(known, self._pool(self.corrected), drills, replay, seed + 1),
            *_some(_only(Example, self.corrected), _MAX_COLLECTED, seed),
            # Twice, since these were hard, and generated examples would crowd them out.
            *_some(_only(Example, self.old), count // 2, seed) * 2,
            *_some(self.primer.corpus.examples, min(count, _MAX_ORIGINAL), seed),
        ]

    @staticmethod
    def _pool(items: Sequence[Item], primer: Primer | None = None) -> Pool:
        patterns, mentions = _only(Pattern, items), _only(Mention, items)
        if primer is None:
            return Pool(patterns, mentions)
        return Pool([*primer.patterns.values(), *patterns], [*primer.mentions, *mentions])


def _only(kind: type[T], items: Sequence[Item]) -> list[T]:
    return [item for item in items if isinstance(item, kind)]


def _some(examples: Sequence[Example], limit: int, seed: int) -> list[Example]:
    return random.Random(seed).sample(examples, min(limit, len(examples)))
