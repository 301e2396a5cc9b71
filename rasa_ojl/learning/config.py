"""Run-time settings, from the optional `ojl.yml` in the assistant's folder."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML, YAMLError

from rasa_ojl.errors import SettingError
from rasa_ojl.settings import parse_settings
from rasa_ojl.slots.replay import Replay

CONFIG_FILE = Path("ojl.yml")


def _positive(default: float) -> Any:
    return field(default=default, metadata={"gt": 0})


@dataclass(frozen=True)
class Sharing:
    by_vote: bool = True
    votes: int = _positive(3)
    max_per_hour: int = _positive(200)
    leaving_intents: tuple[str, ...] = ("goodbye", "bye", "deny", "stop", "out_of_scope")
    """Saying one of these after an interpretation does not confirm it."""


@dataclass(frozen=True)
class Retraining:
    in_server: bool = True
    mentions: int = _positive(20)
    patterns: int = _positive(50)
    examples: int = _positive(100)
    questions: int = _positive(200)
    growth: float = field(default=0.25, metadata={"ge": 0, "le": 1000})
    """The tagger's thresholds are at least this share of the lessons that it has already seen."""
    generated: int = _positive(1000)
    replay: Replay = "rpm"

    @property
    def snapshot_growth(self) -> float:
        """`growth` for the responders, whose snapshots take longer the more lessons they hold."""
        return self.growth / 25


@dataclass(frozen=True)
class Handoff:
    wait_seconds: float = _positive(180)
    hold_seconds: float = _positive(1800)
    webhook_url: str | None = field(default=None, metadata={"regex": "^https?://"})


@dataclass(frozen=True)
class Limits:
    lessons_per_sender: int = _positive(1000)
    """In any 24 hours."""
    open_tickets: int = _positive(20_000)
    open_tickets_per_sender: int = _positive(20)
    request_bytes: int = _positive(256_000)
    """Of a request to a channel's webhook, or to `/ojl`."""


@dataclass(frozen=True)
class Retention:
    ticket_days: float = _positive(90)
    lesson_days: float = _positive(90)
    version_days: float = _positive(30)
    versions: int = _positive(10)


@dataclass(frozen=True)
class Config:
    sharing: Sharing = Sharing()
    retraining: Retraining = Retraining()
    handoff: Handoff = Handoff()
    limits: Limits = Limits()
    retention: Retention = Retention()
    chat_page: Literal["local", "public", "off"] = "local"


def load_config(path: Path = CONFIG_FILE) -> Config:
    if not path.exists():
        return Config()
    try:
        values = YAML(typ="safe").load(path)
    except OSError as error:
        raise SettingError(f"Cannot read {path} ({error.strerror}). Make it readable.") from None
    except (YAMLError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise SettingError(f"{path} is not valid YAML: {cause}. Correct it.") from None
    return parse_settings(Config, values, str(path))
