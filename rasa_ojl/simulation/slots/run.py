"""Plays a stream of dialogues to one variant of the assistant."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rasa_ojl.learning.config import Config, Limits, Retraining, Sharing
from rasa_ojl.learning.job import describe
from rasa_ojl.records import Files
from rasa_ojl.simulation.report import Advance
from rasa_ojl.simulation.slots.assistant import Assistant
from rasa_ojl.simulation.slots.dialogue import Dialogue, Scenario
from rasa_ojl.simulation.slots.experiment import Experiment, mentions_in
from rasa_ojl.simulation.slots.scoreboard import Scoreboard, Scores
from rasa_ojl.simulation.slots.users import Noise, User, lie
from rasa_ojl.store import versions

COLLUDERS = 20
_LIES = 20
_SECONDS_A_DIALOGUE = 60
_DIALOGUES_A_SENDER = 5
_LEARNER_EVERY = 10


@dataclass(frozen=True)
class Conditions:
    noise: Noise | None = None
    """With none, users are trusted as in the paper: one vote shares a lesson, with no limits, and
    an operator approves whatever is held for review."""
    completion: bool = False
    seed: int = 0

    def config(self, retraining: Retraining) -> Config:
        if self.noise:
            return Config(retraining=retraining)
        sharing = Sharing(votes=1, max_per_hour=sys.maxsize)
        return Config(sharing, retraining, limits=Limits(lessons_per_sender=sys.maxsize))


@dataclass(frozen=True)
class Run:
    scores: Sequence[Scores]
    """Before the first dialogue, and after each."""
    misread: Sequence[bool]
    counts: Counter[str]
    rejections: Sequence[str]
    """Why the held-out check refused each version that it did."""


def run_stream(
    experiment: Experiment,
    files: Files,
    retraining: Retraining | None,
    conditions: Conditions,
    advance: Advance,
) -> Run:
    """With no `retraining`, the assistant has its memory and is never fine-tuned."""
    rng, noise = Random(conditions.seed), conditions.noise or Noise()
    with Assistant.temporary(files, conditions.config(retraining or Retraining())) as assistant:
        assistant.know(experiment.knowledge, experiment.missing if conditions.completion else ())
        honest = Scenario(assistant, experiment.opening, rng, noise)
        # Colluders draw apart, so that the honest users are the same with or without them.
        hostile = Scenario(assistant, experiment.opening, Random(f"{conditions.seed} colluders"))
        targets = [example for example in experiment.stream if example.spans][:_LIES]
        lies = [lie(example, assistant.reader.primer, hostile.rng) for example in targets]
        senders = max(len(experiment.stream) // _DIALOGUES_A_SENDER, COLLUDERS)

        board, tally = Scoreboard(assistant, experiment.tests), _Tally()
        scores = [board.scores()]
        for number, request in enumerate(experiment.stream, 1):
            assistant.store.now += _SECONDS_A_DIALOGUE
            if hostile.rng.random() < noise.collude:
                colluder = f"colluder {hostile.rng.randrange(COLLUDERS)}"
                hostile.play(User(colluder, hostile.rng.choice(lies), True), str(number))
            user = User(f"user {rng.randrange(senders)}", request)
            tally.add(user, honest.play(user, str(number)))
            if number % _LEARNER_EVERY == 0:
                if not conditions.noise:
                    tally.counts.update(approvals=assistant.approve_held())
                if retraining:
                    assistant.train()
            scores.append(board.scores())
            advance(1)
    rejections = [describe(v) for v in assistant.attempts if v.status == versions.REJECTED]
    tally.counts.update(fine_tunes=len(assistant.attempts), rejected=len(rejections))
    return Run(scores, tally.misread, tally.counts, rejections)


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.misread: list[bool] = []
        self._corrected: set[tuple] = set()

    def add(self, user: User, dialogue: Dialogue) -> None:
        self.misread.append(not user.accepts(dialogue.heard))
        repaired = dialogue.corrected is not None and user.accepts(dialogue.corrected)
        meant = mentions_in([user.request])
        missed = meant - mentions_in([dialogue.heard])
        self.counts.update(
            complaints=int(dialogue.rephrase is not None),
            clicks=int(dialogue.click is not None),
            repaired=int(repaired),
            met_again=len(meant & self._corrected),
            recurred=len(missed & self._corrected),
        )
        if repaired:
            self._corrected |= missed
