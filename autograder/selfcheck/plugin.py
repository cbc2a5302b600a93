"""The pytest plugin behind `pytest assignments`."""

import sys
from collections.abc import Generator
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.runners.plain import PlainRunner
from autograder.text import spell_out

if TYPE_CHECKING:
    from autograder.course.answers import Answer
    from autograder.selfcheck.checker import Checked, Checker
    from autograder.worker.protocol import Prompt


SLOW_LIBRARIES = ("pandas", "matplotlib.pyplot")


def install_self_check(config: pytest.Config, conftest: str) -> None:
    plugins = config.pluginmanager
    is_installed = any(isinstance(each, SelfCheckPlugin) for each in plugins.get_plugins())
    if is_installed or plugins.is_blocked("selfcheck"):
        return
    try:
        course = Course.open(Path(conftest).parents[1], secrets_needed=False)
    except Unusable as error:
        raise pytest.UsageError(str(error)) from None
    # `pytest assignments/<lesson>.py` means that lesson's checks.
    checks = {
        course.stub(name).with_suffix(suffix): course.checks(name)
        for name in course.config.lessons
        for suffix in (".py", ".ipynb")
    }
    for position, word in enumerate(config.args):
        if meant := checks.get(Path(word).resolve()):
            # As typed: pytest misreads a [ in a path, and a network drive resolves to another.
            config.args[position] = str(Path(word).parent / meant.relative_to(course.assignments))
    plugins.register(SelfCheckPlugin(course), "selfcheck")


def _lesson_of(item: pytest.Item) -> str:
    return item.path.stem.removeprefix("test_")


class SelfCheckPlugin:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.checked: dict[str, list[Checked]] = {}
        self.runner = PlainRunner(course.datasets, course.config.limits.memory_mb)

    def pytest_configure(self, config: pytest.Config) -> None:
        self.config = config
        spell_out(sys.__stdout__)
        # The first worker loads its libraries while pytest collects.
        lessons = list(self.course.config.lessons)
        asked_for = " ".join([config.option.keyword, *config.args])
        likely = [lesson for lesson in lessons if lesson in asked_for] or lessons
        stubs = (self.course.stub(lesson) for lesson in likely)
        code = b"".join(stub.read_bytes() for stub in stubs if stub.is_file())
        self.runner.expect([name for name in SLOW_LIBRARIES if name.encode() in code])

        from autograder.course.fixtures import Fixtures

        sys.path.append(str(self.course.assignments))
        config.pluginmanager.register(Fixtures(self.course.datasets, self._expected))
        if config.option.verbose == 0:
            config.option.verbose = -1
        config.option.reportchars = "E"

    @cached_property
    def checker(self) -> "Checker":
        from autograder.intake.own_work import read_own_work
        from autograder.selfcheck.checker import Checker

        course = self.course
        read = partial(read_own_work, [course.assignments], limits=course.config.limits)
        return Checker(course, self.runner, read, self._debug)

    def _expected(self, item: pytest.Item, packed: bytes) -> "Answer":
        from autograder.course.marker import exercise_named_by

        recording = self.checker.lesson(_lesson_of(item)).recording
        return recording.expected(exercise_named_by(item) or "", packed)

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
        from autograder.course.fixtures import ASKED, SCENARIO
        from autograder.course.marker import exercise_named_by

        yield
        if not (name := exercise_named_by(item)):
            return
        lesson, scenarios = (
            _lesson_of(item),
            [item.stash[SCENARIO]] if SCENARIO in item.stash else [],
        )
        try:
            checked = self.checker.lesson(lesson).check(name, item.stash.get(ASKED, []), scenarios)
        except Unusable as error:
            pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)
        self.checked.setdefault(lesson, []).append(checked)
        if self.config.option.capture == "no":
            print(checked.printed, end="")
        if not checked.passed:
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
            lessons = [(self.checker.lesson(name), rows) for name, rows in self.checked.items()]
            write_checklist(terminalreporter, lessons, self.course.root / "plots")
        elif "deselected" in terminalreporter.stats and not self.config.option.collectonly:
            terminalreporter.line("No check matches. After -k, name a function or a lesson.")

    def pytest_unconfigure(self) -> None:
        if "checker" in vars(self):
            self.checker.close()
        self.runner.close()
