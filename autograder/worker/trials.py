"""Runs drafts of a student's function, and watches what each of their lines makes."""

import contextlib
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.source.draft import entry_set_by, written_by
from autograder.values.codec import to_bytes
from autograder.values.fingerprints import fingerprint, kind_of
from autograder.values.packed import Opaque, encode
from autograder.worker.calls import call, compiled
from autograder.worker.loader import POSTPONED_ANNOTATIONS, Loader
from autograder.worker.protocol import ENTRY, RETURNED, Made, Raised, Reply, Sighting, Trial, Try
from autograder.worker.stand_ins import REFERENCE

FILE = "<draft>"
MAX_SIGHTINGS = 40  # for each line
MAX_ITEMS = 10**5  # an edit can make a list double on every pass
MAX_SHOWN = 4096
STEPS_PER_CALL = 2  # of a function outside the draft, whose own lines are not counted


class Endless(BaseException):
    """The draft has run more lines than it was allowed."""


def run(request: Try, loader: Loader, folder: Path) -> list[Trial]:
    """One trial for each draft on each call."""
    with warnings.catch_warnings(action="ignore"):
        return [
            trial for code in request.drafts for trial in _trials(code, request, loader, folder)
        ]


def with_draft(code: str, loader: Loader) -> dict[str, Any] | None:
    """A copy of the lesson's names, so that the student's functions stay. Edits may use NumPy."""
    namespace: dict[str, Any] = {"np": np, "print": _unheard} | loader.namespaces[
        loader.load.lesson
    ]
    try:
        exec(compile(code, FILE, "exec", POSTPONED_ANNOTATIONS), namespace)
    except Exception:
        return None
    return namespace


def _trials(code: str, request: Try, loader: Loader, folder: Path) -> list[Trial]:
    trials, reply = list[Trial](), Reply(raised=Raised("SyntaxError"))
    if not (namespace := with_draft(code, loader)):
        return [Trial(reply)] * len(request.calls)
    for arguments in request.calls:
        watcher = Watcher(code, request, loader)
        reply = call(watcher.around(namespace[request.function]), arguments, folder, {FILE: FILE})
        if len(reply.value) > request.max_bytes:
            reply.value = Raw(encode(Opaque("large")))
        trials.append(watcher.trial(reply))
        if reply.raised and reply.raised.kind == Endless.__name__:
            break  # the rest would be as slow
    return trials + [Trial(reply)] * (len(request.calls) - len(trials))


def _unheard(*values: object, **options: object) -> None:
    """Putting an array into words would take longer than the rest of a trial."""


class Watcher:
    def __init__(self, code: str, request: Try, loader: Loader) -> None:
        self.lines, self.files = code.split("\n"), {*loader.files, REFERENCE}
        self.steps_left = self.max_steps = request.max_steps
        self.note = {"sightings": self._sight, "values": self._keep, "": None}[request.watch]
        self.ran: Counter[int] = Counter()  # in the order in which they first ran
        self.sightings: dict[Sighting, None] = {}
        self.made: dict[tuple[int, str], Made] = {}

    def trial(self, reply: Reply) -> Trial:
        ran, sightings, made = list(self.ran), list(self.sightings), list(self.made.values())
        return Trial(reply, ran, sightings, made, self.max_steps - self.steps_left)

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def watched(*arguments: Any, **keywords: Any) -> Any:
            sys.settrace(self._enter)
            try:
                return function(*arguments, **keywords)
            finally:
                sys.settrace(None)

        return watched

    def _enter(self, frame: FrameType, event: str, argument: object) -> Any:
        if (file := frame.f_code.co_filename) != FILE:
            self.steps_left -= STEPS_PER_CALL * (file in self.files)
            return None
        self._count(frame, "line", None)
        note = self.note
        if not note or frame.f_code.co_name.startswith("<"):  # such as a comprehension
            return self._count
        for name, value in frame.f_locals.items() if note == self._sight else ():
            note(frame.f_code.co_firstlineno, name, value)
        previous = 0

        def after_line(frame: FrameType, event: str, result: Any) -> Any:
            nonlocal previous
            if previous and event != "exception":
                text = self.lines[previous - 1]
                for name in written_by(text):
                    if (value := frame.f_locals.get(name, FILE)) is not FILE:
                        note(previous, name, value)
                if note == self._sight and (entry := entry_set_by(text)):
                    with contextlib.suppress(Exception):
                        note(previous, ENTRY, eval(compiled(entry, "eval"), {}, frame.f_locals))
                if event == "return" and text.lstrip().startswith("return"):
                    note(previous, RETURNED, result)
            previous = frame.f_lineno if event == "line" else 0
            if previous:
                self.ran[previous] += 1
            self._count(frame, event, None)
            return after_line

        return after_line

    def _count(self, frame: FrameType, event: str, argument: object) -> Any:
        self.steps_left -= 1
        if self.steps_left < 0 and event == "line":
            raise Endless
        return self._count

    def _sight(self, line: int, name: str, value: Any) -> None:
        if type(value) in (list, tuple, str) and len(value) > MAX_ITEMS:
            raise Endless
        if self.ran[line] <= MAX_SIGHTINGS:
            for item in (
                value if type(value) is tuple and len(value) < 5 and name == RETURNED else [value]
            ):
                self.sightings[line, name, kind_of(item), *fingerprint(item)] = None

    def _keep(self, line: int, name: str, value: Any) -> None:
        """The first value and the latest."""
        size = getattr(value, "size", 0) or (len(value) if isinstance(value, list) else 0)
        is_small = isinstance(size, int) and size < MAX_SHOWN and self.ran[line] < MAX_SHOWN
        data = to_bytes(value) if is_small else b""
        if not 0 < len(data) < MAX_SHOWN:
            data = encode(Opaque(type(value).__name__))
        made = self.made.setdefault((line, name), Made(line, name, Raw(data), Raw(data)))
        made.last, made.times = Raw(data), self.ran[line]
