"""A test cell as the body of a test that takes `student`."""

import ast
import contextlib
import copy
import importlib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from autograder.authoring.importing import names
from autograder.authoring.importing.cells import Cell, span, statements_in
from autograder.authoring.importing.names import changes, reads, sets
from autograder.source.outline import DEFINITIONS, IMPORTS

NOSE_TOOLS = '''class nose_tools:
    """The assertions of nose.tools, which are unittest's under other names."""

    _case = unittest.TestCase()
    ok_ = _case.assertTrue
    eq_ = assert_equals = _case.assertEqual
    assert_not_equals, assert_almost_equals = _case.assertNotEqual, _case.assertAlmostEqual

    def __getattr__(self, name):
        first, *rest = name.split("_")
        return getattr(self._case, first + "".join(map(str.title, rest)))
'''
_NOSE = {"nose": "type('nose', (), {'tools': nose_tools()})", "nose.tools": "nose_tools()"}
_RENAMED = "student_"  # for a test's own variable called student


class Step(NamedTuple):
    """A statement that the notebook has run before a test."""

    node: ast.stmt
    is_theirs: bool  # the student's work sets its names. Otherwise the test repeats it.


class Body(NamedTuple):
    code: str
    uses: set[str]  # the student's names
    itself_uses: set[str]  # those that the cell itself mentions


def steps_before(cell: Cell, cells: list[Cell], visible: bool) -> Iterator[Step]:
    for earlier in cells[: cells.index(cell)]:
        yield from (Step(node, False) for node in _one_name_each(earlier.failed_imports))
        is_test = earlier.role == "test"
        nodes = statements_in(earlier.public) if is_test and visible else earlier.statements
        for node in _one_name_each(nodes or []):
            is_given = not any(earlier.lines[n].region for n in span(node))
            # A helper that asserts is part of the tests, and so not the student's to change.
            checks = isinstance(node, ast.FunctionDef) and any(
                map(names.is_assertion, ast.walk(node))
            )
            is_ours = is_test or isinstance(node, IMPORTS) or (checks and is_given)
            yield Step(node, not is_ours)


def _one_name_each(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, IMPORTS):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield single
        else:
            yield node


def convert(nodes: list[ast.stmt], steps: list[Step]) -> Body:
    stars = [node for node in _one_name_each(nodes) if _is_star(node)]
    own = [copy.deepcopy(node) for node in nodes if not _is_star(node)]
    definitions = [s.node for s in steps if s.is_theirs and isinstance(s.node, DEFINITIONS)]
    setup, theirs = _setup(own, steps + [Step(node, False) for node in stars], sets(definitions))
    body = setup + own
    itself_uses = reads(own) & theirs

    # What the student's functions can see is set in their module. The rest is the test's own.
    all_theirs = sets(step.node for step in steps if step.is_theirs)
    seen = sets(definitions) | set[str]().union(*(reads([node]) for node in definitions))
    made = sets(node for node in body if isinstance(node, DEFINITIONS + IMPORTS))
    assigned = sets(body) | set[str]().union(*map(changes, body))
    shared = (seen & all_theirs & sets(body)) | (theirs & sets(definitions))
    remote = ((theirs - assigned) | shared) - made
    lines = [f"{_local(name)} = student.{name}" for name in sorted(theirs - remote)]
    for node in body:
        for name in list(names.globals_in(node)):
            if name.id in remote:
                name.id = f"student.{name.id}"
            elif name.id == "student":
                name.id = _RENAMED
        lines.append(ast.unparse(_WithoutNose().visit(node)))
        if isinstance(node, DEFINITIONS) and node.name in shared:
            lines.append(f"student.{node.name} = {node.name}")
    return Body("\n".join(lines), theirs, itself_uses)


def _local(name: str) -> str:
    return _RENAMED if name == "student" else name


def _setup(
    nodes: list[ast.stmt], steps: list[Step], definitions: set[str]
) -> tuple[list[ast.stmt], set[str]]:
    """The earlier statements that a test must repeat, and the names it takes from `student`."""
    modules = sets(step.node for step in steps if isinstance(step.node, IMPORTS))
    needed, chosen, theirs = reads(nodes), dict[int, ast.stmt](), set[str]()
    _gather(needed, steps, len(steps), definitions, modules, chosen, theirs)
    return [chosen[n] for n in sorted(chosen)], theirs


def _gather(
    needed: set[str],
    steps: list[Step],
    end: int,
    definitions: set[str],
    modules: set[str],
    chosen: dict[int, ast.stmt],
    theirs: set[str],
) -> None:
    for n in reversed(range(end)):
        node, is_theirs = steps[n]
        if isinstance(node, ast.ImportFrom) and _is_star(node):
            if given := sorted(needed & _offered(node.module or "", needed)):
                chosen[n] = ast.ImportFrom(node.module, [ast.alias(name) for name in given], 0)
                needed = needed - set(given)
            continue
        bound = sets([node]) & needed
        if is_theirs:
            theirs |= bound
            needed = needed - bound
        elif bound - definitions or (changes(node) & needed) - modules - definitions:
            chosen[n] = _WithoutAssertions().visit(copy.deepcopy(node))
            if isinstance(node, DEFINITIONS):  # its body looks its names up when it is called
                later = reads([node]) - sets([node]) - sets(chosen.values())
                _gather(later, steps, len(steps), definitions, modules, chosen, theirs)
            # `import a.b` does not take the place of an earlier `import a.c`.
            is_dotted = isinstance(node, ast.Import) and not node.names[0].asname
            needed = (needed - (set() if is_dotted else bound)) | reads([chosen[n]])


def _is_star(node: ast.stmt) -> bool:
    return isinstance(node, ast.ImportFrom) and node.names[0].name == "*"


def _offered(module: str, wanted: set[str]) -> set[str]:
    """By `from module import *`, which a function may not hold."""
    if module == "nose.tools":
        return {name for name in wanted if re.match(r"assert_(?!array|allclose)|ok_$|eq_$", name)}
    with contextlib.suppress(Exception):  # the test then fails, and is listed
        imported = importlib.import_module(module)
        return set(getattr(imported, "__all__", dir(imported)))
    return set()


class _WithoutAssertions(ast.NodeTransformer):
    """One test's failure must not cost the marks of the next."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, DEFINITIONS):
            return node
        return ast.Pass() if names.is_assertion(node) else self.generic_visit(node)


class _WithoutNose(ast.NodeTransformer):
    def visit_Import(self, node: ast.Import) -> Any:
        [alias, *others] = node.names
        if alias.name not in _NOSE or others:
            return node
        return _assignment(
            [alias.asname or "nose"], [_NOSE[alias.name if alias.asname else "nose"]]
        )

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        if node.module not in _NOSE:
            return node
        targets = [alias.asname or alias.name for alias in node.names]
        return _assignment(targets, [f"{_NOSE[node.module]}.{alias.name}" for alias in node.names])


def _assignment(targets: list[str], values: list[str]) -> ast.stmt:
    return ast.parse(f"{', '.join(targets)} = {', '.join(values)}").body[0]
