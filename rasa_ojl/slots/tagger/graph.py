"""The trained network as an ONNX graph, which serves faster than TensorFlow and without it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from rasa_ojl.features.runtime import Session
from rasa_ojl.slots.tagger.inputs import BUCKETS, Packed
from rasa_ojl.slots.tagger.weights import LAYERS, Weights

_OPSET, _IR_VERSION = 14, 8


class Graph:
    """Computes what `Network.scores` does, without dropout."""

    def __init__(self, weights: Weights, parts: np.ndarray, paper: bool) -> None:
        # A bucket that training never met reads the last row, of zeros.
        self._table = np.pad(weights["table"].astype(np.float32), [(0, 1), (0, 0)])
        self._rows = np.full(BUCKETS, -1)
        self._rows[weights["buckets"]] = np.arange(len(weights["buckets"]))
        self._session = Session(_model(weights, parts, paper))

    def scores(self, vectors: Sequence[np.ndarray], packed: Packed) -> np.ndarray:
        """Tokens by sentences by tags, for sentences of one length."""
        rows = self._table.take(self._rows.take(packed.buckets), axis=0)
        hashed = np.add.reduceat(rows, packed.sizes.cumsum() - packed.sizes)
        hashed = hashed.reshape(len(vectors), len(vectors[0]), -1).swapaxes(0, 1)
        return self._session.run({"inputs": np.concatenate([np.stack(vectors, 1), hashed], 2)})


def _model(weights: Weights, parts: np.ndarray, paper: bool) -> onnx.ModelProto:
    nodes: list[onnx.NodeProto] = []
    constants: list[onnx.TensorProto] = []

    def name(value: str | np.ndarray) -> str:
        if isinstance(value, str):
            return value
        constants.append(numpy_helper.from_array(value, f"constant{len(constants)}"))
        return constants[-1].name

    def node(kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        output = f"{kind}{len(nodes)}"
        nodes.append(helper.make_node(kind, list(map(name, inputs)), [output], **attributes))
        return output

    states = "inputs"
    if not paper:
        passed_on = np.eye(weights["table"].shape[1], dtype=np.float32)
        own = node("MatMul", states, np.vstack([weights["projection"], passed_on]))
        context = node("MatMul", node("ReduceMean", states, axes=[0]), weights["context"])
        states = node("Add", own, context)
    for layer in LAYERS:
        arrays = _lstm_arrays(weights[f"{layer}_kernel"], weights[f"{layer}_bias"])
        hidden = arrays[1].shape[2]
        read = node("LSTM", states, *arrays, direction="bidirectional", hidden_size=hidden)
        read = node("Reshape", node("Transpose", read, perm=[0, 2, 1, 3]), np.array([0, 0, -1]))
        states = read if paper else node("Add", states, read)
    scores = node("MatMul", states, weights["output"] @ parts)
    scores = node("Add", scores, weights["output_bias"] @ parts)
    first, last = (
        helper.make_tensor_value_info(each, onnx.TensorProto.FLOAT, [None] * 3)
        for each in ("inputs", scores)
    )
    return helper.make_model(
        helper.make_graph(nodes, "tagger", [first], [last], constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )


def _lstm_arrays(kernel: np.ndarray, bias: np.ndarray) -> list[np.ndarray]:
    """ONNX orders the gates input, output, forget, cell, and wants a second bias."""
    hidden = bias.shape[1] // 4
    order = np.arange(4 * hidden).reshape(4, hidden)[[0, 3, 1, 2]].ravel()
    over_inputs, over_state = np.split(kernel[..., order].swapaxes(1, 2), [-hidden], axis=2)
    return [over_inputs, over_state, np.pad(bias[:, order], [(0, 0), (0, 4 * hidden)])]
