"""Another function, or other arguments."""

import ast
from collections.abc import Iterator
from functools import cache
from itertools import combinations

from autograder.search.edits.site import Rewrite, Site, called

# Names that get mixed up, the likeliest first, by the kind of slip.
FAMILIES = {
    "sum_or_mean": ["sum mean"],
    "wrong_statistic": ["mean median", "std var", "max ptp", "std ptp"],
    "wrong_extreme": ["max min", "argmin argmax", "amax amin", "minimum maximum"],
    "value_or_position": ["min argmin", "max argmax", "count index", "iloc loc"],
    "wrong_filling": ["zeros ones empty", "zeros_like ones_like empty_like"],
    "wrong_join": ["column_stack hstack vstack", "c_ r_", "append extend"],
    "points_or_line": ["plot scatter"],
    "wrong_rounding": ["round floor ceil int"],
    "wrong_function": [
        *("sum cumsum", "square sqrt abs", "log log10 log2 exp", "any all"),
        *("dot multiply outer matmul", "isnan isinf isfinite", "keys values items", "int float"),
        *("xlabel ylabel title", "set_xlabel set_ylabel set_title", "inv transpose", "remove pop"),
    ],
}
REDUCTIONS = {"sum", "mean", "std", "var", "max", "min", "amax", "amin", "ptp", "median", "average"}
JOINS = {"concatenate", "append", "insert", "stack"}
MAKERS = {"array", "zeros_like", "ones_like", "empty_like", "full", "asarray"}
_DROPPED_KEYWORDS = {"ddof": "divisor_option", "dtype": "integer_array", "axis": "wrong_axis"}
_DROPPED_STEPS = {
    **dict.fromkeys(["round", "around", "int", "astype", "floor"], "digits_lost"),
    **dict.fromkeys(["reshape", "flatten", "ravel", "squeeze", "transpose"], "reshaped"),
    **dict.fromkeys(["abs", "absolute", "fabs"], "sign_lost"),
}


def of_expression(site: Site, node: ast.AST) -> Iterator[Rewrite]:
    match node:
        case ast.Call():
            yield from _keywords(site, node)
            yield from _arguments(site, node)
            yield from _without(site, node)
        case ast.Attribute(owner, name):
            yield from _attribute(site, node, site.atom(owner), name)
        case ast.Name(name) if getattr(site.parents[node], "func", None) is node:
            for other, kind in _relatives(name):
                yield site.put(node, other, 2, kind)


@cache
def _relatives(name: str) -> list[tuple[str, str]]:
    """Each with the kind of slip."""
    groups = ((group.split(), kind) for kind, family in FAMILIES.items() for group in family)
    return [
        (other, kind) for group, kind in groups if name in group for other in group if other != name
    ]


def _attribute(site: Site, node: ast.Attribute, owner: str, name: str) -> Iterator[Rewrite]:
    for rank, (other, kind) in enumerate(_relatives(name)):
        kind = "unfilled_array" if name.startswith("empty") else kind
        kind = "entrywise_product" if name == "multiply" else kind
        yield site.put(node, f"{owner}.{other}", 0.5 if name == "plot" else 1.5 + rank / 2, kind)
    if name == "asarray":
        yield site.put(node, f"{owner}.array", 1.5, "alias")
    if name in ("invert", "reciprocal"):
        yield site.put(node, "np.linalg.inv", 1, "wrong_function")
    if name == "random" and owner in ("np", "numpy"):  # in place of the generator that was given
        for unused in site.scope.unused:
            yield site.put(node, unused, 0.5, "ignores_argument")
    elif name == "T":
        yield site.put(node, owner, 1.5, "transpose")
    elif name == "size" and owner != "np":
        yield site.put(node, f"len({owner})", 1, "wrong_size")
    elif name == "shape" and not isinstance(site.parents[node], ast.Subscript):
        for axis in (0, 1):
            yield site.put(node, f"{owner}.shape[{axis}]", 3.5, "wrong_size")
    elif not isinstance(parent := site.parents[node], ast.Attribute | ast.Subscript):
        is_called = getattr(parent, "func", None) is node
        yield from [] if is_called else [site.put(node, f"{owner}.{name}()", 2, "not_called")]


