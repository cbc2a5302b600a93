"""The instructor's and the author's commands."""

from pathlib import Path
from typing import Annotated

import typer

from autograder.cli import export, platforms
from autograder.cli.common import HERE, CourseFolder, LessonName, Lessons, say


def demo(
    students: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="Class size.")
    ] = 40,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the results.")] = Path("demo"),
) -> None:
    """Make a synthetic class and really grade it."""
    from autograder.authoring import demo as synthetic
    from autograder.cli.summary import finish, progress

    finish(synthetic.demo(students, out, progress), out)


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Make your private copy of the course, with its own secret seed."""
    from autograder.authoring import init as copying

    copying.init(folder)
    say(f"Your course is in {folder}. Keep it private: it holds the solutions and the seed.")
    say("Next, in that folder: autograder release --out ../handout")


def release(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the handout.")],
    lessons: Lessons = None,
    notebooks: Annotated[bool, typer.Option("--notebooks", help="Add Jupyter notebooks.")] = False,
    folder: CourseFolder = HERE,
) -> None:
    """Make the handout that students get."""
    from autograder.authoring import release as handout
    from autograder.course.layout import Course

    course = Course.open(folder)
    chosen = course.lessons(lessons)
    handout.release(course, chosen, out, notebooks)
    say(f"The handout for {', '.join(chosen)} is in {out}. Give students the whole folder.")


def grade(
    lesson: LessonName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="For the results; a rerun updates it.")],
    path: Annotated[
        Path | None,
        typer.Argument(
            help="An LMS download, a folder of submissions, or one submission. Leave it out to "
            "update the results from the course and the sheets."
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="Submissions at a time; default all cores."),
    ] = None,
    adjustments: Annotated[
        list[Path] | None,
        typer.Option(metavar="CSV", help="Your marks, extensions and comments. May be repeated."),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The class list, or the LMS's own sheet.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run student code with all your rights.")
    ] = False,
    container: Annotated[
        bool,
        typer.Option(
            "--container",
            help="Run student code under Docker or Podman. That is the default where nothing "
            "else can confine it.",
        ),
    ] = False,
    engine: Annotated[
        str | None,
        typer.Option(
            metavar="PROGRAM",
            envvar="AUTOGRADER_ENGINE",
            help="For containers; default docker, or else podman.",
        ),
    ] = None,
    base_image: Annotated[
        str | None,
        typer.Option(
            metavar="IMAGE",
            envvar="AUTOGRADER_BASE_IMAGE",
            help="To build the containers' image on; default Python's own slim image.",
        ),
    ] = None,
    is_class: Annotated[
        bool | None,
        typer.Option("--class/--one-student", help="Say which PATH holds.", show_default=False),
    ] = None,
    folder: CourseFolder = HERE,
) -> None:
    """Grade a class, or one submission."""
    from autograder.cli.summary import finish, progress
    from autograder.course.layout import Course
    from autograder.errors import Unusable
    from autograder.grading import run
    from autograder.grading.pool import cores
    from autograder.runners.container.engine import Containers

    if container and (no_sandbox or scheduler):
        raise Unusable("--container cannot be combined with --no-sandbox or --scheduler.")
    course = Course.open(folder)
    options = run.Options(
        jobs or cores(),
        adjustments or [],
        roster,
        not no_sandbox,
        scheduler,
        is_class,
        progress,
        on_wait=lambda: say(f"Waiting for another run to finish with {out}.", err=True),
        containers=Containers(container, engine, base_image, lambda text: say(text, err=True)),
    )
    finish(run.grade(course, course.lesson(lesson), path, out, options), out)


def gradebook(
    results: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="The --out folder of each lesson.")
    ],
    out: Annotated[Path, typer.Option(metavar="CSV", help="The sheet to write.")],
) -> None:
    """Put every lesson's marks and the total in one sheet."""
    from autograder.reports.term import write_term

    lines, pending = write_term(results, out)
    say("\n".join(lines))
    raise typer.Exit(int(pending > 0))


def new(lesson: LessonName, folder: CourseFolder = HERE) -> None:
    """Scaffold a lesson."""
    from autograder.authoring.new import new_lesson
    from autograder.course.layout import Course

    files = new_lesson(Course.open(folder), lesson)
    say("\n  ".join(["Now edit:", *files]))
    say(f"Then: autograder verify {lesson} --update")


def import_nbgrader(
    notebook: Annotated[
        Path, typer.Argument(metavar="NOTEBOOK", help="From nbgrader's source/. Its code is run.")
    ],
    lesson: Annotated[str, typer.Option("--as", metavar="LESSON", help="The new lesson's name.")],
    folder: CourseFolder = HERE,
) -> None:
    """Make a lesson from an nbgrader source notebook."""
    from autograder.authoring.importing.install import import_notebook
    from autograder.course.layout import Course

    made = import_notebook(Course.open(folder), notebook, lesson)
    say("\n  ".join(["Wrote:", *made.files]))
    if made.notes:
        say("\n  ".join(["Look at:", *made.notes]))
    say(
        f"{lesson}: {len(made.points)} exercises, {sum(made.points):g} points. "
        f"Not converted: {made.lost:g} points."
    )


def verify(
    lessons: Lessons = None,
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Secret seeds to try.")] = 20,
    update: Annotated[
        bool, typer.Option("--update", help="First regenerate the stubs and recorded values.")
    ] = False,
    folder: CourseFolder = HERE,
) -> None:
    """Audit the course: its references, stubs, graders, known mistakes and alternatives."""
    from autograder.authoring import generated
    from autograder.authoring import verify as auditing
    from autograder.course.layout import Course
    from autograder.errors import Unusable
    from autograder.grading.pool import cores

    course, failed = Course.open(folder), False
    for lesson in course.lessons(lessons):
        try:
            if update:
                generated.update(course, lesson)
            audit = auditing.verify(course, lesson, seeds, cores())
        except Unusable as error:
            audit = auditing.Audit([], 0, 0, [str(error)])
        counts = (
            f"{len(audit.points)} exercises, {sum(audit.points):g} points, "
            f"{audit.mistakes} known mistakes, {audit.alternatives} alternatives, {seeds} seeds"
        )
        lines = [f"{lesson}: FAILED", *audit.problems] if audit.problems else []
        say("\n  ".join(lines) or f"{lesson}: ok ({counts})")
        failed = failed or bool(lines)
    raise typer.Exit(int(failed))


def add_commands(app: typer.Typer) -> None:
    for command in (demo, init, release, grade, gradebook):
        app.command(rich_help_panel="Instructors")(command)
    for platform in (platforms.gradescope, platforms.nbgrader):
        export.app.command()(platform)
    app.add_typer(export.app, name="export", rich_help_panel="Instructors")
    for authoring in (new, verify):
        app.command(rich_help_panel="Authors")(authoring)
    importing = typer.Typer(help="Bring in another tool's assignment.", no_args_is_help=True)
    importing.command("nbgrader")(import_nbgrader)
    app.add_typer(importing, name="import", rich_help_panel="Authors")
