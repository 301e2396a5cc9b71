"""Times the console's pages on a large store, and chat while operators use them.

python -m benchmarks.console [--lessons N] [--tickets N] [--assistant TRAINED_COOKING_STARTER]

The store is synthetic, and is served by a real `rasa ojl run` in a temporary folder. A page's time
is that of all the requests behind it, one after another. Linux only.

So that the server starts quickly, 19 questions in 20 lead to a response that the assistant does
not have. The console reads those like any other, but the models do not learn them.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import sqlalchemy as sa

from rasa_ojl.learning import kinds
from rasa_ojl.learning.cases import Case
from rasa_ojl.records import Example, Mention, Query, Span, Turn
from rasa_ojl.responses.records import Label
from rasa_ojl.slots.patterns import Pattern
from rasa_ojl.store import lessons, tables
from rasa_ojl.store.database import Database
from rasa_ojl.store.lessons import Draft, Source
from tests.servers import Server, ojl, rasa

LIMIT_MS = 200
REPEATS = 20
PAGES = {
    "Every second, on every page": ["summary"],
    "Inbox, with a ticket open": ["inbox", "tickets/5"],
    "Inbox, last page": ["inbox?offset={last_tickets}"],
    "Review": ["review?limit=30"],
    "Conflicts and near-duplicates": ["overlaps"],
    "Knowledge, with an answer open": ["lessons?limit=50", "lessons/1"],
    "Search with no match": ["lessons?limit=50&q=zzzz"],
    "Search, not ASCII": ["lessons?limit=50&q=%C3%A9zzz"],
    "Overview": ["status", "trends?days=90"],
}
rng = random.Random(0)
WORDS = ["".join(rng.choices("aeioubdklmnprst", k=rng.randint(3, 8))) for _ in range(20_000)]


def phrase(length: int) -> str:
    return " ".join(rng.choices(WORDS, k=length))


def query() -> Query:
    return Query(phrase(7), (Turn("user", phrase(8)), Turn("bot", phrase(14))))


def drafts(total: int) -> Iterator[tuple[Draft, int]]:
    """2% answers and 20% questions; then corrections, each a mention, a pattern and a sentence."""
    answers = total // 50
    for i in range(answers):
        yield kinds.answer_draft(phrase(14)), i
    for i in range(answers * 10):
        label = Label(kinds.answer_label_id(i % answers + 1) if i % 20 == 0 else "faq/gone", "")
        yield kinds.question_draft(query(), label, None, Source("", str(i), "")), i
    for i in range(answers * 10, total):
        mention, type_ = f"{phrase(1)} {rng.choice(WORDS[:50])}", rng.choice(["event", "meal"])
        example = Example(f"{mention} {phrase(6)}", (Span(0, len(mention), type_),))
        for item in (Mention(mention, type_), Pattern.of(example), example):
            yield kinds.slot_draft(item), i


def lesson_rows(total: int, stamps: dict[str, Any]) -> Iterator[tuple[sa.Table, dict[str, Any]]]:
    seen: set[str] = set()
    for draft, message in drafts(total):
        if (mark := lessons.digest(draft.kind, draft.identity)) in seen or len(seen) == total:
            continue
        seen.add(mark)
        waits = draft.kind in kinds.SLOT_KINDS and message % 10 == 0
        approver = None if waits else lessons.BY_VOTES if message % 10 == 1 else "ada"
        row = {"kind": draft.kind, "digest": mark, "text": draft.text, "body": draft.body}
        row |= {"status": lessons.PENDING if waits else lessons.SHARED, "approved_by": approver}
        row |= {"corrected": True, "taught": 0 if waits else stamps["revision"]}
        yield tables.lessons, row | {"shared_at": None if waits else stamps["created_at"]}
        for voter in range(3 if approver == lessons.BY_VOTES else 1):
            source = Source(f"user {(message + voter) % 20_000}", str(message), lessons.CORRECTION)
            yield tables.evidence, {"lesson_id": len(seen), **vars(source)}
        yield tables.audit, {"actor": "ada", "action": "shared", "lesson_id": len(seen)}


def ticket_rows(total: int) -> Iterator[tuple[sa.Table, dict[str, Any]]]:
    for i in range(1, total + 1):
        options = [{"id": kinds.answer_label_id(n), "text": phrase(14)} for n in range(1, 6)]
        case = Case(asked := query(), candidates=options)
        row = {"sender": f"asker {i}", "message_id": str(i), "question": asked.text}
        row |= {"context": case.to_json()}
        waiting = {"reason": "unfamiliar", "status": "expired", "route": {"channel": "rest"}}
        yield tables.tickets, row | waiting
        for turn in (*asked.history, Turn("user", asked.text)):
            yield tables.messages, {"ticket_id": i, "queued": False, **vars(turn)}
        if i % 2:
            yield (
                tables.checks,
                row | {"check_rate": 0.1, "was_right": i % 3 > 0 if i % 5 else None},
            )


def fill(database: Database, lesson_count: int, ticket_count: int) -> None:
    with database.write() as write:
        stamps = {"revision": write.revision, "created_at": write.now}
        rows: dict[sa.Table, list[dict[str, Any]]] = {}
        for table, row in (*lesson_rows(lesson_count, stamps), *ticket_rows(ticket_count)):
            rows.setdefault(table, []).append(row | {k: stamps[k] for k in stamps if k in table.c})
        for table, values in rows.items():
            write.execute(table.insert(), values)


def cpu_seconds(server: Server) -> float:
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def report(server: Server, name: str, work: Callable[[], Any]) -> float:
    """Prints a row, and returns the slowest time. CPU time is not inflated by a busy machine."""
    before, times = cpu_seconds(server), []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    cpu = 1000 * (cpu_seconds(server) - before) / REPEATS
    print(f"| {name} | {median(times):.0f} | {max(times):.0f} | {cpu:.0f} |", flush=True)
    return max(times)


def measure(server: Server, ticket_count: int) -> bool:
    def load(page: str) -> None:
        for path in PAGES[page]:
            server.api(path.format(last_tickets=max(ticket_count - 100, 0)))

    def chat() -> None:
        server.say(phrase(2), "I want a cake")

    def browse() -> None:
        while not stop.is_set():
            for page in PAGES:
                load(page)

    print("| Page | Median, ms | Slowest, ms | Server CPU, mean ms |\n|---|---|---|---|")
    chat()
    report(server, "Chat turn, console idle", chat)
    slowest = max(report(server, page, partial(load, page)) for page in PAGES)
    stop, browsing = threading.Event(), threading.Thread(target=browse)
    browsing.start()
    try:
        report(server, "Chat turn, while pages load without pause", chat)
    finally:
        stop.set()
        browsing.join()
    start = time.perf_counter()
    while not server.api("overlaps")["complete"]:
        pass
    print(f"The first search for conflicts took another {time.perf_counter() - start:.0f} s.")
    return slowest < LIMIT_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, default=100_000)
    parser.add_argument("--tickets", type=int, default=10_000)
    parser.add_argument("--assistant", type=Path, help="Default: one is made and trained.")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "assistant")
        if args.assistant:
            shutil.copytree(args.assistant, folder, ignore=shutil.ignore_patterns(".ojl", ".rasa"))
        else:
            ojl(home, "init", folder.name)
            rasa(folder, "train")
        (folder / "ojl.yml").write_text("retraining:\n  in_server: false\n")
        fill(Database(f"sqlite:///{folder}/.ojl/ojl.db"), args.lessons, args.tickets)
        with Server(folder) as server:
            if not measure(server, args.tickets):
                sys.exit(f"A page took over {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
