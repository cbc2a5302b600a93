"""What grading shows in the terminal."""

import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import typer

from autograder.cli.common import say
from autograder.grading.run import Graded
from autograder.results.record import Result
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
    results = graded.results
    kept = len(results) - graded.fresh
    say(f"{results[0].lesson}: {graded.fresh} graded" + f", {kept} kept from before" * bool(kept))
    if scores := [result.score for result in results if result.score is not None]:
        mean, median = statistics.fmean(scores), statistics.median(scores)
        say(f"Mean {mean:.1f}, median {median:g}, out of {results[-1].max_score:g}")
    if graded.adjustments:
        say(f"Adjustments from {graded.adjustments}")

    verdicts = [pair for result in results for pair in result.exercises.items()]
    if mistakes := Counter((name, v.diagnosis) for name, v in verdicts if v.mistake):
        say("\nMost common mistakes")
        for (name, diagnosis), count in mistakes.most_common(LISTED):
            say(f"{count:>5}  {name}: {shorten(diagnosis, 200)}")

    attention = [f"{r.student}: {line}" for r in results for line in [r.problem, *r.flags] if line]
    faults = sorted({flag for r in results for flag in r.flags if flag.startswith("Grader fault")})
    if attention := graded.unclaimed + [line for line in attention if "Grader fault" not in line]:
        say(f"\nFor a person to look at: {len(attention)}")
        for line in attention[:LISTED]:
            say("  " + shorten(" ".join(line.split()), 200))
    say(f"\nGrades: {out / 'grades.csv'}\nReport: {out / 'report.html'}")
    if any(verdict.outcome == "grader_fault" for _, verdict in verdicts):
        say(
            "\n".join(["", *faults[:10], "Those marks are left blank. Fix it and rerun."]), err=True
        )
        raise typer.Exit(1)
