"""Writes lessons as Rasa training data, and reads that back the way `rasa train` will."""

import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import regex
from rasa.core.nlg.interpolator import interpolate_text
from rasa.shared.core.domain import Domain
from rasa.shared.nlu.training_data.formats.rasa_yaml import RasaYAMLReader
from rasa.shared.utils.io import dump_obj_as_yaml_to_string, read_yaml
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from rasa_ojl.cli.adoption.document import dumped
from rasa_ojl.cli.adoption.files import EXPORT_HEADER, TextFile
from rasa_ojl.errors import DataError
from rasa_ojl.learning.entities import spans_of
from rasa_ojl.learning.exported import UNANNOTATED, is_unannotated
from rasa_ojl.records import Span

EXAMPLE, MENTION, ANSWER = "example", "mention", "answer"

# Whether Rasa can load these depends on the rest of the file: it unescapes \u in ASCII files.
_TREACHEROUS = regex.compile(r"\\[uU]|[\p{Cs}\p{Zl}\p{Zp}\p{Cc}--\n]", regex.V1)
_CHECKED_AT_ONCE = 256


class Entry(NamedTuple):
    """An example of an intent, an element of a lookup table, or a response."""

    kind: str
    name: str
    text: str
    spans: tuple[Span, ...] | None = None
    """None where nobody has said which concepts the text holds."""
    requested: tuple[str, ...] = ()


def render(entries: Iterable[Entry]) -> str:
    """Sorted, so that one export differs little from the last."""
    blocks: dict[tuple, list[str]] = {}
    responses = {}
    for entry in sorted(entries, key=lambda e: (e.kind, e.name, e.text, repr(e))):
        if entry.kind == ANSWER:
            # Rasa reads single braces as slots.
            text = entry.text.replace("{", "{{").replace("}", "}}")
            responses[entry.name] = [{"text": DoubleQuotedScalarString(text)}]
        else:
            head = entry.kind, entry.name, entry.requested, entry.spans is None
            blocks.setdefault(head, []).append(f"- {_annotated(entry)}\n")
    nlu = []
    for (kind, name, requested, bare), lines in blocks.items():
        block: dict[str, Any] = {"intent" if kind == EXAMPLE else "lookup": name}
        if kind == EXAMPLE and (bare or requested):
            block["metadata"] = {UNANNOTATED: True} if bare else {"requested_slots": [*requested]}
        nlu.append(block | {"examples": LiteralScalarString("".join(lines))})
    sections = {"version": DoubleQuotedScalarString("3.1"), "nlu": nlu}
    return f"{EXPORT_HEADER}\n" + dumped(sections | ({"responses": responses} if responses else {}))


def _annotated(entry: Entry) -> str:
    text = entry.text
    for span in reversed(entry.spans or ()):
        details = {"entity": span.type, "role": span.role, "group": span.group}
        given = {name: value for name, value in details.items() if value}
        label = json.dumps(given, ensure_ascii=False) if len(given) > 1 else f"({span.type})"
        text = f"{text[: span.start]}[{span.of(text)}]{label}{text[span.end :]}"
    return text


def read(text: str) -> set[Entry]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        data = RasaYAMLReader().reads(text)
    entries = {
        Entry(MENTION, table["name"], element)
        for table in data.lookup_tables
        for element in table["elements"]
    }
    for message in data.training_examples:
        metadata = (message.get("metadata") or {}).get("intent") or {}
        spans = spans_of(message.get("entities") or (), None)
        known = None if is_unannotated(message.get("metadata")) and not spans else spans
        requested = tuple(metadata.get("requested_slots", ()))
        entries.add(
            Entry(EXAMPLE, message.get_full_intent(), message.get("text"), known, requested)
        )
    # A response is also written into the trained model, and then filled in when it is sent.
    saved = dump_obj_as_yaml_to_string(Domain.get_responses_with_multilines(data.responses))
    for name, variants in read_yaml(saved).items():
        entries.add(Entry(ANSWER, name, interpolate_text(variants[0]["text"], {})))
    return entries


def of_export(file: TextFile) -> set[Entry]:
    """What an earlier export holds."""
    try:
        return read(file.text) if file.text else set()
    except Exception:
        raise DataError(f"Rasa cannot read {file.path}. Restore it, or delete it.") from None


def unreadable(entries: Sequence[Entry]) -> Iterator[Entry]:
    """The entries that Rasa would refuse, or read as something else."""
    safe = []
    for entry in entries:
        if _TREACHEROUS.search(entry.text):
            yield entry
        else:
            safe.append(entry)
    for start in range(0, len(safe), _CHECKED_AT_ONCE):
        yield from _culprits(safe[start : start + _CHECKED_AT_ONCE])


def _culprits(entries: Sequence[Entry]) -> list[Entry]:
    try:
        found = read(render(entries))
    except Exception:
        # Rasa's readers raise many types, and none names the entry: halve until it is found.
        half = len(entries) // 2
        return _culprits(entries[:half]) + _culprits(entries[half:]) if half else list(entries)
    return [entry for entry in entries if entry not in found]
