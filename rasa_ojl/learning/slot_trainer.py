"""Fine-tunes the tagger on shared lessons, and checks the result before it is served."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rasa_ojl.learning import kinds
from rasa_ojl.learning.config import Retraining
from rasa_ojl.records import Example, Mention
from rasa_ojl.slots.holdout import held_out, mastered, regressions
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.replay import Pool, generate
from rasa_ojl.slots.scoring import f1
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.store import lessons, versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.versions import Version

_MAX_COLLECTED = 500
_MAX_OLD_COLLECTED = 200


@dataclass(frozen=True)
class _Start:
    """Where a fine-tune starts from, and what it is to learn."""

    base: Reader
    parent: Tagger
    items: Mapping[int, Item]
    new: frozenset[int]
    trained_on: frozenset[int]
    tainted: bool
    snapshot: int


def fine_tune_slots(database: Database, version: Version, settings: Retraining) -> Version | None:
    """Publishes the next version, or records its rejection. None if there is nothing to learn."""
    from rasa_ojl.slots.tagger.training import fine_tune

    start = _load(database, version)
    primer, items = start.base.primer, start.items
    if not start.new:
        return _back_to_base(database, version) if start.tainted else None

    rng = random.Random(start.snapshot)
    new = [items[i] for i in sorted(start.new)]
    old = [item for i, item in items.items() if i not in start.new]
    check = held_out(primer)
    seeds = Pool(list(primer.patterns.values()), primer.mentions)
    examples = generate(
        _pool(old, seeds), _pool(new, Pool()), settings.generated, settings.replay, start.snapshot
    )
    kept_out = {example.text for example in check if example.spans}
    examples = [example for example in examples if example.text not in kept_out]
    examples += _some(new, _MAX_COLLECTED, rng) + _some(old, _MAX_OLD_COLLECTED, rng)
    known: dict[str, list[str]] = {}
    for mention in _pool(list(items.values()), seeds).mentions:
        known.setdefault(mention.type, []).append(mention.text)
    tagger = fine_tune(start.parent, examples, known, check, seed=start.snapshot)

    gold = [example.spans for example in check]
    # Anchored to the base, not the parent, so that small losses cannot add up.
    before, after = start.base.tagger.tag_many(check), tagger.tag_many(check)
    learned = mastered(tagger, items, primer)
    faults = regressions(gold, before, after)
    if len(learned & start.new) < len(
        mastered(start.parent, {i: items[i] for i in start.new}, primer)
    ):
        faults.append("it gets fewer of the new lessons right")
    scores: dict[str, Any] = {
        "held_out_f1": round(f1(gold, after), 2),
        "base_f1": round(f1(gold, before), 2),
        "lessons": len(items),
        "mastered": len(learned),
        "faults": faults,
    }
    files = None if faults else {**tagger.to_files(), **primer.to_files()}
    if faults and start.tainted:
        _back_to_base(database, version)
    with database.write() as write:
        trained_on = start.trained_on | items.keys()
        return versions.publish(write, version, files, start.snapshot, scores, trained_on, learned)


def survey_slots(database: Database, version: Version) -> None:
    """Works out which lessons a version already gets right, so that they leave memory."""
    start = _load(database, version)
    learned = mastered(start.parent, start.items, start.base.primer)
    with database.write() as write:
        versions.set_mastered(write, version, learned, start.snapshot)


def _load(database: Database, version: Version) -> _Start:
    with database.read() as connection:
        snapshot = revision_of(connection)
        shared = lessons.shared(connection, kinds.SLOT_KINDS)
        base_files = versions.load(
            connection, versions.history(connection, version.model, version.base)[0]
        )
        trained_on = versions.lesson_ids(connection, version, "trained_on")
        known = versions.lesson_ids(connection, version, "mastered")
        # Weights cannot unlearn: once a lesson is taken back, start again from the base.
        tainted = not trained_on <= {lesson.id for lesson in shared}
        files = base_files if tainted else versions.load(connection, version, base_files)
    base = Reader(Tagger.from_files(base_files), Primer.from_files(base_files))
    items = {
        i: item for i, item in ((e.id, kinds.slot_item(e)) for e in shared) if base.can_use(item)
    }
    settled = {
        e.id for e in shared if e.id in known and e.taught <= version.snapshot and not tainted
    }
    new = frozenset(items.keys() - settled)
    return _Start(
        base,
        Tagger.from_files(files),
        items,
        new,
        frozenset() if tainted else trained_on,
        tainted,
        snapshot,
    )


def _back_to_base(database: Database, version: Version) -> Version:
    with database.write() as write:
        return versions.roll_back(write, version.model, 0)


def _pool(items: Sequence[Item], seeds: Pool) -> Pool:
    patterns = [item for item in items if isinstance(item, Pattern)]
    mentions = [item for item in items if isinstance(item, Mention)]
    return replace(
        seeds, patterns=[*seeds.patterns, *patterns], mentions=[*seeds.mentions, *mentions]
    )


def _some(items: Sequence[Item], limit: int, rng: random.Random) -> list[Example]:
    examples = [item for item in items if isinstance(item, Example)]
    return rng.sample(examples, min(limit, len(examples)))
