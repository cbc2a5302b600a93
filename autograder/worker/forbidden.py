"""Sees whether running code uses what an exercise forbids, under whatever name."""

import ast
import contextlib
import inspect
import pkgutil
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from autograder.source.parsing import in_pieces
from autograder.worker.protocol import LOOPS, Place

_LOOPS = (ast.For, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ABSENT = object()


class Code(NamedTuple):
    """One of the student's files."""

    module: str
    text: str


class Mentions(NamedTuple):
    paths: dict[int, list[list[str]]]  # for each line, names such as ["np", "linalg", "inv"]
    loops: set[int]


class Guard:
    def __init__(self, forbidden: Collection[str], files: Mapping[str, Code]) -> None:
        self.forbidden, self.files = forbidden, files
        self.used: dict[str, Place] = {}
        self.seen: set[tuple[object, int]] = set()

    def around(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def guarded(*arguments: Any, **keywords: Any) -> Any:
            # Watching is slow, and a library that is not loaded cannot be called.
            if not any(
                name == LOOPS or name.split(".")[0] in sys.modules for name in self.forbidden
            ):
                try:
                    return function(*arguments, **keywords)
                finally:
                    self._note_imports()
            threading.settrace(self._enter)
            sys.settrace(self._enter)
            try:
                return function(*arguments, **keywords)
            finally:
                sys.settrace(None)
                threading.settrace(None)

        return guarded

    def _note_imports(self) -> None:
        """Of packages that the call loaded under a name that it had put together itself."""
        for name in self.forbidden:
            if name in sys.modules and "." not in name:
                self.used.setdefault(name, ("", 0))

    @cached_property
    def _targets(self) -> dict[str, Any]:
        found = {}
        for name in self.forbidden:
            with contextlib.suppress(Exception):
                if name.split(".")[0] in sys.modules:
                    found[name] = pkgutil.resolve_name(name)
        return found

    @cached_property
    def _codes(self) -> dict[object, str]:
        functions = {name: inspect.unwrap(t) for name, t in self._targets.items() if callable(t)}
        return {f.__code__: name for name, f in functions.items() if hasattr(f, "__code__")}

    def _enter(self, frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename in self.files:
            return self._line
        caller = frame.f_back
        if caller and caller.f_code.co_filename in self.files:
            home = f"{frame.f_globals.get('__name__')}."
            for name in self.forbidden:
                if home.startswith(f"{name}.") or self._codes.get(frame.f_code) == name:
                    self._note(name, caller)
        return None

    def _line(self, frame: FrameType, event: str, argument: object) -> Any:
        """Compiled functions make no event, so each line's names are looked up as it first runs."""
        if event == "line" and (key := (frame.f_code, frame.f_lineno)) not in self.seen:
            self.seen.add(key)
            mentions = _mentions(self.files[frame.f_code.co_filename].text)
            if frame.f_lineno in mentions.loops and LOOPS in self.forbidden:
                self._note(LOOPS, frame)
            for path in mentions.paths.get(frame.f_lineno, ()):
                self._look_up(path, frame)
        return self._line

    def _look_up(self, path: list[str], frame: FrameType) -> None:
        scopes = (frame.f_locals, frame.f_globals, frame.f_builtins)
        value = next((scope[path[0]] for scope in scopes if path[0] in scope), _ABSENT)
        attributes = path[1:]
        while attributes and isinstance(value, ModuleType):
            value = vars(value).get(attributes.pop(0), _ABSENT)
        is_array = value is _ABSENT or hasattr(type(value), "__array__")
        for name, target in self._targets.items():
            package, _, last = name.rpartition(".")
            # X.mean() is numpy.mean by another name.
            is_method = package == "numpy" and hasattr(np.ndarray, last) and last in attributes
            is_within = callable(value) and f"{getattr(value, '__module__', '')}.".startswith(
                f"{name}."
            )
            if value is target or is_within or (is_method and is_array):
                self._note(name, frame)

    def _note(self, name: str, frame: FrameType) -> None:
        self.used.setdefault(name, (self.files[frame.f_code.co_filename].module, frame.f_lineno))


@cache
def _mentions(text: str) -> Mentions:
    found = Mentions(defaultdict(list), set())
    for piece in in_pieces(text):
        nodes = [node for statement in piece.nodes for node in ast.walk(statement)]
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        for node in nodes:
            if isinstance(node, _LOOPS):
                found.loops.add(piece.offset + node.lineno)
            elif isinstance(node, ast.Name | ast.Attribute) and id(node) not in inner:
                found.paths[piece.offset + node.lineno].append(_path(node))
    return found


def _path(node: ast.expr) -> list[str]:
    if isinstance(node, ast.Attribute):
        return [*_path(node.value), node.attr]
    return [node.id if isinstance(node, ast.Name) else ""]
