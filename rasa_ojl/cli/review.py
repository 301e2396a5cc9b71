"""`rasa ojl review`."""

import argparse
from typing import Any

from rasa_ojl.cli import common
from rasa_ojl.cli.inbox import add_public
from rasa_ojl.errors import DataError


def register(command: common.Register) -> None:
    parser = command("review", review, "List, approve or reject lessons, and check answers.")
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--approve", type=int, nargs="+", metavar="LESSON", help="Share these.")
    verdict.add_argument("--reject", type=int, nargs="+", metavar="LESSON", help="Withdraw these.")
    verdict.add_argument("--right", type=int, nargs="+", metavar="CHECK", help="These were right.")
    verdict.add_argument("--wrong", type=int, metavar="CHECK", help="Needs --pick or --text.")
    parser.add_argument("--text", help="The edited or right answer.")
    parser.add_argument("--pick", type=int, metavar="N", help="The suggestion that was right.")
    parser.add_argument("--limit", type=int, default=1000, help="Default: 1000 of each list.")
    for add in (add_public, common.add_yes, common.add_operator, common.add_json):
        add(parser)


def review(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.desk import Reply
    from rasa_ojl.learning.review import Review

    queue = Review(common.open_store()[0], common.operator_of(args))
    for lesson_id in args.approve or ():
        queue.approve(lesson_id, args.text, args.public)
        print(f"Lesson {lesson_id} is shared.")
    for lesson_id in args.reject or ():
        queue.reject(lesson_id)
        print(f"Lesson {lesson_id} is withdrawn.")
    for check_id in args.right or ():
        queue.judge(check_id, Reply(pick=1))
        print(f"Check {check_id} was right.")
    if args.wrong is not None:
        if args.pick is None and args.text is None:
            raise DataError("Give the right answer as well, with --pick N or --text ANSWER.")
        taught = queue.judge(args.wrong, Reply(args.text, args.pick, public=tuple(args.public)))
        held = taught and taught.proposal
        print(f"The answer may be personal, and is held as lesson {held}." if held else "Learned.")
    if not (args.approve or args.reject or args.right or args.wrong is not None):
        (common.print_json if args.json else _print_queue)(queue.queue(args.limit))


def _print_queue(queue: dict[str, list[dict[str, Any]]]) -> None:
    for name, title in (("lessons", "Waiting for approval"), ("shared_by_vote", "Shared by vote")):
        if rows := [
            (e["id"], e["kind"], e["text"], _meaning(e), e["votes"], e["concern"])
            for e in queue[name]
        ]:
            common.print_table(
                title, ["Lesson", "Kind", "Text", "Meaning", "Votes", "Concern"], rows
            )
    if checks := [(c["id"], c["question"], c["answer"], _others(c)) for c in queue["checks"]]:
        common.print_table("Answers to check", ["Check", "Question", "Answer", "Others"], checks)
    if not any(queue.values()):
        print("Nothing to review.")


def _meaning(lesson: dict[str, Any]) -> str:
    if lesson["kind"] == "example":
        return ", ".join(f"{lesson['text'][s[0] : s[1]]}: {s[2]}" for s in lesson["spans"])
    return lesson.get("type") or lesson.get("intent") or lesson.get("answer") or ""


def _others(check: dict[str, Any]) -> str:
    return "  ".join(f"[{n}] {each['text']}" for n, each in enumerate(check["candidates"][1:], 2))
