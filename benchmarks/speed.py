"""The plugin beside Rasa's default assistant and its CRF pipeline, on `snips/train-70`.

python -m benchmarks.speed DATA
"""

import argparse
import asyncio
import itertools
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks import assistants
from benchmarks.rasa_runs import Trained, load, read_examples, train_nlu
from benchmarks.slots import SYSTEMS, score, tokenizer
from benchmarks.timing import (
    corrections,
    megabytes,
    parse,
    seconds,
    senders,
    show,
    teaching_ms,
    turn_ms,
)
from tests.servers import Server, rasa

Examples = list[dict[str, Any]]
COMPONENTS = ("OnlineIntentClassifier", "BiLSTMEntityExtractor", "UncertaintyResponseSelector")
OURS = [tokenizer("en"), *({"name": f"rasa_ojl.components.{name}"} for name in COMPONENTS)]
CLIENTS, TURNS, BLOCK = 4, 600, 100
COMMANDS = (
    "--help",
    "init ../new{run}",
    "status",
    "inbox",
    "answer {ticket} Hello{run}",
    "review",
    "audit",
    "operators",
    "doctor",
    "add --dry-run",
    "import sheet{run}.csv",
    "export --yes --out export{run}.yml",
    "rollback {run} --model slots",
    "withdraw --sender user{run} --yes",
    "forget user{run} --yes",
)


def compare_nlu(stock: Path, train: Path, tests: Examples, unseen: list[str]) -> None:
    """The peers give intents and slots, and so does our pipeline without its selector."""
    models = {
        "value": train_nlu(OURS[:-1], train),
        "with_selector": train_nlu(OURS, train),
        "crf": train_nlu([tokenizer("en"), *SYSTEMS["crf"]], train),
    }
    took = seconds(rasa, stock, "train", "nlu")
    models["diet"] = Trained(load(stock), took)
    show("Slot F1", **{name: score(m, tests, metadata=False)[0] for name, m in models.items()})
    parses: dict[str, list[float]] = {name: [] for name in models}
    # In turns, so that a busy spell of the machine falls on all alike. Our two pipelines share an
    # encoder and its cache, so no text is given twice.
    for turn, name in zip(range(len(unseen) // BLOCK), itertools.cycle(models), strict=False):
        texts = unseen[turn :: len(unseen) // BLOCK]
        parses[name] += [1000 * models[name].parse(text)[1] for text in texts]
    show("Parse, median ms", **{name: median(each) for name, each in parses.items()})
    show("rasa train nlu, s", **{name: model.seconds for name, model in models.items()})


def stock_fine_tune(stock: Path) -> float:
    more = assistants.add_example(stock)
    options = "--finetune", "models", "--epoch-fraction", "0.2", "--out", "tuned"
    took = seconds(rasa, stock, "train", "nlu", *options)
    more.unlink()
    return took


def serving(server: Server, texts: list[str]) -> Iterator[float]:
    """Seconds to the first reply, turns a second, and resident memory in MB."""
    yield seconds(lambda: server.start().say(next(senders), texts[0]))
    with ThreadPoolExecutor(CLIENTS) as pool:
        own = list(itertools.islice(senders, TURNS))
        yield TURNS / seconds(lambda: list(pool.map(server.send, own, texts)))
    yield megabytes(server)


def learning(server: Server, unseen: Examples, stock_seconds: float) -> None:
    def slots() -> dict[str, Any]:
        return server.api("status")["models"]["slots"]

    texts = (example["text"] for example in reversed(unseen))
    idle, correcting = [turn_ms(server, next(texts)) for _ in range(TURNS)], []
    for took in corrections(server, unseen):
        correcting.append(took)
        if slots()["new_lessons"]["mention"] >= slots()["thresholds"]["mention"]:
            break
        time.sleep(1)  # A user a second, which is a busy assistant.
    began, busy = time.perf_counter(), []
    while parse(server, "a")["ojl_reading"]["version"] == 0:
        assert time.perf_counter() - began < 120, slots()
        busy += [turn_ms(server, next(texts)) for _ in range(5)]
    show("Fine-tune, trigger to served, s", time.perf_counter() - began, diet=stock_seconds)
    show("Chat's p99 during it, ms", quantiles(busy, n=100)[-1], idle=quantiles(idle, n=100)[-1])
    show("Correction to live effect, median ms", median(correcting), any_turn=median(idle))
    taught = [teaching_ms(server, f"Is room {n} open?", f"Room {n} is shut.") for n in range(20)]
    show("Taught answer to live effect, median ms", median(taught))


def listener_share(folder: Path, texts: list[str]) -> None:
    """Timed inside a real agent, since the difference of two servers' turns is mostly noise."""
    from rasa_ojl import LearningTrackerStore
    from rasa_ojl.server.local_actions import LocalActions

    store, spent = LearningTrackerStore(), {}

    def timed(name: str, save: Callable) -> Callable:
        async def wrapper(tracker: Any) -> None:
            began = time.perf_counter()
            await save(tracker)
            spent[name] = time.perf_counter() - began

        return wrapper

    store.save, store.store.save = timed("both", store.save), timed("inner", store.store.save)
    agent, shares = load(folder, tracker_store=store, action_endpoint=LocalActions(None, "-")), []
    for text in texts[:505]:
        whole = seconds(asyncio.run, agent.handle_text(text, sender_id="long"))
        shares.append(100 * (spent["both"] - spent["inner"]) / whole)
    show("Listener's share of turn 5, %", median(shares[2:8]))
    show("Listener's share of turn 500, %", median(shares[495:]))


def commands(folder: Path, ticket: int) -> None:
    def best(command: str) -> float:
        runs = (command.format(run=run, ticket=ticket).split() for run in range(2))
        # `doctor` exits with an error, since no learner is running.
        return min(seconds(partial(rasa, check="doctor" not in a), folder, *a) for a in runs)

    for run in range(2):
        rows = "".join(f"Is shop {run}-{n} open?,Shop {run}-{n} is.\n" for n in range(100))
        (folder / f"sheet{run}.csv").write_text(f"question,answer\n{rows}")
    floor = best("--help")
    for command in COMMANDS:
        show(f"rasa ojl {command.split()[0]}, s", best(f"ojl {command}"), rasa_help=floor)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds snips/")
    train = parser.parse_args().data.resolve() / "snips/train-70.json"
    tests, more = (read_examples(train.with_name(name)) for name in ("test.json", "train.json"))
    texts = [example["text"] for example in tests]
    with tempfile.TemporaryDirectory() as home:
        ours = assistants.ours(Path(home, "ours"), train)
        stock = assistants.stock(Path(home, "stock"), train)
        os.chdir(ours)
        compare_nlu(stock, train, tests, sorted({e["text"] for e in more[::2]}))
        stock_seconds = stock_fine_tune(stock)
        for folder in (ours, stock):
            rasa(folder, "train")
        with closing(Server(stock, "run", "-i", "127.0.0.1", "--enable-api")) as server:
            theirs = list(serving(server, texts))
        with closing(Server(ours)) as server:
            names = ("Start to first reply, s", "REST turns a second", "Server memory, MB")
            for name, own, other in zip(names, serving(server, texts), theirs, strict=True):
                show(name, own, stock=other)
            learning(server, more[::7], stock_seconds)
            server.say("waiting", "/ojl_request_human")
            ticket = server.ticket("waiting")["id"]
        commands(ours, ticket)
        listener_share(ours, [example["text"] for example in read_examples(train)] * 2)


if __name__ == "__main__":
    main()
