"""The `autograder` command. Each command imports what it needs, so `--help` is instant."""

import gc
import importlib.util
import os
import sys

import typer

from autograder.cli import student
from autograder.cli.common import say
from autograder.errors import Unusable
from autograder.runners.interface import ONE_THREAD
from autograder.text import spell_out

app = typer.Typer(
    help="Check, hand in and grade programming exercises.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
if importlib.util.find_spec("autograder.cli.staff"):  # a handout has the student's side only
    from autograder.cli import staff

    staff.add_commands(app)
app.command(rich_help_panel="Students")(student.package)


@app.callback()
def _always_a_group() -> None:
    os.environ.update(ONE_THREAD)
    gc.set_threshold(50_000)  # importing the libraries makes many objects and no garbage


def main() -> None:
    spell_out(sys.stdout, sys.stderr)
    try:
        app(prog_name="autograder")
    except Unusable as error:
        say(str(error), err=True)
        sys.exit(2)
    except OSError as error:
        say(f"{error.filename or 'Stopped'}: {error.strerror or error}.", err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # nor need they be searched on the way out
