"""What one simulation starts from, streams and is tested on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from rasa_ojl.errors import DataError
from rasa_ojl.records import Corpus, Example, Mention, base_type
from rasa_ojl.slots.tagger.tags import aligned
from rasa_ojl.text import MAX_CHARS, key, sentence_key

INITIAL, LEARN, UNKNOWN, REAL = "INITIAL", "LEARN", "UNKNOWN", "REAL"
WEIGHTS = {INITIAL: 0.2, LEARN: 0.4, UNKNOWN: 0.4}

MIN_ANNOTATED = 50
_MIN_INITIAL = 20
_TEST_SHARE, _MAX_TEST = 0.2, 1500


@dataclass(frozen=True)
class Experiment:
    corpus: Corpus
    """The initial training data."""
    stream: Sequence[Example]
    tests: Mapping[str, Sequence[Example]]
    dev: Sequence[Example] = ()
    knowledge: Sequence[Mention] = ()
    """In the knowledge base from the start, though no model is trained on them."""
    missing: Sequence[Mention] = ()
    """What simulated completion can add to the knowledge base."""
    language: str = "en"
    opening: str = "I asked for"
    """How a user starts to list what they want."""


def split(
    corpus: Corpus, initial_share: float, dialogues: int | None, language: str, seed: int
) -> Experiment:
    """Divides real sentences at random into an initial part, a stream and held-out tests.

    A test sentence is INITIAL if the initial part shows all its mentions, LEARN if the stream
    shows the rest, and otherwise UNKNOWN. Lookup tables are left out, as they would give away
    what is to be learned.
    """
    examples = _usable(corpus.examples)
    Random(seed).shuffle(examples)
    held = min(round(_TEST_SHARE * len(examples)), _MAX_TEST)
    rest = examples[held:]
    # Types come first that a small random part would miss: users cannot teach a new type.
    chosen = set({s.type: i for i, e in enumerate(rest) for s in e.spans}.values())
    chosen |= set(range(max(round(initial_share * len(examples)), _MIN_INITIAL)))
    initial = [example for i, example in enumerate(rest) if i in chosen]
    stream = [example for i, example in enumerate(rest) if i not in chosen][:dialogues]
    if not any(example.spans for example in stream):
        raise DataError(
            "The stream has no annotated sentence to learn from. Lower --initial-share, raise "
            "--dialogues, or add examples."
        )

    known, taught = mentions_in(initial), mentions_in(initial + stream)
    tests: dict[str, list[Example]] = {name: [] for name in WEIGHTS}
    for example in examples[:held]:
        own = mentions_in([example])
        tests[INITIAL if own <= known else LEARN if own <= taught else UNKNOWN].append(example)
    scored = {name: test for name, test in tests.items() if mentions_in(test)}
    if not scored:
        raise DataError("No held-out sentence has an entity. Annotate more of the examples.")
    return Experiment(Corpus(tuple(initial), {}, corpus.regexes), stream, scored, language=language)


def _usable(examples: Sequence[Example]) -> list[Example]:
    """Each sentence once, so that no test sentence is also in the stream."""
    distinct = {
        (sentence_key(example.text), example.requested): aligned(example)
        for example in examples
        if sentence_key(example.text) and len(example.text) <= MAX_CHARS
    }
    annotated = sum(bool(example.spans) for example in distinct.values())
    if not annotated:
        raise DataError(
            "The data has no entities, so there are no slots to learn. Annotate some, as in "
            "[eggs](ingredient), or try `rasa ojl simulate responses`."
        )
    if annotated < MIN_ANNOTATED:
        raise DataError(
            f"Too few examples: {annotated} distinct sentences have an entity, and a simulation "
            f"needs {MIN_ANNOTATED}. Add more."
        )
    # By content, so that the order and format of the files make no difference.
    return [distinct[place] for place in sorted(distinct)]


def mentions_in(examples: Sequence[Example]) -> set[tuple]:
    return {(key(s.of(e.text)), base_type(s.type)) for e in examples for s in e.spans}
