"""Which of a notebook's global names a piece of code reads, sets and changes."""

import ast
from collections.abc import Iterable, Iterator

from autograder.source.outline import DEFINITIONS, bound_by

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def globals_in(node: ast.AST, own: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """Each mention of a name that no function or comprehension around it has made its own."""
    if isinstance(node, ast.Name) and node.id not in own:
        yield node
    inner, outer = own, list[ast.AST]()
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        shared = {n for each in ast.walk(node) if isinstance(each, ast.Global) for n in each.names}
        body = node.body if isinstance(node.body, list) else []
        inner = (own | parameters | sets(body)) - shared
        outer = [node.args, *getattr(node, "decorator_list", [])]
    elif isinstance(node, ast.ClassDef):
        inner = own | sets(each for each in node.body if not isinstance(each, DEFINITIONS))
    elif isinstance(node, _COMPREHENSIONS):
        targets = (part for each in node.generators for part in ast.walk(each.target))
        inner = own | {part.id for part in targets if isinstance(part, ast.Name)}
        first = node.generators[0]  # what it loops over is worked out outside
        yield from globals_in(first.iter, own)
    for child in ast.iter_child_nodes(node):
        yield from globals_in(child, own if child in outer else inner)


def sets(statements: Iterable[ast.stmt]) -> set[str]:
    return {name for statement in statements for name in bound_by(statement)}


def reads(statements: Iterable[ast.stmt]) -> set[str]:
    """The names that must have a value before these statements run."""
    needed, known = set[str](), set[str]()
    for node in statements:
        if isinstance(node, ast.For):
            target = {name.id for name in globals_in(node.target)}
            found = _loaded(node.iter) | (reads([*node.body, *node.orelse]) - target)
        else:
            found = _loaded(node)
        needed |= found - known
        known |= sets([node])
    return needed


def _loaded(node: ast.AST) -> set[str]:
    updated = [each.target for each in ast.walk(node) if isinstance(each, ast.AugAssign)]
    names = globals_in(node)
    return {each.id for each in names if each in updated or not isinstance(each.ctx, ast.Store)}


def changes(statement: ast.stmt) -> set[str]:
    """As `table[key] = 1` and `model.fit(X)` may change table and model."""
    found = set()
    for node in [] if isinstance(statement, DEFINITIONS) else ast.walk(statement):
        match node:
            case (
                ast.Expr(ast.Call(ast.Attribute(value)))
                | ast.Attribute(value, ctx=ast.Store())
                | ast.Subscript(value, ctx=ast.Store())
            ):
                while isinstance(value, ast.Attribute | ast.Subscript):
                    value = value.value
                found |= {value.id} if isinstance(value, ast.Name) else set()
    return found


def is_assertion(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
            return name.startswith("assert") or name in ("ok_", "eq_")
    return isinstance(node, ast.Assert)
