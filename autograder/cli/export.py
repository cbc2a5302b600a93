"""autograder export canvas|moodle."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.cli.common import say

if TYPE_CHECKING:
    from autograder.integrations.lms import Exported

app = typer.Typer(help="Take grades, or the course, to another system.", no_args_is_help=True)

Results = Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of `grade`.")]
Sheet = Annotated[Path, typer.Option(metavar="CSV", help="The sheet downloaded from the LMS.")]
Out = Annotated[
    Path, typer.Option(metavar="CSV", help="The sheet to upload. The feedback zip goes beside it.")
]
Column = Annotated[str | None, typer.Option(help="The assignment's title or id in the gradebook.")]
Zero = Annotated[
    bool, typer.Option("--zero-missing", help="Give 0 to those who handed in nothing.")
]


@app.command()
def canvas(
    results: Results, sheet: Sheet, out: Out, column: Column = None, zero_missing: Zero = False
) -> None:
    """Fill in a Canvas gradebook, and zip the feedback for re-upload."""
    from autograder.integrations.canvas import AmbiguousColumn, export_canvas

    try:
        exported = export_canvas(results, sheet, out, column, zero_missing)
    except AmbiguousColumn as error:
        if not sys.stdin.isatty():
            raise
        exported = export_canvas(results, sheet, out, _ask(error.choices), zero_missing)
    _report(exported)


@app.command()
def moodle(results: Results, sheet: Sheet, out: Out, zero_missing: Zero = False) -> None:
    """Fill in a Moodle grading worksheet, taking lateness from it, and zip the feedback."""
    from autograder.integrations.moodle import export_moodle

    _report(export_moodle(results, sheet, out, zero_missing))


def _ask(choices: list[str]) -> str:
    numbered = {str(number): choice for number, choice in enumerate(choices, 1)}
    for number, choice in numbered.items():
        say(f"{number:>3}  {choice}")
    while (answer := typer.prompt("Which column takes these grades?").strip()) not in numbered:
        say(f"Type a number from 1 to {len(choices)}.")
    return numbered[answer]


def _report(exported: "Exported") -> None:
    say("\n".join(exported.lines))
    if exported.pending:
        raise typer.Exit(1)
