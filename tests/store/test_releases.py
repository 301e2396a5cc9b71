"""A store that an earlier release wrote has to go on working. Never remake a released one."""

import lzma

import pytest

from rasa_ojl.learning.desk import Desk
from rasa_ojl.learning.live import Live
from rasa_ojl.learning.responder_trainer import retrain_responder
from rasa_ojl.learning.selection import select
from rasa_ojl.records import Query
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database
from tests.learning.kitchen import CONFIG, example
from tests.store.make_release import RELEASES


def test_there_is_a_store_to_open():
    assert any(RELEASES.glob("*.db.xz"))


@pytest.mark.parametrize("saved", sorted(RELEASES.glob("*.db.xz")), ids=lambda path: path.name)
def test_a_released_store_opens_serves_and_learns(saved, tmp_path):
    (tmp_path / "ojl.db").write_bytes(lzma.decompress(saved.read_bytes()))
    live = Live(database := Database(f"sqlite:///{tmp_path}/ojl.db"), CONFIG)
    slots, responses = live.follow(versions.SLOTS), live.follow(versions.RESPONSES)

    for sender, annotated in (
        ("zoe", "I want a cake without [nuts](negative_ingredient)"),
        ("zoe", "I want a cake with [songkran](event)"),
        ("bob", "I want a cake with [purim](event)"),
    ):
        meant = example(annotated)
        assert tuple(slots.served.reader.read_one(meant.text, sender).spans) == meant.spans
    assert responses.number == 1
    for question, answer in (
        ("do you deliver on sundays", "Not on Sundays."),
        ("do you sell candles", "We do."),
    ):
        assert select(responses.served, Query(question), {}, "turn")["text"] == answer
    assert live.is_held("cy") and live.has_mail("cy") and live.forgotten_at("gone")
    (ticket,) = Desk(database, CONFIG, "olga").inbox()
    assert [each["text"] for each in ticket["transcript"]] == ["is it vegan", "One moment."]

    with database.read() as connection:
        serving = versions.serving(connection, versions.RESPONSES)
    assert retrain_responder(database, serving).status == versions.SERVING
