import shutil
from importlib.resources import files
from pathlib import Path

import pytest

from rasa_ojl.cli.adoption import examples
from rasa_ojl.cli.adoption.template import our_examples
from rasa_ojl.cli.init import create
from rasa_ojl.errors import OjlError
from tests.adoption.commands import edit, load, ojl, ojl_json, snapshot

OURS = ["OnlineIntentClassifier", "BiLSTMEntityExtractor", "UncertaintyResponseSelector"]
CLASSIFIER, EXTRACTOR, SELECTOR = OURS
TOKENS, FALLBACK = "WhitespaceTokenizer", "FallbackClassifier"
pytestmark = pytest.mark.usefixtures("diner")


def names(key):
    return [entry["name"].rpartition(".")[2] for entry in load("config.yml")[key]]


def errors():
    return [finding for finding in ojl_json("doctor") if finding["level"] == "error"]


def test_it_keeps_every_line_and_changes_nothing_the_second_time():
    before = snapshot()
    shown = ojl("add", "--yes")
    after = snapshot()
    assert "+- name: rasa_ojl.components.OjlPolicy" in shown
    assert names("pipeline") == [TOKENS, *OURS[:2], "EntitySynonymMapper", SELECTOR, FALLBACK]
    for path, content in before.items():
        kept = iter(line.lstrip(b"# ") for line in after[path].splitlines())
        assert all(line.lstrip(b"# ") in kept for line in content.splitlines()), path
    store = {"type": "SQL", "dialect": "sqlite", "db": "${DINER_DB}"}
    assert load("endpoints.yml")["tracker_store"]["store"] == store
    assert list(load("credentials.yml")) == ["rest", "rasa_ojl.OjlChannel"]
    assert not errors()
    assert "Nothing to change" in ojl("add", "--yes")
    assert snapshot() == after


def test_its_own_intents_keep_their_messages():
    shown = ojl("add", "--yes")
    added = {b["intent"]: b["examples"].splitlines() for b in load("data/ojl_nlu.yml")["nlu"]}
    assert "ojl_request_human" not in added and "'talk_to_staff'" in shown
    assert "- that's wrong" in added["ojl_complain"]
    assert not {"- that didn't help", "- I meant"} & set(added["ojl_complain"])
    assert "- what's wrong with my bread?" in added["ojl_question"]
    assert not {"- when are you open?", "- how much does it cost?"} & set(added["ojl_question"])
    assert load("config.yml")["policies"][-1]["handoff_on_fallback"] == "false"


@pytest.mark.parametrize(
    ("name", "twin"),
    [("human_handoff", True), ("speakToAgent", True), ("check_human", False), ("agents", False)],
)
def test_a_handoff_intent_is_known_by_its_name(name, twin):
    assert bool(examples.own_handoff_intent(our_examples(), {name: ["hm"]})) == twin


@pytest.mark.parametrize(
    ("given", "flags", "expected"),
    [
        ("DIETClassifier", ["--keep-diet"], ["DIETClassifier", EXTRACTOR, SELECTOR, FALLBACK]),
        (
            f"DIETClassifier {FALLBACK} DucklingEntityExtractor",
            [],
            [CLASSIFIER, EXTRACTOR, FALLBACK, "DucklingEntityExtractor", SELECTOR],
        ),
        (
            "LogisticRegressionClassifier CRFEntityExtractor",
            [],
            ["LogisticRegressionClassifier", "CRFEntityExtractor", EXTRACTOR, SELECTOR, FALLBACK],
        ),
        (FALLBACK, [], [*OURS, FALLBACK]),
    ],
)
def test_other_components_stay(given, flags, expected):
    listed = "".join(f"  - name: {name}\n" for name in [TOKENS, *given.split()])
    Path("config.yml").write_text(f"pipeline:\n{listed}policies:\n  - name: TEDPolicy\n")
    ojl("add", "--yes", *flags)
    assert names("pipeline") == [TOKENS, *expected]
    assert names("policies") == ["TEDPolicy", "RulePolicy", "OjlPolicy"]
    assert "Nothing to change" in ojl("add", "--yes")


