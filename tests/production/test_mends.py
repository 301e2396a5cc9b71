import random

import pytest
from jsonschema import ValidationError
from rasa.core.actions.action import RemoteAction
from rasa.engine.constants import PLACEHOLDER_TRACKER
from rasa.engine.exceptions import GraphRunError
from rasa.engine.graph import ExecutionContext, GraphComponent, GraphSchema, SchemaNode
from rasa.engine.runner.dask import DaskGraphRunner

from rasa_ojl.components import graphs
from rasa_ojl.server.mends import mend_actions


def test_an_actions_result_is_still_checked():
    mend_actions()
    validate = RemoteAction("action_any", None)._validate_action_result
    assert validate({"events": [{"event": "rewind"}], "responses": []})
    with pytest.raises(ValidationError, match="Failed to validate Action server response"):
        validate({"events": [{"event": "no such event"}]})


class Pair(GraphComponent):
    @classmethod
    def create(cls, config, model_storage, resource, execution_context):
        self = cls()
        self.name, self.calls = execution_context.node_name, config["calls"]
        return self

    def run(self, left, right):
        self.calls(self.name)
        return [self.name, left, right]


def runner_of(needs, calls):
    config = {"calls": lambda name: calls.append(name)}
    schema = GraphSchema(
        {
            name: SchemaNode({"left": left, "right": right}, Pair, "create", "run", config, True)
            for name, (left, right) in needs.items()
        }
    )
    return DaskGraphRunner.create(schema, None, ExecutionContext(schema))


@pytest.mark.parametrize("seed", range(10))
def test_a_graph_runs_the_same_nodes_to_the_same_result_as_in_dask(seed):
    rng, needs, calls = random.Random(seed), {}, []
    for name in "abcdefgh":
        needs[name] = rng.choices([PLACEHOLDER_TRACKER, *needs], k=2)
    runner, targets = runner_of(needs, calls), rng.sample(sorted(needs), 2)

    def outcome(run, *kind):
        calls.clear()
        return run(runner, *kind, {PLACEHOLDER_TRACKER: seed}, targets), sorted(calls)

    assert outcome(graphs.run_graph, Pair) == outcome(graphs.RUN_IN_DASK)


def test_a_graph_that_lacks_an_input_fails_as_in_dask():
    runner = runner_of({"a": (PLACEHOLDER_TRACKER, "absent")}, [])
    with pytest.raises(GraphRunError, match="Expected input 'absent'"):
        graphs.run_graph(runner, Pair, {PLACEHOLDER_TRACKER: 0}, ["a"])


def test_only_a_model_with_our_components_leaves_dask(monkeypatch):
    runner = runner_of({"a": (PLACEHOLDER_TRACKER, PLACEHOLDER_TRACKER)}, [])
    monkeypatch.setattr(graphs, "RUN_IN_DASK", lambda *_: "from Dask")
    assert graphs.run_graph(runner, int, {PLACEHOLDER_TRACKER: 0}, ["a"]) == "from Dask"
    assert graphs.run_graph(runner, Pair, {PLACEHOLDER_TRACKER: 0}, ["a"]) == {"a": ["a", 0, 0]}
