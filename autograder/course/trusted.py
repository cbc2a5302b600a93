"""Runs the course's own code, the reference and its variants, in this process."""

import contextlib
import io
import os
import random
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.course.answers import Answer
from autograder.course.catalogue import Function
from autograder.course.layout import Course
from autograder.text import decode
from autograder.worker.calls import call
from autograder.worker.plots import never_wait

LOCK = threading.RLock()  # imports, stdout and pyplot belong to the whole process


@contextlib.contextmanager
def importing(course: Course) -> Iterator[None]:
    """Make the course's modules importable, and forget them afterwards."""
    folders = [str(course.solutions), str(course.assignments), str(course.solutions / "graders")]
    with LOCK:
        os.environ["MPLBACKEND"] = "Agg"
        bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.path[:0] = folders
        before = set(sys.modules)
        try:
            yield
        finally:
            sys.dont_write_bytecode = bytecode
            sys.path[:] = [folder for folder in sys.path if folder not in folders]
            for name in set(sys.modules) - before:
                if str(vars(sys.modules[name]).get("__file__")).startswith(tuple(folders)):
                    del sys.modules[name]


def run_file(path: Path) -> dict[str, Any]:
    namespace: dict[str, Any] = {"__name__": path.stem, "__file__": str(path)}
    if path.is_file():
        exec(compile(decode(path.read_bytes()), path, "exec"), namespace)
    if "matplotlib.pyplot" in sys.modules:
        never_wait()
    return namespace


def answer(function: Function, packed: bytes) -> Answer:
    with contextlib.ExitStack() as stack:
        stack.enter_context(LOCK)
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        random.seed(0)  # the same in every judge process
        np.random.seed(0)
        needs_files = b"TextFile" in packed
        folder = stack.enter_context(tempfile.TemporaryDirectory()) if needs_files else ""
        return Answer(call(function, Raw(packed), Path(folder), {}))
