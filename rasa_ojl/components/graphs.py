"""Predicts without Dask, which Rasa 3.6 has plan a model's graph anew for every message."""

from functools import partialmethod
from typing import Any

from rasa.engine.constants import PLACEHOLDER_TRACKER
from rasa.engine.runner.dask import DaskGraphRunner

RUN_IN_DASK = DaskGraphRunner.run


def bypass_dask(kind: type) -> None:
    """For the models that have a component of this kind. Others run as before."""
    DaskGraphRunner.run = partialmethod(run_graph, kind)


def run_graph(
    runner: Any, kind: type, inputs: dict | None = None, targets: list | None = None
) -> dict:
    ours = any(issubclass(node.uses, kind) for node in runner._graph_schema.nodes.values())
    # Training has no tracker, and gains from Dask, which frees each result once it is used.
    if not (ours and inputs and targets and PLACEHOLDER_TRACKER in inputs):
        return RUN_IN_DASK(runner, inputs, targets)
    outputs = {name: (name, value) for name, value in inputs.items()}
    return dict(_output(runner, name, outputs) for name in targets)


def _output(runner: Any, name: str, outputs: dict) -> Any:
    """A node's name and result or, as from Dask, only a name that nothing provides."""
    if name not in outputs and (node := runner._graph_schema.nodes.get(name)):
        given = [_output(runner, needed, outputs) for needed in node.needs.values()]
        outputs[name] = runner._instantiated_nodes[name](*given)
    return outputs.get(name, name)
