"""`rasa ojl doctor`."""

import argparse
import sys
from dataclasses import asdict

from rasa_ojl.cli import common
from rasa_ojl.cli.add import add_all_paths


def register(command: common.Register) -> None:
    parser = command("doctor", doctor, "Find faults in the set-up that Rasa lets pass.")
    add_all_paths(parser)
    common.add_json(parser)


def doctor(args: argparse.Namespace) -> None:
    from rasa_ojl.cli.adoption.assistant import Assistant
    from rasa_ojl.cli.adoption.checks import ERROR, examine

    assistant = Assistant(args)
    assistant.check()
    findings = examine(assistant)
    if args.json:
        common.print_json([asdict(finding) for finding in findings])
    elif not findings:
        print("No problems found.")
    else:
        for finding in findings:
            print(f"{finding.level}: {common.plain(finding.problem)}\n  {finding.remedy}")
    if any(finding.level == ERROR for finding in findings):
        sys.exit(1)
