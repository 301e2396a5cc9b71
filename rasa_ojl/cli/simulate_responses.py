"""`rasa ojl simulate responses`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from rasa_ojl.cli.simulate_options import fraction, whole
from rasa_ojl.errors import SettingError
from rasa_ojl.simulation.responses.plan import (
    DEFAULT,
    LEVELS,
    RIVALS,
    SUPERVISED,
    SYSTEMS,
    Plan,
)

if TYPE_CHECKING:
    from rasa_ojl.simulation.report import Report

_LEVELS, _TRAIN, _TEST = (1, 5), 300, 60
_MOST_DIALOGUES = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    own = parser.add_argument_group("your own data").add_mutually_exclusive_group()
    own.add_argument("--nlu", type=Path, metavar="PATH", help="Rasa NLU data: a file or a folder.")
    own.add_argument("--dialogues", type=Path, metavar="PATH", help="JSONL, one dialogue a line.")

    add = parser.add_argument_group("generated dialogues, used otherwise").add_argument
    size = whole(10, _MOST_DIALOGUES)
    add("--levels", type=int, nargs="+", choices=LEVELS, help="SubD1 to SubD5. Default: 1 5.")
    add("--train", type=size, metavar="N", help=f"Training dialogues a level. Default: {_TRAIN}.")
    add("--test", type=size, metavar="N", help=f"Test dialogues a level. Default: {_TEST}.")

    add = parser.add_argument_group("the operator").add_argument
    add(
        "--delay",
        type=whole(0, 10**6),
        default=0,
        metavar="TURNS",
        help="Turns that pass before a label arrives. Default: 0.",
    )
    add(
        "--mistakes",
        type=fraction,
        default=0.0,
        metavar="SHARE",
        help="The share of labels that are wrong, from 0 to 1. Default: 0.",
    )

    add = parser.add_argument_group("the systems").add_argument
    add(
        "--systems",
        nargs="+",
        choices=(*SYSTEMS, "all"),
        metavar="NAME",
        help=f"Any of {', '.join(SYSTEMS)}, or all. "
        "Default: default, softmax, margin, nearest and, on generated dialogues, tf-idf.",
    )
    add(
        "--target-error",
        type=fraction,
        default=Plan.target_error,
        metavar="SHARE",
        help="The error that the default aims at, among answered turns. Default: %(default)s.",
    )
    add("--encoder", default=Plan.encoder, help="auto, none, a folder or a hub name.")
    add("--language", default=Plan.language, help="The data's language code. Default: en.")
    add("--seeds", type=whole(1, 100), default=1, metavar="N", help="Average N seeds from --seed.")


def simulate(args: argparse.Namespace) -> "Report":
    path = args.nlu or args.dialogues
    plan = _plan(args, own_data=bool(path))
    from rasa_ojl.simulation.responses import data, simulator

    if path:
        read = data.read_intents if args.nlu else data.read_conversations
        return simulator.simulate_own(plan, path, read(path))
    levels = sorted(set(args.levels or _LEVELS))
    return simulator.simulate_support(plan, levels, args.train or _TRAIN, args.test or _TEST)


def _plan(args: argparse.Namespace, own_data: bool) -> Plan:
    if not 0 < args.target_error < 1:
        raise SettingError("--target-error must be above 0 and below 1. For 2%, give 0.02.")
    possible = [each for each in SYSTEMS if not (own_data and each in SUPERVISED)]
    named = args.systems or (RIVALS if own_data else (*RIVALS, "tf-idf"))
    if any(each in RIVALS for each in named):
        named = (DEFAULT, *named)
    if own_data:
        unfit = [f"--{name}" for name in ("levels", "train", "test") if getattr(args, name)]
        if unfit := unfit + [each for each in named if each in SUPERVISED]:
            raise SettingError(
                f"{unfit[0]} is only for the generated dialogues. Leave it out to stream your data."
            )
    return Plan(
        tuple(each for each in possible if each in named or "all" in named),
        tuple(range(args.seed, args.seed + args.seeds)),
        args.target_error,
        args.encoder,
        args.language,
        args.delay,
        args.mistakes,
    )
