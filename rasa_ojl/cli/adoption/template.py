"""What the plugin needs of an assistant, as the starter's template has it."""

from typing import Any

from rasa_ojl.bundle import bundled
from rasa_ojl.cli.adoption.assistant import Assistant
from rasa_ojl.cli.starter import yaml

NLU, RULES = "ojl_nlu.yml", "ojl_rules.yml"


def template(name: str) -> Any:
    return yaml().load(bundled("project_template") / name)


def our_examples() -> dict[str, list[str]]:
    return {
        block["intent"]: [line[1:].strip() for line in block["examples"].splitlines()]
        for block in template(f"plugin/data/{NLU}")["nlu"]
    }


def missing_from_domain(assistant: Assistant) -> dict[str, Any]:
    """By section: a list of names, or for responses a dict."""
    missing: dict[str, Any] = {}
    for section, ours in template("plugin/domain.yml").items():
        if section != "version":
            declared = assistant.declared(section)
            names = [name for name in ours if name not in declared]
            missing[section] = {n: ours[n] for n in names} if isinstance(ours, dict) else names
    return {section: items for section, items in missing.items() if items}


def missing_rules(assistant: Assistant) -> list[Any]:
    """An intent of ours that the assistant has given a rule of its own needs no other."""
    ruled = assistant.intents_in("rules")
    rules = template(f"plugin/data/{RULES}")["rules"]
    return [rule for rule in rules if rule["steps"][0]["intent"] not in ruled]
