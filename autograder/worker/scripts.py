"""Tells definitions from the script around them, and whether they need that script to run."""

import ast
import dis
from collections.abc import Iterable, Iterator
from types import CodeType

from autograder.worker.statements import Statement

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# A script that mentions these can change what a function does without naming it.
_FAR_REACHING = {"globals", "vars", "exec", "setattr", "setrecursionlimit", "register", "reload"}


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def names_in(code: CodeType) -> set[str]:
    """Every global that the code mentions, and every attribute too: cheap, and never too few."""
    return {name for inner in nested(code) for name in inner.co_names}


def globals_in(code: CodeType, operation: str) -> set[str]:
    steps = (step for inner in nested(code) for step in dis.get_instructions(inner))
    return {step.argval for step in steps if step.opname == operation}


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), orelse=[]):
            return True
    return False


def is_todo(node: ast.stmt) -> bool:
    match node:
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def is_filler(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.Pass() | ast.AnnAssign(value=None):
            return True
    return False


def is_script(node: ast.stmt) -> bool:
    match node:
        case _ if is_filler(node):
            return False
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), value=value):
            return not isinstance(value, ast.Constant | ast.Lambda)
        case ast.If() | ast.Try() | ast.With():
            return not any(isinstance(inner, _DEFINITIONS) for inner in ast.walk(node))
    return not isinstance(node, _DEFINITIONS)


def is_needed(script: list[Statement], definitions: list[Statement], wanted: set[str]) -> bool:
    """Whether running the script could change what one of the `wanted` names means."""
    mentioned = set().union(*(names_in(statement.code) for statement in script))
    changed = set(assigned(statement.node for statement in script))
    for node, code in definitions:
        if isinstance(node, ast.ClassDef) and node.name in mentioned:
            changed.add(node.name)
        if dis.opmap["STORE_GLOBAL"] in b"".join(inner.co_code[::2] for inner in nested(code)):
            changed |= globals_in(code, "STORE_GLOBAL")
    return bool(changed & wanted or mentioned & _FAR_REACHING)


def assigned(statements: Iterable[ast.stmt]) -> Iterator[str]:
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.alias):
                yield getattr(node, "asname", None) or node.name
            elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
                while isinstance(node, ast.Attribute | ast.Subscript):
                    node = node.value
                if isinstance(node, ast.Name):
                    yield node.id
