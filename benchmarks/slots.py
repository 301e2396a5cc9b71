"""Exact-span F1, training time and parse time: our tagger beside Rasa's CRF pipeline.

python -m benchmarks.slots DATA [--sets snips/train-70 ...] [--systems ours crf paper]
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.rasa_runs import WHOLE_ENTITIES, Pipeline, Trained, read_examples, train_nlu
from rasa_ojl.records import Span
from rasa_ojl.slots.scoring import f1

LANGUAGES = {
    "snips/train-70": "en",
    "snips/train": "en",
    "restaurants8k/train": "en",
    "massive-de/train": "de",
    "xsid-zh/train": "zh",
}
OURS = {"name": "rasa_ojl.components.BiLSTMEntityExtractor"}
SYSTEMS: dict[str, Pipeline] = {
    "ours": [OURS],
    "crf": [
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {"name": "LogisticRegressionClassifier"},
        {"name": "CRFEntityExtractor", **WHOLE_ENTITIES},
    ],
    "paper": [OURS | {"preset": "paper"}],
}
ROW = "{:<21}{:<7}{:>6}{:>12}{:>9}{:>10}"


def tokenizer(language: str) -> dict[str, Any]:
    if language == "zh":
        return {"name": "benchmarks.characters.CharacterTokenizer"}
    return {"name": "WhitespaceTokenizer"}


def spans(entities: list[dict[str, Any]]) -> list[Span]:
    return [Span(entity["start"], entity["end"], entity["entity"]) for entity in entities]


def score(model: Trained, tests: list[dict[str, Any]], metadata: bool) -> tuple[float, float]:
    """F1, and the median parse in milliseconds."""
    parses = [model.parse(e["text"], e.get("metadata") if metadata else None) for e in tests]
    gold = [spans(example.get("entities", [])) for example in tests]
    found = [spans(parsed["entities"]) for parsed, _ in parses]
    return f1(gold, found), 1000 * median(seconds for _, seconds in parses)


def rows(data: Path, name: str, systems: list[str]) -> Iterator[str]:
    train, language = data / f"{name}.json", LANGUAGES[name]
    tests = read_examples(train.with_name("test.json"))
    one_intent = len({example["intent"] for example in read_examples(train)}) == 1
    for system in systems:
        # Rasa's classifier refuses such data.
        parts = [p for p in SYSTEMS[system] if not (one_intent and "Classifier" in p["name"])]
        model = train_nlu([tokenizer(language), *parts], train, language)
        full, parse = score(model, tests, metadata=True)
        reads_metadata = system == "ours" and any("metadata" in example for example in tests)
        bare = score(model, tests, metadata=False)[0] if reads_metadata else full
        times = f"{model.seconds:.0f}", f"{parse:.1f}"
        yield ROW.format(name, system, f"{full:.1f}", f"{bare:.1f}", *times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds snips/ and the others")
    parser.add_argument("--sets", nargs="+", choices=LANGUAGES, default=list(LANGUAGES))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=["ours", "crf"])
    arguments = parser.parse_args()
    print(ROW.format("data", "system", "F1", "text alone", "train s", "parse ms"))
    for name in arguments.sets:
        for row in rows(arguments.data, name, arguments.systems):
            print(row, flush=True)


if __name__ == "__main__":
    main()
