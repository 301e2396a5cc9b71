"""Fine-tunes the tagger on shared lessons, and checks the result before it is served."""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any

from rasa_ojl.learning import exported, kinds
from rasa_ojl.learning.config import Retraining
from rasa_ojl.records import Example
from rasa_ojl.slots.blend import halfway
from rasa_ojl.slots.holdout import held_out, mastered, regressions
from rasa_ojl.slots.memory import Item
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.scoring import f1
from rasa_ojl.slots.syllabus import Syllabus
from rasa_ojl.slots.tagger.model import Tagger
from rasa_ojl.store import curriculum, versions
from rasa_ojl.store.database import Database, revision_of
from rasa_ojl.store.versions import Version

_COMPARED = 200
_SEASONED = 500
"""After this many lessons, much of a fine-tune's change is noise, which averaging removes."""
_PROBED = 1000
"""Each version is tried on this many of the latest corrections. Older ones stay in memory."""
_REPLAYED = 10_000
"""A fine-tune reads this many of the latest corrections, and as many other lessons, so that its
time does not grow with history."""


@dataclass(frozen=True)
class _Start:
    """Where a fine-tune starts from, and what it is to learn."""

    base: Reader
    parent: Reader
    items: Mapping[int, Item]
    voted: frozenset[int]
    """The lessons that are only from users who carried on, so a model had read them right."""
    probed: frozenset[int]
    new: frozenset[int]
    trained_on: frozenset[int]
    tainted: bool
    snapshot: int

    def of(self, ids: Set[int]) -> dict[int, Item]:
        """In an order that ids do not affect: they differ in a store that never had some sender."""
        return {i: self.items[i] for i in sorted(ids, key=lambda i: repr(self.items[i]))}

    def mastered_by(self, reader: Reader) -> set[int]:
        return mastered(reader, self.of(self.probed)) | self.voted


def fine_tune_slots(database: Database, version: Version, settings: Retraining) -> Version | None:
    """Publishes the next version, or records its rejection. None if there is nothing to learn."""
    start = _load(database, version)
    if not start.new:
        return _back_to_base(database, version) if start.tainted else None
    check = held_out(start.base.primer)
    tuned = _tuned(start, check, settings)

    gold, tagger = [example.spans for example in check], tuned.tagger
    # Anchored to the base, not the parent, so that small losses cannot add up.
    before, after = start.base.tagger.tag_many(check), tagger.tag_many(check)
    faults = regressions(gold, before, after)
    if faults and not tagger.settings.paper:
        # It loses less than the fine-tune did, and memory keeps what it has not gained.
        tagger = halfway(start.parent.tagger, tagger)
        tuned, after = Reader(tagger, tuned.primer), tagger.tag_many(check)
        faults = regressions(gold, before, after)
    learned, hard = start.mastered_by(tuned), start.new & start.probed
    sample = start.of(hard)
    sample = dict(list(sample.items())[:: len(sample) // _COMPARED + 1])
    if len(learned & sample.keys()) < len(mastered(start.parent, sample)):
        faults.append("it gets fewer of the new lessons right")
    scores: dict[str, Any] = {
        "held_out_f1": round(f1(gold, after), 2),
        "base_f1": round(f1(gold, before), 2),
        "lessons": len(start.items),
        "mastered": len(learned),
        "faults": faults,
    }
    files = None if faults else {**tagger.to_files(), **tuned.primer.to_files()}
    if faults and start.tainted:
        _back_to_base(database, version)
    with database.write() as write:
        trained_on = start.trained_on | start.items.keys()
        return versions.publish(write, version, files, start.snapshot, scores, trained_on, learned)


def _tuned(start: _Start, check: list[Example], settings: Retraining) -> Reader:
    from rasa_ojl.slots.tagger.training import fine_tune

    primer, parent, seed = start.base.primer, start.parent.tagger, len(start.items)
    groups = start.items.keys() - start.new, start.new, start.new - start.voted
    syllabus = Syllabus(primer, *(list(start.of(ids).values()) for ids in groups))
    choose = syllabus.as_published if parent.settings.paper else syllabus.examples
    kept_out = set(check)
    examples = [e for e in choose(settings.generated, settings.replay, seed) if e not in kept_out]
    tagger = fine_tune(parent, examples, syllabus.mentions(), check, seed=seed)
    if len(start.trained_on) >= _SEASONED and not parent.settings.paper:
        tagger = halfway(parent, tagger)
    return Reader(tagger, primer)


def warm_up(database: Database) -> Tagger | None:
    """Does the loading that a fine-tune starts with. Its encoder is kept as long as the result."""
    from rasa_ojl.slots.tagger.network import shared_network

    with database.read() as connection:
        family = versions.history(connection, versions.SLOTS)
        base = Tagger.from_files(versions.load(connection, family[0])) if family else None
    if base:
        shared_network(base.settings.paper).step.get_concrete_function()
    return base


def survey_slots(database: Database, version: Version) -> None:
    """Works out which lessons a version already gets right, so that they leave memory."""
    start = _load(database, version)
    learned = start.mastered_by(start.parent)
    with database.write() as write:
        versions.set_mastered(write, version, learned, start.snapshot)


def _load(database: Database, version: Version) -> _Start:
    with database.read() as connection:
        snapshot = revision_of(connection)
        corrections, others = (
            curriculum.latest_shared(connection, kinds.SLOT_KINDS, corrected, _REPLAYED)
            for corrected in (True, False)
        )
        shared, voted = corrections + others, curriculum.voted_ids(connection, kinds.SLOT_KINDS)
        base_files = versions.load(
            connection, versions.history(connection, version.model, version.base)[0]
        )
        trained_on = versions.lesson_ids(connection, version, "trained_on")
        known = versions.lesson_ids(connection, version, "mastered")
        # Weights cannot unlearn: once a lesson is taken back, start again from the base.
        tainted = not trained_on <= versions.shared_ids(connection)
        files = base_files if tainted else versions.load(connection, version, base_files)
    base = Reader(Tagger.from_files(base_files), Primer.from_files(base_files))
    items = {
        i: item for i, item in ((e.id, kinds.slot_item(e)) for e in shared) if base.can_use(item)
    }
    probed = frozenset([e.id for e in corrections if e.id in items][-_PROBED:])
    settled = {
        e.id
        for e in shared
        if e.id in known or (e.id in trained_on and e.id not in probed)
        if e.taught <= version.snapshot and not tainted
    }
    # A lesson that `rasa train` has read, and that the base gets right, needs no fine-tune.
    unsettled = {i: item for i, item in items.items() if i not in settled}
    settled |= mastered(
        base, {i: item for i, item in unsettled.items() if exported.in_training(base.primer, item)}
    )
    return _Start(
        base,
        Reader(Tagger.from_files(files), base.primer),
        items,
        voted,
        probed,
        frozenset(items.keys() - settled),
        frozenset() if tainted else trained_on,
        tainted,
        snapshot,
    )


def _back_to_base(database: Database, version: Version) -> Version:
    with database.write() as write:
        return versions.roll_back(write, version.model, 0)
