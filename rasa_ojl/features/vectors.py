"""Static word vectors, from a spaCy model or a word2vec file."""

import hashlib
from pathlib import Path
from typing import BinaryIO

import numpy as np
import safetensors.numpy

from rasa_ojl.features.interface import Encoder, Encoding, unit
from rasa_ojl.records import Files
from rasa_ojl.text import Token, tokenize

FILE = "encoder.vectors"
MAX_WORDS = 200_000
"""Of a word2vec file, which lists the commonest first. Every saved model carries them."""

_SPREAD = 0.5


class VectorEncoder(Encoder):
    """Looks a token up as typed, and then in lower case. An unknown one is zero."""

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        arrays = safetensors.numpy.load(files[FILE])
        self._keys, self._rows, self._table = arrays["keys"], arrays["rows"], arrays["table"]
        self.width = self._table.shape[1]

    def encode_one(self, text: str) -> Encoding:
        tokens = self._table[[self._row(token) for token in tokenize(text)]].astype(np.float32)
        return Encoding(tokens, unit(tokens.sum(axis=0)))

    def _row(self, token: Token) -> int:
        for key in map(_key, (token.text, token.folded)):
            place = self._keys.searchsorted(key)
            if place < len(self._keys) and self._keys[place] == key:
                return self._rows[place]
        return -1


def vector_files(source: str) -> Files:
    """Copies the vectors out of a word2vec file, or of a spaCy model given by name or folder."""
    rows, table = _word2vec(Path(source)) if Path(source).is_file() else _spacy(source)
    if not rows:
        raise ValueError("no word vectors")
    keys = np.array([_key(word) for word in rows], np.int64)
    order = keys.argsort(kind="stable")
    # Sources differ tenfold in scale, and one learning rate has to suit them all.
    scaled = (table * (_SPREAD / table.std())).astype(np.float16)
    arrays = {
        "keys": keys[order],
        "rows": np.array(list(rows.values()), np.int32)[order],
        "table": np.pad(scaled, [(0, 1), (0, 0)]),
    }
    return {FILE: safetensors.numpy.save(arrays)}


def _key(word: str) -> int:
    """Half a million words load at once as sorted hashes, and take seconds as a dictionary."""
    digest = hashlib.blake2b(word.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def _spacy(name: str) -> tuple[dict[str, int], np.ndarray]:
    import spacy  # Here, because it imports TensorFlow.

    vocab = spacy.load(name).vocab
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    return rows, np.asarray(vocab.vectors.data)


def _word2vec(path: Path) -> tuple[dict[str, int], np.ndarray]:
    with path.open("rb") as file:
        count, width = map(int, file.readline().split())
        start, count = file.tell(), min(count, MAX_WORDS)
        try:
            entries = [_text_entry(file, width) for _ in range(count)]
        except ValueError:
            file.seek(start)
            entries = [_binary_entry(file, width) for _ in range(count)]
    rows = {word.decode(errors="replace"): row for row, (word, _) in enumerate(entries)}
    return rows, np.array([vector for _, vector in entries])


def _text_entry(file: BinaryIO, width: int) -> tuple[bytes, np.ndarray]:
    word, *numbers = file.readline().split()
    return word, np.array(list(map(float, numbers)), np.float32).reshape(width)


def _binary_entry(file: BinaryIO, width: int) -> tuple[bytes, np.ndarray]:
    word = b""
    while (byte := file.read(1)) not in (b" ", b""):
        word += byte
    return word.strip(), np.frombuffer(file.read(4 * width), "<f4", width)
