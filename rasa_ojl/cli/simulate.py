"""`rasa ojl simulate`: each subcommand returns a report, which is shown and saved here."""

import argparse
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_ojl.cli import common, simulate_options, simulate_responses, simulate_slots

if TYPE_CHECKING:
    from rasa_ojl.simulation.report import Report

_SIMULATORS: tuple[tuple[str, Any, str], ...] = (
    ("slots", simulate_slots, "Simulate learning entities from users' corrections."),
    ("responses", simulate_responses, "Simulate learning answers from an operator."),
)


def register(command: common.Register) -> None:
    parser = command("simulate", simulate, "Measure how an assistant would learn.")
    simulators = parser.add_subparsers(title="simulators", metavar="SIMULATOR", required=True)
    for name, module, help in _SIMULATORS:
        own = simulators.add_parser(name, help=help, description=help)
        # Not `func`, which would replace the handler that turns errors into one line.
        own.set_defaults(simulator=module.simulate)
        module.add_arguments(own)
        own.add_argument(
            "--out", type=Path, metavar="DIR", help="Write report.json, report.html and CSV here."
        )
        own.add_argument(
            "--seed",
            type=simulate_options.whole(0, 2**31 - 1),
            default=0,
            help="The same seed gives the same run. Default: 0.",
        )
        common.add_json(own)


def simulate(args: argparse.Namespace) -> None:
    from rasa_ojl.simulation.report.files import prepare, write_report

    if args.out:
        prepare(args.out)
    logging.getLogger("rasa_ojl.learning").setLevel(logging.WARNING)  # It would break the bar.
    report = args.simulator(args)
    if args.json:
        common.print_json(report.to_json())
    else:
        _print_report(report)
    if args.out:
        write_report(report, args.out)
    if not args.json:
        saved = args.out and f"Open {args.out / 'report.html'} for the plots."
        print(saved or "Add --out DIR to save this with its plots.")


def _print_report(report: "Report") -> None:
    for line in (report.title, *report.notes):
        print(common.plain(line))
    for table in (*report.tables, report.summary_table()):
        print(f"\n{common.plain(table.title)}")
        common.print_table("", table.columns, table.shown())
        if table.note:
            print(common.plain(table.note))
    print()
