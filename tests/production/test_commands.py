import json
import sys

import pytest

from rasa_ojl.cli.main import main
from tests.learning.kitchen import Kitchen

NEW = "I want a cake with [songkran](event)"


@pytest.fixture
def kitchen(database, monkeypatch, tmp_path):
    monkeypatch.setenv("OJL_DATABASE_URL", database.address)
    monkeypatch.chdir(tmp_path)
    return Kitchen(database)


@pytest.fixture
def ojl(kitchen, monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr(sys, "argv", ["rasa-ojl", *line.split()])
        monkeypatch.setattr(sys, "path", [*sys.path])
        main()
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in line else printed

    return run


def test_rollback_finds_the_model_that_changed(kitchen, ojl):
    kitchen.teach("do you sell candles", "We do.")
    kitchen.train(force=True)
    assert ojl("rollback --operator olga --json") == {"model": "responses", "version": 0}
    assert "Version 1 of the responses model" in ojl("rollback 1")
    assert ojl("audit --sender olga --json")[0]["detail"] == "responses to version 0"


def test_withdraw_asks_first_and_audit_shows_it(kitchen, ojl, monkeypatch):
    kitchen.share("songkran", "mallory")
    monkeypatch.setattr("builtins.input", lambda _: "n")
    assert "Nothing" in ojl("withdraw --sender mallory") and kitchen.reads("bob", NEW)
    assert ojl("withdraw --until 2h --yes --json")["withdrawn"] == []
    assert kitchen.lesson("songkran").id in ojl("withdraw --since 2h --yes --json")["withdrawn"]
    assert not kitchen.reads("bob", NEW)
    assert "songkran" in ojl("audit --sender mallory --since 2020-01-01T00:00Z")


def test_forget_rebuilds_and_says_what_it_cannot_reach(kitchen, ojl, tmp_path):
    (tmp_path / "endpoints.yml").write_text("tracker_store:\n  type: mongod\n")
    kitchen.teach("do you sell zorblax", "Sold out.", "alice")
    kitchen.teach("do you sell candles", "We do.")
    kitchen.train()
    printed = ojl("forget alice --yes")
    assert "2 lessons" in printed and "(mongod)" in printed
    assert kitchen.statuses("responses") == ["retired", "purged", "serving"]


def test_mistakes_get_one_line(ojl):
    for line, cause in {
        "rollback": "nothing to roll back",
        "rollback 7 --model slots": "no other version 7",
        "withdraw": "Give either",
        "withdraw 1 --sender ann": "Give either",
        f"withdraw {10**30}": "too large|no lesson",
        "withdraw --since yesterday": "not a time",
        "withdraw --since 1h --until 2h": "Swap them",
        "forget ann --yes --endpoints other.yml": "no file",
    }.items():
        with pytest.raises(SystemExit, match=cause):
            ojl(line)
