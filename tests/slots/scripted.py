"""A reader whose tagger says what a test tells it to, so that repair is tested by itself."""

from dataclasses import replace
from functools import cache

from rasa_ojl.records import Corpus
from rasa_ojl.slots.primer import Primer
from rasa_ojl.slots.reader import Reader
from rasa_ojl.slots.tagger.settings import TaggerSettings
from tests.learning.kitchen import example

ENGLISH = (
    "I want a [cake](dish) with [nuts](ingredient)",
    "I want a [tart](dish) without [eggs](negative_ingredient)",
    "a [lemon](ingredient) [tart](dish) for [easter](event) please",
    "show me a recipe with [milk](ingredient) and [rice](ingredient) please",
    "a recipe for [pasta](dish) with [leg of lamb](ingredient) and [eggs](ingredient) please",
    "a recipe for [soup](dish) with [pasta](ingredient) and [coconut](ingredient)",
    "show me [fish and chips](dish) for [7](people)",
    "show me no [sugar](ingredient) treats",
    "play [the wall](album)",
)
CHINESE = (
    "我要[蛋糕](dish)",
    "不要[鸡蛋](negative_ingredient)的[面包](dish)",
    "加[牛奶](ingredient)的[面包](dish)",
)


@cache
def primer(language="en"):
    corpus = Corpus(tuple(map(example, CHINESE if language == "zh" else ENGLISH)))
    return Primer.of(corpus, language, ("wrong", "you misunderstood me", "that's not what I meant"))


class ScriptedTagger:
    def __init__(self, readings, types, preset):
        self.settings, self.types = TaggerSettings(preset), types
        self.readings = {each.text: each.spans for each in map(example, readings)}
        self.likely = {}
        """By mention, the type that gets nearly all of the probability."""

    def tag_one(self, text, requested=()):
        return list(self.readings.get(text, ()))

    def tag_many(self, examples):
        return [self.tag_one(each.text) for each in examples]

    def rank_types(self, text, start, end, requested=()):
        likely = self.likely.get(text[start:end])
        weights = {type_: 100 if type_ == likely else 1 for type_ in self.types}
        return [(type_, weight / sum(weights.values())) for type_, weight in weights.items()]


def reader(*readings, language="en", preset="default"):
    known = primer(language)
    types = tuple(sorted({span.type for each in known.corpus.examples for span in each.spans}))
    return Reader(ScriptedTagger(readings, types, preset), known)


def annotated(said, spans=None):
    """The reverse of `example`."""
    text = said.text
    for span in reversed(said.spans if spans is None else spans):
        text = f"{text[: span.start]}[{span.of(text)}]({span.type}){text[span.end :]}"
    return text


def read(by, text, sender=None):
    return annotated(replace(example(text), spans=tuple(by.read_one(text, sender).spans)))
