"""Turns an operator's answer to a case into lessons."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from rasa_ojl.errors import DataError, LimitError
from rasa_ojl.learning import kinds
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.handoff import MAX_MESSAGE_CHARS
from rasa_ojl.records import Query
from rasa_ojl.responses.placeholders import PLACEHOLDER, rename_query
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.reusable import Reusable, reusable_form
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Write
from rasa_ojl.store.lessons import Draft, Source
from rasa_ojl.text import MAX_CHARS, words


@dataclass(frozen=True)
class Taught:
    """`label` is the answer that everyone now gets; without it, `proposal` waits for editing."""

    form: Reusable
    label: str | None = None
    proposal: int | None = None


def checked_text(text: str) -> str:
    if not text.strip():
        raise DataError("The answer is empty. Write one, or pick a suggestion.")
    if len(text) > MAX_MESSAGE_CHARS:
        raise LimitError(f"The answer has {len(text)} characters. Cut it to {MAX_MESSAGE_CHARS}.")
    return text


def with_question(case: Case, question: str | None) -> Case:
    """The case, with the operator's own wording of the question if they gave one."""
    if question is not None:
        if not words(question) or len(question) > MAX_CHARS:
            raise DataError(f"A question needs words, and at most {MAX_CHARS} characters.")
        return replace(case, query=Query(question), decision=None)
    if case.query is None:
        raise DataError("The user asked nothing that can be learned. Give the question as well.")
    return case


def form_of(case: Case, text: str, public: Collection[str] = ()) -> Reusable:
    return reusable_form(checked_text(text), case.entities, case.private, public)


def candidate(case: Case, number: int) -> Label:
    if not 1 <= number <= len(case.candidates):
        raise DataError(f"There is no suggestion {number}; there are {len(case.candidates)}.")
    return Label(case.candidates[number - 1]["id"], case.candidates[number - 1]["text"])


def teach_text(
    write: Write, case: Case, text: str, source: Source, operator: str, public: Collection[str] = ()
) -> Taught:
    """Shares a new answer, unless it may be personal."""
    form = form_of(case, text, public)
    if form.held:
        concern = f"may be personal: {', '.join(form.held)}"
        return Taught(form, proposal=propose(write, case, text, source, concern))
    same = (
        c
        for c in case.candidates
        if kinds.answer_draft(c["text"]).identity == kinds.answer_draft(form.text).identity
    )
    own = next((c["id"] for c in same if not kinds.answer_lesson_id(c["id"])), None)
    label_id = own or kinds.answer_label_id(
        approve(write, kinds.answer_draft(form.text), source, operator)
    )
    _teach_question(write, case, Label(label_id, form.text), source, operator)
    return Taught(form, label=label_id)


def teach_label(write: Write, case: Case, label: Label, source: Source, operator: str) -> Label:
    """Shares that an existing answer fits this case. Returns it with its present wording."""
    if answer_id := kinds.answer_lesson_id(label.id):
        answer = lessons.get(write, answer_id)
        if answer.status != lessons.SHARED:
            raise DataError("That answer has been withdrawn. Pick another, or write a new one.")
        label = Label(label.id, answer.text)
        lessons.support(write, answer_id, source)
    if case.query:
        _teach_question(write, case, label, source, operator)
    return label


def propose(write: Write, case: Case, text: str, source: Source, concern: str | None = None) -> int:
    """Puts a question and its answer in the review queue."""
    question = case.query.text if case.query else ""
    body = {"case": case.to_json(), "answer": text}
    identity = (
        source.sender,
        kinds.answer_draft(question).identity,
        kinds.answer_draft(text).identity,
    )
    return lessons.record(
        write, Draft(kinds.PROPOSAL, identity, question, body, concern), source
    ).id


def approve(write: Write, draft: Draft, source: Source, operator: str) -> int:
    """Stores a lesson as shared, on an operator's word."""
    lesson = lessons.record(write, draft, source)
    if lesson.status != lessons.SHARED:
        lessons.share(write, lesson.id, operator)
    return lesson.id


def _teach_question(write: Write, case: Case, label: Label, source: Source, operator: str) -> None:
    assert case.query
    # An answer with no placeholder may hold for this value alone, so the question keeps it.
    query = (
        rename_query(case.query, case.entities) if PLACEHOLDER.search(label.text) else case.query
    )
    approve(
        write, kinds.question_draft(query, label, case.verdict(label.id), source), source, operator
    )
