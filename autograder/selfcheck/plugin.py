"""The pytest plugin behind `pytest assignments`."""

import sys
from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.sandbox.process import PlainProcess, Process

if TYPE_CHECKING:
    from autograder.selfcheck.checker import Checked, LessonChecker
    from autograder.worker.protocol import Prompt


def install_self_check(config: pytest.Config, conftest: str) -> None:
    if config.pluginmanager.is_blocked("selfcheck"):
        return
    try:
        course = Course.open(Path(conftest).parents[1], secrets_needed=False)
    except Unusable as error:
        raise pytest.UsageError(str(error)) from None
    # `pytest assignments/<lesson>.py` means that lesson's checks.
    checks = {
        course.stub(name).with_suffix(suffix): str(course.checks(name))
        for name in course.config.lessons
        for suffix in (".py", ".ipynb")
    }
    config.args = [checks.get(Path(word).resolve(), word) for word in config.args]
    config.pluginmanager.register(SelfCheck(course), "selfcheck")


class SelfCheck:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.checkers: dict[str, LessonChecker] = {}
        self.checked: dict[str, list[Checked]] = {}
        self.spare: Process | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        self.config = config
        # The first worker loads its libraries while pytest collects.
        lessons = list(self.course.config.lessons)
        asked_for = " ".join([config.option.keyword, *config.args])
        likely = [lesson for lesson in lessons if lesson in asked_for] or lessons
        stubs = (self.course.stub(lesson) for lesson in likely)
        self.spare = self._launch(str([stub.read_bytes() for stub in stubs if stub.is_file()]))

        from autograder.course.fixtures import Fixtures

        sys.path.append(str(self.course.assignments))
        config.pluginmanager.register(Fixtures(self.course.datasets))
        if config.option.verbose == 0:
            config.option.verbose = -1
        config.option.reportchars = "E"

    def _launch(self, code: str) -> Process:
        spare, self.spare = self.spare, None
        memory = self.course.config.limits.memory_mb
        return spare or PlainProcess(self.course.datasets, memory, code)

    def _checker(self, lesson: str) -> "LessonChecker":
        from autograder.selfcheck.checker import LessonChecker

        if lesson not in self.checkers:
            checker = LessonChecker(self.course, lesson, self._launch, self._debug, self._checker)
            self.checkers[lesson] = checker
        return self.checkers[lesson]

    def _debug(self, prompt: "Prompt") -> str:
        capture: Any = self.config.pluginmanager.get_plugin("capturemanager")
        capture.suspend(in_=True)
        try:
            print(prompt.text, end="", flush=True)
            return (prompt.waits and sys.stdin.readline()) or "continue\n"
        finally:
            capture.resume()

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        order = {self.course.checks(name): n for n, name in enumerate(self.course.config.lessons)}
        items.sort(key=lambda item: order.get(item.path.resolve(), len(order)))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        from autograder.course.fixtures import ASKED, exercise_of

        yield
        if not (marked := exercise_of(item)):
            return
        lesson, name = item.path.stem.removeprefix("test_"), marked[0]
        try:
            checked = self._checker(lesson).check(name, item.stash.get(ASKED, []))
        except Unusable as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        self.checked.setdefault(lesson, []).append(checked)
        if self.config.option.capture == "no":
            print(checked.printed, end="")
        if checked.verdict.outcome != "passed":
            started = checked.verdict.outcome != "not_started"
            item.user_properties.append(("selfcheck", "wrong" if started else "not started"))
            pytest.fail(checked.verdict.feedback, pytrace=False)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: Any) -> tuple[str, str, str] | None:
        """Failures go under names of their own, so pytest leaves telling them to the checklist."""
        status = dict(report.user_properties).get("selfcheck") if report.when == "call" else None
        return (status, "x" if status == "wrong" else "-", status.upper()) if status else None

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        from autograder.selfcheck.checklist import write_checklist

        if self.checked:
            lessons = [(self.checkers[lesson], rows) for lesson, rows in self.checked.items()]
            write_checklist(terminalreporter, lessons)
        elif "deselected" in terminalreporter.stats and not self.config.option.collectonly:
            terminalreporter.line("No check matches. After -k, name a function or a lesson.")

    def pytest_unconfigure(self) -> None:
        for checker in self.checkers.values():
            checker.session.close()
        if self.spare:
            self.spare.stop()
