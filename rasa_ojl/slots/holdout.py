"""Judges a fine-tuned tagger: what it has lost, and which lessons it has mastered."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

from rasa_ojl.records import Example, Mention, Span, base_type
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern, Slot
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.replay import Pool, generate
from rasa_ojl.slots.scoring import f1, f1_by_type

Sentences = Sequence[Sequence[Span]]

_HELD_OUT = 250
_OVERALL_MARGIN, _TYPE_MARGIN, _FREE_ERRORS = 1.0, 3.0, 2
_MOST_NOISE = 2.0
"""The base was trained on the real sentences. Where it still errs, their labels are inconsistent,
and as much of its score again is memorised noise, which a fine-tune may lose."""
_PROBES = 2


def held_out(primer: Primer) -> list[Example]:
    """Real training sentences and unseen recombinations: always the same, never fine-tuned on.

    At most half of each are taken, or a small assistant would have nothing left to replay.
    """
    real = list(dict.fromkeys(primer.corpus.examples))
    pool = Pool([pattern for pattern in primer.patterns.values() if pattern.slots], primer.mentions)
    made, seen = generate(pool, Pool(), 2 * _HELD_OUT, "rpm", seed=-1), set(real)
    unseen = [example for example in dict.fromkeys(made) if example not in seen]
    return [
        example
        for some in (real, unseen)
        for example in random.Random(0).sample(some, min(_HELD_OUT, len(some) // 2))
    ]


def regressions(gold: Sentences, before: Sentences, after: Sentences) -> list[str]:
    """What got worse by more than chance explains, overall and type by type."""
    support = Counter(span.type for spans in gold for span in spans)
    was, now = f1_by_type(gold, before), f1_by_type(gold, after)
    checks = [("overall F1", f1(gold, before), f1(gold, after), _OVERALL_MARGIN, support.total())]
    checks += [(type_, was[type_], now[type_], _TYPE_MARGIN, n) for type_, n in support.items()]
    return [
        f"{name} fell from {old:.1f} to {new:.1f}"
        for name, old, new, margin, count in checks
        if old - new > margin + min(100 - old, _MOST_NOISE) + 100 * _FREE_ERRORS / max(count, 1)
    ]


def mastered(reader: Reader, items: Mapping[int, Item]) -> set[int]:
    """The lessons that a reader with no memory gets right, in each of several sentences."""
    frames: dict[str, list[Pattern]] = {}
    for pattern in reader.primer.patterns.values():
        for type_ in {base_type(slot.type) for slot in pattern.slots}:
            frames.setdefault(type_, []).append(pattern)
    fillers = reader.primer.texts_by_type
    probes = [(i, probe) for i, item in items.items() for probe in _probes(item, frames, fillers)]
    passed = {i for i, _ in probes}
    for (i, probe), read in zip(probes, reader.read_many([p for _, p in probes]), strict=True):
        if not _passes(items[i], probe, read):
            passed.discard(i)
    return passed


def _probes(
    item: Item, frames: Mapping[str, list[Pattern]], fillers: Mapping[str, list[str]]
) -> list[Example]:
    # By content, so that a store without some sender judges the other lessons the same.
    rng = random.Random(repr(item))

    def any_mention(slot: Slot) -> str:
        return rng.choice(fillers[base_type(slot.type)])

    if isinstance(item, Example):
        return [item]
    if isinstance(item, Pattern):
        fillable = all(base_type(slot.type) in fillers for slot in item.slots)
        return [item.fill(any_mention) for _ in range(_PROBES if item.slots else 1) if fillable]

    def with_mention(pattern: Pattern) -> Example:
        once = iter([item.text])
        return pattern.fill(
            lambda slot: (base_type(slot.type) == item.type and next(once, "")) or any_mention(slot)
        )

    return [
        with_mention(rng.choice(frames[item.type])) for _ in range(_PROBES) if item.type in frames
    ]


def _passes(item: Item, probe: Example, read: Sequence[Span]) -> bool:
    if not isinstance(item, Mention):
        return tuple(read) == probe.spans
    wanted = next(s for s in probe.spans if base_type(s.type) == item.type)
    return any(
        (s.start, s.end, base_type(s.type)) == (wanted.start, wanted.end, item.type) for s in read
    )
