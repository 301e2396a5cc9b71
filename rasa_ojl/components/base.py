"""What the three learning components share: settings, saving, loading and live versions."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.message import Message

from rasa_ojl.components.graphs import bypass_dask
from rasa_ojl.errors import OjlError
from rasa_ojl.features.encoder import encoder_from_files
from rasa_ojl.learning.live import Handle, Live
from rasa_ojl.learning.runtime import runtime
from rasa_ojl.records import Files
from rasa_ojl.settings import parse_settings
from rasa_ojl.store.lessons import ANONYMOUS

C = TypeVar("C", bound="LearningComponent")


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Rasa prints this kind of exception without a traceback."""
    try:
        yield
    except OjlError as error:
        raise InvalidConfigException(str(error)) from None


class LearningComponent(GraphComponent):
    MODEL: ClassVar[str]
    SETTINGS: ClassVar[type]
    _handle: Handle
    _live: Live | None

    def __init__(
        self,
        config: dict[str, Any],
        storage: ModelStorage,
        resource: Resource,
        context: ExecutionContext,
    ) -> None:
        self.settings: Any = self.read_settings(config)
        self._storage, self._resource = storage, resource
        provider = context.graph_schema.nodes.get("nlu_training_data_provider")
        self.language = (provider and provider.config.get("language")) or "en"

    @classmethod
    def read_settings(cls, config: dict[str, Any]) -> Any:
        # `rasa train --finetune` adds a key of its own.
        own = {name: value for name, value in config.items() if name != "finetuning_epoch_fraction"}
        with one_line_errors():
            return parse_settings(cls.SETTINGS, own, f"config.yml, {cls.__name__}")

    @classmethod
    def create(
        cls: type[C],
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> C:
        return cls(config, model_storage, resource, execution_context)

    @classmethod
    def load(
        cls: type[C],
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> C:
        component = cls(config, model_storage, resource, execution_context)
        if not execution_context.is_finetuning:
            with model_storage.read_from(resource) as folder, one_line_errors():
                files = {path.name: path.read_bytes() for path in folder.iterdir()}
                # Each component has saved the encoder, and one copy in memory will do.
                encoder = encoder_from_files(files)
                files |= encoder.files
                component._handle, component._live = runtime().attach(cls.MODEL, files)
            bypass_dask(LearningComponent)
        return component

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str | None:
        """Rasa's cache looks at a component's own class alone, and would miss an upgrade."""
        return _source_digest()

    def save(self, files: Files) -> Resource:
        with self._storage.write_to(self._resource) as folder:
            for name, data in files.items():
                (folder / name).write_bytes(data)
        return self._resource

    @contextmanager
    def current(self, message: Message) -> Iterator[Any]:
        """The serving version, with every lesson that was committed before this message."""
        if self._live is None:
            yield self._handle.served
            return
        self._live.sync(message.get("message_id"))
        with self._live.lock:
            yield self._handle.served


def spoken(messages: list[Message]) -> list[Message]:
    """Leaves out `/intent` payloads, which Rasa parses itself."""
    return [m for m in messages if m.get("text") and not m.get("text").lstrip().startswith("/")]


def sender_of(tracker: DialogueStateTracker | None) -> str:
    return tracker.sender_id if tracker else ANONYMOUS


@cache
def _source_digest() -> str:
    paths = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
