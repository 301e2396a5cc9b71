"""The trained network as an ONNX graph, which serves faster than TensorFlow and without it."""

from collections.abc import Sequence

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from rasa_ojl.features.runtime import open_session
from rasa_ojl.slots.tagger.inputs import Bags

Weights = dict[str, np.ndarray]
LAYERS = ("lower", "upper")


class Graph:
    """Mirrors `network.Network._scores`."""

    def __init__(self, weights: Weights, parts: np.ndarray) -> None:
        self._table = weights["table"]
        constants = {
            "output": weights["output"] @ parts,
            "output_bias": weights["output_bias"] @ parts,
            "merged": np.array([0, 0, -1]),
        }
        nodes, source = [], "inputs"
        for layer in LAYERS:
            own = _lstm_constants(weights, layer)
            constants |= own
            size = weights[f"{layer}_recurrent"].shape[1]
            nodes += [
                helper.make_node(
                    "LSTM",
                    [source, *own],
                    [f"{layer}_h"],
                    direction="bidirectional",
                    hidden_size=size,
                ),
                helper.make_node("Transpose", [f"{layer}_h"], [f"{layer}_t"], perm=[0, 2, 1, 3]),
                helper.make_node("Reshape", [f"{layer}_t", "merged"], [layer]),
            ]
            source = layer
        nodes += [
            helper.make_node("MatMul", [source, "output"], ["unbiased"]),
            helper.make_node("Add", ["unbiased", "output_bias"], ["scores"]),
        ]
        inputs, scores = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["tokens", "sentences", None])
            for name in ("inputs", "scores")
        )
        tensors = [numpy_helper.from_array(value, name) for name, value in constants.items()]
        graph = helper.make_graph(nodes, "tagger", [inputs], [scores], tensors)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)
        self._session = open_session(model.SerializeToString())

    def scores(self, vectors: Sequence[np.ndarray], bags: Sequence[Bags]) -> np.ndarray:
        """Tokens by sentences by tags, for sentences of one length."""
        ids = [id_ for each in bags for id_ in each.ids]
        firsts = np.cumsum([0, *(size for each in bags for size in each.sizes)])[:-1]
        hashed = np.add.reduceat(self._table[ids], firsts).reshape(len(bags), len(vectors[0]), -1)
        inputs = np.concatenate([np.stack(vectors, axis=1), hashed.swapaxes(0, 1)], axis=2)
        return self._session.run(None, {"inputs": inputs})[0]


def _lstm_constants(weights: Weights, layer: str) -> Weights:
    """ONNX wants the gates first, ordered input, output, forget, cell, and a second bias."""

    def gates(name: str) -> np.ndarray:
        entry, forget, cell, exit_ = np.split(weights[f"{layer}_{name}"], 4, axis=-1)
        return np.concatenate([entry, exit_, forget, cell], axis=-1)

    return {
        f"{layer}_w": gates("kernel").swapaxes(1, 2),
        f"{layer}_r": gates("recurrent").swapaxes(1, 2),
        f"{layer}_b": np.pad(gates("bias"), [(0, 0), (0, weights[f"{layer}_bias"].shape[1])]),
    }
