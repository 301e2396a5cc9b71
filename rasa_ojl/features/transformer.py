"""A sentence transformer in ONNX Runtime."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import onnx
import tokenizers

from rasa_ojl.features.interface import Encoder, Encoding, by_length, unit
from rasa_ojl.features.runtime import Session
from rasa_ojl.records import Files
from rasa_ojl.text import MAX_CHARS, tokenize

_MAX_PIECES = 512
_BATCH = 16
_BLOCK_OUTPUT = re.compile(r"layer\.\d+/output/LayerNorm/(Add_1|LayerNormalization)_output_0$")


class OnnxEncoder(Encoder):
    """Tokens are read at the middle layer, and the sentence at the last.

    The upper layers of a sentence encoder blur its tokens together, so the middle one tags
    better, for half of the work. A graph whose layers cannot be told apart is read at its end.
    """

    def __init__(self, files: Files) -> None:
        super().__init__(files)
        self._tokenizer = tokenizers.Tokenizer.from_buffer(files["encoder.json"])
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_PIECES)
        self._middle, self._lower, self._upper = _halves(files["encoder.onnx"])
        # The components of a pipeline ask for the same message in turn.
        self._begun = lru_cache(maxsize=64)(self._begin)
        self._finished = lru_cache(maxsize=256)(self._finish)
        self.width = len(self.encode_one("a").sentence)

    def encode_one(self, text: str) -> Encoding:
        return self._finished(text[:MAX_CHARS])

    def tokens_one(self, text: str) -> np.ndarray:
        return self._begun(text[:MAX_CHARS])[0]

    def tokens_for_training(self, texts: Sequence[str]) -> list[np.ndarray]:
        # Only this is batched: dynamic quantisation makes a vector depend on its batch.
        pieces = {text: self._pieces(text) for text in texts}
        distinct = list(pieces)
        found = {}
        for places in by_length(map(len, pieces.values()), _BATCH):
            batch = [distinct[place] for place in places]
            states = self._lower.run(_feed([pieces[text] for text in batch]))
            for text, own in zip(batch, states, strict=True):
                found[text] = _pooled(text, pieces[text], own)
        return [found[text] for text in texts]

    def _pieces(self, text: str) -> tokenizers.Encoding:
        # The tokenizer rejects lone surrogates, which JSON can carry.
        return self._tokenizer.encode(text[:MAX_CHARS].encode(errors="replace").decode())

    def _begin(self, text: str) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The token vectors, and what the upper half goes on from."""
        pieces = self._pieces(text)
        feed = _feed([pieces])
        feed[self._middle] = self._lower.run(feed)
        return _pooled(text, pieces, feed[self._middle][0]), feed

    def _finish(self, text: str) -> Encoding:
        tokens, feed = self._begun(text)
        states = self._upper.run(feed) if self._upper else feed[self._middle]
        return Encoding(tokens, unit(states[0].sum(axis=0)))


def _halves(graph: bytes) -> tuple[str, Session, Session | None]:
    """The name of the middle layer's output, and the graphs below and above it."""
    model = onnx.load_from_string(graph)
    last = model.graph.output[0].name
    blocks = [
        name for node in model.graph.node for name in node.output if _BLOCK_OUTPUT.search(name)
    ]
    if not blocks:
        return last, Session(model), None
    middle = blocks[(len(blocks) - 1) // 2]
    joint = onnx.helper.make_tensor_value_info(middle, onnx.TensorProto.FLOAT, [None] * 3)
    lower = _part(model, list(model.graph.input), joint)
    upper = _part(model, [*model.graph.input, joint], model.graph.output[0])
    return middle, lower, upper


def _part(
    model: onnx.ModelProto, inputs: list[onnx.ValueInfoProto], output: onnx.ValueInfoProto
) -> Session:
    """What `onnx.utils.Extractor` does, without its half a second of quadratic search."""
    given = {each.name for each in inputs}
    needed, nodes = {output.name}, []
    for node in reversed(model.graph.node):
        if needed.intersection(node.output) - given:
            needed.update(node.input)
            nodes.append(node)
    weights = [each for each in model.graph.initializer if each.name in needed]
    graph = onnx.helper.make_graph(nodes[::-1], "part", inputs, [output], weights)
    versions = {"opset_imports": model.opset_import, "ir_version": model.ir_version}
    return Session(onnx.helper.make_model(graph, **versions))


def _feed(batch: Sequence[tokenizers.Encoding]) -> dict[str, np.ndarray]:
    ids = np.array([pieces.ids for pieces in batch], np.int64)
    return {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }


def _pooled(text: str, pieces: tokenizers.Encoding, states: np.ndarray) -> np.ndarray:
    """For each of our tokens, the mean over the word pieces that it touches."""
    spans = np.array([(token.start, token.end) for token in tokenize(text)]).reshape(-1, 2)
    starts, ends = np.array(pieces.offsets).T
    inside = ((starts < spans[:, 1:]) & (ends > spans[:, :1])).astype(np.float32)
    return inside / np.maximum(inside.sum(axis=1, keepdims=True), 1) @ states
