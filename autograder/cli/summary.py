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
from autograder.text import shorten

REFRESH_SECONDS = 0.1
LISTED = 3


def progress(results: Iterable[Result], total: int) -> Iterator[Result]:
    try:
        yield from _with_bar(results, total)
    except KeyboardInterrupt:
        say("Stopped. Run the same command again to go on from here.", err=True)
        raise


def _with_bar(results: Iterable[Result], total: int) -> Iterator[Result]:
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
    kept = len(results) - graded.fresh
    say(f"{results[0].lesson}: {graded.fresh} graded" + f", {kept} kept from before" * bool(kept))
    if summary.scores:
        say(f"Mean {summary.mean:.1f}, median {summary.median:g}, out of {summary.max_score:g}")
    if graded.adjustments:
        say(f"Adjustments from {graded.adjustments}")

    if summary.mistakes:
        say("\nMost common mistakes")
        for group in summary.mistakes[:LISTED]:
            assert group.verdict
            say(f"{len(group.members):>5}  {group.label}: {_one_line(group.verdict.diagnosis)}")
    concerns = [group for group in summary.concerns if group not in summary.faults]
    if lines := [f"{_who(group)}: {group.label}" for group in concerns] + graded.unclaimed:
        say("\nFor a person to look at" + f" ({LISTED} of {len(lines)})" * (len(lines) > LISTED))
        say("\n".join(f"  {_one_line(line)}" for line in lines[:LISTED]))
    say(f"\nGrades: {out / 'grades.csv'}\nReport: {out / 'report.html'}")

    if summary.faults:
        causes = dict.fromkeys(group.label.partition(": ")[2] for group in summary.faults)
        say("\n".join(f"Grader fault: {cause}" for cause in causes), err=True)
        say("The marks that it touches are left blank. Fix it and grade again.", err=True)
        raise typer.Exit(1)


def _who(group: Group) -> str:
    first, *others = group.members
    return first.student + f" and {len(others)} more" * bool(others)


def _one_line(text: str) -> str:
    return shorten(" ".join(text.split()), 200)
