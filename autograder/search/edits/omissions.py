"""A factor, a term or a step that was left out of an expression."""

import ast
from collections.abc import Iterator

from autograder.search.edits.site import Rewrite, Site, called

_STEPS = [
    ("-{}", "sign"),
    ("{} ** 2", "missing_power"),
    ("np.sum({})", "missing_sum"),
    ("np.sum({}, axis=0)", "missing_sum"),
    ("np.sqrt({})", "missing_power"),
    ("{} / 2", "missing_factor"),
    ("np.mean({})", "missing_sum"),
    ("2 * {}", "missing_factor"),
    ("abs({})", "missing_step"),
]


def of_expression(site: Site, node: ast.AST) -> Iterator[Rewrite]:
    parent, kind = site.parents[node], site.kind(node)
    if not isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Subscript | ast.Attribute):
        return
    if isinstance(getattr(node, "ctx", None), ast.Store) or isinstance(parent, ast.Expr):
        return
    is_library = isinstance(node, ast.Name | ast.Attribute) and not kind
    if (is_library and not site.source(node).endswith(".T")) or site.is_position(node):
        return
    text = site.atom(node)
    if kind in ("vector", "table"):
        yield from _array(site, node, text)
    if isinstance(parent, ast.Attribute | ast.Subscript) or called(parent) == "len":
        return
    is_whole = node is site.value or isinstance(parent, ast.Tuple | ast.Call)
    cost = (
        2.5 if node is site.value and not isinstance(node, ast.Name) else 3.5 if is_whole else 4.5
    )
    if called(node) and is_whole:
        for index in (0, 1):
            is_ours = isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
            yield site.put(
                node,
                f"{text}[{index}]",
                2.5 if is_ours or called(node) == "lstsq" else 4.5,
                "several_results",
            )
    if kind == "count" and not is_whole:
        yield site.put(node, f"(2 * {text})", 2, "missing_factor")
    elif kind != "count":
        for rank, (step, slip) in enumerate(_STEPS):
            yield site.put(node, f"({step.format(text)})", cost + rank / 6, slip)
        yield from _with_variables(site, node, text, cost)
    if node is site.value and isinstance(parent, ast.Return):
        for given in site.scope.parameters[:1]:
            yield site.put(node, f"np.reshape({text}, np.shape({given}))", 3, "shape_lost")
    if node is site.value or kind in ("count", "number"):
        wrap = "[{}]" if kind in ("count", "number") else "list({})"
        yield site.put(
            node, wrap.format(text), 4.5, "item_for_list" if "[" in wrap else "container"
        )


def _array(site: Site, node: ast.expr, text: str) -> Iterator[Rewrite]:
    parent, is_table = site.parents[node], site.kind(node) == "table"
    is_operand = isinstance(parent, ast.BinOp | ast.Call | ast.Tuple | ast.List)
    if node is site.value and isinstance(parent, ast.Assign):
        yield site.put(node, f"{text}.copy()", 1, "alias")
        yield site.put(node, f"np.array({text}, float)", 1.5, "integer_array")
    if (
        is_table
        and getattr(parent, "attr", "") not in ("T", "shape")
        and not isinstance(parent, ast.Subscript)
    ):
        yield site.put(node, f"{text}.T", 1.7, "transpose")
        for function in site.scope.functions:
            yield site.put(node, f"{function}({text})", 3.5, "missing_step")
    if is_operand:
        other = f"np.ravel({text})" if is_table else f"np.reshape({text}, (-1, 1))"
        yield site.put(node, other, 3.2, "shapes_differ")
        if text in site.scope.parameters:
            yield site.put(node, f"np.array({text}, float)", 3.8, "integer_array")


def _with_variables(site: Site, node: ast.expr, text: str, cost: float) -> Iterator[Rewrite]:
    """A variable that nothing reads is the likeliest to belong here."""
    for name, kind in site.scope.variables:
        if name in site.scope.unused:
            symbols = {"count": "/*", "number": "*/-"}.get(kind, "-/*@+")
            for rank, symbol in enumerate(symbols):
                slip = "missing_factor" if symbol in "*/" else "missing_term"
                yield site.put(node, f"({text} {symbol} {name})", cost - 1.5 + rank / 4, slip)
        elif kind == "vector" and node is site.value and name not in text:
            for symbol in "-/":
                yield site.put(node, f"({text} {symbol} {name})", 3.8, "missing_term")
    for rows in list(site.sizes())[:1]:
        yield site.put(node, f"({text} / {rows})", cost - 0.2, "missing_factor")
        yield site.put(node, f"({text} / (2 * {rows}))", cost + 0.8, "missing_factor")
        yield site.put(node, f"({text} * {rows})", cost + 2, "missing_factor")
