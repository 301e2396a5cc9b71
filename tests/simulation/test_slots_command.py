"""The command itself, and the simulator beside a real server."""

import json
import sqlite3
from contextlib import closing
from random import Random

import pytest

from rasa_ojl.cli.main import main
from rasa_ojl.learning.config import Config
from rasa_ojl.learning.entities import spans_of
from rasa_ojl.simulation.slots.assistant import Assistant
from rasa_ojl.simulation.slots.dialogue import Scenario
from rasa_ojl.simulation.slots.users import User
from rasa_ojl.store import versions
from rasa_ojl.store.database import Database
from tests.learning.kitchen import example
from tests.servers import Server, eventually


@pytest.fixture
def simulate(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OJL_DATABASE_URL", f"sqlite:///{tmp_path}/live.db")

    def run(*args):
        monkeypatch.setattr("sys.argv", ["rasa-ojl", "simulate", "slots", *args])
        main()

    return run


def test_a_run_on_ones_own_data_writes_a_report_and_nothing_else(simulate, tmp_path):
    verbs, things = ("get", "buy", "I need", "bring"), ("fig", "oat", "rye", "pea", "yam", "nut")
    lines = [
        f"  - {verb} [{thing}](food) for [{day}](day)"
        for verb in verbs
        for thing in things
        for day in ("monday", "easter", "tonight")
    ]
    (tmp_path / "nlu.yml").write_text("nlu:\n- intent: ask\n  examples: |\n  " + "\n  ".join(lines))
    simulate("--nlu", "nlu.yml", "--encoder", "none", "--noise", "0.2", "leave=0.1", "--out", "out")
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert {"gap_recovered", "forgetting", "clicks", "fine_tunes"} <= report["summary"].keys()
    assert report["settings"]["noise"] == {"wrong": 0.2, "leave": 0.1, "overlook": 0, "collude": 0}
    curve = report["curves"]["f1_weighted"]["RPM"]["y"]
    assert len(curve) == report["settings"]["dialogues"] + 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["nlu.yml", "out"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--nlu", "nowhere"], "Cannot read nowhere"),
        (["--nlu", "nowhere", "--completion"], "--completion is for the built-in data"),
        (["--initial-share", "0"], "--initial-share is for your own data"),
        (["--noise", "lazy=0.1"], "'lazy' is not one of"),
        (["--noise", "20%"], "write it as 0.2"),
    ],
)
def test_bad_options_are_named(simulate, capsys, args, cause):
    with pytest.raises(SystemExit) as stop:
        simulate(*args)
    assert stop.value.code and cause in f"{stop.value.code}{capsys.readouterr().err}"


DIALOGUES = [
    ("ann", "I want a [cake](recipe_type) without [eggs](negative_ingredient)"),
    ("ann", "I want a [cake](recipe_type) with [hogmanay](event)"),
    ("ann", "I want a [tart](recipe_type) with [hogmanay](event)"),
    ("bob", "I want a [pie](recipe_type) with [hogmanay](event)"),
    ("cy", "I want a [soup](recipe_type) with [hogmanay](event)"),
    ("dee", "I want a [salad](recipe_type) with [hogmanay](event)"),
    ("dee", "I want a recipe for [soup](recipe_type) starring [garlic](negative_ingredient)"),
    ("eve", "I want a recipe for [soup](recipe_type) starring [garlic](ingredient)"),
    # Unknown words where another type is likelier, so that the user has to click.
    ("gil", "I want a [cake](recipe_type) with [songkran](event)"),
    ("hal", "I want a [soup](recipe_type) with [blorvy](other_category)"),
    ("ida", "I want a [zundle](ingredient)"),
]


def test_the_simulator_agrees_with_a_real_server(starter):
    folder = starter("cooking")
    with Server(folder) as server:
        path = folder / ".ojl/ojl.db"
        with Database(f"sqlite:///{path}").read() as connection:
            base = eventually(lambda: versions.serving(connection, versions.SLOTS), 120)
            files = versions.load(connection, base)

        def reading(sender):
            return spans_of(server.tracker(sender)["latest_message"]["entities"], None)

        with Assistant.temporary(files, Config()) as assistant:
            scenario, played = Scenario(assistant, "I want a recipe with", Random(0)), []
            for number, (sender, annotated) in enumerate(DIALOGUES):
                user = User(sender, example(annotated))
                played.append(dialogue := scenario.play(user, str(number)))
                server.send(sender, user.request.text)
                assert reading(sender) == dialogue.heard.spans
                if dialogue.rephrase:
                    replies = server.send(sender, dialogue.rephrase)
                    if dialogue.click:
                        buttons = replies[0]["buttons"]
                        server.send(sender, *(b["payload"] for b in buttons if _is(b, dialogue)))
                    assert reading(sender) == (dialogue.corrected or dialogue.heard).spans
                if dialogue.corrected and not user.accepts(dialogue.corrected):
                    server.send(sender, "That's wrong.")
                server.send(sender, "thanks")
                eventually(lambda: _lessons(path) == _lessons(assistant.store.path), 60)
    assert any(each.click for each in played) and not all(each.rephrase for each in played)
    assert any(each.corrected and not each.click for each in played)


def _is(button, dialogue):
    return f'"{dialogue.click}"' in button["payload"]


def _lessons(path):
    with closing(sqlite3.connect(path)) as store:
        query = "SELECT kind, text, status, concern FROM ojl_lessons WHERE status != 'erased'"
        return set(store.execute(query))
