"""What grading shows in the terminal."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer

from autograder.cli.common import say
from autograder.gradebook.record import Result
from autograder.grading.run import Graded
from autograder.reports.summary import Group, Summary
from autograder.reports.views import counted
from autograder.text import as_typed, shorten

REFRESH_SECONDS = 0.1
LISTED = 3


def progress(results: Iterable[list[Result]], total: int) -> Iterator[list[Result]]:
    try:
        yield from _with_bar(results, total)
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to go on from here.", err=True)
        raise


def _with_bar(results: Iterable[list[Result]], total: int) -> Iterator[list[Result]]:
    if total < 2 or not sys.stderr.isatty():
        yield from results
        return
    from rich.console import Console
    from rich.progress import Progress

    # Refreshed by hand: a refreshing thread would not survive the forks.
    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task, shown = bar.add_task("Grading", total=total), 0.0
        for result in results:
            due = time.monotonic() - shown > REFRESH_SECONDS
            bar.update(task, advance=1, refresh=due)
            shown = time.monotonic() if due else shown
            yield result


def finish(graded: Graded, out: Path) -> None:
    results, summary = graded.results, Summary(graded.results)
    kept = len(summary.handed_in) - graded.fresh
    say(f"{results[0].lesson}: {graded.fresh} graded" + f", {kept} kept from before" * bool(kept))
    if summary.scores:
        mean = "Automatic marks: mean" if summary.is_automatic else "Mean"
        say(f"{mean} {summary.mean:.1f}, median {summary.median:g}, out of {summary.max_score:g}")
    if absent := len(results) - len(summary.handed_in):
        say(f"{absent} handed in nothing")
    if copies := sum(len(group.members) for group in summary.ranked("copy")):
        say(f"{copies} with the same code as a classmate or the reference")
    for sheet in graded.policy.sheets:
        say(f"{'Roster' if sheet is graded.policy.roster else 'Adjustments'} from {sheet.path}")

    if mistakes := summary.ranked("mistake"):
        say("\nMost common mistakes")
        for group in mistakes[:LISTED]:
            say(f"{len(group.members):>5}  {group.exercise}: {_one_line(group.label)}")
    concerns = [group for group in summary.concerns if group not in summary.faults]
    if lines := [f"{_who(group)}: {group.label}" for group in concerns] + graded.strays:
        say("\nFor a person to look at" + f" ({LISTED} of {len(lines)})" * (len(lines) > LISTED))
        say("\n".join(f"  {_one_line(line)}" for line in lines[:LISTED]))
    for notice in graded.notices:
        say(f"\n{notice}")
    if summary.waiting:
        _say_how_to_mark(graded, summary.waiting, out)
    say(f"\nGrades: {out / 'grades.csv'}\nReport: {out / 'report.html'}")

    if summary.faults:
        causes = dict.fromkeys(group.label.partition(": ")[2] for group in summary.faults)
        say("\n".join(f"Grader fault: {cause}" for cause in causes), err=True)
        say("The marks that it touches are left blank. Fix it and grade again.", err=True)
        raise typer.Exit(1)


def _say_how_to_mark(graded: Graded, waiting: int, out: Path) -> None:
    students = counted(sum(bool(result.unmarked) for result in graded.results), "student")
    say(f"\n{counted(waiting, 'written answer')} to mark, so the score is pending for {students}.")
    to_fill = [out / path.name for path in graded.answer_sheets]
    say(f"Type the scores into {' and '.join(map(str, to_fill))}, then run:")
    # The sheets that a command names replace the remembered ones, so it names those too.
    sheets = [*(sheet.path for sheet in graded.policy.adjustments), *to_fill]
    command = ["autograder", "grade", graded.policy.lesson, "--out", str(out)]
    for path in {path.resolve(): path for path in sheets}.values():
        command += ["--adjustments", str(path)]
    say(f"  {as_typed(*command)}")


def _who(group: Group) -> str:
    first, *others = group.members
    return first.student + f" and {len(others)} more" * bool(others)


def _one_line(text: str) -> str:
    return shorten(" ".join(text.split()), 200)
