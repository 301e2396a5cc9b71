"""Finds the faults in an assistant's set-up that Rasa lets pass."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rasa_ojl.cli.adoption import components as kinds
from rasa_ojl.cli.adoption import template
from rasa_ojl.cli.adoption.assistant import Assistant
from rasa_ojl.cli.adoption.channels import pushes
from rasa_ojl.cli.adoption.components import Lineup, class_named
from rasa_ojl.cli.adoption.plan import CHANNEL, STORE, check_spelling, imports_our_actions, is_ours
from rasa_ojl.errors import OjlError
from rasa_ojl.learning.config import load_config
from rasa_ojl.learning.dialogue import COMPLAIN
from rasa_ojl.learning.status import status
from rasa_ojl.store.database import Database

ERROR, WARNING = "error", "warning"
_ADD = "Run `rasa ojl add`."
_STORES = ("sql", "redis", "mongod", "dynamo")
_NAMED = 8


@dataclass(frozen=True)
class Finding:
    """An error keeps the assistant from learning, or loses data. A warning may be intended."""

    level: str
    check: str
    problem: str
    remedy: str


Found = Iterator[tuple[str, str, str]]


def examine(assistant: Assistant) -> list[Finding]:
    """Errors first. A file that cannot be read is a finding, and the other checks go on."""
    findings: dict[str, Finding] = {}
    for name, check in _CHECKS.items():
        try:
            for level, problem, remedy in check(assistant):
                findings.setdefault(problem, Finding(level, name, problem, remedy))
        except OjlError as error:
            problem, _, remedy = str(error).rpartition(". ")
            findings.setdefault(problem, Finding(ERROR, name, f"{problem}.", remedy))
    return sorted(findings.values(), key=lambda finding: finding.level)


def _listed(names: Iterable[str]) -> str:
    names = sorted(names)
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def _tracker_store(assistant: Assistant) -> Found:
    file = assistant.endpoints
    store = file.section("tracker_store", dict)
    if not is_ours(store.get("type"), STORE):
        check_spelling(file)
        yield ERROR, f"{file.path} does not use {STORE}, so nothing is learned.", _ADD
    else:
        if stray := store.keys() - {"type", "store"}:
            problem = f"{STORE} has no setting {_listed(stray)}."
            yield ERROR, problem, "Put the wrapped store's settings under `store`."
        store = store.get("store") if isinstance(store.get("store"), dict) else {}
    kind = os.path.expandvars(str(store.get("type") or "in_memory"))
    remedy = f"In {file.path}, make its type one of {', '.join(_STORES)}, or the path of a class."
    if "inmemory" in kind.lower().replace("_", ""):
        yield WARNING, "The tracker store is in memory: a restart loses every chat.", remedy
    elif kind.lower() not in _STORES and "${" not in kind and not class_named(kind):
        problem = f"There is no tracker store '{kind}'. Rasa's answer to that is one in memory."
        yield ERROR, problem, remedy


def _environment(assistant: Assistant) -> Found:
    for file in (assistant.config, assistant.endpoints, assistant.credentials):
        if unset := set(re.findall(r"\$\{(\w+)\}", str(file.data))) - os.environ.keys():
            problem = f"{file.path} uses {_listed(unset)}, which this shell does not set."
            yield WARNING, problem, "Set it where the assistant runs."


def _pipeline(assistant: Assistant) -> Found:
    pipeline, policies = (Lineup(assistant.config, key) for key in ("pipeline", "policies"))
    for lineup in (pipeline, policies):
        if broken := lineup.find(kinds.UNLOADABLE):
            yield ERROR, f"Cannot import {lineup.named(broken)}.", "Correct or install it."
    for level, lineup, name, loss in (
        (WARNING, pipeline, kinds.EXTRACTOR, "no correction is learned"),
        (WARNING, pipeline, kinds.SELECTOR, "no answer is learned"),
        (WARNING, pipeline, kinds.FALLBACK, "an unknown question is taken for some intent"),
        (ERROR, policies, "RulePolicy", "no rule is followed"),
        (ERROR, policies, kinds.POLICY, "repairs stop halfway and the bot talks over operators"),
    ):
        # Rasa's automatic choice has these two.
        automatic = not lineup.entries and name in (kinds.FALLBACK, "RulePolicy")
        if not automatic and not lineup.find(name):
            yield level, f"{assistant.config.path} has no {name}, so {loss}.", _ADD
    for ours, job in (
        (kinds.CLASSIFIER, kinds.INTENTS),
        (kinds.EXTRACTOR, kinds.ENTITIES),
        (kinds.SELECTOR, kinds.ANSWERS),
    ):
        for position in pipeline.find(ours)[-1:]:
            rivals = pipeline.find(job)
            if later := pipeline.named(i for i in rivals if i > position):
                problem = f"{later} competes with {ours} for {job}, and overrules what it learns."
                yield ERROR, problem, f"Remove it, or move it above {ours}."
            if earlier := pipeline.named(i for i in rivals if i < position):
                problem = f"{earlier} competes with {ours} for {job}; where they differ, ours wins."
                yield WARNING, problem, "Remove it, unless you need it for something else."
    for first, second in ((kinds.EXTRACTOR, kinds.SELECTOR), (kinds.CLASSIFIER, kinds.FALLBACK)):
        if max(pipeline.find(first), default=-1) > min(pipeline.find(second), default=1e9):
            yield ERROR, f"{second} runs before {first}, whose result it needs.", "Swap them."


def _domain(assistant: Assistant) -> Found:
    for section, names in template.missing_from_domain(assistant).items():
        yield ERROR, f"The domain lacks the {section} {_listed(names)}.", _ADD
    if undeclared := assistant.annotated_types - assistant.declared("entities"):
        problem = f"The domain lacks the entities {_listed(undeclared)}, which the data annotates."
        yield WARNING, problem, "List them under `entities`, or they will steer no dialogue."


def _data(assistant: Assistant) -> Found:
    if rules := [rule["steps"][0]["intent"] for rule in template.missing_rules(assistant)]:
        yield ERROR, f"There is no rule for {_listed(rules)}.", _ADD
    complaints = set(assistant.examples.get(COMPLAIN, ()))
    if not complaints:
        yield ERROR, f"{COMPLAIN} has no examples, so no complaint is recognised.", _ADD
    elif not assistant.is_english and complaints <= set(template.our_examples()[COMPLAIN]):
        problem = f"The language is '{assistant.language}', and {COMPLAIN} has English examples."
        yield WARNING, problem, "Translate them, and the utter_ojl_ responses."


def _actions(assistant: Assistant) -> Found:
    outcome = "so our actions run only under `rasa ojl run`"
    if not assistant.endpoints.section("action_endpoint", dict).get("url"):
        yield WARNING, f"{assistant.endpoints.path} has no action_endpoint, {outcome}.", _ADD
    if not imports_our_actions(assistant):
        problem = f"{assistant.actions.path} does not import rasa_ojl.actions, {outcome}."
        yield WARNING, problem, _ADD


def _channels(assistant: Assistant) -> Found:
    file = assistant.credentials
    others = [name for name in file.data if not is_ours(name, CHANNEL)]
    if len(others) == len(file.data):
        yield ERROR, f"{file.path} lacks {CHANNEL}: no console, and no reply is pushed.", _ADD
    for name in others:
        if (can_push := pushes(name)) is None:
            yield ERROR, f"There is no channel '{name}'.", f"Correct it in {file.path}."
        elif not can_push:
            yield (
                WARNING,
                f"The {name} channel cannot push: a reply waits for the user's next message.",
                "For live handoff, use a channel that can, such as socketio or callback.",
            )


def _learner(assistant: Assistant) -> Found:
    database, config = Database(), load_config()
    if not (database.exists and status(database, config)["learner_running"]):
        start = "rasa ojl run" if config.retraining.in_server else "rasa ojl worker"
        yield WARNING, "No learner is running, so no model is fine-tuned.", f"Start `{start}`."


_CHECKS: dict[str, Callable[[Assistant], Found]] = {
    "tracker_store": _tracker_store,
    "environment": _environment,
    "pipeline": _pipeline,
    "domain": _domain,
    "data": _data,
    "actions": _actions,
    "channels": _channels,
    "learner": _learner,
}
