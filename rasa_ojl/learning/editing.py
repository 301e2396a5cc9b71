"""Changes to what has been learned.

A saved model knows a lesson by its id, and would go on with the old meaning. So a changed lesson
is a new one with the same sources, and the old one is withdrawn. Only an answer keeps its id,
since its wording is looked up whenever it is given.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rasa_ojl.errors import ConflictError, DataError
from rasa_ojl.learning import kinds, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.families import family, questions_of
from rasa_ojl.learning.review import refuse_personal
from rasa_ojl.learning.spans import checked_spans, checked_type
from rasa_ojl.records import Example, Mention, Query, base_type
from rasa_ojl.responses.placeholders import PLACEHOLDER
from rasa_ojl.responses.records import Label
from rasa_ojl.slots.findings import findings
from rasa_ojl.slots.knowledge import KnowledgeBase
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store import lessons
from rasa_ojl.store.database import Database, Write
from rasa_ojl.store.lessons import Draft, Source
from rasa_ojl.store.tables import lessons as table
from rasa_ojl.text import MAX_CHARS, words

_EDITABLE = {
    kinds.ANSWER: ("text",),
    kinds.QUESTION: ("text",),
    kinds.INTENT: ("text", "intent"),
    kinds.MENTION: ("text", "type"),
    kinds.PATTERN: ("spans",),
    kinds.EXAMPLE: ("spans",),
}


@dataclass(frozen=True)
class Edit:
    """What is None stays as it is."""

    text: str | None = None
    type: str | None = None
    intent: str | None = None
    spans: tuple[tuple[int, int, str], ...] | None = None
    public: tuple[str, ...] = ()


@dataclass(frozen=True)
class Vocabulary:
    """What the serving assistant can be taught."""

    types: Sequence[str] = ()
    """With the negated ones, where the assistant has a use for them."""
    intents: Sequence[str] = ()
    knowledge: KnowledgeBase | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Editor:
    database: Database
    operator: str
    vocabulary: Vocabulary = Vocabulary()

    def edit(self, lesson_id: int, edit: Edit) -> int:
        """Shares the lesson in its edited form, and returns the id that it now has."""
        with self.database.write() as write:
            lesson = lessons.get(write, lesson_id)
            given = {name for name, value in vars(edit).items() if value is not None} - {"public"}
            allowed = _EDITABLE.get(lesson.kind, ())
            if not given or not given <= set(allowed):
                remedy = f"Give its {' or '.join(allowed)}" if allowed else "Approve it with a text"
                raise DataError(f"Lesson {lesson_id} is of the kind '{lesson.kind}'. {remedy}.")
            if lesson.kind == kinds.ANSWER:
                return self._reword(write, lesson, edit)
            before = family(write, lesson)
            after = self._succeed(write, lesson, self._drafts(write, lesson, edit))
            lessons.withdraw_all(write, [i for i in before if i not in after], self.operator)
            return after[-1]

    def merge(self, lesson_id: int, into_id: int) -> int:
        """Gives an answer's questions to another answer, and withdraws it. Returns how many."""
        with self.database.write() as write:
            old, into = lessons.get(write, lesson_id), lessons.get(write, into_id)
            if old.id == into.id or {old.kind, into.kind} != {kinds.ANSWER}:
                raise DataError("Only two different answers can be merged. Choose another.")
            if {old.status, into.status} != {lessons.SHARED}:
                raise ConflictError("One of the two answers is not in use. Restore it first.")
            if _placeholders(old.text) != _placeholders(into.text):
                raise DataError("The two answers have different placeholders. Keep both.")
            label = Label(kinds.answer_label_id(into.id), into.text)
            questions = write.execute(questions_of(old.id)).all()
            for question in questions:
                query = Query.from_json(question.body["query"])
                source = _sources(write, question)[0]
                self._succeed(write, question, [kinds.question_draft(query, label, None, source)])
                lessons.support(write, into.id, source)
            lessons.withdraw_all(write, [each.id for each in [*questions, old]], self.operator)
            lessons.log(write, self.operator, "merged", into.id, f"lesson {old.id}")
        return len(questions)

    def _reword(self, write: Write, lesson: Any, edit: Edit) -> int:
        before = teaching.form_of(Case(), lesson.text).held
        form = teaching.form_of(Case(), edit.text or "", [*edit.public, *before])
        refuse_personal(form.held)
        if unknown := _placeholders(form.text) - _placeholders(lesson.text):
            raise DataError(f"The answer's questions give no value for {min(unknown)}. Remove it.")
        draft = kinds.answer_draft(form.text)
        mark = lessons.digest(draft.kind, draft.identity)
        twin = write.execute(table.select().where(table.c.digest == mark)).first()
        if twin and twin.id != lesson.id:
            if twin.status == lessons.SHARED:
                raise ConflictError(f"Answer {twin.id} already says that. Merge the two instead.")
            write.update(table, table.c.id == twin.id, digest=None)
        if lesson.status != lessons.SHARED:
            lessons.share(write, lesson.id, self.operator)
        changes = {"text": form.text, "digest": mark, "approved_by": self.operator}
        write.update(table, table.c.id == lesson.id, **changes)
        lessons.log(write, self.operator, "edited", lesson.id)
        return lesson.id

    def _drafts(self, write: Write, lesson: Any, edit: Edit) -> list[Draft]:
        """The edited lesson comes last, after its parts."""
        text, known = lesson.text if edit.text is None else edit.text.strip(), self.vocabulary
        if edit.text is not None and (not words(text) or len(text) > MAX_CHARS):
            raise DataError(f"The text needs words, and at most {MAX_CHARS} characters.")
        if lesson.kind == kinds.QUESTION:
            query = replace(Query.from_json(lesson.body["query"]), text=text)
            label = Label(lesson.body["label"], "")
            return [kinds.question_draft(query, label, None, _sources(write, lesson)[0])]
        if lesson.kind == kinds.INTENT:
            intent = checked_type(edit.intent or lesson.body["intent"], known.intents, "intent")
            return [kinds.intent_draft(text, intent)]
        if lesson.kind == kinds.MENTION:
            types = sorted({base_type(each) for each in known.types})
            type_ = checked_type(edit.type or lesson.body["type"], types)
            return [kinds.slot_draft(Mention(text, type_))]
        old = Example.from_json(lesson.body)
        new = replace(old, spans=checked_spans(old, edit.spans or (), known.types))
        if lesson.kind == kinds.PATTERN:
            if [(s.start, s.end) for s in new.spans] != [(s.start, s.end) for s in old.spans]:
                raise DataError("A pattern keeps its gaps. Change only their types.")
            return [kinds.slot_draft(Pattern.of(new))]
        found = findings(new, (), known.knowledge) if known.knowledge else ()
        parts = [each.item for each in found if not isinstance(each.item, Example)]
        return [kinds.slot_draft(item) for item in [*parts, new]]

    def _succeed(self, write: Write, lesson: Any, drafts: Sequence[Draft]) -> list[int]:
        """Shares the lessons that take the place of `lesson`."""
        sources, after = _sources(write, lesson), []
        for draft in drafts:
            after.append(teaching.approve(write, draft, sources[0], self.operator))
            # Every source is kept, so that forgetting any one of these people still finds it.
            for source in sources[1:]:
                lessons.support(write, after[-1], source)
        if lesson.status == lessons.SHARED and lesson.expires_at:
            new = table.c.id.in_(after), table.c.taught == write.revision
            write.update(table, *new, expires_at=lesson.expires_at)
        if after[-1] == lesson.id:
            # Only its spelling has changed.
            write.update(table, table.c.id == lesson.id, text=draft.text, body=draft.body)
        lessons.log(write, self.operator, "edited", after[-1], f"lesson {lesson.id}")
        return after


def _sources(write: Write, lesson: Any) -> list[Source]:
    every = lessons.sources(write, [lesson.id])
    counting = [row for row in every if row.kind != lessons.REVOKED] or every
    said = ((row.sender, row.message_id) for row in counting)
    return [Source(*each, lessons.OPERATOR) for each in dict.fromkeys(said)]


def _placeholders(text: str) -> set[str]:
    return set(PLACEHOLDER.findall(text))
