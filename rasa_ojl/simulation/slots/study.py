"""Trains the models that bound the learner from below and above, and runs each variant."""

import multiprocessing
from collections.abc import Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from rasa_ojl.learning.config import Retraining
from rasa_ojl.records import Corpus, Files
from rasa_ojl.simulation.report import progress
from rasa_ojl.simulation.slots.experiment import Experiment
from rasa_ojl.simulation.slots.run import Conditions, Run, run_stream
from rasa_ojl.simulation.slots.scoreboard import Scores, score_once
from rasa_ojl.simulation.slots.users import COMPLAINTS
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.tagger.settings import TaggerSettings

VARIANTS = {"memory": "Memory only", "rpm": "RPM", "rm": "RM"}
_LONG_STREAM = 500


@dataclass(frozen=True)
class Study:
    initial: Scores
    supervised: Scores
    runs: Mapping[str, Run]
    """By variant."""


def study(
    experiment: Experiment,
    settings: TaggerSettings,
    variants: Sequence[str],
    conditions: Conditions,
) -> Study:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as aside:
        # On all but a short stream, this takes long enough to be worth another process.
        long = len(experiment.stream) >= _LONG_STREAM
        supervised = aside.submit(_supervised, experiment, settings) if long else None
        with progress("Initial model", 1, "model") as advance:
            files = files_of(trained(experiment, experiment.corpus, settings))
            advance(1)
        runs = {}
        for variant in variants:
            with progress(VARIANTS[variant], len(experiment.stream), "dialogue") as advance:
                retraining = _retraining(variant, settings)
                runs[variant] = run_stream(experiment, files, retraining, conditions, advance)
        with progress("Fully supervised model", 1, "model") as advance:
            best = supervised.result() if supervised else _supervised(experiment, settings)
            advance(1)
    return Study(runs[variants[0]].scores[0], best, runs)


def _supervised(experiment: Experiment, settings: TaggerSettings) -> Scores:
    corpus = replace(experiment.corpus, examples=(*experiment.corpus.examples, *experiment.stream))
    return score_once(trained(experiment, corpus, settings), experiment.tests)


def trained(experiment: Experiment, corpus: Corpus, settings: TaggerSettings) -> Reader:
    from rasa_ojl.slots.tagger.training import train

    # `rasa train` has no development set, so only the paper's model is chosen by one.
    tagger = train(corpus, settings, experiment.language, experiment.dev if settings.paper else ())
    return Reader(tagger, Primer.of(corpus, experiment.language, COMPLAINTS))


def files_of(reader: Reader) -> Files:
    return {**reader.tagger.to_files(), **reader.primer.to_files()}


def _retraining(variant: str, settings: TaggerSettings) -> Retraining | None:
    if variant == "memory":
        return None
    retraining = Retraining(replay="rm") if variant == "rm" else Retraining(replay="rpm")
    return replace(retraining, growth=0) if settings.paper else retraining
