"""Generates fine-tuning examples that mix what is new with what must not be forgotten."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from rasa_ojl.records import Example, Mention, base_type
from rasa_ojl.slots.patterns import Pattern, Slot

T = TypeVar("T")
Replay = Literal["rpm", "rm"]

_NEW_PATTERN_SHARE = {"rpm": 0.5, "rm": 1.0}
_NEW_MENTION_SHARE = 0.5
_MAX_REPEATS = 25
"""Under RPM, a few new items must not make up half of what the model sees."""


@dataclass(frozen=True)
class Pool:
    patterns: Sequence[Pattern] = ()
    mentions: Sequence[Mention] = ()

    def texts_by_type(self) -> dict[str, list[str]]:
        texts: dict[str, list[str]] = {}
        for mention in self.mentions:
            texts.setdefault(mention.type, []).append(mention.text)
        return texts


def generate(old: Pool, new: Pool, count: int, replay: Replay, seed: int) -> list[Example]:
    """RPM replays old patterns and mentions; RM, old mentions only.

    Pools are cycled, so every new item is used before any is repeated. An empty pool gives way
    to the other one.
    """
    rng = random.Random(seed)
    old_mentions, new_mentions = _by_type(old, rng), _by_type(new, rng)
    budget = dict.fromkeys(new_mentions, 0)
    for mention in new.mentions:
        budget[mention.type] += _MAX_REPEATS

    def mention_for(slot: Slot) -> str:
        type_ = base_type(slot.type)
        wanted = budget.get(type_, 0) > 0 and rng.random() < _NEW_MENTION_SHARE
        if wanted or type_ not in old_mentions:
            budget[type_] -= 1
            return next(new_mentions[type_])
        return next(old_mentions[type_])

    def cycle(patterns: Sequence[Pattern]) -> tuple[int, Iterator[Pattern]]:
        types = old_mentions.keys() | new_mentions.keys()
        usable = [p for p in patterns if all(base_type(slot.type) in types for slot in p.slots)]
        return len(usable), _shuffled_cycle(usable, rng)

    (old_count, old_patterns), (new_count, new_patterns) = cycle(old.patterns), cycle(new.patterns)
    if not count or (not old_count and not new_count):
        return []
    share = _NEW_PATTERN_SHARE[replay] if new_count else 0.0
    if replay == "rpm":
        share = min(share, _MAX_REPEATS * new_count / count)
    return [
        next(new_patterns if rng.random() < share or not old_count else old_patterns).fill(
            mention_for
        )
        for _ in range(count)
    ]


def _by_type(pool: Pool, rng: random.Random) -> dict[str, Iterator[str]]:
    return {type_: _shuffled_cycle(many, rng) for type_, many in pool.texts_by_type().items()}


def _shuffled_cycle(items: list[T], rng: random.Random) -> Iterator[T]:
    while items:
        yield from rng.sample(items, len(items))
