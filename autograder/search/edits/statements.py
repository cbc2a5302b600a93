"""A statement moved, removed or added."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autograder.search.edits.site import Scope
from autograder.source.draft import (
    WORD,
    Draft,
    Line,
    end_of,
    headers_above,
    is_clause,
    is_loop,
    read_by,
    written_by,
)

MAX_MOVE = 4


class Edit(NamedTuple):
    """These lines in place of those from `start` to `end`."""

    cost: float
    kind: str
    blamed: Line
    focus: str
    start: int
    end: int
    lines: Draft

    @property
    def is_rewrite(self) -> bool:
        return self.end - self.start == len(self.lines) == 1

    def applied_to(self, draft: Draft) -> Draft:
        return draft[: self.start] + self.lines + draft[self.end :]


def moved(draft: Draft, index: int, to: int, depth: int, cost: float, kind: str) -> Edit:
    """The statement goes before line `to`. A `pass` keeps its old block from being empty."""
    line, end = draft[index], end_of(draft, index)
    block = tuple(each._replace(depth=each.depth + depth - line.depth) for each in draft[index:end])
    gap = (Line(line.depth, "pass", range(0)),)
    if to <= index:
        return Edit(cost, kind, line, "", to, end, block + draft[to:index] + gap)
    return Edit(cost, kind, line, "", index, to, gap + draft[end:to] + block)


def inserted(text: str, at: int, depth: int, blamed: Line, cost: float, kind: str) -> Edit:
    return Edit(cost, kind, blamed, "", at, at, (Line(depth, text, range(0)),))


def of_line(draft: Draft, index: int, scope: Scope) -> Iterator[Edit]:
    line = draft[index]
    if (
        is_clause(line)
        or line.text.startswith(("def ", "print(", "import "))
        or line.text == "pass"
    ):
        return
    headers = headers_above(draft, index)
    loops = [header for header in headers if is_loop(draft[header])]
    yield from _across_blocks(draft, index, headers, loops)
    if line.text.startswith("while "):
        end = end_of(draft, index)
        moving = {name for each in draft[index:end] for name in written_by(each.text)}
        for name, kind in scope.variables:
            if kind == "count" and name in read_by(line.text) - moving:
                yield inserted(f"{name} += 1", end, line.depth + 1, line, 0.5, "loop_never_ends")
    if line.text.endswith(":"):
        return
    if not line.text.startswith("return") or len(headers) > 1:
        nothing = (line._replace(text="pass"),)
        if line.text == "break":
            yield Edit(1.2, "stops_early", line, "", index, index + 1, nothing)
        redoes = set(written_by(line.text)) & read_by(line.text) and not loops
        yield Edit(1.3 if redoes else 3, "extra_statement", line, "", index, index + 1, nothing)
    yield from _among_neighbours(draft, index)
    for name, kind in scope.variables:
        if kind == "table" and name in read_by(line.text) and name not in scope.parameters:
            for function in scope.functions:
                text = f"{name} = {function}({name})"
                yield inserted(text, index, line.depth, line, 2.6, "missing_statement")
    if loops:
        yield from _all_at_once(draft, index, loops[0])
        yield from _carried_on(draft, index, loops[0], scope)
    if loops and written_by(line.text) and draft[headers[0]].text.startswith("if "):
        yield inserted("break", index + 1, line.depth, line, 2, "search_goes_on")
        if best := re.search(
            r"(?:if|and) ((?:(?! and ).)+?) [<>]=? (\w+):$", draft[headers[0]].text
        ):
            yield inserted(f"{best[2]} = {best[1]}", index, line.depth, line, 2, "best_not_kept")


def _across_blocks(
    draft: Draft, index: int, headers: list[int], loops: list[int]
) -> Iterator[Edit]:
    line, end = draft[index], end_of(draft, index)
    is_return, written = line.text.startswith("return"), set(written_by(line.text))
    for loop in loops:
        depth, after = draft[loop].depth, end_of(draft, loop)
        if is_return:
            yield moved(draft, index, after, depth, 0.5 if end == after else 2, "return_in_loop")
        elif headers[0] == loop:
            yield moved(draft, index, after, depth, 1.5 if end == after else 3, "inside_loop")
            if written and not read_by(line.text) & set(written_by(draft[loop].text)):
                yield moved(draft, index, loop, depth, 2, "reset_in_loop")
    if len(headers) > 1 and headers[0] not in loops:
        depth = draft[headers[0]].depth
        yield moved(draft, index, end_of(draft, headers[0]), depth, 2.5, "inside_branch")
    if draft[index - 1].depth > line.depth and not is_return:
        yield moved(draft, index, index, line.depth + 1, 1.5, "outside_loop")
    if line.text.endswith(":") or not written:
        return
    starts_afresh = not read_by(line.text) - {"np"} or re.search(r"zeros|\[\]", line.text)
    for later in range(end, end_of(draft, headers[0])):
        body = draft[later + 1 : end_of(draft, later)]
        if is_loop(draft[later]) and any(written & set(WORD.findall(b.text)) for b in body):
            kind = "not_reset" if starts_afresh else "not_recomputed"
            yield moved(draft, index, later + 1, draft[later].depth + 1, 1.5, kind)


def _among_neighbours(draft: Draft, index: int) -> Iterator[Edit]:
    """Past the next statements that use or change the same variables."""
    line, to = draft[index], index + 1
    reads, writes = read_by(line.text), set(written_by(line.text))
    for _ in range(MAX_MOVE):
        if to >= len(draft) or draft[to].depth != line.depth or draft[to].text.startswith("return"):
            return
        passed = draft[to : end_of(draft, to)]
        to += len(passed)
        if any(reads & set(written_by(each.text)) for each in passed):
            yield moved(draft, index, to, line.depth, 1.5, "too_early")
        elif any(writes & read_by(each.text) for each in passed) and writes & reads:
            yield moved(draft, index, to, line.depth, 2, "too_early")


def _all_at_once(draft: Draft, index: int, loop: int) -> Iterator[Edit]:
    """Entries go into a copy, which takes the array's place after the loop."""
    line, end, depth = draft[index], end_of(draft, loop), draft[loop].depth
    if not (entry := re.match(r"(\w+)\[[^=]*\] [-+]?= ", line.text)):
        return
    name = entry[1]
    others = (each.text.replace(entry[0].partition("] ")[0] + "]", "") for each in draft[loop:end])
    if not any(name in WORD.findall(text) for text in others):
        return  # no other entry is read in the meantime
    changed = line._replace(text="_new" + line.text.removeprefix(name))
    before = Line(depth, f"_new = {name}.copy()", range(0))
    after = Line(depth, f"{name} = _new", range(0))
    lines = (before, *draft[loop:index], changed, *draft[index + 1 : end], after)
    yield Edit(1.2, "one_at_a_time", line, name, loop, end, lines)