@pytest.mark.parametrize("empty", ["pipeline:\n", "pipeline: null\n"])
def test_the_assistant_of_rasa_init(tmp_path, monkeypatch, empty):
    monkeypatch.chdir(shutil.copytree(files("rasa") / "cli/initial_project", tmp_path / "init"))
    edit("config.yml", "pipeline:\n", empty)
    ojl("add", "--yes")
    assert names("pipeline") == [TOKENS, *OURS, "EntitySynonymMapper", FALLBACK]
    assert {"MemoizationPolicy", "TEDPolicy", "OjlPolicy"} < set(names("policies"))
    assert "handoff_on_fallback" not in load("config.yml")["policies"][-1]
    assert list(load("credentials.yml")) == ["rest", "rasa", "rasa_ojl.OjlChannel"]
    assert not errors()


def test_a_starter_needs_nothing(tmp_path, monkeypatch):
    create(tmp_path / "support", "support")
    monkeypatch.chdir(tmp_path / "support")
    assert "Nothing to change" in ojl("add", "--yes")


def test_a_domain_folder_gets_a_file_of_ours():
    from rasa.shared.core.domain import Domain

    Path("domain/core").mkdir(parents=True)
    own = Path("domain.yml").rename("domain/core/all.yml")
    edit(own, "responses:\n", "responses:\n  utter_ojl_noted:\n  - text: Noted.\n")
    before = own.read_bytes()
    assert "rasa train --domain domain" in ojl("add", "--yes")
    merged = Domain.load("domain")
    assert {"order", "ojl_complain"} <= set(merged.intents) and own.read_bytes() == before
    assert merged.responses["utter_ojl_noted"] == [{"text": "Noted."}]
    assert "Nothing to change" in ojl("add", "--yes")


def test_files_from_windows_stay_so():
    Path("actions.py").write_text('"""Ours."""')
    for path, content in snapshot().items():
        path.write_bytes(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"))
    ojl("add", "--yes")
    for name in ("config.yml", "domain.yml", "endpoints.yml"):
        content = Path(name).read_bytes()
        assert content.startswith(b"\xef\xbb\xbf") and b"\n" not in content.replace(b"\r\n", b"")
    compile(Path("actions.py").read_bytes(), "actions.py", "exec")
    assert "rasa_ojl.actions" in Path("actions.py").read_text() and not Path("actions").exists()
    assert not errors()


def test_secrets_are_not_shown_and_the_action_server_stays():
    Path("endpoints.yml").write_text(
        "action_endpoint:\n  url: http://actions.invalid/webhook\n"
        "tracker_store:\n  type: mongod\n"
        "  url: mongodb://me:hunter2@db.invalid\n  password: hunter2\n"
    )
    Path("credentials.yml").write_text("telegram:\n  access_token: hunter2\n")
    assert "hunter2" not in ojl("add", "--yes")
    assert load("endpoints.yml")["tracker_store"]["store"]["password"] == "hunter2"
    assert load("endpoints.yml")["action_endpoint"]["url"] == "http://actions.invalid/webhook"
    assert list(load("credentials.yml")) == ["telegram", "rasa_ojl.OjlChannel"]


def test_another_language_is_told_to_translate():
    edit("config.yml", "language: en", "language: de")
    assert "Translate data/ojl_nlu.yml" in ojl("add", "--yes")
    assert any("English" in finding["problem"] for finding in ojl_json("doctor"))


def test_it_asks_about_diet_and_then_before_writing(monkeypatch):
    before, asked = snapshot(), []
    monkeypatch.setattr("builtins.input", lambda question: asked.append(question) or "n")
    assert "# - name: DIETClassifier" not in ojl("add")
    assert "Replace DIETClassifier, ResponseSelector" in asked[0] and "Write" in asked[1]
    assert "# - name: DIETClassifier" in ojl("add", "--dry-run")
    assert snapshot() == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("config.yml", b"recipe: graph.v1\n", "graph.v1"),
        ("config.yml", b"pipeline: supervised_embeddings\n", "has to hold a list"),
        ("config.yml", b"pipeline:\n- DIETClassifier\n", "needs a `name`"),
        ("domain.yml", b"", "no domain"),
        ("credentials.yml", b"rest:\n\tx: 1\n", "credentials.yml, line 2"),
        ("endpoints.yml", "# caf\xe9\n".encode("cp1252"), "not UTF-8"),
        ("data/nlu.yml", b"nlu: 3\n", "Cannot read data/nlu.yml"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(name, content, message):
    Path(name).write_bytes(content)
    before = snapshot()
    with pytest.raises(OjlError, match=message):
        ojl("add", "--yes")
    assert snapshot() == before
