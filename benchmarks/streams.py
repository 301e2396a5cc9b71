"""How much human help the default responder needs when it starts from nothing.

    python -m benchmarks.streams DATA

Beside it stands a nearest-neighbour cache on the same encoder, given the same amount of help.
"""

import argparse
import time
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random
from statistics import mean

import numpy as np

from benchmarks.rasa_runs import read_examples
from rasa_ojl.features.encoder import load_encoder
from rasa_ojl.records import Query
from rasa_ojl.responses.gate import checked_error
from rasa_ojl.responses.records import Label, Verdict
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.simulation.responses.data import Turns, read_conversations
from rasa_ojl.simulation.responses.rivals import Rival
from rasa_ojl.simulation.stream import Retraining, Summary, run_stream

STREAMS = ("banking77", "clinc150", "babi5", "star")


def read_stream(folder: Path) -> list[Turns]:
    if (folder / "train.jsonl").exists():
        return read_conversations(folder / "train.jsonl")
    examples = read_examples(folder / "train.json")
    return [[(Query(each["text"]), Label(each["intent"], each["intent"]))] for each in examples]


def measure(folder: Path, orders: int, settings: ResponderSettings) -> str:
    encoder = load_encoder("auto")
    sentence = cache(lambda text: encoder.encode_one(text).sentence)
    conversations = read_stream(folder)
    ours, theirs, verdicts, seconds = [], [], [], 0.0
    for seed in range(orders):
        turns = [*chain(*Random(seed).sample(conversations, len(conversations)))]
        began = time.process_time()
        outcomes = list(run_stream(Retraining(Responder.train([], settings)), turns, seed=seed))
        seconds += (time.process_time() - began) / len(turns) / orders
        ours.append(Summary.of(outcomes))
        verdicts += [Verdict.of(each.decision, each.right) for each in outcomes]
        rival = Rival(
            "nearest",
            lambda queries: np.array([sentence(query.text) for query in queries]),
            [each.needed_human for each in outcomes],
            seed,
        )
        theirs.append(Summary.of(list(run_stream(rival, turns, seed=seed))))
    error, low, high, _ = checked_error(verdicts)
    return (
        f"| {folder.name} | {mean(each.answered for each in ours):,.0f} of {ours[0].turns:,} "
        f"| {mean(each.human_share for each in ours):.1%} | {_right(ours):.2%} "
        f"| {error:.1%} ({low:.1%} to {high:.1%}) | {_right(theirs):.2%} | {seconds * 1000:.1f} |"
    )


def _right(runs: list[Summary]) -> float:
    return mean(each.accuracy_answered or 0.0 for each in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a folder that holds {', '.join(STREAMS)}")
    parser.add_argument("--only", nargs="+", choices=STREAMS, default=STREAMS)
    parser.add_argument("--orders", type=int, default=3)
    parser.add_argument("--target-error", type=float, default=ResponderSettings.target_error)
    options = parser.parse_args()
    settings = ResponderSettings(target_error=options.target_error)
    print("| Stream | Answered | Human | Right | Checked error | Cache right | CPU ms a turn |")
    print("|---" * 7 + "|")
    for name in options.only:
        print(measure(options.data / name, options.orders, settings), flush=True)


if __name__ == "__main__":
    main()
