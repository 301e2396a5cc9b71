"""Times a served assistant as its users and operators meet it."""

import itertools
import os
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import requests

from tests.servers import Server

senders = (f"user{number}" for number in itertools.count())


def show(measure: str, value: float, **others: float) -> None:
    ratios = "".join(f"   {name} {each:.2f} ({value / each:.2f}x)" for name, each in others.items())
    print(f"{measure:<46}{value:>8.2f}{ratios}", flush=True)


def seconds(work: Callable[..., Any], *args: Any) -> float:
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


def megabytes(server: Server) -> float:
    pages = int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def parse(server: Server, text: str) -> dict[str, Any]:
    return requests.post(f"{server.url}/model/parse", json={"text": text}, timeout=60).json()


def turn_ms(server: Server, text: str) -> float:
    return 1000 * seconds(server.send, next(senders), text)


def corrections(server: Server, examples: Iterable[dict[str, Any]]) -> Iterator[float]:
    """Corrects misread examples. Yields the milliseconds of each turn that says it has learned."""
    for example in examples:
        heard = {
            (e["start"], e["end"], e["entity"]) for e in parse(server, example["text"])["entities"]
        }
        missed = [
            e for e in example["entities"] if (e["start"], e["end"], e["entity"]) not in heard
        ]
        if missed and "person" not in server.say(sender := next(senders), example["text"])[0]:
            began = time.perf_counter()
            replies = server.say(sender, f"Wrong, {missed[0]['value']} is a {missed[0]['entity']}")
            if "remember" in replies[0]:
                yield 1000 * (time.perf_counter() - began)


def teaching_ms(server: Server, question: str, answer: str) -> float:
    """From an operator's request until a parse of the question is sure of the answer."""
    server.say(sender := next(senders), "/ojl_request_human")
    path = f"tickets/{server.ticket(sender)['id']}/answer"
    began = time.perf_counter()
    server.api(path, {"text": answer, "teach": True, "question": question})
    selection = parse(server, question)["ojl_selection"]
    assert selection["sure"] and selection["text"] == answer, selection
    return 1000 * (time.perf_counter() - began)
