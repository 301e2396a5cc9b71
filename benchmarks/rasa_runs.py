"""Trains a pipeline with the real `rasa train nlu`, and parses with the model that it made."""

import asyncio
import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

Pipeline = Sequence[Mapping[str, Any]]
WHOLE_ENTITIES = {"split_entities_by_comma": False}
"""By default Rasa's extractors cut "May 18, 2018" in two, which costs them up to 8 points of F1."""


@dataclass(frozen=True)
class Trained:
    """A loaded model, and what its whole training process took."""

    agent: Any
    seconds: float

    def parse(self, text: str, metadata: Mapping[str, Any] | None = None) -> tuple[dict, float]:
        """The parse, and the seconds that it took."""
        from rasa.core.channels import UserMessage

        async def timed() -> tuple[dict, float]:
            began = time.perf_counter()
            parsed = await self.agent.processor.parse_message(UserMessage(text, metadata=metadata))
            return parsed, time.perf_counter() - began

        return asyncio.run(timed())


def read_examples(path: Path) -> list[dict[str, Any]]:
    """The examples of a file in Rasa's JSON training format."""
    return json.loads(path.read_text())["rasa_nlu_data"]["common_examples"]


def load(folder: Path, **parts: Any) -> Any:
    """The agent of the latest model in an assistant's folder."""
    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    # Left as it is, Rasa prints every parse.
    configure_structlog(logging.WARNING)
    return Agent.load(str(folder / "models"), **parts)


def train_nlu(pipeline: Pipeline, data: Path, language: str = "en") -> Trained:
    """Trains in a new folder, so that nothing comes from Rasa's cache."""
    with tempfile.TemporaryDirectory() as folder:
        config = {"recipe": "default.v1", "language": language, "pipeline": pipeline}
        Path(folder, "config.yml").write_text(json.dumps(config | {"assistant_id": "benchmark"}))
        command = [sys.executable, "-m", "rasa", "train", "nlu", "--nlu", str(data.resolve())]
        # A pipeline may name components from this checkout.
        env = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
        began = time.perf_counter()
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode:
            sys.exit(f"`rasa train nlu` failed on {data}:\n{done.stdout}{done.stderr}")
        return Trained(load(Path(folder)), seconds)
