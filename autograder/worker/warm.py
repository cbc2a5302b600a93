"""Pays, before any fork, what each worker would otherwise pay on first use."""

import importlib
import io

import numpy as np

from autograder.worker import figures

PRELOADED = [
    "numpy.linalg",
    "numpy.polynomial",
    "numpy.random",
    "numpy.testing",
    "numpy.typing",
    "pandas",
    "matplotlib.pyplot",
]


def warm_up() -> None:
    for name in PRELOADED:
        importlib.import_module(name)
    import pandas as pd

    table = pd.read_csv(io.StringIO("1,2\n3,5\n"), names=["a", "b"])
    square = table.to_numpy(float)
    str(np.linalg.pinv(square) @ np.linalg.solve(square, square.std(axis=0)))
    figures.skip_drawing()
    figures.warm_up()
