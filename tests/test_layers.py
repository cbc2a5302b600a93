"""Imports run one way, and the engine knows nothing of the subject."""

import ast
import re

from helpers import ROOT

LAYERS = """
    errors text flags values source worker course runners intake judge search diagnosis marking
    selfcheck gradebook reports grading authoring integrations cli
"""
SOURCES = [path for path in (ROOT / "autograder").rglob("*.py") if path.parent.name != "autograder"]


def test_each_package_imports_only_earlier_ones():
    order, backward = LAYERS.split(), []
    for path in SOURCES:
        own = order.index(path.relative_to(ROOT).parts[1])
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("autograder."):
                backward += [(path.name, node.module)] * (
                    order.index(node.module.split(".")[1]) > own
                )
    assert len(SOURCES) > 50
    assert backward == []


def test_the_engine_names_no_exercise_and_no_dataset():
    subject = re.compile(rb"theta|gradient|compute_cost|ex1data|housing|linear_regression")
    assert [path.name for path in SOURCES if subject.search(path.read_bytes())] == []