def _with(site: Site, node: ast.Call, added: str = "", dropped: ast.AST | None = None) -> str:
    kept = [site.source(each) for each in [*node.args, *node.keywords] if each is not dropped]
    return f"{site.source(node.func)}({', '.join(filter(None, [*kept, added]))})"


def _keywords(site: Site, node: ast.Call) -> Iterator[Rewrite]:
    name, given = called(node), {keyword.arg for keyword in node.keywords}
    prefix = "np." * isinstance(node.func, ast.Name)
    if "axis" not in given and name in REDUCTIONS | JOINS:
        for axis in (0, 1):
            cost = 1.0 + axis * (name in REDUCTIONS)
            yield site.put(node, prefix + _with(site, node, f"axis={axis}"), cost, "missing_axis")
        if name in REDUCTIONS and sum(called(other) in REDUCTIONS for other in site.parents) > 1:
            yield Rewrite(1.2, "missing_axis", _all_along_columns(site), site.source(node))
    if name == "sort" and "axis" not in given and prefix == "":
        yield site.put(node, _with(site, node, "axis=0"), 1, "missing_axis")
    if name in ("std", "var") and "ddof" not in given:
        yield site.put(node, _with(site, node, "ddof=0"), 2.5, "divisor_option")
    if name in MAKERS and "dtype" not in given:
        yield site.put(node, _with(site, node, "dtype=float"), 0.9, "integer_array")
    if name == "copy":
        yield site.put(node, f"{site.source(node)}.astype(float)", 0.8, "integer_array")
    if name == "read_csv" and "header" not in given:
        yield site.put(node, _with(site, node, "header=None"), 1.5, "missing_option")
    if name == "choice" and "replace" not in given:
        yield site.put(node, _with(site, node, "replace=False"), 0.5, "missing_option")
    for keyword in node.keywords:
        kind = _DROPPED_KEYWORDS.get(keyword.arg or "", "wrong_option")
        cost = 0.5 if keyword.arg == "ddof" else 2 if kind != "wrong_axis" else 3
        yield site.put(node, _with(site, node, dropped=keyword), cost, kind, keyword)


def _all_along_columns(site: Site) -> str:
    data = site.data
    calls = [n for n in site.parents if isinstance(n, ast.Call) and called(n) in REDUCTIONS]
    for call in sorted(calls, key=lambda call: -(call.end_col_offset or 0)):
        end = (call.end_col_offset or 0) - 1
        added = b"" if call.keywords else b", axis=0" if call.args else b"axis=0"
        data = data[:end] + added + data[end:]
    return data.decode()


