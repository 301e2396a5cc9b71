import pytest

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.store import lessons, versions
from rasa_ojl.store.tables import blobs
from rasa_ojl.store.versions import SLOTS

BASE = {"encoder": b"shared by all", "weights": b"base"}


@pytest.fixture
def write(database):
    with database.write() as write:
        versions.register_base(write, SLOTS, "base", BASE)
        yield write


def shared_lesson(write, text):
    draft, source = (
        lessons.Draft("mention", text, text, {}),
        lessons.Source("ann", text, "operator"),
    )
    lesson_id = lessons.record(write, draft, source).id
    lessons.share(write, lesson_id, "olga")
    return lesson_id


def publish(write, weights, trained_on=(), parent=None):
    files = weights and BASE | {"weights": weights}
    parent = parent or versions.serving(write, SLOTS)
    return versions.publish(write, parent, files, 0, {}, trained_on)


def statuses(write):
    return [version.status for version in versions.history(write, SLOTS)]


def stored(write):
    return {row.data for row in write.execute(blobs.select())}


def test_a_version_serves_and_a_rejected_one_does_not(write):
    first = publish(write, b"one")
    publish(write, None)
    assert statuses(write) == ["retired", "serving", "rejected"]
    assert versions.load(write, first) == BASE | {"weights": b"one"}
    assert len(stored(write)) == 3


def test_rolling_back_goes_down_past_what_was_refused(write):
    for weights in (b"one", None, b"three"):
        publish(write, weights)
    assert [versions.roll_back(write, SLOTS).number for _ in range(2)] == [1, 0]
    for number in (None, 2, 9):
        with pytest.raises(DataError):
            versions.roll_back(write, SLOTS, number)
    assert versions.roll_back(write, SLOTS, 3).number == 3


def test_nothing_is_published_on_a_parent_that_was_rolled_back(write):
    parent = publish(write, b"one")
    versions.roll_back(write, SLOTS)
    with pytest.raises(ConflictError):
        publish(write, b"two", parent=parent)


def test_nothing_is_published_with_a_lesson_that_was_withdrawn_meanwhile(write):
    lessons.withdraw(write, lesson_id := shared_lesson(write, "yuzu"), "olga")
    with pytest.raises(ConflictError):
        publish(write, b"one", [lesson_id])


def test_a_withdrawn_lesson_takes_its_versions_along_on_every_base(write):
    good, bad = shared_lesson(write, "yuzu"), shared_lesson(write, "poison")
    publish(write, b"one", [good])
    publish(write, b"two", [good, bad])
    old = publish(write, b"three", [good, bad])
    versions.register_base(write, "responses", "other", BASE)
    versions.publish(write, versions.serving(write, "responses"), {"w": b"four"}, 0, {}, [bad])
    lessons.withdraw(write, bad, "olga")
    assert statuses(write) == ["retired", "serving", "purged", "purged"]
    assert stored(write) == {*BASE.values(), b"one"}
    with pytest.raises(DataError):
        versions.roll_back(write, SLOTS, old.number)


def test_damage_is_noticed_and_the_last_good_version_takes_over(write):
    publish(write, b"one")
    second = publish(write, b"two")
    versions.discard_damaged(write, second)
    assert statuses(write)[-1] == "serving"
    write.update(blobs, blobs.c.digest == second.files["weights"], data=b"tw")
    with pytest.raises(versions.DamageError, match="weights"):
        versions.load(write, second)
    versions.discard_damaged(write, second)
    assert statuses(write) == ["retired", "serving", "damaged"]
    assert versions.load(write, publish(write, b"two"))["weights"] == b"two"
