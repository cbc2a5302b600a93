"""The IPython extension behind a notebook's %lesson, %check, %story and %hand_in."""

import contextlib
import shutil
import sys
import textwrap
from collections.abc import Callable
from typing import Any

import pytest
from IPython.core.error import UsageError
from IPython.display import SVG, Image, display

from autograder.course.answers import Answer
from autograder.course.config import suggest
from autograder.course.fixtures import ASKED, SCENARIO, Asked, Fixtures, run_pytest
from autograder.course.layout import PACKAGE, Course
from autograder.course.marker import exercise_named_by
from autograder.course.recording import Recording
from autograder.course.scenarios import Scenario
from autograder.errors import Unusable
from autograder.intake.own_work import OwnWork
from autograder.marking import remarks
from autograder.runners.plain import PlainRunner
from autograder.selfcheck import package, story
from autograder.selfcheck.checker import Checked, Checker
from autograder.selfcheck.checklist import PRINTED_LINES
from autograder.selfcheck.drift import SAVE, Drift
from autograder.selfcheck.kernel import Kernel
from autograder.source.libraries import libraries_of
from autograder.source.syllabus import Syllabus
from autograder.values.display import first_lines
from autograder.values.sketch import side_by_side
from autograder.worker.protocol import Prompt

SPARE_WORKERS = 2


def load_ipython_extension(shell: Any) -> None:
    def example(line: str, cell: str) -> None:
        """Run a lesson's example, and then forget its variables."""
        before = dict(shell.user_ns)
        shell.run_cell(cell)
        shell.user_ns.clear()
        shell.user_ns.update(before)

    def lesson(name: str) -> None:
        """Get this kernel ready for a lesson."""
        course = Course.open(PACKAGE.parent, secrets_needed=False)
        if name not in course.config.lessons:
            raise UsageError(f"{name} is not in this handout. Use the one that it came with.")
        magics = Magics(shell, course, name)
        for magic in (magics.check, magics.story, magics.hand_in):
            shell.register_magic_function(magic)
        shell.register_magic_function(example, "cell")
        print("Ready. Fill in each function, run its cell, then run the %check below it.")

    shell.register_magic_function(lesson)


