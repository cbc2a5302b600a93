"""Synthetic classes in which no two submissions share a line, so that no cache flatters us."""

import ast
import random
import re
from collections.abc import Sequence
from pathlib import Path

from autograder.authoring.synthetic import Parts
from autograder.course.folders import write_files
from autograder.course.layout import Course

TABLES_AND_PLOTS = ["import pandas as pd", "import matplotlib.pyplot as plt"]
MODELS = [*TABLES_AND_PLOTS, "import seaborn as sns", "from sklearn.linear_model import Ridge"]
ENDLESS = "\n    while True:\n        pass"
SCRIPT = """
rows, prices = np.array([[1.0, 2.0], [2.0, 5.0], [4.0, 3.0]]), np.array([1.0, 2.0, 3.0])
scaled, means, spreads = feature_norm(rows)
slow_fit = gradient_descent(add_bias(scaled), prices, np.zeros(3), 0.01, 400)
quick_fit = gradient_descent(add_bias(scaled), prices, np.zeros(3), 0.1, 400)
"""
TRAINING = """
rows = np.random.default_rng(0).normal(size=(47, 3))
weights = np.zeros(3)
for step in range(3_000_000):
    weights = weights - 0.001 * rows.T @ (rows @ weights - 1) / 47
"""


def parts_of(course: Course, lesson: str, imports: Sequence[str] = ()) -> Parts:
    """With the stub's imports and these, and only the solutions that need no others."""
    parts, stub = Parts(course, lesson), course.stub_source(lesson)
    libraries = "pandas|matplotlib|scipy"
    kept = [line for line in parts.imports if line in stub or not re.search(libraries, line)]
    dropped = {line.split()[-1] for line in parts.imports if line not in [*kept, *imports]}
    parts.imports = dict.fromkeys([*kept, *imports])
    for variants in [*parts.right.values(), *parts.wrong.values()]:
        for name, code in list(variants.items()):
            if dropped & set(re.findall(r"\w+", code)):
                del variants[name]
    return parts


def write_class(
    course: Course,
    lesson: str,
    size: int,
    folder: Path,
    seed: int,
    imports: Sequence[str] = (),
    slow_share: float = 0,
) -> None:
    parts, rng = parts_of(course, lesson, imports), random.Random(seed)
    earlier = {name: parts_of(course, name).compose({}) for name in course.up_to(lesson)[:-1]}
    slow = rng.sample(range(size), round(size * slow_share))
    for number in range(size):
        text = distinct(parts.draw(rng, ""), number)
        if number in slow[::2]:
            name = rng.choice(parts.exercises)
            text = re.sub(rf"(def {name}\(.*)", rf"\1{ENDLESS}", text, count=1) + SCRIPT
        texts = earlier | {lesson: text + TRAINING * (number in slow[1::2])}
        files = {f"{name}.py": text.encode() for name, text in texts.items()}
        write_files(folder / f"synthetic-{number:05}", files)


def distinct(text: str, number: int) -> str:
    """Each function's own variables get this student's names. Docstrings and comments stay."""
    tree = ast.parse(text)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        given = function.args.args
        own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        # Only the first parameter, as a later one may be passed by keyword.
        own = (own - {each.arg for each in given}) | {each.arg for each in given[:1]}
        for node in nodes:
            if isinstance(node, ast.Name) and node.id in own:
                node.id += f"_{number}"
            elif isinstance(node, ast.arg) and node.arg in own:
                node.arg += f"_{number}"
    return ast.unparse(tree) + "\n"
