"""`rasa ojl inbox` and `rasa ojl answer`."""

import argparse
import time
from typing import Any

from rasa_ojl.cli import common
from rasa_ojl.cli.common import plain


def register(command: common.Register) -> None:
    parser = command("inbox", inbox, "List the open tickets, or show one with its transcript.")
    parser.add_argument("ticket", nargs="?", type=int)
    parser.add_argument("--limit", type=int, default=1000, help="Default: 1000.")
    common.add_json(parser)

    parser = command("answer", answer, "Reply to a ticket, and optionally teach the reply.")
    parser.add_argument("ticket", type=int)
    parser.add_argument("text", nargs="?", help="Sent as it is.")
    parser.add_argument("--pick", type=int, metavar="N", help="Send and learn suggestion N.")
    parser.add_argument("--teach", action="store_true", help="Give this answer to others too.")
    parser.add_argument("--question", help="Learn the answer for this wording of the question.")
    add_public(parser)
    ending = parser.add_mutually_exclusive_group()
    ending.add_argument("--close", action="store_true", default=None, help="Hand back to the bot.")
    ending.add_argument(
        "--keep-open", dest="close", action="store_false", default=None,
        help="Keep the chat after --pick or --teach.",
    )  # fmt: skip
    for add in (common.add_yes, common.add_operator, common.add_json):
        add(parser)


def add_public(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--public", action="append", default=[], metavar="VALUE",
        help="A value that anyone may see, such as the shop's phone number. May be repeated.",
    )  # fmt: skip


def inbox(args: argparse.Namespace) -> None:
    from rasa_ojl.learning.desk import Desk

    desk = Desk(*common.open_store(), operator="")
    found: Any = desk.inbox(args.limit) if args.ticket is None else desk.ticket(args.ticket)
    if args.json:
        common.print_json(found)
    elif args.ticket is not None:
        print(plain("Ticket {id} from {sender}, {status}: {question}".format(**found)))
        said = [(m["operator"] or m["speaker"], m["text"]) for m in found["transcript"]]
        common.print_table("Transcript", ["Who", "Said"], said)
        options = [(n, each["text"]) for n, each in enumerate(found["candidates"], 1)]
        common.print_table("Suggestions", ["--pick", "Answer"], options)
    elif found:
        rows = [
            (
                t["id"],
                f"{(time.time() - t['created_at']) / 60:.0f} min",
                t["status"],
                t["reason"],
                t["sender"],
                t["question"],
            )
            for t in found
        ]
        common.print_table(
            "Open tickets", ["Id", "Age", "Status", "Reason", "Sender", "Question"], rows
        )
    else:
        print("No open tickets.")


def answer(args: argparse.Namespace) -> None:
    from dataclasses import replace

    from rasa_ojl.learning.desk import Desk, Reply

    desk = Desk(*common.open_store(), operator=common.operator_of(args))
    if args.close and args.text is None and args.pick is None:
        desk.close(args.ticket)
        return (
            common.print_json({"closed": True}) if args.json else print("Handed back to the bot.")
        )
    reply = Reply(args.text, args.pick, args.teach, args.question, tuple(args.public), args.close)
    if args.teach and args.text is not None and not (args.json and args.yes):
        form = desk.preview(args.ticket, reply)
        print(f"Question:        {plain(form['question'])}")
        print(f"Reusable answer: {plain(form['reusable'])}")
        if not form["held"] and not common.confirm("Give this answer to everyone who asks?", args):
            if not common.confirm("Send it to this user alone?", args):
                return print("Nothing was sent.")
            reply = replace(reply, teach=False)
    result = desk.reply(args.ticket, reply)
    if args.json:
        return common.print_json(result)
    print("Sent." if result["queued"] else "Not sent: the user gave no sender id.")
    if result["taught"]:
        print("Learned.")
    if result["held"]:
        print(
            f"Not learned: held, as it may be personal ({plain(', '.join(result['held']))}). "
            f"Use `rasa ojl review --approve {result['proposal']}` "
            "with --text EDITED or --public VALUE."
        )
    print(
        "Handed back to the bot." if result["closed"] else "The chat is yours until you --close it."
    )
