"""The turns that a simulation plays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from rasa_ojl.errors import DataError
from rasa_ojl.records import Query
from rasa_ojl.responses.records import Label
from rasa_ojl.simulation.dialogues import Dialogue, read_dialogues, turns_of
from rasa_ojl.simulation.nlu_data import load_nlu
from rasa_ojl.simulation.support.generator import generate

Turns = Sequence[tuple[Query, Label]]

FEWEST_TURNS = 20


@dataclass(frozen=True)
class Task:
    """A stream to learn from nothing, and the sets that then test what was learned."""

    name: str
    stream: Turns
    test: Turns = ()
    shifted: Turns = ()
    """The test set of a richer level, whose scenarios the stream lacks."""


def support_tasks(levels: Sequence[int], train: int, test: int, seed: int) -> Iterable[Task]:
    """One for each level, rising. The last level's test set is the others' shifted set."""

    def turns(level: int, count: int, part: int) -> Turns:
        return _labelled(generate(level, count, 2 * seed + part))

    hardest = turns(levels[-1], test, 1)
    for level in levels[:-1]:
        yield Task(f"SubD{level}", turns(level, train, 0), turns(level, test, 1), hardest)
    yield Task(f"SubD{levels[-1]}", turns(levels[-1], train, 0), hardest)


def own_task(path: Path, conversations: Sequence[Turns], seed: int) -> Task:
    """Files are often sorted by topic, so whole conversations are shuffled."""
    shuffled = Random(seed).sample(conversations, len(conversations))
    return Task(path.resolve().name, [turn for each in shuffled for turn in each])


def read_intents(path: Path) -> list[Turns]:
    """Each example as a conversation of one turn, whose answer is its intent."""
    turns = [
        (Query(message.get("text")), Label(intent, intent))
        for message in load_nlu(path).intent_examples
        # The full name tells apart the questions of a retrieval intent, such as `faq/hours`.
        if (message.get("text") or "").strip() and (intent := str(message.get_full_intent()))
    ]
    _require_enough(turns, path, "examples with an intent", "intent")
    return [[turn] for turn in turns]


def read_conversations(path: Path) -> list[Turns]:
    conversations = [_labelled([dialogue]) for dialogue in read_dialogues(path)]
    _require_enough([turn for each in conversations for turn in each], path, "turns", "reply")
    return conversations


def _labelled(dialogues: Iterable[Dialogue]) -> Turns:
    """Replies that differ only in case or spacing are one answer."""
    labels: dict[str, Label] = {}
    turns = []
    for query, reply in turns_of(dialogues):
        key = " ".join(reply.casefold().split())
        turns.append((query, labels.setdefault(key, Label(key, reply))))
    return turns


def _require_enough(turns: Turns, path: Path, items: str, answer: str) -> None:
    if len(turns) < FEWEST_TURNS:
        raise DataError(
            f"{path} has too few {items} to simulate: {len(turns)}. Give at least {FEWEST_TURNS}."
        )
    if len({label.id for _, label in turns}) < 2:
        raise DataError(
            f"{path} has only one {answer}, so no choice can be wrong. Give two or more."
        )
