"""Pays, before any fork, what each worker would otherwise pay on first use."""

import io
import sys
from pathlib import Path

import numpy as np
from msgspec import Raw

from autograder.values.codec import to_bytes
from autograder.values.figures import describe
from autograder.values.packed import encode
from autograder.worker.calls import call
from autograder.worker.loader import Loader
from autograder.worker.plots import close_figures
from autograder.worker.protocol import Load, Module, Step, frame, requests
from autograder.worker.serve import import_libraries

PRELOADED = ["numpy.polynomial", "numpy.random", "numpy.typing"]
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
    import_libraries(PRELOADED)
    if "matplotlib.pyplot" in sys.modules:
        _draw_a_figure()
    step = Step(1, REHEARSAL.count("\n") + 1, REHEARSAL)
    modules = {"rehearsal": Module("rehearsal.py", REHEARSAL, [step])}
    load = Load("rehearsal", modules, {"rehearsal": ["rehearse"]})
    arguments = Raw(to_bytes([np.array([[1], [2]]), np.ones(2)]))
    for _ in range(REHEARSALS):
        requests.decode(encode(load))
        loader = Loader(load, send=lambda message: None)
        frame(loader.import_lesson())
        frame(call(loader.function("rehearse"), arguments, Path(), loader.files))
        sys.meta_path.remove(loader)
    del sys.modules["rehearsal"]


def _draw_a_figure() -> None:
    import matplotlib.pyplot as plt

    figure, (left, middle, right) = plt.subplots(1, 3)
    middle.boxplot([1.0, 2.0])
    if pandas := sys.modules.get("pandas"):
        pandas.read_csv(io.StringIO("1,2\n3,5"), names=["a", "b"]).plot.box(ax=left)
    right.scatter([1.0], [1.0])
    right.plot([1.0, 2.0], label="a")
    right.legend()
    describe(figure)
    close_figures()
