"""Intent accuracy through `rasa train nlu`, beside Rasa's logistic regression.

python -m benchmarks.intents DATA
"""

import argparse
from pathlib import Path
from statistics import mean, median

from benchmarks.rasa_runs import Pipeline, read_examples, train_nlu
from rasa_ojl.responses.responder import FALLBACK_THRESHOLD

SETS = {
    "banking77/train-10": "en",
    "banking77/train": "en",
    "clinc150/train": "en",
    "massive-de/train": "de",
    "xsid-zh/train": "zh",
}
PIPELINES: dict[str, Pipeline] = {
    "ours": [{"name": "rasa_ojl.components.OnlineIntentClassifier"}],
    "regression": [
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {"name": "LogisticRegressionClassifier", "max_iter": 1000},
    ],
}


def measure(data: Path, name: str, system: str) -> str:
    train, language = data / f"{name}.json", SETS[name]
    # Rasa's WhitespaceTokenizer refuses Chinese. As "xx" it passes each sentence on whole, and
    # both systems read its characters.
    trained = train_nlu(
        [{"name": "WhitespaceTokenizer"}, *PIPELINES[system]],
        train,
        "xx" if language == "zh" else language,
    )
    examples = read_examples(train.with_name("test.json"))
    parses, seconds = zip(*(trained.parse(each["text"]) for each in examples), strict=True)
    intents = [parse["intent"] for parse in parses]
    right = [got["name"] == each["intent"] for got, each in zip(intents, examples, strict=True)]
    kept = [
        hit and float(got["confidence"]) >= FALLBACK_THRESHOLD
        for hit, got in zip(right, intents, strict=True)
    ]
    refused = ""
    if (strays := train.with_name("out-of-scope.json")).exists():
        found = [trained.parse(each["text"])[0]["intent"] for each in read_examples(strays)]
        refused = f"{mean(float(each['confidence']) < FALLBACK_THRESHOLD for each in found):.1%}"
    return (
        f"| {name} | {system} | {mean(right):.2%} | {mean(kept):.2%} | {refused} "
        f"| {trained.seconds:.0f} | {median(seconds) * 1000:.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--only", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--systems", nargs="+", choices=PIPELINES, default=PIPELINES)
    options = parser.parse_args()
    print(
        f"| Data | System | Right | Right and at least {FALLBACK_THRESHOLD} "
        "| Out of scope refused | Train, s | Parse, ms |"
    )
    print("|---" * 7 + "|")
    for name in options.only:
        for system in options.systems:
            print(measure(options.data, name, system), flush=True)


if __name__ == "__main__":
    main()
