"""Pays, before any fork, what each worker would otherwise pay on first use."""

import importlib
import sys
from pathlib import Path

import numpy as np
from msgspec import Raw

from autograder.worker import figures
from autograder.worker.calls import call
from autograder.worker.loader import Loader
from autograder.worker.protocol import Load, encode, frame, requests
from autograder.worker.source import Source
from autograder.worker.values import pack

PRELOADED = ["numpy.polynomial", "numpy.random", "numpy.typing", "pandas", "matplotlib.pyplot"]
REHEARSALS = 10  # enough for the interpreter to specialise the code that every worker runs
REHEARSAL = """
import numpy as np

def rehearse(A, b):
    A = np.hstack([np.column_stack([np.ones(2), A.astype(float)]), np.zeros((2, 0))])
    row = np.mean(A, axis=0) + np.std(A, axis=0) / A.max(axis=0) - A.min(axis=0)
    row = np.linalg.solve(A, row) + np.linalg.lstsq(A, b, rcond=None)[0] ** 2
    row = np.linalg.pinv(A) @ row + np.dot(np.linalg.inv(A.T), b).sum(axis=0)
    return np.c_[row, np.sqrt(b)], [np.sum(row)], bool(np.isfinite(row).all())
"""


def warm_up() -> None:
    from autograder.sandbox.spares import keep_spare_figures

    for name in PRELOADED:
        importlib.import_module(name)
    figures.skip_drawing()
    figures.warm_up()
    keep_spare_figures()
    load = Load("rehearsal", {"rehearsal": Source("rehearsal.py", REHEARSAL)}, {})
    load.exercises = {"rehearsal": ["rehearse"]}
    arguments = Raw(encode(pack([np.array([[1], [2]]), np.ones(2)])))
    for _ in range(REHEARSALS):
        requests.decode(encode(load))
        loader = Loader(load, announce=lambda place: None)
        frame(loader.import_lesson())
        frame(call(loader.namespace["rehearse"], arguments, Path(), loader.files))
        sys.meta_path.remove(loader)
    del sys.modules["rehearsal"]
