"""Works out every edit that `add` makes, without writing any."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from rasa_ojl.cli.adoption import examples, template
from rasa_ojl.cli.adoption.assistant import Assistant
from rasa_ojl.cli.adoption.document import Document
from rasa_ojl.cli.adoption.files import TextFile
from rasa_ojl.cli.adoption.pipeline import edit_config
from rasa_ojl.errors import SettingError
from rasa_ojl.learning.dialogue import HANDOFF, REQUEST_HUMAN
from rasa_ojl.learning.kinds import QUESTION_INTENT

STORE, CHANNEL = "rasa_ojl.LearningTrackerStore", "rasa_ojl.OjlChannel"
_IMPORT = re.compile(
    r"^\ufeff?\s*(import|from) rasa_ojl(\.actions| import actions)\b", re.MULTILINE
)


@dataclass(frozen=True)
class Plan:
    files: list[TextFile]
    notes: list[str]


def plan(assistant: Assistant, replace_diet: bool) -> Plan:
    domain, data = assistant.path("domain"), assistant.path("data")
    missing = template.missing_from_domain(assistant)
    domain_file = Document(domain / "ojl.yml") if domain.is_dir() else assistant.domain_files[0]
    nlu, rules = Document(data / template.NLU), Document(data / template.RULES)
    notes = [*edit_config(assistant, replace_diet), *_add_examples(assistant, nlu)]
    for section, items in missing.items():
        _extend(domain_file, section, items)
    _extend(rules, "rules", template.missing_rules(assistant))
    notes += [*_edit_endpoints(assistant.endpoints), *_edit_actions(assistant)]
    _edit_credentials(assistant.credentials)
    if not assistant.is_english and (missing or nlu.changed):
        notes.append(
            f"Our examples and responses are in English, and your language is "
            f"'{assistant.language}'. Translate {nlu.path}, and the utter_ojl_ responses in "
            f"{domain_file.path}: until then a complaint is not recognised."
        )
    files = [assistant.config, domain_file, nlu, rules]
    wiring = [assistant.endpoints, assistant.credentials, assistant.actions]
    return Plan([file for file in (*files, *wiring) if file.changed], notes)


def is_ours(name: Any, public: str) -> bool:
    """By its public name, or by the path of its module."""
    parts = str(name).split(".")
    return f"{parts[0]}.{parts[-1]}" == public


def check_spelling(endpoints: Document) -> None:
    """For a store that is not ours: a misspelling of ours has to be corrected, not wrapped."""
    kind = str(endpoints.section("tracker_store", dict).get("type"))
    if kind.startswith("rasa_ojl."):
        raise SettingError(
            f"There is no tracker store {kind}, so Rasa uses one in memory and nothing is learned. "
            f"Write {STORE} in {endpoints.path}."
        )


def imports_our_actions(assistant: Assistant) -> bool:
    first = assistant.actions.path
    modules = first.parent.rglob("*.py") if first.name == "__init__.py" else [first]
    return any(_IMPORT.search(path.read_text("utf-8", "replace")) for path in modules)


def _extend(file: Document, section: str, items: Any) -> None:
    if items and not file.data:
        file.add_key("version", DoubleQuotedScalarString("3.1"))
    file.insert(section, items)


def _add_examples(assistant: Assistant, file: Document) -> Iterator[str]:
    ours = template.our_examples()
    theirs = {intent: texts for intent, texts in assistant.examples.items() if intent not in ours}
    wanted = examples.without_repeats(ours, theirs)
    wanted = {intent: texts for intent, texts in wanted.items() if intent not in assistant.examples}
    if REQUEST_HUMAN in wanted and (twin := examples.own_handoff_intent(ours, theirs)):
        del wanted[REQUEST_HUMAN]
        if wanted:
            yield (
                f"Asking for a person stays with your intent '{twin}'. To send those chats to "
                f"the inbox, make {HANDOFF} the action of its rule."
            )
    if QUESTION_INTENT in wanted and assistant.is_english:
        distinct = examples.unlike(wanted[QUESTION_INTENT], theirs)
        if distinct is None:
            yield (
                "The English encoder could not be downloaded. Training needs it, or an `encoder:` "
                f"setting on our components. Also take from {QUESTION_INTENT} in {file.path} any "
                "question that an intent of yours answers."
            )
        else:
            wanted[QUESTION_INTENT] = distinct
    blocks = [
        {"intent": intent, "examples": LiteralScalarString("".join(f"- {t}\n" for t in texts))}
        for intent, texts in wanted.items()
        if texts
    ]
    _extend(file, "nlu", blocks)


def _edit_endpoints(file: Document) -> Iterator[str]:
    starter = template.template("common/endpoints.yml")
    if not file.section("action_endpoint", dict):
        file.insert("action_endpoint", dict(starter["action_endpoint"]))
    store = file.section("tracker_store", dict)
    if not store:
        file.insert("tracker_store", dict(starter["tracker_store"]))
        kept = starter["tracker_store"]["store"]["db"]
        yield f"Conversations were kept in memory. They now go to {kept}, and survive a restart."
    elif not is_ours(store.get("type"), STORE):
        check_spelling(file)
        file.wrap("tracker_store", {"type": STORE}, under="store")


def _edit_credentials(file: Document) -> None:
    # Rasa opens the REST channel by itself only while no other is named.
    if not file.data:
        file.add_key("rest", None)
    if not any(is_ours(name, CHANNEL) for name in file.data):
        file.add_key(CHANNEL, None, comment="Serves /ojl and pushes operators' replies.")


def _edit_actions(assistant: Assistant) -> Iterator[str]:
    file = assistant.actions
    if not imports_our_actions(assistant):
        file.text = file.appended(
            "# Turns on rasa-ojl's actions.\nimport rasa_ojl.actions  # noqa: E402, F401\n"
        )
        yield (
            f"{file.path} now imports our actions. An action server that runs elsewhere "
            "needs rasa-ojl installed, and the same OJL_DATABASE_URL as Rasa."
        )
