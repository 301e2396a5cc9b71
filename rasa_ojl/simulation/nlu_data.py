"""Reads the NLU data that `--nlu` names, as `rasa train` would."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from rasa_ojl.errors import DataError

if TYPE_CHECKING:
    from rasa.shared.nlu.training_data.training_data import TrainingData

_REMEDY = "Give --nlu a YAML or JSON file of Rasa NLU data, or a folder that holds some."


def load_nlu(path: str | Path) -> "TrainingData":
    """A folder's other files, such as stories, are passed over."""
    path = Path(path)
    try:
        path.stat()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}. {_REMEDY}") from error
    # Importing Rasa takes seconds, which a mistyped path should not wait for.
    from rasa.shared.data import get_data_files
    from rasa.shared.nlu.training_data.training_data import TrainingData

    files = get_data_files(str(path), lambda _: True) if path.is_dir() else [str(path)]
    found = [data for file in files if (data := read_nlu_file(Path(file))) is not None]
    merged = TrainingData().merge(*found)
    if not merged.nlu_examples:
        raise DataError(f"{path} holds no NLU examples that Rasa can read. {_REMEDY}")
    return merged


def read_nlu_file(file: Path) -> "TrainingData | None":
    from rasa.shared.data import is_nlu_file
    from rasa.shared.nlu.training_data.loading import load_data

    try:
        if is_nlu_file(str(file)):
            return load_data(str(file))
        # Rasa passes over damaged JSON, which would leave its examples out unannounced.
        if file.suffix == ".json":
            json.loads(file.read_text("utf-8"))
    except Exception as error:
        # Rasa's readers raise many types, with messages of many lines.
        cause = " ".join(str(error).split())[:400].rstrip(".") or type(error).__name__
        raise DataError(
            f"Cannot read {file}: {cause}. Correct it, and save it as UTF-8."
        ) from error
    return None
