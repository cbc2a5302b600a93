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
    A = np.hstack([np.column_stack([np.ones(len(A)), A.astype(float)]), np.zeros((len(A), 0))])
    Z = (A - np.mean(A, axis=0)) / (1 + np.std(A, axis=0) + A.max(axis=0) - A.min(axis=0))
    x = np.linalg.solve(A.T @ A, np.dot(A.T, b)) + np.linalg.lstsq(A, b, rcond=None)[0]
    x = x + np.linalg.pinv(A) @ b + np.linalg.inv(A.T.dot(A)).sum(axis=0)
    return np.c_[Z, np.sqrt(b)], [np.sum((A @ x - b) ** 2)], bool(np.isfinite(x).all())
"""


def warm_up() -> None:
    for name in PRELOADED:
        importlib.import_module(name)
    figures.skip_drawing()
    figures.warm_up()
    load = Load("rehearsal", {"rehearsal": Source("rehearsal.py", REHEARSAL)}, {})
    load.exercises = {"rehearsal": ["rehearse"]}
    arguments = Raw(encode(pack([np.array([[1], [2], [4]]), np.ones(3)])))
    for _ in range(REHEARSALS):
        requests.decode(encode(load))
        loader = Loader(load, announce=lambda place: None)
        frame(loader.import_lesson())
        frame(call(loader.namespace["rehearse"], arguments, Path(), loader.files))
        sys.meta_path.remove(loader)
    del sys.modules["rehearsal"]