class Magics:
    def __init__(self, shell: Any, course: Course, lesson: str) -> None:
        self.course, self.lesson = course, lesson
        self.recording = Recording.read(course.recording(lesson))
        self.syllabus = self.recording.syllabus
        self.kernel = Kernel(shell, self.syllabus, course.config.limits)
        self.runner = PlainRunner(course.datasets, course.config.limits.memory_mb)
        self.asked: dict[str, list[Asked]] = {}
        self.scenarios: dict[str, list[Scenario]] = {}
        sys.path.append(str(course.assignments))
        run_pytest(
            course, [course.checks(lesson)], [Fixtures(course.datasets, self._expected), self]
        )
        with contextlib.suppress(OSError):  # the docstrings' paths then work from here too
            shutil.copytree(course.datasets, self.kernel.home / "datasets")

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if name := exercise_named_by(item):
            self.asked.setdefault(name, []).extend(item.stash.get(ASKED, []))
            if SCENARIO in item.stash:
                self.scenarios.setdefault(name, []).append(item.stash[SCENARIO])

    @property
    def _runnable(self) -> list[str]:
        """A written answer is in a text cell, which the kernel never sees."""
        return [name for name in self.syllabus.own if not self.recording.exercises[name].manual]

    def _expected(self, item: pytest.Item, packed: bytes) -> Answer:
        return self.recording.expected(exercise_named_by(item) or "", packed)

    def check(self, name: str) -> None:
        """Run an exercise's visible checks on the cells that have been run."""
        if not name:
            self._check_all()
        elif name in self._runnable:
            self._check_one(name)
        elif name in self.syllabus.own:
            [saved] = self._check([name], self.kernel.saved)
            print(f"{name}: {saved.label}, in the saved notebook")
        else:
            raise UsageError(f"No such exercise. {suggest(name, self.syllabus.own)}")
        self._start_next_workers()

    def _check_all(self) -> None:
        rows, saved = (
            self._check(self._runnable, self.kernel.live),
            self.kernel.saved(self.syllabus),
        )
        print(_listed(rows))
        differences = filter(None, (self._against_saved(row, saved) for row in rows))
        if first := next(differences, ""):
            print(first)

    def _check_one(self, name: str) -> None:
        [checked] = self._check([name], self.kernel.live)
        verdict, printed = checked.verdict, checked.printed
        if checked.passed:
            print(f"{name}: {checked.label}")
            if printed.strip():
                print("It printed:\n" + textwrap.indent(first_lines(printed, PRINTED_LINES), "  "))
        else:  # nbgrader fails a cell that writes to stderr, yet Run All goes on
            hint = f"\nIf you have written {name}, run the cell first, then this one again."
            text = f"{name}: {_outcome(checked)}\n{verdict.feedback}"
            print(text + hint * (verdict.outcome == "missing"), file=sys.stderr, flush=True)
        saved = self.kernel.saved(self.syllabus)
        if difference := self._against_saved(checked, saved):
            print(difference)
        if saved.rival:
            print(
                f"Note: `autograder package` would take {saved.rival}. %hand_in zips this notebook."
            )
        _show([checked.picture])
        if verdict.example and verdict.example.figures:
            display(SVG(side_by_side(*verdict.example.figures)))  # type: ignore[no-untyped-call]

    def _check(self, names: list[str], read: Callable[[Syllabus], OwnWork]) -> list[Checked]:
        with contextlib.closing(Checker(self.course, self.runner, read, _debug, True)) as checker:
            lesson = checker.lesson(self.lesson)
            rows = [lesson.check(n, self.asked.get(n), self.scenarios.get(n, [])) for n in names]
        for note in remarks.on_hanging(lesson.examination):  # or the wait would be a mystery
            print(f"Note: {note}")
        return rows

    def _start_next_workers(self) -> None:
        """While the student reads. One is for the cells that were run, one for the saved file."""
        libraries = libraries_of({self.lesson: self.kernel.cells()}, self.syllabus)
        while len(self.runner.ready) < SPARE_WORKERS:
            self.runner.expect(libraries)

    def _drift(self, saved: OwnWork) -> Drift:
        unsaved = [cell for cell, time in self.kernel.ran_at.items() if time > saved.saved_at]
        return Drift(self.kernel.cells(), saved.modules[self.lesson], self.syllabus, unsaved)

    def _against_saved(self, checked: Checked, saved: OwnWork) -> str:
        if saved.problem or checked.verdict.outcome == "missing":  # on Colab nothing is saved here
            return ""
        drift = self._drift(saved)
        own, other = drift.of_function(checked.name), drift.of_the_rest(checked.name)
        if not own and not other:
            return ""
        [graded] = self._check([checked.name], self.kernel.saved)
        if graded.verdict.outcome == checked.verdict.outcome:
            return own and f"Note: {own}"
        return f"But the saved file is graded, and there it is: {_outcome(graded)}.\n{own or other}"

    def story(self, line: str) -> None:
        """See the finished functions at work."""
        work = self.kernel.live(self.syllabus)
        if work.problem:
            raise UsageError(work.problem)
        begun = self.syllabus.progress(work.modules[self.lesson])
        if unwritten := [name for name in self._runnable if not begun.get(name)]:
            print(f"The story runs once you have written and run {', '.join(unwritten)}.")
            return
        answer, stopped = story.tell(self.course, self.syllabus, work.modules, self.runner)
        print(answer.printed + f"\n{stopped}\n" * bool(stopped), end="")
        _show(answer.asides.pictures)

    def hand_in(self, line: str) -> None:
        """Check the saved notebook, and make the zip to hand in: %hand_in [YOUR_ID]"""
        work, student = self.kernel.saved(self.syllabus), line.removeprefix("--student").strip(" =")
        if work.problem:
            print(
                f"No saved {self.kernel.file} is in {self.kernel.home}, so no zip was made. "
                "On Colab, choose File > Download > Download .ipynb, and hand in that file."
            )
            return
        drift = self._drift(work)
        run_since = [each for each in drift.only_live() if drift.is_unsaved(each)]
        unsaved = [each.function for each in run_since if each.function]
        unsaved += [
            name for each in run_since for name in each.binds if name in self.syllabus.variables
        ]
        if unsaved:
            print(
                f"No zip was made: {', '.join(dict.fromkeys(unsaved))} changed since the last save."
            )
            print(f"{SAVE}, then run this cell again.")
            return
        try:
            path = package.destination(self.lesson, student, self.kernel.home)
            rows = self._check(self.syllabus.own, self.kernel.saved)
            package.write(self.lesson, student, work, [r.name for r in rows if r.passed], path)
        except (Unusable, OSError) as error:
            raise UsageError(str(error)) from None
        print(f"The saved {work.modules[self.lesson].name}:")
        print("\n".join([_listed(rows), *work.notes]))
        for name in self.syllabus.own:
            if remark := drift.defined_twice(name):
                print(remark)
        print(package.summary(path, work, all(row.passed for row in rows)))


def _outcome(checked: Checked) -> str:
    return checked.verdict.outcome.replace("_", " ")


def _listed(rows: list[Checked]) -> str:
    return "\n".join(f"  {r.label:<12}{r.name}" for r in rows)


def _show(pictures: list[bytes]) -> None:
    for png in filter(None, pictures):
        display(Image(png, format="png"))  # type: ignore[no-untyped-call]


def _debug(prompt: Prompt) -> str:
    print(prompt.text, end="", flush=True)
    try:
        return input() + "\n" if prompt.waits else ""
    except NotImplementedError:  # nobody is at this kernel
        return "continue\n"
