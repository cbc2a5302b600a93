"""Another variable, another number, or another index."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations

from autograder.search.edits.site import Rewrite, Site, called


def of_expression(site: Site, node: ast.AST) -> Iterator[Rewrite]:
    match node:
        case ast.Name(name, context):
            yield from _other_variables(site, node, name, isinstance(context, ast.Store))
        case ast.Constant(bool(flag)):
            yield site.put(node, str(not flag), 1.5, "constant")
        case ast.Constant(int() | float() as number):
            yield from _other_numbers(site, node, number)
        case ast.Subscript():
            yield from _other_indexes(site, node)
        case ast.Tuple(items) | ast.List(items) if len(items) <= 4:
            for one, other in combinations(items, 2):
                yield site.swap(one, other, 2, "order", node)
            for dropped in items if len(items) > 1 and not site.is_position(node) else ():
                kept = ", ".join(site.source(item) for item in items if item is not dropped)
                text = f"[{kept}]" if isinstance(node, ast.List) else f"({kept})"
                yield site.put(node, text, 3.5, "extra_item", dropped)
            if isinstance(node, ast.Tuple) and not items:
                yield site.put(node, "[]", 1.5, "container")
            if isinstance(site.parents[node], ast.Return):
                yield from _longer_results(site, node, items)
    is_computed = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.BinOp)
    if node is site.value and isinstance(node, ast.Name) and isinstance(site.statement, ast.Return):
        yield from _longer_results(site, node, [node])
    if node is site.value and isinstance(node, ast.Call):
        for name in (each for each in site.scope.unused if each in site.scope.parameters):
            yield site.put(node, name, 1.2, "ignores_argument")
    if is_computed and isinstance(node, ast.expr):
        is_read = not isinstance(getattr(node, "ctx", None), ast.Store)
        is_counter = is_read and getattr(node, "id", "") in site.scope.counters
        is_result = (node is site.value and site.kind(node) == "count") or (
            is_counter and isinstance(site.parents[node], ast.BinOp)
        )
        if (site.is_position(node) and site.kind(node) in ("count", None)) or is_result:
            cost = 1.5 if called(site.parents[node]) or is_result else 2.5
            for change in ("+ 1", "- 1"):
                yield site.put(node, f"({site.source(node)} {change})", cost, "off_by_one")


def _longer_results(site: Site, node: ast.expr, items: list[ast.expr]) -> Iterator[Rewrite]:
    given = [site.source(item) for item in items]
    for name in site.named("vector", "table", "number"):
        for place in range(len(given) + 1) if name not in given else ():
            text = ", ".join([*given[:place], name, *given[place:]])
            yield site.put(node, f"({text})", 2.5 + (place < len(given)), "missing_item")


def _other_variables(site: Site, node: ast.Name, name: str, is_set: bool) -> Iterator[Rewrite]:
    kind, scope = site.kinds.get(name), site.scope
    is_undefined = name == scope.undefined
    parent = site.parents[node]
    is_function = getattr(parent, "func", None) is node or (
        not kind and isinstance(parent, ast.Attribute)
    )
    if (is_function and not is_undefined) or (
        is_set and not isinstance(site.statement, ast.Assign)
    ):
        return
    is_own = kind or is_set or re.search(rf"(for|lambda) [\w, ()]*\b{name}\b", site.text)
    everywhere = re.compile(rf"(?<![\w.]){name}\b(?!=)")
    for other, other_kind in scope.variables:
        if other == name:
            continue
        cost = 3 if other_kind == kind else 4.5 if kind else 3.5
        cost -= 1.5 * (other in scope.unused) + (other in scope.counters and kind == "count")
        is_stale = name in scope.parameters and name not in scope.carried and other in scope.carried
        cost -= 2 * (is_stale and other_kind == kind)
        cost = 1 if is_undefined else cost + is_set
        slip = (
            "undefined_name" if is_undefined else "wrong_variable" if is_own else "outside_variable"
        )
        slip = "wrong_index" if kind == "count" and site.is_position(node) else slip
        yield site.put(node, other, cost, slip)
        yield Rewrite(cost + 0.2, slip, everywhere.sub(other, site.text), name)
    if "self" in site.kinds and (is_set or is_undefined or f"self.{name}" in site.kinds):
        yield site.put(node, f"self.{name}", 1, "not_an_attribute")
    if is_set:
        return
    for size in site.sizes() if kind in ("count", None) else ():
        slip = "undefined_name" if is_undefined else "wrong_size" if kind else "outside_variable"
        yield site.put(node, size, 4 if kind else 1, slip)
    if kind in ("vector", "table") and not isinstance(parent, ast.Subscript):
        for counter in scope.counters:
            yield site.put(node, f"{name}[{counter}]", 2.5, "missing_index")
            if kind == "table":
                yield site.put(node, f"{name}[:, {counter}]", 3, "missing_index")
        if kind == "vector":
            yield site.put(node, f"{name}[-1]", 4.2, "missing_index")
            yield site.put(node, f"{name}[1:]", 4.2, "missing_index")
    if kind == "count" and (name in scope.counters or isinstance(site.statement, ast.Return)):
        whole = site.value if isinstance(site.statement, ast.Return) else node
        for sequence in (each for each in site.named("vector") if each in scope.parameters):
            yield site.put(whole, f"{sequence}[{name}]", 2.2, "position_for_item", node)


def _other_numbers(site: Site, node: ast.Constant, number: float) -> Iterator[Rewrite]:
    parent = site.parents[node]
    is_shape = isinstance(parent, ast.Subscript) and site.source(parent.value).endswith(".shape")
    if is_shape or getattr(parent, "arg", "") == "axis":
        kind = "wrong_size" if is_shape else "wrong_axis"
        yield site.put(node, str(int(not number)), 0.8, kind, parent)
        return
    is_position = site.is_position(node)
    kind = "constant"
    if is_position:
        kind = (
            "wrong_index"
            if isinstance(parent, ast.Subscript | ast.Tuple | ast.UnaryOp)
            else "off_by_one"
        )
    near = [number - 1, number + 1] if isinstance(number, int) else []
    for other in dict.fromkeys([*near, 0, 1, *([-1] if is_position else [2, 0.5])]):
        if other != number:
            yield site.put(
                node,
                f"({other})",
                2.05 if other in near and (is_position or other < 3) else 3,
                kind,
            )
    if isinstance(number, int) and number > 1:
        for size in [*site.named("count"), *site.sizes()]:
            yield site.put(node, size, 1 if number > 2 else 2.8, "fixed_size")
            yield site.put(node, f"({size} + 1)", 3 if number > 2 else 4.5, "fixed_size")
    for name in site.named("count", "number"):
        if name in site.scope.unused or (is_position and name in site.scope.counters):
            yield site.put(node, name, 2, "number_for_variable")
    if node is site.value:
        yield site.put(node, "np.inf", 1.5, "starting_value")
        yield site.put(node, "-np.inf", 1.8, "starting_value")
        yield site.put(node, "None", 3, "constant")
        for name in (each for each in site.named("vector") if each in site.scope.parameters):
            yield site.put(node, f"{name}[0]", 2.5, "constant")


def _other_indexes(site: Site, node: ast.Subscript) -> Iterator[Rewrite]:
    whole, index = site.atom(node.value), node.slice
    if whole.endswith(".shape") or whole.startswith("np."):
        return
    yield site.put(node, whole, 2.5, "extra_index")
    if isinstance(node.value, ast.Attribute) or site.kind(node.value) is None:
        is_method = hasattr(list, getattr(node.value, "attr", "")) or whole in ("len", "range")
        yield site.put(
            node, f"{whole}({site.source(index)})", 0.5 if is_method else 3, "square_brackets"
        )
    if isinstance(index, ast.Tuple):
        for item in index.elts:
            if not isinstance(item, ast.Slice):
                yield site.put(node, f"{whole}[{site.source(item)}]", 3, "row_for_column")
        return
    if site.kind(node.value) in ("table", None):
        yield site.put(node, f"{whole}[:, {site.source(index)}]", 1.8, "row_for_column")
        everywhere = site.text.replace(f"{whole}[", f"{whole}[:, ")
        yield Rewrite(2, "row_for_column", everywhere, site.source(node))
    if isinstance(node.value, ast.Subscript) and not isinstance(node.value.slice, ast.Tuple):
        yield site.swap(node.value.slice, index, 2, "row_for_column", node)
    if isinstance(index, ast.Name) and isinstance(node.ctx, ast.Load):
        yield site.put(node, index.id, 3, "item_for_position")
