"""A test that takes the `student` fixture. The judge plays it for each submission."""

import ast
import contextlib
import copy
import inspect
import io
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import pytest

from autograder.course import trusted
from autograder.course.answers import STOPS, Answer
from autograder.course.handles import Ask, Line, Stopped
from autograder.course.layout import parse
from autograder.text import decode, printable, shorten
from autograder.worker.protocol import Place, Raised

SPARE_LINES, LINES_FACTOR = 200_000, 20  # a student's value can make the test's own loop endless


class Fixture(NamedTuple):
    """One that needs `student`, and so is made afresh for each submission."""

    name: str
    function: Callable[..., Any]
    needs: tuple[str, ...]


class Play(NamedTuple):
    """What came of a scenario. Only `said` may be shown of a hidden one."""

    passed: bool
    answers: list[Answer]
    said: str = ""  # the author's own words
    shown: str = ""  # the line of the test that failed, with its values
    raised: Raised | None = None  # by the student's code, if the test did not expect it
    error: BaseException | None = None

    @property
    def used(self) -> dict[str, Place]:
        return {name: place for answer in self.answers for name, place in answer.reply.used.items()}

    @property
    def printed(self) -> str:
        return "".join(answer.printed for answer in self.answers)


@dataclass(eq=False)
class Scenario:
    function: Callable[..., Any]
    values: dict[str, Any]  # of the other fixtures, before the test has touched them
    fixtures: list[Fixture]
    forbid: tuple[str, ...] = ()
    may_be_objects: set[str] | None = None  # known once the reference has played it
    max_lines: float = float("inf")
    modules: dict[str, ModuleType] = field(default_factory=dict)  # the course's, for its imports

    def __post_init__(self) -> None:
        # Read now, as a cluster's worker deletes the file.
        self.file = inspect.unwrap(self.function).__code__.co_filename
        self.text, self.folder = decode(Path(self.file).read_bytes()), Path.cwd()
        self.wanted = list(inspect.signature(self.function).parameters)

    def rehearse(self, namespace: dict[str, Any]) -> Play:
        """On the reference, which shows what a right submission needs."""
        self.may_be_objects, self.max_lines = None, float("inf")
        with trusted.asking(namespace) as ask:
            play, line, count = self._play(ask)
        self.may_be_objects, self.max_lines = line.were_objects, SPARE_LINES + LINES_FACTOR * count
        return play

    def play(self, ask: Ask) -> Play:
        return self._play(ask)[0]

    def play_on(self, namespace: dict[str, Any]) -> Play:
        """On the course's own code, such as a known mistake."""
        with trusted.asking(namespace) as ask:
            return self.play(ask)

    def _play(self, ask: Ask) -> tuple[Play, Line, int]:
        line, counter = (
            Line(ask, self.forbid, self.may_be_objects),
            _Counter(self.file, self.max_lines),
        )
        error: BaseException | None = None
        with trusted.quiet(self.folder, self.modules) as printed:
            try:
                with contextlib.ExitStack() as stack:
                    given = self._fixtures(line, printed, stack)
                    stack.enter_context(counter.counting())
                    self.function(**{name: given[name] for name in self.wanted if name in given})
            except (Exception, Stopped, pytest.fail.Exception, pytest.skip.Exception) as failure:
                error = failure
        return self._concluded(line, error), line, counter.count

    def _fixtures(
        self, line: Line, printed: io.StringIO, stack: contextlib.ExitStack
    ) -> dict[str, Any]:
        copies: dict[int, Any] = {}
        given = {name: _copied(value, copies) for name, value in self.values.items()}
        given["student"] = line.handles[0]
        if "capsys" in given:
            given["capsys"] = SimpleNamespace(readouterr=lambda: _taken(printed))
        if "monkeypatch" in given:
            given["monkeypatch"] = stack.enter_context(pytest.MonkeyPatch.context())
        for name, function, needs in self.fixtures:
            arguments = {need: given[need] for need in needs}
            if inspect.isgeneratorfunction(function):
                given[name] = stack.enter_context(contextlib.contextmanager(function)(**arguments))
            else:
                given[name] = function(**arguments)
        return given

    def _concluded(self, line: Line, error: BaseException | None) -> Play:
        errors = (answer.raised for answer in line.answers if answer.raised)
        stop = next((each for each in errors if each.kind in STOPS), None)
        play = Play(
            not (error or stop),
            line.answers,
            raised=stop or getattr(error, "raised", None),
            error=error,
        )
        title = " ".join((self.function.__doc__ or "").split())
        if set(play.used) & set(self.forbid):
            return play._replace(passed=False, said=title)
        if not error:
            return play
        frames = traceback.walk_tb(error.__traceback__)
        lines = [number for frame, number in frames if frame.f_code.co_filename == self.file]
        shown, message = _statement_at(self.text, lines[-1]) if lines else ("", "")
        said = " ".join(filter(None, [title, message]))
        if not play.raised:
            shown += "\n" + _values_in(error)
        return play._replace(said=said, shown=printable(shorten(shown.strip(), 1500)))


class _Counter:
    def __init__(self, file: str, limit: float) -> None:
        self.file, self.limit, self.count = file, limit, 0

    @contextlib.contextmanager
    def counting(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(
            lambda frame, *_: self._line if frame.f_code.co_filename == self.file else None
        )
        try:
            yield
        finally:
            sys.settrace(before)

    def _line(self, frame: FrameType, event: str, argument: object) -> Any:
        self.count += 1
        if self.count > self.limit:
            raise Stopped("the test did not end")
        return self._line


def _copied(value: Any, copies: dict[int, Any]) -> Any:
    try:
        return copy.deepcopy(value, copies) if "pytest" not in type(value).__module__ else value
    except Exception:  # such as an open file
        return value


class _Captured(NamedTuple):
    out: str
    err: str = ""


def _taken(printed: io.StringIO) -> _Captured:
    text = printed.getvalue()
    printed.seek(0)
    printed.truncate()
    return _Captured(text)


@lru_cache(maxsize=1024)
def _statement_at(text: str, line: int) -> tuple[str, str]:
    """Its first line, and its message."""
    nodes = (node for node in ast.walk(parse(text)) if isinstance(node, ast.stmt))
    holding = [node for node in nodes if node.lineno <= line <= (node.end_lineno or 0)]
    if not holding:
        return "", ""
    return ast.unparse(holding[-1]).partition("\n")[0], _message_of(holding[-1])


def _message_of(statement: ast.stmt) -> str:
    """Only a fixed message, as one that is put together may hold a hidden value."""
    match statement:
        case ast.Assert(msg=ast.Constant(str(message))):
            return message
        case ast.Expr(ast.Call(ast.Attribute(attr="fail"), [ast.Constant(str(message))])):
            return message
        case ast.Raise(ast.Call(ast.Name("AssertionError"), [ast.Constant(str(message))])):
            return message
    return ""


def _values_in(error: BaseException) -> str:
    """pytest's account of an assertion, less what differs from run to run."""
    text = str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"
    text = re.sub(r"<(?:built-in )?(?:function|method|ufunc) '?(\w+)[^>]*>", r"\1", text)
    text = re.sub(r" at 0x[0-9a-f]+|\x1b\[[\d;]*m", "", text)
    return "\n".join(line for line in text.split("\n") if not _is_idle(line))


def _is_idle(line: str) -> bool:
    """Such as "where allclose = np.allclose"."""
    return bool(
        re.fullmatch(r"\s*\+\s+(where|and)\s+[\w.()]*[a-zA-Z_)] = .*\.\w+|.*Use -v to .*|\s*", line)
    )
