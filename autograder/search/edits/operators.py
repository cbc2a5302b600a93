"""Another operator, another order, or other brackets."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograder.search.edits.site import Rewrite, Site

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not"},
    **{ast.And: "and", ast.Or: "or"},
}
OTHERS: dict[str, list[tuple[str, float, str]]] = {
    "+": [("-", 1, "sign"), ("*", 3, "operator")],
    "-": [("+", 1, "sign"), ("/", 3, "operator")],
    "*": [("/", 2, "operator"), ("**", 2, "times_for_power"), ("+", 3.5, "operator")],
    "/": [("*", 2, "operator"), ("-", 3.5, "operator"), ("//", 4, "operator")],
    "//": [("/", 0, "floor_division")],
    "%": [("/", 2, "operator"), ("//", 2, "operator")],
    "**": [("*", 3, "operator")],
    "@": [("*", 2, "matrix_product")],
    "^": [("**", 0, "caret_for_power")],
    "&": [("|", 1, "and_or")],
    "|": [("&", 1, "and_or")],
    "<": [("<=", 1, "boundary"), (">", 1.5, "comparison"), (">=", 2.5, "comparison")],
    "<=": [("<", 1, "boundary"), (">=", 1.5, "comparison"), (">", 2.5, "comparison")],
    ">": [(">=", 1, "boundary"), ("<", 1.5, "comparison"), ("<=", 2.5, "comparison")],
    ">=": [(">", 1, "boundary"), ("<=", 1.5, "comparison"), ("<", 2.5, "comparison")],
    "==": [("!=", 2, "comparison"), ("<=", 2.5, "comparison"), (">=", 2.5, "comparison")],
    "!=": [("==", 2, "comparison"), ("<", 3, "comparison"), (">", 3, "comparison")],
    "in": [("not in", 1.5, "opposite_test")],
    "not in": [("in", 1.5, "opposite_test")],
    "is": [("==", 1, "comparison"), ("is not", 2, "opposite_test")],
    "is not": [("!=", 1, "comparison"), ("is", 2, "opposite_test")],
    "and": [("or", 1, "and_or")],
    "or": [("and", 1, "and_or")],
}


def of_expression(site: Site, node: ast.AST) -> Iterator[Rewrite]:
    match node:
        case ast.BinOp(left, op, right) if type(op) in SYMBOLS:
            yield from _other_operators(site, node, left, op, right)
            yield from _arithmetic(site, node)
            yield from _regrouped(site, node)
        case ast.Compare(left, ops, rest):
            for comparison, pair in zip(ops, pairwise([left, *rest]), strict=True):
                yield from _other_operators(site, node, pair[0], comparison, pair[1])
            yield from _comparison(site, node)
        case ast.BoolOp(joint, values):
            for left, right in pairwise(values):
                yield from _other_operators(site, node, left, joint, right)
            for dropped in values:
                kept = f" {SYMBOLS[type(joint)]} ".join(
                    site.atom(v) for v in values if v is not dropped
                )
                yield site.put(node, f"({kept})", 3, "extra_condition", dropped)
        case ast.UnaryOp(ast.USub(), operand):
            yield site.put(node, site.atom(operand), 1.5, "sign")
            if node is site.value and isinstance(operand, ast.Constant):
                yield site.put(node, "None", 1.5, "constant")
        case ast.UnaryOp(ast.Not(), operand):
            yield site.put(node, site.atom(operand), 1.5, "opposite_test")


def _other_operators(
    site: Site, node: ast.AST, left: ast.expr, op: ast.AST, right: ast.expr
) -> Iterator[Rewrite]:
    old = SYMBOLS[type(op)]
    for new, cost, kind in OTHERS[old]:
        yield Rewrite(cost, kind, site.between(left, right, old, new), site.source(node))


def _arithmetic(site: Site, node: ast.BinOp) -> Iterator[Rewrite]:
    left, right, symbol = site.atom(node.left), site.atom(node.right), SYMBOLS[type(node.op)]
    if symbol == "*" and not {site.kind(node.left), site.kind(node.right)} & {"count", "number"}:
        yield site.put(node, f"({left} @ {right})", 0.5, "entrywise_product")
        yield site.put(node, f"({right} @ {left})", 2, "entrywise_product")
        yield site.put(node, f"({left}.T @ {right})", 2, "entrywise_product")
        everywhere = site.text.replace(" * ", " @ ")
        yield Rewrite(1.5, "entrywise_product", everywhere, site.source(node))
    if (symbol, right) == ("**", "(-1)") or (symbol, left) == ("/", "1"):
        inverted = right if symbol == "/" else left
        if site.kinds.get(inverted) == "table" or "@" in inverted or "dot" in inverted:
            yield site.put(node, f"np.linalg.inv({inverted})", 1, "entrywise_inverse")
    if symbol == "^":  # it binds so loosely that the student's brackets are not kept
        yield site.put(node, f"({left} ** {site.source(node.right)})", 0, "caret_for_power")
    if symbol in ("-", "/", "@", "**", "+"):
        kind = "sign" if symbol == "-" else "order"
        yield site.put(node, f"({right} {symbol} {left})", 4 if symbol == "+" else 1.5, kind)
    is_plain = site.kind(node.right) in ("count", "number")
    extra = "off_by_one" if symbol in "+-" and right == "1" else "extra_term"
    yield site.put(node, left, 1.2 if extra == "off_by_one" else 3 - 1.1 * is_plain, extra)
    yield site.put(node, right, 3.5 - 1.6 * isinstance(node.left, ast.Constant), "extra_term")


def _regrouped(site: Site, node: ast.BinOp) -> Iterator[Rewrite]:
    outer = SYMBOLS[type(node.op)]
    for inner in (node.left, node.right):
        if not isinstance(inner, ast.BinOp) or type(inner.op) not in SYMBOLS:
            continue
        symbol, a, b = SYMBOLS[type(inner.op)], site.atom(inner.left), site.atom(inner.right)
        if inner is node.left and symbol + outer not in ("**", "*/", "++", "+-", "@@", "*@"):
            text = f"({a} {symbol} ({b} {outer} {site.atom(node.right)}))"
            yield site.put(node, text, 1, "brackets")
        elif inner is node.right:
            text = f"(({site.atom(node.left)} {outer} {a}) {symbol} {b})"
            yield site.put(node, text, 1.2, "brackets")
    match node.left:  # f(x) ** 2 for f(x ** 2)
        case ast.Call(_, [argument, *_]) if outer in ("**", "/", "-", "*"):
            moved = f"{site.atom(argument)} {outer} {site.atom(node.right)}"
            text = site.source(node.left).replace(site.source(argument), moved, 1)
            yield site.put(node, text, 1.5 if outer == "**" else 3, "brackets")


def _comparison(site: Site, node: ast.Compare) -> Iterator[Rewrite]:
    left, right = site.atom(node.left), site.atom(node.comparators[0])
    if len(node.ops) > 1:
        return
    if isinstance(node.ops[0], ast.Eq | ast.Is) and "nan" in right.lower():
        yield site.put(node, f"np.isnan({left})", 0.5, "compared_with_nan")
    if isinstance(node.ops[0], ast.Lt | ast.LtE) and site.kind(node.left) != "count":
        yield site.put(node, f"(0 <= {site.source(node)})", 2.5, "missing_condition")


def of_statement(site: Site) -> Iterator[Rewrite]:
    match statement := site.statement:
        case ast.AugAssign(target, op, value) if type(op) in SYMBOLS:
            symbol, name = SYMBOLS[type(op)], site.source(target)
            for new, cost, kind in OTHERS[symbol]:
                yield Rewrite(cost, kind, site.between(target, value, symbol, new), site.text)
            yield site.put(statement, f"{name} = {site.source(value)}", 2, "adds_to_old_value")
            if site.kind(target) not in ("count", "number") and isinstance(target, ast.Name):
                text = f"{name} = {name} {symbol} {site.atom(value)}"
                yield site.put(statement, text, 1, "in_place")
                yield site.put(statement, f"{name} += [{site.source(value)}]", 2.5, "item_for_list")
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            for symbol in "+-" if site.scope.counters or site.kind(target) else "":
                text = f"{site.source(target)} {symbol}= {site.source(value)}"
                yield site.put(statement, text, 1.5 if symbol == "+" else 3, "old_value_lost")
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield site.put(
                statement, f"{site.source(left)} = {site.source(right)}", 0, "double_equals"
            )
        case ast.If(test) | ast.While(test):
            yield site.put(test, f"not {site.atom(test)}", 3, "opposite_test")
            if isinstance(statement, ast.If):
                yield site.put(test, "False", 3.5, "needless_case")
                yield site.put(test, "True", 4, "extra_condition")
        case ast.Break():
            yield site.put(statement, "continue", 1.5, "loop_control")
        case ast.Continue() | ast.Pass():
            yield site.put(statement, "break", 3, "loop_control")
