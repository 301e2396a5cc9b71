"""The frozen encoder that the tagger, the intent classifier and the selector share."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol
from weakref import WeakValueDictionary

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from rasa_ojl.errors import ModelError
from rasa_ojl.records import Files
from rasa_ojl.text import MAX_CHARS, tokenize

ENGLISH = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
_HUB_FILES = {"encoder.onnx": "onnx/model_quantized.onnx", "encoder.json": "tokenizer.json"}
_MAX_PIECES = 512


class Encoding(NamedTuple):
    tokens: np.ndarray
    """One row for each token of `text.tokenize`."""
    sentence: np.ndarray
    """Of unit length, or zero."""


class Encoder(Protocol):
    width: int
    files: Files
    """All that `encoder_from_files` needs. Every name starts with `encoder.`."""

    def encode_one(self, text: str) -> Encoding: ...

    def encode_many(self, texts: Sequence[str]) -> list[Encoding]: ...


class NoEncoder:
    """`encoder: none`: vectors of no width, which leaves the hashed features."""

    width = 0
    files: Files = {}

    def encode_one(self, text: str) -> Encoding:
        return Encoding(np.zeros((len(tokenize(text)), 0), np.float32), np.zeros(0, np.float32))

    def encode_many(self, texts: Sequence[str]) -> list[Encoding]:
        return [self.encode_one(text) for text in texts]


class OnnxEncoder:
    """A transformer in ONNX Runtime, mean-pooled over each token and over the sentence."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._tokenizer = Tokenizer.from_buffer(files["encoder.json"])
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_PIECES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(files["encoder.onnx"], options)
        self._inputs = [each.name for each in self._session.get_inputs()]
        # The components of a pipeline ask for the same message in turn.
        self.encode_one = lru_cache(maxsize=256)(self._encode)
        self.width = len(self._encode("a").sentence)

    def encode_many(self, texts: Sequence[str]) -> list[Encoding]:
        # Not batched: dynamic quantisation would make a vector depend on its batch.
        return [self._encode(text) for text in texts]

    def _encode(self, text: str) -> Encoding:
        pieces = self._tokenizer.encode(text[:MAX_CHARS])
        ids = np.array([pieces.ids], np.int64)
        feed = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vectors = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        spans = np.array([(token.start, token.end) for token in tokenize(text)]).reshape(-1, 2)
        starts, ends = np.array(pieces.offsets).T
        inside = ((starts < spans[:, 1:]) & (ends > spans[:, :1])).astype(np.float32)
        sentence = vectors.mean(axis=0)
        return Encoding(
            inside @ vectors / np.maximum(inside.sum(axis=1, keepdims=True), 1),
            sentence / np.linalg.norm(sentence),
        )


_loaded: "WeakValueDictionary[bytes, Encoder]" = WeakValueDictionary()


def encoder_from_files(files: Files) -> Encoder:
    """The encoder saved among `files`. Models that hold the same one get the same object."""
    own = {name: files[name] for name in sorted(files) if name.startswith("encoder.")}
    if not own:
        return NoEncoder()
    digest = hashlib.sha256(b"".join(own.values())).digest()
    encoder = _loaded.get(digest) or OnnxEncoder(own)
    _loaded[digest] = encoder
    return encoder


def load_encoder(name: str, language: str = "en") -> Encoder:
    """Resolves the `encoder` setting: `auto`, `none`, a folder, or a hub `name[@revision]`."""
    if name == "auto":
        name = ENGLISH if language.lower().startswith("en") else "none"
    if name == "none":
        return NoEncoder()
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


def _download(name: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    repo, _, revision = name.partition("@")
    return Path(hf_hub_download(repo, file, revision=revision or None))
