"""Runs the course's own code, the reference and its variants, in this process."""

import contextlib
import io
import os
import random
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.course.answers import Answer, Asides
from autograder.course.catalogue import Function
from autograder.course.layout import Course
from autograder.text import decode
from autograder.worker.calls import call, use
from autograder.worker.objects import Objects
from autograder.worker.plots import never_wait
from autograder.worker.protocol import Use

LOCK = threading.RLock()  # imports, stdout and pyplot belong to the whole process


@contextlib.contextmanager
def importing(course: Course) -> Iterator[dict[str, ModuleType]]:
    """Make the course's modules importable. Afterwards only the table given here has them."""
    folders = [str(course.solutions), str(course.assignments), str(course.solutions / "graders")]
    with LOCK, contextlib.chdir(course.root):  # where a reference finds datasets/NAME
        os.environ["MPLBACKEND"] = "Agg"
        bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.path[:0] = folders
        before, forgotten = set(sys.modules), dict[str, ModuleType]()
        try:
            yield forgotten
        finally:
            sys.dont_write_bytecode = bytecode
            sys.path[:] = [folder for folder in sys.path if folder not in folders]
            for name in set(sys.modules) - before:
                if str(vars(sys.modules[name]).get("__file__")).startswith(tuple(folders)):
                    forgotten[name] = sys.modules.pop(name)


def run_file(path: Path) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    if path.is_file():
        with contextlib.redirect_stdout(io.StringIO()):
            exec(_compiled(path, path.read_bytes()), namespace)
    if "matplotlib.pyplot" in sys.modules:
        never_wait()
    return namespace


@lru_cache(maxsize=16)  # `verify` runs each file again for every seed
def _compiled(path: Path, data: bytes) -> CodeType:
    return compile(decode(data), path, "exec")


@contextlib.contextmanager
def quiet(
    folder: Path | None = None, modules: Mapping[str, ModuleType] = {}
) -> Iterator[io.StringIO]:
    """What is printed is kept. A test also gets back its folder and its modules."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(LOCK)
        printed = stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if folder and folder.is_dir():
            stack.enter_context(contextlib.chdir(folder))
        for name in modules.keys() - sys.modules.keys():
            sys.modules[name] = modules[name]
            stack.callback(sys.modules.pop, name, None)
        random.seed(0)  # the same in every judge process
        np.random.seed(0)
        yield printed


def answer(function: Function, packed: bytes) -> Answer:
    with quiet(), _folder_for(packed) as folder:
        return Answer(call(function, Raw(packed), Path(folder), {}))


@contextlib.contextmanager
def asking(namespace: dict[str, Any]) -> Iterator[Callable[[Use], Answer]]:
    """Answers one test's steps from these names, as a worker would from a student's."""
    objects = Objects(namespace)

    def ask(request: Use) -> Answer:
        action, arguments = objects.action(request.action), request.arguments
        with (
            contextlib.redirect_stdout(io.StringIO()) as printed,
            _folder_for(bytes(arguments)) as folder,
        ):
            reply = use(action, arguments, Path(folder), {}, objects)
        return Answer(reply, Asides([printed.getvalue()]))

    try:
        yield ask
    finally:
        objects.finish()


def _folder_for(packed: bytes) -> contextlib.AbstractContextManager[str]:
    return tempfile.TemporaryDirectory() if b"TextFile" in packed else contextlib.nullcontext("")
