"""An expression or a statement of a right solution, put in the student's own variables.

These run only in a worker whose words reach no student.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from autograder.course.right_solutions import Walk
from autograder.search.edits.site import Rewrite, Site
from autograder.source.draft import WORD, read_by

MAX_READINGS = 3  # of one phrase, where its variables could be several of the student's
MAX_FOR_A_LINE = 8
_TOKEN = re.compile(r"\w+|[^\w\s(),.]+")
_VARIABLE = re.compile(WORD.pattern + r"\b(?!=[^=])")

Names = tuple[str, ...]
Values = dict[str, frozenset[int]]  # the fingerprints of each of the student's variables


class Phrase(NamedTuple):
    role: str  # "value", "results", "test", "items" or "statement"
    text: str


def phrases(walks: list[Walk], parameters: tuple[str, ...], theirs: Values) -> list[Phrase]:
    found: dict[Phrase, None] = {}
    for function, variables in walks:
        names = [argument.arg for argument in function.args.args]
        given = zip(names, parameters or names, strict=False)  # a method's keep their names
        choices: dict[str, Names] = {name: (other,) for name, other in given}
        for name, values in variables.items():
            if name in _read(function)[1] and name not in names:
                choices[name] = _twins(name, values, theirs, parameters)
        found |= dict.fromkeys(_in_their_words(function, tuple(choices.items())))
    return list(found)


@lru_cache(maxsize=1024)
def _in_their_words(
    function: ast.FunctionDef, choices: tuple[tuple[str, Names], ...]
) -> list[Phrase]:
    own, definitions = _read(function)
    table = dict(choices)
    return [
        Phrase(role, each) for role, text in own for each in _readings(text, table, definitions)
    ]


def _twins(name: str, values: set[int], theirs: Values, given: Names) -> Names:
    """The student's variables that held the same values, or else have the same name."""
    shares = {other: len(values & held) / len(values | held) for other, held in theirs.items()}
    twins = sorted((other for other in shares if shares[other]), key=lambda other: -shares[other])
    return tuple(other for other in twins if other not in given)[:2] or (name,) * (name in theirs)


def _readings(text: str, choices: dict[str, Names], definitions: dict[str, str]) -> list[str]:
    def spelt_out(word: re.Match[str]) -> str:
        name = word[0]
        return f"({definitions[name]})" if definitions.get(name) and not choices.get(name) else name

    for _ in definitions:
        before, text = text, _VARIABLE.sub(spelt_out, text)
        if text == before:
            break
    bound = set(WORD.findall(" ".join(re.findall(r" for (.+?) in |lambda (?:\w+)", text))))
    names = [name for name in dict.fromkeys(_VARIABLE.findall(text)) if name in choices]
    options = [(name,) if name in bound else choices[name] for name in names]
    tables = [
        dict(zip(names, chosen, strict=True)) for chosen in islice(product(*options), MAX_READINGS)
    ]
    return [_renamed(text, table) for table in tables]


def _renamed(text: str, table: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda word: table.get(word[0], word[0]), text)


@cache
def _read(function: ast.FunctionDef) -> tuple[list[Phrase], dict[str, str]]:
    """Its phrases, and its variables, with the definition of each that is set just once."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    sets = Counter(n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    definitions, found = dict.fromkeys(sets, ""), []
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                if value and sets[name] == 1 and name not in WORD.findall(ast.unparse(value)):
                    definitions[name] = ast.unparse(value)
            case ast.If(test) | ast.While(test):
                found.append(Phrase("test", ast.unparse(test)))
            case ast.For(_, items):
                found.append(Phrase("items", ast.unparse(items)))
        if isinstance(node, ast.Call | ast.BinOp | ast.ListComp | ast.DictComp | ast.BoolOp):
            found.append(Phrase("value", ast.unparse(node)))
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.Return) and node.value:
            role = "results" if isinstance(node.value, ast.Tuple) else "value"
            found.append(Phrase(role, ast.unparse(node.value)))
        is_docstring = isinstance(getattr(node, "value", None), ast.Constant)
        if isinstance(node, ast.AugAssign | ast.Assign | ast.Expr) and not is_docstring:
            found.append(Phrase("statement", ast.unparse(node)))
    return list(dict.fromkeys(found)), definitions


def of_line(site: Site, found: list[Phrase], kept: frozenset[str]) -> list[Rewrite]:
    """The phrases most like what the student wrote, of those that still read `kept`."""
    rewrites = {}
    for role, node in _places(site):
        old = site.source(node)
        needed = kept & read_by(old)
        made = read_by(old).intersection(site.named("vector", "table")) - set(site.scope.parameters)
        for text in (text for each, text in found if each == role and needed <= read_by(text)):
            if made and not made & read_by(text):
                continue  # it would be a whole answer, in place of all that the student worked out
            cost = 4 - 2 * likeness(old, text)
            rewrite = site.put(
                node, text if role == "statement" else f"({text})", cost, "expression"
            )
            rewrites[rewrite.text] = rewrite
    return sorted(rewrites.values())[:MAX_FOR_A_LINE]


def _places(site: Site) -> Iterator[tuple[str, ast.AST]]:
    match site.statement:
        case ast.If(test) | ast.While(test):
            yield "test", test
        case ast.For(_, items):
            yield "items", items
        case ast.Expr(ast.Call(_, arguments)):
            yield "statement", site.statement
            yield from (("value", argument) for argument in arguments[:1])
        case ast.Expr() | ast.AugAssign():
            yield "statement", site.statement
    if site.value:
        yield "value", site.value
        if isinstance(site.statement, ast.Return) or isinstance(site.value, ast.Tuple):
            yield "results", site.value
    if isinstance(site.value, ast.Tuple):
        yield from (("value", item) for item in site.value.elts)


def likeness(one: str, other: str) -> float:
    mine, theirs = _tokens(one), _tokens(other)
    return len(mine & theirs) / (len(mine | theirs) or 1)


@lru_cache(maxsize=4096)
def _tokens(text: str) -> frozenset[str]:
    return frozenset(_TOKEN.findall(text)) - {"np"}
