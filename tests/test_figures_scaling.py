"""The lessons on scaling and learning rates: their worked examples, stories and quoted figures."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PLOTS = {
    "feature_scaling": {"boxplots", "scatter", "contours"},
    "learning_rate": {"x10", "x3", "overshoot"},
}


def python(*arguments, folder):
    environment = os.environ | {"MPLBACKEND": "agg", "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


@pytest.mark.parametrize("lesson", PLOTS)
def test_the_worked_examples(lesson):
    report = python("-m", "doctest", "-v", f"{lesson}.py", folder=ROOT / "solutions")
    assert re.search(r"^[1-9]\d* passed", report, re.MULTILINE)


@pytest.mark.parametrize("lesson", PLOTS)
def test_the_story_gives_the_figures_that_the_text_promises(lesson, tmp_path):
    for folder in ("assignments", "datasets"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for finished in ("linear_regression", lesson):
        shutil.copy(ROOT / f"solutions/{finished}.py", tmp_path / "assignments")
    story = python(f"assignments/{lesson}.py", folder=tmp_path)

    text = (ROOT / f"assignments/{lesson}.md").read_text(encoding="utf-8")
    promised = re.findall(
        r"index \d+|-?[\d,]+\.\d{2,3}\b(?:e\+\d+)?|\d\.\d{3}e\+\d+", text.split("to expect")[1]
    )
    assert len(promised) >= 12
    assert [figure for figure in promised if figure not in story] == []
    saved = {plot.stem.removeprefix(f"{lesson}_") for plot in (tmp_path / "plots").iterdir()}
    assert saved == PLOTS[lesson]


def test_a_sweep_of_the_houses_diverges_above_the_known_rate():
    code = """import numpy as np
from learning_rate import is_diverging, sweep_learning_rates
from linear_regression import add_bias, feature_norm

houses = np.loadtxt("../datasets/ex1data2.txt", delimiter=",")
X = add_bias(feature_norm(houses[:, :2])[0])
runs = sweep_learning_rates(X, houses[:, 2], [1.2820, 1.2822], 10_000)
print(*map(is_diverging, runs.values()))"""
    assert python("-c", code, folder=ROOT / "solutions").split() == ["False", "True"]
