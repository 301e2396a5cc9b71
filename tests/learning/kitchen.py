"""A very small assistant without Rasa: real models, over a real store."""

import itertools
import re
import time
from dataclasses import replace
from functools import cache

import sqlalchemy as sa

from rasa_ojl.learning import collector, job, teaching
from rasa_ojl.learning.cases import Case
from rasa_ojl.learning.config import Config, Retraining
from rasa_ojl.learning.live import Live
from rasa_ojl.learning.review import Review
from rasa_ojl.learning.selection import select
from rasa_ojl.records import Corpus, Example, Query, Span, Turn
from rasa_ojl.responses.records import Label
from rasa_ojl.responses.responder import Responder
from rasa_ojl.responses.settings import ResponderSettings
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.tagger.settings import TaggerSettings
from rasa_ojl.store import lessons, tickets, versions
from rasa_ojl.store.database import Database
from rasa_ojl.store.tables import lessons as table

CONFIG = Config(retraining=Retraining(mentions=2, questions=2, generated=200, growth=0))
INGREDIENTS = (
    *("eggs", "nuts", "milk", "honey", "apples", "rice", "butter", "lemon", "cream", "figs"),
    *("oats", "cocoa", "ginger", "plums", "almonds", "yeast", "sugar", "cheese", "mint", "pears"),
)
EVENTS = ("easter", "christmas", "diwali", "halloween", "carnival", "midsummer", "advent", "eid")
PATTERNS = (
    "I want a cake with [{0}](ingredient)",
    "a tart with [{0}](ingredient) please",
    "I want a cake without [{0}](negative_ingredient)",
    "something to bake for [{2}](event)",
    "I want a cake for [{2}](event)",
    "a pie with [{0}](ingredient) and [{1}](ingredient) for [{2}](event)",
    "buns with [{0}](ingredient) but without [{1}](negative_ingredient)",
    "for [{2}](event) a loaf without [{0}](negative_ingredient) or [{1}](negative_ingredient)",
)
SENTENCES = sorted(
    {
        pattern.format(INGREDIENTS[n], INGREDIENTS[n - 7], EVENTS[n % len(EVENTS)])
        for pattern in PATTERNS
        for n in range(len(INGREDIENTS))
    }
)
_ANNOTATION = re.compile(r"\[(.+?)\]\((\w+)\)")
_numbers = itertools.count()


def example(text):
    """Reads Rasa's `[mention](type)`."""
    spans = []
    while found := _ANNOTATION.search(text):
        spans.append(Span(found.start(), found.start() + len(found[1]), found[2]))
        text = text[: found.start()] + found[1] + text[found.end() :]
    return Example(text, tuple(spans))


@cache
def tagger_files(seed=0):
    from rasa_ojl.slots.tagger.training import train

    corpus = Corpus(tuple(map(example, SENTENCES)), {"event": ("hogmanay",)})
    tagger = train(corpus, TaggerSettings(encoder="none", epochs=2, seed=seed))
    return {**tagger.to_files(), **Primer.of(corpus).to_files()}


@cache
def responder_files(*names):
    questions = {"hours": "when do you open", "place": "where is the shop"}
    examples = [(Query(questions[name]), Label(f"faq/{name}", name)) for name in names or questions]
    return Responder.train(examples, ResponderSettings(encoder="none")).to_files()


class Kitchen:
    """One server's view of the store, with what users and operators can do to it."""

    def __init__(self, database, config=CONFIG, slots=None):
        self.database, self.live = database, Live(database, config)
        self.slots = self.live.serve(versions.SLOTS, slots or tagger_files())
        self.responses = self.live.serve(versions.RESPONSES, responder_files())
        self.review = Review(database, "olga")

    def replica(self, **options):
        return Kitchen(Database(self.database.address), self.live.config, **options)

    def configure(self, section, **values):
        changed = replace(getattr(self.live.config, section), **values)
        self.live.config = replace(self.live.config, **{section: changed})

    def catch_up(self):
        self.live.sync()
        self.live.swap_versions()

    def heard(self, sender, text):
        self.catch_up()
        return Example(text, tuple(self.slots.served.reader.read_one(text, sender).spans))

    def reads(self, sender, annotated):
        meant = example(annotated)
        return self.heard(sender, meant.text) == meant

    def correct(self, sender, annotated):
        meant = example(annotated)
        heard = self.heard(sender, meant.text)
        # Whatever the model makes of it, a correction is of something else.
        heard = Example(meant.text) if set(meant.spans) <= set(heard.spans) else heard
        return self.collect(sender, collector.correction(f"m{next(_numbers)}", heard, meant))

    def carry_on(self, sender, annotated):
        return self.collect(sender, collector.carry_on(f"m{next(_numbers)}", example(annotated)))

    def collect(self, sender, outcome):
        collector.collect(self.live, sender, [outcome])
        return outcome

    def share(self, mention, sender="ann"):
        """Has an operator approve that `mention` is an event. Returns the lesson's id."""
        self.correct(sender, f"I want a cake for [{mention}](event)")
        self.review.approve(lesson_id := self.lesson(mention).id)
        return lesson_id

    def teach(self, question, answer, sender="ann"):
        """Returns the id of the answer's lesson."""
        source = lessons.Source(sender, f"m{next(_numbers)}", lessons.OPERATOR)
        with self.database.write() as write:
            teaching.teach_text(write, Case(Query(question)), answer, source, "olga")
        return self.lesson(answer).id

    def open_ticket(self, sender, question, said=()):
        case = Case(Query(question, said), candidates=self.selection(question)["candidates"])
        row = {"message_id": question, "reason": "unfamiliar", "route": {"channel": "rest"}}
        row |= {"question": question, "context": case.to_json(), "holds_until": time.time() + 600}
        with self.database.write() as write:
            return tickets.open_ticket(write, [*said, Turn("user", question)], sender=sender, **row)

    def selection(self, question):
        self.catch_up()
        return select(self.responses.served, Query(question), {}, "turn")

    def answer(self, question):
        selection = self.selection(question)
        return selection["text"] if selection["sure"] else None

    def rows(self, source, *where):
        with self.database.read() as connection:
            return connection.execute(sa.select(source).where(*where).order_by(source.c.id)).all()

    def lesson(self, text):
        return self.rows(table, table.c.text == text)[-1]

    def train(self, force=False):
        made = job.train_due(self.database, self.live.config.retraining, force)
        self.catch_up()
        return made

    def statuses(self, model):
        with self.database.read() as connection:
            return [version.status for version in versions.history(connection, model)]
