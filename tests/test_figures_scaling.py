"""The lessons on scaling and learning rates: their worked examples and the known rate."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LESSONS = ["feature_scaling", "learning_rate"]


def python(*arguments, folder):
    environment = os.environ | {"MPLBACKEND": "agg", "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_worked_examples(lesson):
    report = python("-m", "doctest", "-v", f"{lesson}.py", folder=ROOT / "solutions")
    assert re.search(r"^[1-9]\d* passed", report, re.MULTILINE)


def test_a_sweep_of_the_houses_diverges_above_the_known_rate():
    code = """import numpy as np
from learning_rate import is_diverging, sweep_learning_rates
from linear_regression import add_bias, feature_norm

houses = np.loadtxt("../datasets/ex1data2.txt", delimiter=",")
X = add_bias(feature_norm(houses[:, :2])[0])
runs = sweep_learning_rates(X, houses[:, 2], [1.2820, 1.2822], 10_000)
print(*map(is_diverging, runs.values()))"""
    assert python("-c", code, folder=ROOT / "solutions").split() == ["False", "True"]
