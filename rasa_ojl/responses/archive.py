"""Saves the parts of a responder as one JSON file and one safetensors file."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy

from rasa_ojl.errors import ModelError
from rasa_ojl.records import Files

State = dict[str, Any]
"""Arrays and JSON values by name."""

FORMAT = 1
_JSON, _ARRAYS = "responder.json", "responder.safetensors"


def pack(parts: Mapping[str, State]) -> Files:
    values: dict[str, State] = {part: {} for part in parts}
    arrays = {}
    for part, state in parts.items():
        for name, value in state.items():
            if isinstance(value, np.ndarray):
                arrays[f"{part}.{name}"] = np.ascontiguousarray(value)
            else:
                values[part][name] = value
    return {
        _JSON: json.dumps({"format": FORMAT, "parts": values}, sort_keys=True).encode(),
        _ARRAYS: safetensors.numpy.save(arrays),
    }


def unpack(files: Files) -> dict[str, State]:
    saved = json.loads(files[_JSON])
    if saved["format"] > FORMAT:
        raise ModelError(
            f"The saved responder has format {saved['format']}, and this release reads up to "
            f"{FORMAT}. Upgrade rasa-ojl, or run `rasa train` again."
        )
    parts = saved["parts"]
    for path, array in safetensors.numpy.load(files[_ARRAYS]).items():
        part, _, name = path.partition(".")
        parts.setdefault(part, {})[name] = array
    return parts
