"""`rasa ojl simulate slots`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from rasa_ojl.cli.simulate_options import fraction, whole
from rasa_ojl.errors import SettingError

if TYPE_CHECKING:
    from collections.abc import Callable

    from rasa_ojl.simulation.report import Report
    from rasa_ojl.simulation.slots.experiment import Experiment

_NOISES = ("wrong", "leave", "overlook", "collude")
_INITIAL_SHARE = 0.05
_RECORDED = ("nlu", "size", "preset", "encoder", "vectors", "completion", "seed", "seeds")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dialogues", type=whole(1, 100_000), metavar="N", help="How many dialogues to play.")
    add(
        "--variants",
        nargs="+",
        choices=("memory", "rpm", "rm"),
        default=["rpm"],
        help="Memory only, or fine-tuning with either replay. Default: rpm, as in production.",
    )
    add("--preset", choices=("default", "paper"), default="default", help="Which tagger.")
    add("--encoder", default="auto", help="As in config.yml. `none` needs no download.")
    add("--vectors", default="en_core_web_md", help="As in config.yml, for the paper preset.")
    add(
        "--noise",
        nargs="+",
        action="extend",
        type=_noise,
        metavar="[KIND=]SHARE",
        help=f"Unreliable users, under the default sharing rules. Kinds: {', '.join(_NOISES)}. "
        "A bare share is that of wrong corrections.",
    )
    add("--seeds", type=whole(1, 20), default=1, metavar="N", help="Average over N seeds.")

    add = parser.add_argument_group("the built-in cooking data").add_argument
    add("--size", choices=("small", "paper"), help="Default: small.")
    add("--completion", action="store_true", help="Complete the knowledge base as in the paper.")
    add("--real", type=Path, metavar="FILE", help="Also test on the Recipe-MPR requests.")

    add = parser.add_argument_group("your own data").add_argument
    add("--nlu", type=Path, metavar="PATH", help="Annotated Rasa NLU data: a file or a folder.")
    add(
        "--initial-share",
        type=fraction,
        metavar="SHARE",
        help=f"How much of it the assistant starts with. Default: {_INITIAL_SHARE}.",
    )
    add("--language", metavar="CODE", help="Its language. Default: en.")
    add("--negation-role", metavar="ROLE", help="The role that marks negation in it, if any.")


def _noise(text: str) -> tuple[str, float]:
    kind, _, share = text.rpartition("=")
    if kind and kind not in _NOISES:
        raise argparse.ArgumentTypeError(f"'{kind}' is not one of {', '.join(_NOISES)}")
    try:
        return kind or _NOISES[0], fraction(share)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write it as 0.2 or leave=0.1, not {text}") from None


def simulate(args: argparse.Namespace) -> "Report":
    _refuse_mixed_options(args)
    experiment_for = _own_data(args) if args.nlu else _cooking(args)
    experiments = {seed: experiment_for(seed) for seed in range(args.seed, args.seed + args.seeds)}

    from rasa_ojl.simulation.slots.results import report_of
    from rasa_ojl.simulation.slots.run import Conditions
    from rasa_ojl.simulation.slots.study import study
    from rasa_ojl.simulation.slots.users import Noise
    from rasa_ojl.slots.tagger.settings import TaggerSettings

    noise = Noise(**dict(args.noise)) if args.noise else None
    studies = [
        study(
            experiment,
            TaggerSettings(args.preset, args.encoder, args.vectors, seed=seed),
            list(dict.fromkeys(args.variants)),
            Conditions(noise, args.completion, seed),
        )
        for seed, experiment in experiments.items()
    ]
    first = experiments[args.seed]
    settings = {name: getattr(args, name) for name in _RECORDED} | {
        "noise": noise,
        "language": first.language,
        "initial_examples": len(first.corpus.examples),
        "dialogues": len(first.stream),
        "tests": {name: len(test) for name, test in first.tests.items()},
    }
    data = args.nlu or "the model-written cooking corpus, which differs from the paper's"
    users = (
        "Default sharing rules, with no operator: lessons held for review stay with their authors."
        if noise
        else "Users are trusted: one vote shares a lesson, and an operator approves held sentences."
    )
    notes = [
        f"{len(first.corpus.examples):,} initial examples and {len(first.stream):,} dialogues "
        f"from {data}.",
        users,
    ]
    return report_of(studies, settings, notes)


def _refuse_mixed_options(args: argparse.Namespace) -> None:
    own, cooking = ("initial_share", "language", "negation_role"), ("size", "completion", "real")
    for name in cooking if args.nlu else own:
        if getattr(args, name) is not None and getattr(args, name) is not False:
            use = "the built-in data, not --nlu" if args.nlu else "your own data, with --nlu"
            raise SettingError(f"--{name.replace('_', '-')} is for {use}. Leave it out.")


def _cooking(args: argparse.Namespace) -> "Callable[[int], Experiment]":
    from rasa_ojl.simulation.slots.experiment import REAL
    from rasa_ojl.simulation.slots.protocol import SIZES, cooking_experiment, real_requests

    sizes = SIZES[args.size or "small"]
    sizes = replace(sizes, dialogues=args.dialogues or sizes.dialogues)
    real = {REAL: real_requests(args.real)} if args.real else {}

    def experiment_for(seed: int) -> "Experiment":
        experiment = cooking_experiment(sizes, seed)
        return replace(experiment, tests={**experiment.tests, **real})

    return experiment_for


def _own_data(args: argparse.Namespace) -> "Callable[[int], Experiment]":
    from rasa_ojl.simulation.nlu_data import load_nlu

    data = load_nlu(args.nlu)

    from rasa_ojl.components.corpus import corpus_of
    from rasa_ojl.simulation.slots.experiment import split

    corpus = corpus_of(data, args.negation_role)
    share = _INITIAL_SHARE if args.initial_share is None else args.initial_share
    return lambda seed: split(corpus, share, args.dialogues, args.language or "en", seed)