def _arguments(site: Site, node: ast.Call) -> Iterator[Rewrite]:
    function, given = site.source(node.func), [site.source(each) for each in node.args]
    for one, other in combinations(node.args[:5], 2):
        yield site.swap(one, other, 2 + (len(given) > 3), "order", node)
    if len(given) > 1 and function.startswith("np."):
        options = "".join(f", {site.source(keyword)}" for keyword in node.keywords)
        yield site.put(node, f"{function}(({', '.join(given)}){options})", 3, "arguments_apart")
    if len(given) > 1:
        yield site.put(
            node, _with(site, node, dropped=node.args[-1]), 3.5, "extra_item", node.args[-1]
        )
    if isinstance(node.func, ast.Name) and not node.keywords:
        settings = [name for name in site.kinds if name.startswith("self.") and len(given) > 1]
        for name in (each for each in [*site.scope.unused, *settings] if each not in given):
            cost = 1.2 if name in site.scope.unused else 2
            yield site.put(node, _with(site, node, name), cost, "missing_argument")
    if site.kind(node.func):
        yield site.put(node, f"{function}[{', '.join(given)}]", 0.5, "round_brackets")
    match called(node), node.args:
        case "range" | "arange", [end]:
            yield site.put(node, f"{function}(1, {given[0]})", 2, "off_by_one")
            yield site.put(node, f"{function}(1, {site.atom(end)} + 1)", 2, "off_by_one")
            yield site.put(node, f"{function}(len({given[0]}))", 3, "wrong_size")
        case "len" | "size", [array]:
            for size in [*site.sizes(), f"len({given[0]})", f"{site.atom(array)}.shape[1]"]:
                yield site.put(node, size, 2.2, "wrong_size")
        case "dot" | "matmul", [*_, right]:
            left = site.atom(node.args[0] if given[1:] else getattr(node.func, "value", right))
            yield site.put(node, f"({left} * {site.atom(right)})", 3, "matrix_product")
            yield site.put(node, f"({site.atom(right)} @ {left})", 2, "order")
        case "min" | "max", [ast.Name(table)] if site.kinds.get(table) == "other":
            yield site.put(node, _with(site, node, f"key={table}.get"), 1.5, "missing_option")
        case "exp", [power]:
            yield site.put(power, f"(-{site.atom(power)})", 1.5, "sign")
            bounded = f"(lambda _power: {function}(np.minimum(_power, 700)))("
            yield Rewrite(
                3, "overflow", site.text.replace(f"{function}(", bounded), site.source(node)
            )
        case "round", [value]:  # which takes a half to the even side
            yield site.put(node, f"np.floor({site.atom(value)} + 0.5)", 2, "wrong_rounding")
        case "permutation" | "shuffle", [_] if isinstance(node.func, ast.Attribute):
            twin = f"__import__('copy').deepcopy({site.source(node.func.value)})"
            yield site.put(node.func.value, twin, 1.5, "separate_draws", node)
        case "isnan" | "isinf", [value]:
            yield site.put(node, f"(~np.isfinite({site.source(value)}))", 1, "missing_condition")
        case _, [ast.BinOp(inner, ast.Pow() | ast.Div() as op, outer)]:
            symbol = "**" if isinstance(op, ast.Pow) else "/"
            text = f"({function}({site.source(inner)}) {symbol} {site.atom(outer)})"
            yield site.put(node, text, 3.5, "brackets")


def _without(site: Site, node: ast.Call) -> Iterator[Rewrite]:
    """The call's input in its place."""
    owner = getattr(node.func, "value", None)
    is_library = isinstance(owner, ast.Name) and not site.kind(owner)
    is_method = owner and not is_library and not site.source(owner).startswith("np.linalg")
    operand = owner if is_method else next(iter(node.args), None)
    if operand and not isinstance(site.parents[node], ast.Expr):
        kind = _DROPPED_STEPS.get(called(node), "extra_step")
        cost = 2 if called(node) in REDUCTIONS else 3 if kind == "extra_step" else 0.6
        yield site.put(node, site.atom(operand), cost, kind)


def of_statement(site: Site) -> Iterator[Rewrite]:
    match statement := site.statement:
        case ast.Assign([_], ast.Call() as value) if called(value) in ("append", "sort", "extend"):
            yield site.put(statement, site.source(value), 1, "returns_nothing")
        case ast.Expr(value):
            names = [n.id for n in site.parents if isinstance(n, ast.Name) and site.kind(n)]
            is_method = isinstance(value, ast.Call) and site.kind(
                getattr(value.func, "value", value)
            )
            cost = 4 if is_method and called(value) in ("append", "plot", "legend") else 1.5
            for name in names[:2]:
                yield site.put(statement, f"{name} = {site.text}", cost, "result_dropped")
            for name in (
                names if isinstance(value, ast.Call) and isinstance(value.func, ast.Name) else ()
            ):
                yield site.put(statement, f"{name} = {site.text}[0]", cost, "result_dropped")
            yield site.put(statement, f"return {site.text}", cost + 1, "no_return")
        case ast.For(_, items):
            text = site.source(items)
            if site.kind(items) == "count":
                yield site.put(items, f"range({text})", 0.5, "loop_over")
            elif called(items) not in ("range", "enumerate", "zip"):
                for other in (
                    f"range(len({text}))",
                    f"enumerate({text})",
                    f"{site.atom(items)}.items()",
                ):
                    yield site.put(items, other, 3, "loop_over")
                yield site.put(items, f"list({text})", 3, "changed_while_looping")
