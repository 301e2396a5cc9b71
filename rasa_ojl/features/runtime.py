"""Runs ONNX graphs."""

from collections.abc import Mapping

import numpy as np
import onnx
import onnxruntime


class Session:
    """A graph, of which only the first output is read."""

    def __init__(self, model: onnx.ModelProto) -> None:
        options = onnxruntime.SessionOptions()
        # One message is too little work to share out, and idle pool threads spin.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            model.SerializeToString(), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]

    def run(self, feed: Mapping[str, np.ndarray]) -> np.ndarray:
        """Takes from `feed` what the graph asks for."""
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0]
