"""The lessons held, their labels, and the recognition of a question that was taught before."""

import hashlib
from collections.abc import Iterable
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import numpy as np

from rasa_ojl.records import Query
from rasa_ojl.responses.archive import State
from rasa_ojl.responses.records import Label, Lesson
from rasa_ojl.responses.wording import last_reply, stands_alone
from rasa_ojl.text import key, sentence_key

_RECENT = 8
"""So many of the latest lessons about a question have a say."""


class Match(IntEnum):
    """How a query is known. Each kind earns the gate's trust separately."""

    NEW = 0
    REPLY = 1
    QUESTION = 2
    TRAINING = 3


class _Entry(NamedTuple):
    """Digests of the message: alone, after the last reply, and after the whole history."""

    label: Label
    match: int
    anywhere: int
    after_reply: int
    after_history: int


class Ledger:
    def __init__(self) -> None:
        self.labels: dict[str, Label] = {}
        self.lessons: dict[int, _Entry] = {}
        self._examples: dict[int, _Entry] = {}
        self._trained: dict[int, str] = {}
        self._example_ids: dict[int, list[int]] = {}
        self._by_label: dict[str, dict[int, Label]] = {}
        self._by_digest: dict[int, dict[int, str]] = {}

    def add(self, lesson: Lesson) -> None:
        alone = stands_alone(lesson.query, lesson.label.text)
        match = Match.TRAINING if lesson.id < 0 else Match.QUESTION if alone else Match.REPLY
        self._add(lesson.id, _Entry(lesson.label, match, *_digests(lesson.query)))

    def remove(self, lesson_id: int) -> None:
        entry = self.lessons.pop(lesson_id)
        for digest in _filed_under(entry):
            del self._by_digest[digest][lesson_id]
            if not self._by_digest[digest]:
                del self._by_digest[digest]
        self._unlabel(lesson_id, entry.label.id)

    def remove_examples(self, query: Query) -> list[int]:
        """Removes the training examples with this message, and returns their ids."""
        anywhere = _digests(query)[0]
        self._trained.pop(anywhere, None)
        ids = self._example_ids.pop(anywhere, [])
        for example_id in ids:
            self._unlabel(example_id, self._examples.pop(example_id).label.id)
        return ids

    def _unlabel(self, lesson_id: int, label_id: str) -> None:
        others = self._by_label[label_id]
        del others[lesson_id]
        if others:
            self.labels[label_id] = next(reversed(others.values()))
        else:
            del self.labels[label_id], self._by_label[label_id]

    def recall(self, query: Query, same_dialogue: bool = False) -> tuple[Match, str | None]:
        """The label that this very message was given, by the closest context that has one."""
        anywhere, after_reply, after_history = _digests(query)
        for digest in (after_history,) if same_dialogue else (after_history, after_reply, anywhere):
            latest = list(islice(reversed(self._by_digest.get(digest, {}).items()), _RECENT))
            if not latest:
                continue
            labels = [label for _, label in latest]
            # One change of label that has since been repeated is a correction. Any other
            # disagreement between different contexts shows that the context matters.
            run = labels.count(labels[0])
            settled = len(set(labels[:run])) == 1 and run >= min(2, len(labels))
            if digest == after_history or settled:
                return Match(self.lessons[latest[0][0]].match), labels[0]
            return Match.NEW, None
        label = self._trained.get(anywhere)
        return (Match.NEW, None) if label is None else (Match.TRAINING, label)

    def to_state(self) -> State:
        entries = self._examples | self.lessons
        labels = {label: i for i, label in enumerate({e.label: 0 for e in entries.values()})}
        rows = [(i, labels[entry.label], *entry[1:]) for i, entry in entries.items()]
        return {
            "labels": [(label.id, label.text) for label in labels],
            "entries": np.array(rows, np.int64).reshape(-1, 6),
        }

    @classmethod
    def from_state(cls, state: State) -> "Ledger":
        self = cls()
        labels = [Label(*label) for label in state["labels"]]
        for lesson_id, label, *rest in state["entries"].tolist():
            self._add(lesson_id, _Entry(labels[label], *rest))
        return self

    def _add(self, lesson_id: int, entry: _Entry) -> None:
        label = self.labels[entry.label.id] = entry.label
        self._by_label.setdefault(label.id, {})[lesson_id] = label
        if entry.match == Match.TRAINING:
            self._examples[lesson_id] = entry
            self._trained[entry.anywhere] = label.id
            self._example_ids.setdefault(entry.anywhere, []).append(lesson_id)
            return
        self.lessons[lesson_id] = entry
        for digest in _filed_under(entry):
            self._by_digest.setdefault(digest, {})[lesson_id] = label.id


def _filed_under(entry: _Entry) -> tuple[int, ...]:
    in_context = (entry.after_history, entry.after_reply)
    return (*in_context, entry.anywhere) if entry.match == Match.QUESTION else in_context


def _digests(query: Query) -> tuple[int, int, int]:
    # A message with no words, such as an emoji, is known by its symbols.
    message = " ".join(sentence_key(query.text) or key(query.text))
    return (
        _digest(["anywhere", message]),
        _digest(["reply", message, *sentence_key(last_reply(query))]),
        _digest(["history", message, *(turn.text.casefold() for turn in query.history)]),
    )


def _digest(parts: Iterable[str]) -> int:
    digest = hashlib.blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
