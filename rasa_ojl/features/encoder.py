"""The frozen encoder that the tagger, the intent classifier and the selector share."""

import hashlib
import os
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from rasa_ojl.errors import ModelError
from rasa_ojl.features import vectors
from rasa_ojl.features.interface import Encoder, Encoding
from rasa_ojl.features.transformer import OnnxEncoder
from rasa_ojl.records import Files
from rasa_ojl.text import tokenize

ENGLISH = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
_HUB_FILES = {"encoder.onnx": "onnx/model_quantized.onnx", "encoder.json": "tokenizer.json"}


class NoEncoder(Encoder):
    """`encoder: none`: vectors of no width, which leaves the hashed features."""

    width = 0

    def __init__(self) -> None:
        super().__init__({})

    def encode_one(self, text: str) -> Encoding:
        return Encoding(np.zeros((len(tokenize(text)), 0), np.float32), np.zeros(0, np.float32))


_loaded: "WeakValueDictionary[str, Encoder]" = WeakValueDictionary()


def encoder_from_files(files: Files) -> Encoder:
    """The encoder saved among `files`. Models that hold the same one get the same object."""
    own = {name: files[name] for name in sorted(files) if name.startswith("encoder.")}
    if not own:
        return NoEncoder()
    digest = "".join(hashlib.sha256(content).hexdigest() for content in own.values())
    kind = vectors.VectorEncoder if vectors.FILE in own else OnnxEncoder
    encoder = _loaded.get(digest) or kind(own)
    _loaded[digest], encoder.digest = encoder, digest
    return encoder


def load_encoder(name: str, language: str = "en") -> Encoder:
    """Resolves the `encoder` setting.

    It is `auto`, `none`, `spacy:<model or folder>`, a folder, or a hub `name[@revision]`.
    """
    if name == "auto":
        name = ENGLISH if language.lower().startswith("en") else "none"
    if name == "none":
        return NoEncoder()
    if name.startswith("spacy:"):
        return load_vectors(name.removeprefix("spacy:"))
    try:
        paths = {
            saved: Path(name, file) if Path(name).is_dir() else _download(name, file)
            for saved, file in _HUB_FILES.items()
        }
        return encoder_from_files({saved: path.read_bytes() for saved, path in paths.items()})
    except Exception as error:
        raise ModelError(
            f"Cannot load the encoder '{name}' ({type(error).__name__}). Set `encoder:` to a "
            f"folder holding {' and '.join(_HUB_FILES.values())}, or use `encoder: none`."
        ) from error


def load_vectors(source: str) -> Encoder:
    """Word vectors from a spaCy model, by name or folder, or from a word2vec file."""
    try:
        return encoder_from_files(vectors.vector_files(source))
    except Exception as error:
        raise ModelError(
            f"Cannot read word vectors from '{source}' ({type(error).__name__}). Name a spaCy "
            "model that has vectors (`python -m spacy download en_core_web_md` installs one), "
            "its folder, or a word2vec file."
        ) from error


def _download(name: str, file: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    repo, _, revision = name.partition("@")
    return Path(hf_hub_download(repo, file, revision=revision or None))
