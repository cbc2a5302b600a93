"""Synthetic submissions, put together from a lesson's reference, alternatives and mistakes."""

import ast
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

from autograder.course.folders import write_files
from autograder.course.layout import Course
from autograder.text import decode

PREFIX = "synthetic-"
USUAL_IMPORTS = ["import numpy as np", "import pandas as pd", "import matplotlib.pyplot as plt"]
MISTAKE_RATE = 0.4


class Parts:
    def __init__(self, course: Course, lesson: str) -> None:
        self.lesson, self.exercises = lesson, course.exercises(lesson)
        self.variables = course.syllabus(lesson).variables
        self.imports = dict.fromkeys(USUAL_IMPORTS)
        self.helpers: dict[str, str] = {}
        self.reference: dict[str, str] = {}
        self.right: dict[str, dict[str, str]] = defaultdict(dict)
        self.wrong: dict[str, dict[str, str]] = defaultdict(dict)
        for path, variants in (
            (course.reference(lesson), self.right),
            (course.alternatives(lesson), self.right),
            (course.mistakes(lesson), self.wrong),
        ):
            for node in ast.parse(decode(path.read_bytes()) if path.exists() else "").body:
                self._take(node, variants)

    def _take(self, node: ast.stmt, variants: dict[str, dict[str, str]]) -> None:
        match node:
            case ast.ImportFrom(module) if module in ("autograder", self.lesson):
                pass
            case ast.Import() | ast.ImportFrom():
                self.imports[ast.unparse(node)] = None
            case ast.FunctionDef(
                name, decorator_list=[ast.Call(args=[ast.Constant(str(target))])]
            ) if target in self.variables:
                returned: Any = node.body[-1]
                variants[target][name] = f"{target} = {ast.unparse(returned.value)}"
            case ast.FunctionDef(
                name, decorator_list=[ast.Call(args=[ast.Constant(str(target))])]
            ) | ast.ClassDef(name, decorator_list=[ast.Call(args=[ast.Constant(str(target))])]):
                node.name, node.decorator_list = target, []
                node.body = node.body[bool(ast.get_docstring(node)) :]
                variants[target][name] = ast.unparse(node)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]) if (
                name in self.exercises
            ):
                self.reference[name] = variants[name][name] = ast.unparse(node)
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
                self.helpers[name] = ast.unparse(node)

    def compose(self, functions: dict[str, str], heading: str = "") -> str:
        """A whole file: these functions, and the reference's for the rest."""
        bodies = list((self.reference | functions).values())
        for name, helper in reversed(self.helpers.items()):
            if any(name in body for body in bodies):
                bodies.insert(0, helper)
        return "\n\n\n".join([heading + "\n".join(self.imports), *bodies]) + "\n"

    def draw(self, rng: random.Random, heading: str) -> str:
        chosen = {name: rng.choice(list(self.right[name].values())) for name in self.exercises}
        if self.wrong and rng.random() < MISTAKE_RATE:
            for name in rng.choices(list(self.wrong), k=rng.choice([1, 1, 2])):
                mistakes = list(self.wrong[name].values())
                weights = [1 / rank for rank in range(1, len(mistakes) + 1)]  # some are common
                [chosen[name]] = rng.choices(mistakes, weights)
        return self.compose(chosen, heading)


def write_class(course: Course, lesson: str, size: int, folder: Path, seed: int = 0) -> None:
    parts, rng = Parts(course, lesson), random.Random(seed)
    earlier = {name: Parts(course, name).compose({}) for name in course.up_to(lesson)[:-1]}
    for number in range(1, size + 1):
        student = f"{PREFIX}{number:0{len(str(size))}}"
        texts = earlier | {lesson: parts.draw(rng, f"# A synthetic submission: {student}\n")}
        write_files(folder / student, {f"{n}.py": text.encode() for n, text in texts.items()})
