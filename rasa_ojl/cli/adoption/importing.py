"""Puts outside knowledge into the review queue. Nobody gets any of it until it is approved."""

import difflib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from rasa_ojl.cli.adoption import sheets
from rasa_ojl.cli.adoption.sheets import Sheet
from rasa_ojl.errors import DataError, LimitError
from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.phrases import MAX_PHRASE_TOKENS
from rasa_ojl.records import Example, Mention, Span
from rasa_ojl.slots.findings import findings
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.store import lessons, marks
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.lessons import ANONYMOUS, OPERATOR, Draft, Source
from rasa_ojl.text import MAX_CHARS, fold, sentence_key

_ROWS_PER_WRITE = 50
"""Chat waits while the store is being written to."""


class Offer(NamedTuple):
    """Something for the queue. Two with the same `identity` are imported once."""

    identity: Any
    store: Callable[[Write], int]


@dataclass
class Report:
    queued: int = 0
    known: int = 0
    skipped: list[dict[str, Any]] = field(default_factory=list)


def proposal(case: Case, answer: str, source: Source) -> Offer:
    assert case.query
    concern: str | None = "has no answer yet"
    if answer:
        held = teaching.form_of(case, answer).held
        concern = f"may be personal: {', '.join(held)}" if held else None
    identity = sentence_key(case.query.text), kinds.answer_draft(answer).identity
    store = partial(teaching.propose, case=case, text=answer, source=source, concern=concern)
    return Offer(identity, store)


def lesson(draft: Draft, source: Source) -> Offer:
    return Offer(
        (draft.kind, draft.identity), lambda write: lessons.record(write, draft, source).id
    )


def enqueue(database: Database, offers: Iterable[Offer], report: Report) -> None:
    """In short transactions. An import that is cut short can simply be run again."""
    waiting = iter(offers)
    while batch := list(islice(waiting, _ROWS_PER_WRITE)):
        with database.write() as write:
            for offer in batch:
                # An approved proposal is erased, so only the mark shows that it was here.
                mark = lessons.digest("import", offer.identity)
                waits = False
                if not marks.known(write, [mark]):
                    marks.add(write, mark)
                    waits = lessons.get(write, offer.store(write)).status == lessons.PENDING
                report.queued += waits
                report.known += not waits


def sheet_offers(
    sheet: Sheet, name: str, offer: Callable[..., Offer | None], report: Report
) -> Iterator[Offer]:
    """`offer` takes a row's source and cells, and gives None for what is known already."""
    for line, cells, fault in sheet.rows:
        try:
            if fault:
                raise DataError(fault)
            # A file is nobody's vote, and gives nobody private memory.
            if found := offer(Source(ANONYMOUS, f"{name}:{line}", OPERATOR), *cells):
                yield found
            else:
                report.known += 1
        except (DataError, LimitError) as error:
            report.skipped.append({"line": line, "reason": str(error)})


def answer_offer(source: Source, question: str, answer: str) -> Offer:
    return proposal(teaching.with_question(Case(), question), answer, source)


@dataclass(frozen=True)
class Mentions:
    knowledge: KnowledgeBase
    types: Collection[str]
    default_type: str | None = None

    def type_named(self, name: str) -> str:
        by_name = {fold(type_): type_ for type_ in sorted(self.types)}
        if found := name if name in self.types else by_name.get(fold(name)):
            return found
        nearest = difflib.get_close_matches(fold(name)[:100], by_name, n=1, cutoff=0)
        remedy = f"Did you mean '{by_name[nearest[0]]}'?" if nearest else "Annotate one first."
        raise DataError(f"The training data has no entity '{name[:100]}'. {remedy}")

    def offer(self, source: Source, text: str, type_: str | None = None) -> Offer | None:
        text, type_ = " ".join(text.split()), self.type_named(type_ or self.default_type or "")
        if type_ in self.knowledge.types(text):
            return None
        example = Example(text, (Span(0, len(text), type_),))
        for found in findings(example, (), self.knowledge) if len(text) <= MAX_CHARS else ():
            if isinstance(found.item, Mention):
                return lesson(kinds.slot_draft(found.item, found.concern), source)
        raise DataError(
            f"A {sheets.MENTION} needs a letter, and at most {MAX_PHRASE_TOKENS} words."
        )
