"""Sets out the studies of one or more seeds as a report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from rasa_ojl.simulation.report import Curve, Plot, Report, Table
from rasa_ojl.simulation.slots.experiment import INITIAL
from rasa_ojl.simulation.slots.scoreboard import WEIGHTED, Scores
from rasa_ojl.simulation.slots.study import VARIANTS, Study

MIN_GAP = 2.0
_WINDOWS, _REJECTIONS_SHOWN = 20, 5
_SUPERVISED = "Fully supervised"


def report_of(studies: Sequence[Study], settings: Mapping[str, Any], notes: list[str]) -> Report:
    """Tables hold means over the seeds, and plots the first seed."""
    first = studies[0]
    names = [name for name in first.initial if all(name in each.initial for each in studies)]
    ends = {
        "Initial": [each.initial for each in studies],
        **{VARIANTS[v]: [each.runs[v].scores[-1] for each in studies] for v in first.runs},
        _SUPERVISED: [each.supervised for each in studies],
    }
    means = {row: {n: fmean(s[n] for s in seeds) for n in names} for row, seeds in ends.items()}
    initial, best = means["Initial"], means[_SUPERVISED]

    f1_rows: list[Sequence[Any]] = [
        (row, *scores.values(), gap_recovered(initial, scores, best))
        for row, scores in means.items()
    ]
    columns = ("Model", *names, "Gap recovered")
    tables = [Table("f1", "F1 at the end", columns, f1_rows, formats={columns[-1]: ".1%"})]
    if len(studies) > 1:
        spreads: list[Sequence[Any]] = [
            (row, *(stdev(scores[name] for scores in seeds) for name in names))
            for row, seeds in ends.items()
        ]
        tables.append(Table("spread", "Standard deviation over seeds", columns[:-1], spreads))
    effort = {variant: _effort(studies, variant) for variant in first.runs}
    tables.append(_effort_table(effort))

    main = "rpm" if "rpm" in first.runs else next(iter(first.runs))
    learned = means[VARIANTS[main]]
    summary = {
        "gap_recovered": gap_recovered(initial, learned, best),
        "forgetting": initial[INITIAL] - learned[INITIAL] if INITIAL in names else None,
        "initial_f1": initial[WEIGHTED],
        "learned_f1": learned[WEIGHTED],
        "supervised_f1": best[WEIGHTED],
        **effort[main],
    }
    notes = [*notes, f"The summary is of {VARIANTS[main]}. Negative forgetting is a gain."]
    notes += first.runs[main].rejections[:_REJECTIONS_SHOWN]
    if summary["gap_recovered"] is None:
        notes.append(f"Full supervision gains under {MIN_GAP:g} points, too few to share out.")
    plots = [_f1_plot(first, name) for name in sorted(names, key=lambda n: n != WEIGHTED)]
    return Report(
        "Learning slots on the job", settings, summary, tables, [*plots, _misread(first)], notes
    )


def gap_recovered(initial: Scores, learned: Scores, supervised: Scores) -> float | None:
    gap = supervised[WEIGHTED] - initial[WEIGHTED]
    return (learned[WEIGHTED] - initial[WEIGHTED]) / gap if gap >= MIN_GAP else None


def _effort(studies: Sequence[Study], variant: str) -> dict[str, Any]:
    counts: Counter[str] = sum((each.runs[variant].counts for each in studies), Counter())

    def share(part: str, whole: str) -> float | None:
        return counts[part] / counts[whole] if counts[whole] else None

    totals = ("complaints", "clicks", "approvals", "fine_tunes", "rejected")
    return {name: round(counts[name] / len(studies)) for name in totals} | {
        "repair_success": share("repaired", "complaints"),
        "recurrence": share("recurred", "met_again"),
    }


def _effort_table(effort: Mapping[str, Mapping[str, Any]]) -> Table:
    return Table(
        "effort",
        "What it took",
        (
            "Variant",
            "Complaints",
            "Clicks",
            "Approvals",
            "Fine-tunes",
            "Rejected",
            "Repaired",
            "Recurred",
        ),
        [(VARIANTS[variant], *measures.values()) for variant, measures in effort.items()],
        "Repaired: complaints that ended in the right reading. Recurred: later uses of a "
        "corrected mention, by anyone, that were misread again.",
        {"Repaired": ".1%", "Recurred": ".1%"},
    )


def _f1_plot(study: Study, name: str) -> Plot:
    curves = [
        Curve(VARIANTS[v], range(len(run.scores)), [round(each[name], 3) for each in run.scores])
        for v, run in study.runs.items()
    ]
    ends = 0, curves[0].x[-1]
    curves += [
        Curve(label, ends, [round(scores[name], 3)] * 2)
        for label, scores in (("Initial", study.initial), (_SUPERVISED, study.supervised))
    ]
    return Plot(f"f1_{name.lower()}", f"{name} F1 after every dialogue", "Dialogues", "F1", curves)


def _misread(study: Study) -> Plot:
    curves = []
    for variant, run in study.runs.items():
        size = max(len(run.misread) // _WINDOWS, 1)
        ends = range(size, len(run.misread) + 1, size)
        shares = [fmean(run.misread[end - size : end]) for end in ends]
        curves.append(Curve(VARIANTS[variant], ends, shares))
    return Plot("misread", "Requests misread", "Dialogues", "Share misread", curves, percent="y")
