"""Runs ONNX graphs and small matrix products, each on one thread."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import onnx
import onnxruntime
from threadpoolctl import ThreadpoolController

_BLAS = ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    """On a busy machine, numpy waits longer for its helper threads than our products take."""
    with _BLAS.limit(limits=1):
        yield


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
