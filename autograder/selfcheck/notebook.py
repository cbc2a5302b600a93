"""The IPython extension behind a notebook's %lesson, %check and %story."""

import importlib
import json
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import pytest
from IPython.core.error import UsageError

from autograder.course.config import suggest
from autograder.course.fixtures import ASKED, Asked, Fixtures, exercise_of, run_pytest
from autograder.course.folders import write_files
from autograder.course.layout import PACKAGE, Course
from autograder.intake.code import progress
from autograder.intake.submission import read_folder
from autograder.judge.display import first_lines
from autograder.sandbox.process import PlainProcess, Process
from autograder.selfcheck.checker import LessonChecker
from autograder.selfcheck.checklist import PRINTED_LINES
from autograder.selfcheck.recording import Recording
from autograder.worker.loader import Loader
from autograder.worker.protocol import Load, Prompt


def load_ipython_extension(shell: Any) -> None:
    def lesson(name: str) -> None:
        """Get this kernel ready for a lesson."""
        course = Course.open(PACKAGE.parent, secrets_needed=False)
        if name not in course.config.lessons:
            raise UsageError(f"{name} is not in this handout. Use the one that it came with.")
        kernel = Kernel(shell, course, name)
        shell.register_magic_function(kernel.check)
        shell.register_magic_function(kernel.story)
        print("Ready. Fill in each function, run its cell, then run the %check below it.")

    shell.register_magic_function(lesson)


class Kernel:
    def __init__(self, shell: Any, course: Course, lesson: str) -> None:
        self.shell, self.course, self.lesson = shell, course, lesson
        self.taught = Recording.read(course.recording(lesson)).taught
        self.earlier = [name for name in self.taught if name != lesson]
        self.home = Path.cwd()
        self.asked: dict[str, list[Asked]] = {}
        sys.path.append(str(course.assignments))
        run_pytest(course, lesson, [Fixtures(course.datasets), self])
        self._serve_earlier_lessons()

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if marked := exercise_of(item):
            self.asked.setdefault(marked[0], []).extend(item.stash.get(ASKED, []))

    def check(self, name: str) -> None:
        """Run an exercise's visible checks on the cells that have been run."""
        if name not in self.taught[self.lesson]:
            raise UsageError(f"No such exercise. {suggest(name, self.taught[self.lesson])}")
        with self._snapshot() as course, ExitStack() as sessions:

            def launch(code: str) -> Process:
                return PlainProcess(self.course.datasets, course.config.limits.memory_mb, code)

            @cache
            def checker(lesson: str) -> LessonChecker:
                made = LessonChecker(course, lesson, launch, _debug, checker)
                sessions.callback(made.session.close)
                return made

            checked = checker(self.lesson).check(name, self.asked.get(name))
        verdict, printed = checked.verdict, checked.printed
        if verdict.outcome == "passed":
            print(f"{name}: passed")
            if printed.strip():
                print("It printed:\n" + textwrap.indent(first_lines(printed, PRINTED_LINES), "  "))
        else:  # nbgrader fails a cell that writes to stderr, yet Run All goes on
            hint = "\nRun its cell, then this one again." * (verdict.outcome == "missing")
            outcome = verdict.outcome.replace("_", " ")
            print(f"{name}: {outcome}\n{verdict.feedback}{hint}", file=sys.stderr)

    def story(self, line: str) -> None:
        """See the finished functions at work."""
        names = self.taught[self.lesson]
        begun = progress("\n".join(self._cells()), names)
        if unwritten := [name for name in names if not begun.get(name)]:
            print(f"The story runs once you have written {', '.join(unwritten)}.")
            return
        module = ModuleType(self.lesson)
        vars(module).update(self.shell.user_ns, __file__=f"{self.lesson}.ipynb")
        importlib.import_module(f"stories.{self.lesson}").tell(module)

    def _cells(self) -> list[str]:
        """Every cell run so far: the last definition wins, and cell 7 is the one marked [7]."""
        return list(self.shell.history_manager.input_hist_raw[1:])

    @contextmanager
    def _snapshot(self) -> Iterator[Course]:
        """The student's files, with the kernel's cells as the only version of this lesson."""
        # nbgrader keeps each lesson in a folder of its own.
        folders = [*(self.home.parent / name for name in self.earlier), self.home]
        headers = [f"def {name}(".encode() for name in self.taught[self.lesson]]
        files = {}
        for path in (p for f in folders for kind in ("*.py", "*.ipynb") for p in f.glob(kind)):
            data = path.read_bytes() if path.is_file() else b""
            if path.stem in self.earlier or not any(header in data for header in headers):
                files[path.name] = data
        cells = [{"cell_type": "code", "source": cell} for cell in self._cells()]
        files[f"{self.lesson}.ipynb"] = json.dumps({"cells": cells}).encode()
        with TemporaryDirectory() as folder:
            course = Course(Path(folder), self.course.config)
            shutil.copytree(self.course.assignments / "checks", course.assignments / "checks")
            write_files(course.assignments, files)
            yield course

    def _serve_earlier_lessons(self) -> None:
        """Make `import` find the most finished version of each, be it a notebook or a .py."""
        modules = {}
        with self._snapshot() as course:
            for name in self.earlier:
                found = read_folder(course.assignments, name, self.taught, course.config.limits)
                if found.modules:
                    modules[name] = found.modules[name]
                sys.modules.pop(name, None)
        loader = Loader(Load(self.lesson, modules, self.taught), lambda place: None)
        sys.meta_path.insert(0, loader)


def _debug(prompt: Prompt) -> str:
    print(prompt.text, end="", flush=True)
    try:
        return input() + "\n" if prompt.waits else ""
    except NotImplementedError:  # nobody is at this kernel
        return "continue\n"