def _carried_on(draft: Draft, index: int, loop: int, scope: Scope) -> Iterator[Edit]:
    """The new value takes the old one's place, for the next pass."""
    line, end, kinds = draft[index], end_of(draft, loop), dict(scope.variables)
    set_inside = {name for each in draft[loop:end] for name in written_by(each.text)}
    for new in written_by(line.text)[:1]:
        for old in sorted(read_by(line.text) - set_inside):
            if old in kinds and kinds[old] == kinds.get(new):
                text = f"{old} = {new}"
                yield inserted(text, end, draft[loop].depth + 1, line, 2.5, "not_carried_on")


def of_class(draft: Draft, start: int) -> Iterator[Edit]:
    """A method that forgets to return."""
    for index in range(start + 1, len(draft)):
        if not draft[index].text.startswith("def ") or "__init__" in draft[index].text:
            continue
        end, depth = end_of(draft, index), draft[index].depth + 1
        last = [line for line in draft[index:end] if line.depth == depth][-1]
        for result in () if last.text.startswith("return") else ("self", *written_by(last.text)):
            yield inserted(f"return {result}", end, depth, last, 0.5, "no_return")


def of_function(draft: Draft, start: int, scope: Scope, falls_off: bool) -> Iterator[Edit]:
    """`start` is the function's def, and `scope` that of its last line."""
    body = draft[start + 1 :]
    outermost = [line for line in body if line.depth == 1 and line.origin and line.text != "pass"]
    last = (outermost or draft)[-1]
    for name, kind in scope.variables:
        uses = [line for line in body if name in WORD.findall(line.text)]
        if name in scope.parameters and kind in ("vector", "table") and uses:
            writes = [line for line in uses if name in written_by(line.text)]
            for blamed in writes[:1]:
                yield inserted(f"{name} = np.array({name})", start + 1, 1, blamed, 2.5, "in_place")
                text = f"{name} = np.array({name}, float)"
                yield inserted(text, start + 1, 1, blamed, 2.7, "integer_array")
    if not falls_off:
        return
    made = [name for name, _ in scope.variables if name not in scope.parameters]
    results = [last.text.removeprefix("print")] if last.text.startswith("print(") else []
    results += [*reversed(made), *scope.parameters, *(f"len({name})" for name in scope.parameters)]
    for rank, result in enumerate([*results, "0", "False", "True"]):
        yield inserted(f"return {result}", len(draft), 1, last, 0.5 + rank / 8, "no_return")
