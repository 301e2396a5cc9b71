"""Trains a pipeline with the real `rasa train nlu`, and parses with the model that it made."""

import asyncio
import json
import logging
import os
import resource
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


@dataclass(frozen=True)
class Trained:
    """A loaded model, and what its whole training process took."""

    agent: Any
    seconds: float
    cpu_seconds: float

    def parse(self, text: str, metadata: Mapping[str, Any] | None = None) -> tuple[dict, float]:
        """The parse, and its CPU time in seconds, which a busy machine does not stretch."""
        from rasa.core.channels import UserMessage

        async def timed() -> tuple[dict, float]:
            began = time.process_time()
            parsed = await self.agent.processor.parse_message(UserMessage(text, metadata=metadata))
            return parsed, time.process_time() - began

        return asyncio.run(timed())


def read_examples(path: Path) -> list[dict[str, Any]]:
    """The examples of a file in Rasa's JSON training format."""
    return json.loads(path.read_text())["rasa_nlu_data"]["common_examples"]


def train_nlu(pipeline: Pipeline, data: Path, language: str = "en") -> Trained:
    """Trains in a new folder, so that nothing comes from Rasa's cache."""
    from rasa.core.agent import Agent
    from rasa.utils.log_utils import configure_structlog

    # Left as it is, Rasa prints every parse.
    configure_structlog(logging.WARNING)

    with tempfile.TemporaryDirectory() as folder:
        config = {"recipe": "default.v1", "language": language, "pipeline": pipeline}
        Path(folder, "config.yml").write_text(json.dumps(config | {"assistant_id": "benchmark"}))
        command = [sys.executable, "-m", "rasa", "train", "nlu", "--nlu", str(data.resolve())]
        # A pipeline may name components from this checkout.
        env = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
        began, cpu_before = time.perf_counter(), _children_cpu()
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
        seconds, cpu_seconds = time.perf_counter() - began, _children_cpu() - cpu_before
        if done.returncode:
            sys.exit(f"`rasa train nlu` failed on {data}:\n{done.stdout}{done.stderr}")
        return Trained(Agent.load(str(Path(folder, "models"))), seconds, cpu_seconds)


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
