"""A lesson's stub is its reference, with a TODO in place of each solution region."""

import re
from pathlib import Path

from autograder.errors import Unusable

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
TODO = "# TODO: write your code here, in place of the next line."
_MARKER = re.compile(r"#+\s*(BEGIN|END)\s+SOLUTION", re.I)


def without_solutions(reference: str, path: Path) -> str:
    lines, inside = [], False
    for number, line in enumerate(reference.split("\n"), 1):
        if not _MARKER.search(line):
            lines += [] if inside else [line]
            continue
        expected = END if inside else BEGIN
        if line.strip() != expected:  # a marker that is nearly right would leak a solution
            raise Unusable(f"{path}, line {number}: expected {expected}")
        indent, inside = line[: line.index("#")], not inside
        lines += [indent + TODO, f"{indent}raise NotImplementedError"] if inside else []
    if inside:
        raise Unusable(f"{path}: the last {BEGIN} has no {END}")
    return "\n".join(lines)
