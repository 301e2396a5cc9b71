"""One assistant with few lessons and with very many.

python -m benchmarks.scale DATA

The large one has 100,000 each of remembered mentions, taught questions and lookup entries, and
5,000 answers. They are made of words drawn from SNIPS, and the small one has a hundredth of them.
"""

import argparse
import itertools
import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

from tqdm import tqdm

from benchmarks import assistants
from benchmarks.rasa_runs import read_examples
from benchmarks.timing import corrections, megabytes, parse, seconds, show, teaching_ms, turn_ms
from rasa_ojl.learning import kinds
from rasa_ojl.records import Mention, Query
from rasa_ojl.responses.records import Label
from rasa_ojl.store import lessons, tables
from rasa_ojl.store.database import Database
from tests.servers import Server, ojl, rasa

LARGE, SMALL, QUESTIONS_AN_ANSWER = 100_000, 1000, 20
FIRST_START_SECONDS = 3600


def fill(folder: Path, size: int, words: list[str]) -> None:
    rng = Random(0)

    def phrase(length: int) -> str:
        return " ".join(rng.choices(words, k=length))

    table = {"name": "artist", "elements": [phrase(2) for _ in range(size)]}
    data = {"rasa_nlu_data": {"common_examples": [], "lookup_tables": [table]}}
    (folder / "data/lookup.json").write_text(json.dumps(data))

    answers = size // QUESTIONS_AN_ANSWER
    drafts = [kinds.answer_draft(phrase(12)) for _ in range(answers)]
    for number in range(size):
        label = Label(kinds.answer_label_id(number % answers + 1), "")
        source = lessons.Source("", str(number), "")
        drafts.append(kinds.question_draft(Query(phrase(6)), label, None, source))
        drafts.append(kinds.slot_draft(Mention(phrase(3), rng.choice(["album", "track"]))))
    with Database(f"sqlite:///{folder}/.ojl/ojl.db").write() as write:
        shared = {"status": lessons.SHARED, "corrected": True, "approved_by": "benchmark"}
        shared |= dict.fromkeys(("revision", "taught"), write.revision)
        shared |= dict.fromkeys(("created_at", "shared_at"), write.now)
        rows = [
            shared | {"kind": d.kind, "text": d.text, "body": d.body, "digest": mark}
            for mark, d in {lessons.digest(d.kind, d.identity): d for d in drafts}.items()
        ]
        write.execute(tables.lessons.insert(), rows)


def measure(folder: Path, examples: list[dict]) -> Iterator[tuple[str, float]]:
    (folder / "ojl.yml").write_text("sharing: {votes: 1}\nretraining: {in_server: false}\n")
    yield "rasa train, s", seconds(rasa, folder, "train")
    with closing(Server(folder)) as server:
        yield "First start, encoding every question, s", seconds(server.start, FIRST_START_SECONDS)
        texts = [example["text"] for example in examples]
        yield "Parse over HTTP, ms", median(1000 * seconds(parse, server, t) for t in texts[:300])
        yield "REST turn, ms", median(turn_ms(server, text) for text in texts[300:600])
        yield "Server memory, MB", megabytes(server)
        yield "Fine-tuning on all the lessons, s", seconds(ojl, folder, "retrain")
        yield "Restart, s", seconds(server.restart)
        yield "Correction, ms", median(itertools.islice(corrections(server, examples), 20))
        yield "Fine-tuning on 20 more, s", seconds(ojl, folder, "retrain")
        taught = [teaching_ms(server, f"Is room {n} open?", f"Room {n} is.") for n in range(20)]
        yield "Taught answer to live effect, ms", median(taught)
        yield "Snapshots with 20 more answers, s", seconds(ojl, folder, "retrain")
        yield "rasa-ojl status, s", seconds(ojl, folder, "status")
        assistants.add_example(folder)
        rasa(folder, "train")
        yield "Start on a new Rasa model, s", seconds(server.restart)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds snips/")
    train = parser.parse_args().data.resolve() / "snips/train-70.json"
    examples = read_examples(train.with_name("train.json"))
    words = sorted({word for e in examples for word in e["text"].split() if word.isalpha()})
    found = []
    for size in (SMALL, LARGE):
        with tempfile.TemporaryDirectory() as home:
            fill(folder := assistants.ours(Path(home, "ours"), train), size, words)
            found.append(dict(tqdm(measure(folder, examples[::7]), f"{size:,} lessons")))
    for name, value in found[1].items():
        show(name, value, small=found[0][name])


if __name__ == "__main__":
    main()
