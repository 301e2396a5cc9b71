"""A Rasa plugin that makes an assistant learn on the job."""

from importlib import import_module
from typing import Any

# Loaded on first use: both import most of Rasa.
_LAZY = {"LearningTrackerStore": "server.tracker_store", "OjlChannel": "server.channel"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
