"""A lesson of `student` tests only, and the same tests for plain pytest."""

import random
from pathlib import Path

from autograder.course.folders import write_files
from autograder.course.layout import Course
from benchmarks.timing import autograder

LESSON = "asserting"
REFERENCE = """
import numpy as np


class Scaler:
    def fit(self, X):
        ### BEGIN SOLUTION
        self.mu = X.mean(axis=0)
        self.sigma = X.std(axis=0)
        return self
        ### END SOLUTION

    def transform(self, X):
        ### BEGIN SOLUTION
        return (X - self.mu) / self.sigma
        ### END SOLUTION


def nearest(points, centres):
    ### BEGIN SOLUTION
    gaps = points[:, None] - centres
    return (gaps**2).sum(axis=2).argmin(axis=1)
    ### END SOLUTION


def halves(X, rng):
    ### BEGIN SOLUTION
    if len(X) < 2:
        raise ValueError("too few rows")
    order = rng.permutation(len(X))
    return X[order[: len(X) // 2]], X[order[len(X) // 2 :]]
    ### END SOLUTION


### BEGIN SOLUTION
choice = "b"
### END SOLUTION
"""
GRADERS = """
import numpy as np
import pytest


@pytest.mark.exercise("Scaler")
@pytest.mark.parametrize("shape", [(9, 3), (4, 1), (50, 6)])
def test_scaler(student, rng, shape):
    X = rng.normal(size=shape)
    scaler = student.Scaler().fit(X)
    assert np.allclose(scaler.mu, X.mean(axis=0))
    assert np.allclose(scaler.transform(X).std(axis=0), 1)


@pytest.mark.exercise("nearest")
@pytest.mark.parametrize("count", [2, 3, 8])
def test_nearest(student, rng, count):
    centres = rng.normal(size=(count, 2))
    assert list(student.nearest(centres[::-1] + 1e-6, centres)) == list(range(count))[::-1]


@pytest.mark.exercise("halves")
@pytest.mark.parametrize("rows", [6, 11])
def test_halves(student, rng, rows):
    first, second = student.halves(np.arange(rows), rng)
    assert len(first) == rows // 2 and sorted([*first, *second]) == list(range(rows))


@pytest.mark.exercise("halves")
def test_one_row(student, rng):
    with pytest.raises(ValueError):
        student.halves(np.arange(1), rng)


@pytest.mark.exercise("choice")
def test_choice(student):
    assert student.choice == "b"
"""
CONFTEST = f"""
import numpy as np
import pytest


@pytest.fixture
def student():
    return __import__("{LESSON}")


@pytest.fixture
def rng():
    return np.random.default_rng(0)
"""
SLIPS = [
    ("X.mean(axis=0)", "X.mean()"),
    ("X.std(axis=0)", "X.var(axis=0)"),
    ("(X - self.mu)", "X - self.mu"),
    ("argmin", "argmax"),
    ("len(X) // 2 :", "len(X) // 2 + 1 :"),
    ('"b"', '"a"'),
]
MISTAKE_RATE = 0.4


def make_course(folder: Path) -> Course:
    files = {
        "course.toml": f"[lessons.{LESSON}]\n",
        f"solutions/{LESSON}.py": REFERENCE,
        f"solutions/graders/test_{LESSON}.py": GRADERS,
        "peer/test_peer.py": GRADERS,
        "peer/conftest.py": CONFTEST,
    }
    write_files(folder, {name: text.encode() for name, text in files.items()})
    autograder("verify", "--update", "--seeds", 1, cwd=folder)
    return Course.open(folder)


def write_class(size: int, folder: Path, seed: int) -> None:
    rng = random.Random(seed)
    for number in range(size):
        text = REFERENCE.replace(*rng.choice(SLIPS)) if rng.random() < MISTAKE_RATE else REFERENCE
        for name in ("X", "gaps", "order", "points"):
            text = text.replace(name, f"{name}_{number}")
        write_files(folder / f"synthetic-{number:05}", {f"{LESSON}.py": text.encode()})
