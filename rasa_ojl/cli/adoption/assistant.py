"""Reads an assistant's files, finding them as Rasa does."""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from os.path import relpath
from pathlib import Path
from typing import Any

from rasa.shared.data import get_data_files, is_likely_yaml_file
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_ojl.cli.adoption.document import Document
from rasa_ojl.cli.adoption.files import TextFile
from rasa_ojl.errors import SettingError
from rasa_ojl.records import base_type
from rasa_ojl.simulation.nlu_data import read_nlu_file

_DEFAULTS = {
    "config": ("config.yml", "config.yaml"),
    "domain": ("domain.yml", "domain.yaml", "domain"),
    "data": ("data",),
    "endpoints": ("endpoints.yml", "endpoints.yaml"),
    "credentials": ("credentials.yml", "credentials.yaml"),
}


@dataclass(frozen=True)
class Assistant:
    """Reads each file on first use. A file that is missing reads as an empty one."""

    args: argparse.Namespace

    def path(self, option: str) -> Path:
        if given := getattr(self.args, option, None):
            if not given.exists():
                raise SettingError(f"There is nothing at {given}. Correct --{option}.")
            return given
        usual = [Path(name) for name in _DEFAULTS[option]]
        return next((path for path in usual if path.exists()), usual[0])

    def check(self) -> None:
        """Refuses a folder that holds no assistant."""
        if not any(file.data for file in self.domain_files):
            raise SettingError(
                f"There is no domain at {self.path('domain')}. Go to the assistant's folder, "
                "or name its domain with --domain."
            )

    @cached_property
    def config(self) -> Document:
        return Document(self.path("config"))

    @cached_property
    def endpoints(self) -> Document:
        return Document(self.path("endpoints"), holds_secrets=True)

    @cached_property
    def credentials(self) -> Document:
        return Document(self.path("credentials"), holds_secrets=True)

    @cached_property
    def actions(self) -> TextFile:
        """The module that an action server imports first."""
        package = Path(*self.args.actions.split("."))
        module = package.with_suffix(".py")
        return TextFile(module if module.is_file() else package / "__init__.py")

    @cached_property
    def domain_files(self) -> list[Document]:
        path = self.path("domain")
        return _documents(path) if path.is_dir() else [Document(path)]

    @cached_property
    def data_files(self) -> list[Document]:
        path = self.path("data")
        if not path.is_dir():
            raise SettingError(f"There is no folder {path}. Name the training data's with --data.")
        return _documents(path)

    @cached_property
    def nlu_files(self) -> dict[Path, TrainingData]:
        paths = [Path(relpath(p)) for p in get_data_files(str(self.path("data")), lambda _: True)]
        # Training gives the same warnings, and here they would bury the result.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            found = {path: read_nlu_file(path) for path in paths}
        return {path: data for path, data in found.items() if data is not None}

    @property
    def own_nlu(self) -> list[TrainingData]:
        """Without what `export` has written."""
        return [data for path, data in self.nlu_files.items() if not TextFile(path).is_export]

    @cached_property
    def examples(self) -> dict[str, list[str]]:
        """The texts of the training examples, by intent."""
        found: dict[str, list[str]] = {}
        for data in self.nlu_files.values():
            for message in data.intent_examples:
                found.setdefault(message.get("intent"), []).append(message.get("text"))
        return found

    @property
    def annotated_types(self) -> set[str]:
        return {type_ for data in self.nlu_files.values() for type_ in data.entities}

    @property
    def base_types(self) -> set[str]:
        return set(map(base_type, self.annotated_types))

    @property
    def language(self) -> str:
        return str(self.config.data.get("language") or "en")

    @property
    def is_english(self) -> bool:
        return self.language.lower().startswith("en")

    def declared(self, section: str) -> set[str]:
        """The names in a section of the domain. Responses may also lie among the data."""
        if section == "responses":
            files = [*self.domain_files, *self.data_files]
            return {name for file in files for name in file.section(section, dict)}
        items = (item for file in self.domain_files for item in file.section(section, list))
        return {name for item in items for name in (item if isinstance(item, dict) else [item])}

    def intents_in(self, kind: str) -> set[str]:
        """The intents that occur in `rules` or in `stories`."""
        flows = (flow for file in self.data_files for flow in file.section(kind, list))
        return {intent for flow in flows for intent in _intents(flow)}


def _documents(folder: Path) -> list[Document]:
    return [Document(Path(relpath(p))) for p in get_data_files(str(folder), is_likely_yaml_file)]


def _intents(step: Any) -> Iterator[str]:
    if isinstance(step, dict):
        if "intent" in step:
            yield str(step["intent"])
        for each in step.get("steps") or step.get("or") or ():
            yield from _intents(each)
