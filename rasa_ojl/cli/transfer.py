"""`rasa ojl export` and `rasa ojl import`."""

import argparse
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_ojl.cli import common
from rasa_ojl.cli.add import add_paths
from rasa_ojl.errors import DataError, LimitError, SettingError

if TYPE_CHECKING:
    from rasa_ojl.cli.adoption.importing import Report
    from rasa_ojl.store.database import Database

_EXPORT = "ojl_learned.yml"


def register(command: common.Register) -> None:
    parser = command("export", export, "Write the shared lessons as Rasa training data.")
    parser.add_argument("--out", type=Path, metavar="FILE", help=f"Default: data/{_EXPORT}.")
    add_paths(parser, "data")
    for add in (common.add_yes, common.add_operator, common.add_json):
        add(parser)

    parser = command("import", import_, "Put a sheet or past conversations in the review queue.")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", type=Path, metavar="FILE",
        help="CSV with the columns question and answer, or mention and type.",
    )  # fmt: skip
    source.add_argument("--conversations", action="store_true", help="Read the tracker store.")
    parser.add_argument("--type", metavar="ENTITY", help="FILE lists mentions of this type.")
    parser.add_argument("--encoding", default="utf-8-sig", help="Of FILE. Default: UTF-8.")
    add_paths(parser, "endpoints", "domain", "data")
    common.add_json(parser)


def export(args: argparse.Namespace) -> None:
    from rasa_ojl.cli.adoption import entries
    from rasa_ojl.cli.adoption.assistant import Assistant
    from rasa_ojl.cli.adoption.exporting import Export
    from rasa_ojl.cli.adoption.files import TextFile, write_all
    from rasa_ojl.store import lessons

    database, assistant = common.open_store()[0], Assistant(args)
    file = TextFile(args.out or assistant.path("data") / _EXPORT)
    if file.path.suffix not in (".yml", ".yaml"):
        raise SettingError(f"Rasa would not read {file.path}. Give --out a name ending in .yml.")
    if file.text and not file.is_export:
        raise DataError(f"{file.path} was not written by `export`. Give --out another name.")
    found = Export(database, assistant.own_nlu)
    text = entries.render(found.entries).replace("\n", file.newline)
    changed = text != file.text
    lost = len(entries.of_export(file) - found.entries) if changed else 0
    question = f"{file.path} has {lost} entries that this store does not share. Drop them?"
    if lost and not common.confirm(question, args):
        return print("Nothing was written.")
    if found.entries or file.text:
        file.text = text
        if changed and entries.read(text) != found.entries:
            raise DataError(
                "Rasa reads the export differently, so it was not written. Report this."
            )
        write_all([file])
        with database.write() as write:
            lessons.log(
                write, common.operator_of(args), "exported", detail=str(file.path.resolve())
            )

    counts = Counter(entry.kind for entry in found.entries)
    written = {
        f"{kind}s": counts[kind] for kind in (entries.EXAMPLE, entries.MENTION, entries.ANSWER)
    }
    skipped = [
        {"lesson": lesson.id, "kind": lesson.kind, "text": lesson.text, "reason": reason}
        for lesson, reason in found.skipped
    ]
    if args.json:
        return common.print_json({"file": str(file.path), **written, "skipped": skipped})
    if skipped:
        columns = ["Lesson", "Kind", "Text", "Because"]
        common.print_table("Kept in the store only", columns, (list(s.values()) for s in skipped))
    totals = ", ".join(f"{name}: {count}" for name, count in written.items())
    print(f"Wrote {file.path} ({totals})." if file.text else "There is nothing to export.")


def import_(args: argparse.Namespace) -> None:
    from rasa_ojl.cli.adoption.importing import Report

    database, report = common.open_store()[0], Report()
    (_import_conversations if args.conversations else _import_sheet)(args, database, report)
    if args.json:
        common.print_json(asdict(report))
    else:
        for row in report.skipped:
            print(common.plain("Skipped line {line}: {reason}".format(**row)))
        print(
            f"Queued {report.queued} for `rasa ojl review`; {report.known} already known or "
            f"imported; {len(report.skipped)} skipped."
        )
    if report.skipped and not (report.queued or report.known):
        raise DataError(f"No row of {args.file} could be used. Correct the lines named above.")


def _import_sheet(args: argparse.Namespace, database: "Database", report: "Report") -> None:
    from rasa_ojl.cli.adoption import importing, sheets

    text = sheets.read_text(args.file, args.encoding)
    sheet = sheets.parse(text, str(args.file), one_type=args.type is not None)
    offer: Any = importing.answer_offer
    if sheets.MENTION in sheet.columns:
        from rasa_ojl.cli.adoption.assistant import Assistant
        from rasa_ojl.cli.adoption.stored import knowledge_of

        with database.read() as connection:
            knowledge = knowledge_of(connection)
        types = {mention.type for mention in knowledge.primer.mentions}
        mentions = importing.Mentions(knowledge, types | Assistant(args).base_types, args.type)
        if args.type is not None:
            mentions.type_named(args.type)
        offer = mentions.offer
    importing.enqueue(
        database, importing.sheet_offers(sheet, args.file.name, offer, report), report
    )


def _import_conversations(args: argparse.Namespace, database: "Database", report: "Report") -> None:
    from rasa_ojl.cli.adoption import conversations, importing
    from rasa_ojl.cli.adoption.assistant import Assistant
    from rasa_ojl.cli.adoption.sheets import MAX_ROWS
    from rasa_ojl.store import lessons, marks

    assistant = Assistant(args)
    assistant.check()
    with database.read() as connection:
        forgotten = marks.all_forgotten(connection)
    for sender, events in conversations.conversations(assistant):
        since = forgotten.get(lessons.digest(sender), 0)
        events = [event for event in events if event["timestamp"] > since]
        if report.queued >= MAX_ROWS:
            raise LimitError(f"Stopped after queuing {report.queued:,}. Run this again for more.")
        importing.enqueue(database, conversations.offers(sender, events), report)
