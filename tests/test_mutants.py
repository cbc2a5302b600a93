"""Every mechanical change to a reference solution loses marks."""

import ast
import copy

import pytest
from helpers import LESSON, grade, outcomes, solution, write

pytestmark = pytest.mark.long

SWAPS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Or: [ast.And],
    ast.And: [ast.Or],
    ast.Not: [ast.UAdd],
    ast.USub: [ast.UAdd],
}
RENAMES = {
    "min": "max",
    "max": "min",
    "mean": "sum",
    "std": "var",
    "zeros": "ones",
    "ones": "zeros",
    "T": "real",
}
# Mutants inside these keyword arguments are equivalent: all but the last only style a figure, and
# `strict` is for a zip whose two sides are equally long by construction.
EQUIVALENT = {"figsize", "widths", "s", "bottom", "labelbottom", "strict"}


def changes(node):
    """(field, new value) for each mutant of this node."""
    if type(getattr(node, "op", None)) in SWAPS:
        yield from (("op", other()) for other in SWAPS[type(node.op)])
    for position, operator in enumerate(getattr(node, "ops", [])):
        for other in SWAPS.get(type(operator), []):
            yield "ops", [*node.ops[:position], other(), *node.ops[position + 1 :]]
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        flipped = [not node.value] if isinstance(node.value, bool) else None
        yield from (("value", new) for new in flipped or [node.value + 1, node.value - 1])
    for field in ("attr", "id"):
        if getattr(node, field, None) in RENAMES:
            yield field, RENAMES[getattr(node, field)]


def mutants(lesson):
    """(function, its changed line, the whole file)."""
    text = solution(lesson)
    tree = ast.parse(text)
    original = ast.unparse(tree).split("\n")
    for index, function in enumerate(tree.body):
        keywords = [k for k in ast.walk(function) if getattr(k, "arg", None) in EQUIVALENT]
        equivalent = {node for keyword in keywords for node in ast.walk(keyword)}
        for position, node in enumerate(ast.walk(function)):
            for field, value in changes(node) if node not in equivalent else ():
                mutant = copy.deepcopy(tree)
                setattr(list(ast.walk(mutant.body[index]))[position], field, value)
                code = ast.unparse(mutant)
                [line] = [
                    new for new, old in zip(code.split("\n"), original, strict=True) if new != old
                ]
                yield function.name, line.strip(), code


@pytest.mark.parametrize(
    "lesson", [LESSON, "feature_scaling", "learning_rate", "polynomial_regression"]
)
def test_no_mutant_survives(course, tmp_path, lesson):
    made = list(mutants(lesson))
    files = {f"m{n}/{LESSON}.py": solution() for n in range(len(made))}
    files |= {f"m{n}/{lesson}.py": code for n, (_, _, code) in enumerate(made)}
    marked = grade(course, write(tmp_path / "class", files), tmp_path / "out", lesson=lesson)
    survivors = [
        line for n, (name, line, _) in enumerate(made) if name not in outcomes(marked[f"m{n}"])
    ]
    assert len(made) > 10
    assert survivors == []
