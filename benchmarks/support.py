"""The default responder on the generated dialogues, without the simulator's other passes.

    python -m benchmarks.support 5:20000          # SubD5 from nothing
    python -m benchmarks.support 1:2000 5:5000    # SubD1, and then SubD5

Each stage is LEVEL:DIALOGUES. The first is the simulator's training set, and later ones its tests.
"""

import argparse
import time

from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.simulation.responses.data import support_tasks
from rasa_ojl.simulation.stream import Retraining, Summary, run_stream

_STRETCH = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="+", metavar="LEVEL:DIALOGUES")
    parser.add_argument("--target-error", type=float, default=ResponderSettings.target_error)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    settings = ResponderSettings(target_error=options.target_error, seed=options.seed)
    student, played = Retraining(Responder.train([], settings)), 0
    print("| Set | Turns | Right | Human | Human, latest 5,000 | CPU s |\n" + "|---" * 6 + "|")
    for stage in options.stages:
        level, count = map(int, stage.split(":"))
        sizes = (0, count) if played else (count, 0)
        (task,) = support_tasks([level], *sizes, options.seed)
        turns, outcomes = task.stream or task.test, []
        for outcome in run_stream(student, turns, first_id=played, seed=options.seed):
            outcomes.append(outcome)
            if len(outcomes) % _STRETCH == 0 or len(outcomes) == len(turns):
                whole, latest = Summary.of(outcomes), Summary.of(outcomes[-_STRETCH:])
                print(
                    f"| {task.name} | {whole.turns:,} | {whole.accuracy_answered or 0:.2%} "
                    f"| {whole.human_share:.2%} | {latest.human_share:.2%} "
                    f"| {time.process_time():.0f} |",
                    flush=True,
                )
        played += len(turns)


if __name__ == "__main__":
    main()
