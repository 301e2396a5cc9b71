import shutil
import time
from pathlib import Path

import pytest

from rasa_ojl.cli.adoption import channels
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import state
from tests.adoption.commands import copy_diner, edit, ojl, ojl_json

MAPPER = "- name: EntitySynonymMapper"


@pytest.fixture(scope="module")
def added(tmp_path_factory):
    folder = copy_diner(tmp_path_factory.mktemp("added"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        ojl("add", "--yes")
    edit(folder / "credentials.yml", "rest:", "socketio:")
    return folder


@pytest.fixture(autouse=True)
def healthy(added, diner):
    shutil.copytree(added, diner, dirs_exist_ok=True)
    learner_seen(time.time())


def learner_seen(moment):
    with Database().write() as write:
        write.update(state, learner_seen_at=moment)


def test_a_healthy_assistant_has_no_findings():
    assert ojl("doctor") == "No problems found.\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "level", "problem"),
    [
        ("endpoints.yml", "type: SQL", "type: mongo", "error", "no tracker store 'mongo'"),
        ("endpoints.yml", "type: SQL", "type: InMemoryTrackerStore", "warning", "in memory"),
        ("endpoints.yml", "Learning", "Lerning", "error", "nothing is learned"),
        ("endpoints.yml", "    store:", "    url: x\n    store:", "error", "no setting url"),
        ("endpoints.yml", "DINER_DB", "NOT_SET", "warning", "NOT_SET"),
        ("endpoints.yml", "action_endpoint", "other", "warning", "no action_endpoint"),
        ("config.yml", MAPPER, "- name: CRFEntityExtractor", "error", "CRFEntityExtractor comp"),
        ("config.yml", "FallbackClassifier", "ResponseSelector", "error", "for answers"),
        ("config.yml", "WhitespaceTokenizer", "RegexEntityExtractor", "warning", "ours wins"),
        ("config.yml", "WhitespaceTokenizer", "FallbackClassifier", "error", "runs before"),
        ("config.yml", MAPPER, "- name: no_such.Thing", "error", "Cannot import no_such.Thing"),
        ("config.yml", "RulePolicy", "TEDPolicy", "error", "no RulePolicy"),
        ("domain.yml", "action_ojl_relay", "action_other", "error", "actions action_ojl_relay"),
        ("domain.yml", "- ojl_type\n", "", "error", "entities ojl_type"),
        ("domain.yml", "- city\n", "", "warning", "entities city"),
        ("domain.yml", "utter_ojl_noted", "utter_noted", "error", "responses utter_ojl_noted"),
        ("data/ojl_rules.yml", "ojl_question", "deny", "error", "no rule for ojl_question"),
        ("data/ojl_nlu.yml", "ojl_complain", "deny", "error", "no examples"),
        ("data/rules.yml", "rules:", "rules: [", "error", "data/rules.yml, line"),
        ("actions/__init__.py", "import", "# import", "warning", "does not import"),
        ("credentials.yml", "socketio", "rest", "warning", "rest channel cannot push"),
        ("credentials.yml", "socketio", "sockets", "error", "no channel 'sockets'"),
        ("credentials.yml", "rasa_ojl.OjlChannel:", "", "error", "no console"),
    ],
)
def test_each_fault_is_found_with_a_remedy(name, old, new, level, problem):
    edit(name, old, new)
    first = ojl_json("doctor")[0]
    assert (first["level"], problem in first["problem"]) == (level, True), first
    if "ojl add" in first["remedy"] and new != "deny":
        ojl("add", "--yes")
        assert ojl_json("doctor") == []
    assert first["remedy"]


def test_a_learner_that_has_stopped():
    learner_seen(time.time() - 3600)
    assert "No learner is running" in ojl("doctor")


def test_an_error_fails_the_command():
    Path("ojl.yml").write_text("sharin: {}\n")
    assert ojl("doctor").endswith("Did you mean 'sharing'?\nexit 1")


def test_the_list_of_channels_is_rasas_own():
    from rasa.core.channels import BUILTIN_CHANNELS

    by_path = {
        name: channels.pushes(f"{each.__module__}.{each.__name__}")
        for name, each in BUILTIN_CHANNELS.items()
    }
    assert by_path == channels.BUILT_IN
