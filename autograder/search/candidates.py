"""Every edit of a draft that is worth trying, the likeliest first.

Most searches end early, so the edits of a line are made only once their turn has come.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from operator import itemgetter

from autograder.course.answers import Answer
from autograder.course.plan import Exercise
from autograder.search.edits import (
    borrowed,
    calls,
    drawing,
    omissions,
    operands,
    operators,
    statements,
)
from autograder.search.edits.borrowed import Phrase
from autograder.search.edits.site import Rewrite, Scope, Site, parse_line
from autograder.search.edits.statements import Edit, inserted
from autograder.search.trace import Trace
from autograder.source.draft import end_of, read_by, written_by
from autograder.values.compare import is_sequence
from autograder.values.figures import Figure

BYPASS = 1.5  # for an edit that leaves one of the student's variables unread
LEAST_OMISSION, LEAST_BORROWED = 1, 2.4
Turn = tuple[float, Edit | None]


class Candidates:
    def __init__(self, trace: Trace, exercise: Exercise, functions: tuple[str, ...]) -> None:
        self.trace, self.exercise, self.functions = trace, exercise, functions
        self.draft, self.call = trace.draft, trace.goal.call
        self.last = trace.scope(len(self.draft) - 1, functions)

    def in_order(self) -> Iterator[Turn]:
        """Each with its cost. A turn without an edit only says that none is cheaper."""
        sources = [_lazily(0.5, self._of_function), _lazily(4, self._missing_statements)]
        for index, line in enumerate(self.draft):
            if line.origin and (doubt := self.trace.doubt(index)) is not None:
                doubt += self._doubt_in_figure(line.text)
                sources += [
                    _lazily(doubt, partial(self._rewritten, index, doubt, False)),
                    _lazily(doubt + LEAST_OMISSION, partial(self._rewritten, index, doubt, True)),
                    _lazily(doubt + LEAST_BORROWED, partial(self._borrowed, index, doubt)),
                    _lazily(min(doubt, 1) + 0.5, partial(self._moved, index, min(doubt, 1))),
                ]
        return heapq.merge(*sources, key=itemgetter(0))

    def of_lines(self, lines: list[int], with_omissions: bool) -> list[Edit]:
        tiers = {False, with_omissions}
        found = [
            edit for line in lines for tier in tiers for edit in self._rewritten(line, 0, tier)
        ]
        return sorted(found, key=itemgetter(0))

    @cached_property
    def figures(self) -> tuple[Figure, Figure] | None:
        """The student's and the expected."""
        if isinstance(expected := self.call.expected.value, Figure):
            actual = Answer(self.trace.trial.reply).value
            return (actual, expected) if isinstance(actual, Figure) else None
        return None

    def _doubt_in_figure(self, text: str) -> float:
        if not self.figures or self.trace.first_astray is not None:
            return 0
        return 0 if drawing.DRAWS.match(text) and drawing.has_other_data(*self.figures) else 1

    def _edit(self, index: int, rewrite: Rewrite, added: float) -> Edit:
        line, (cost, kind, text, focus) = self.draft[index], rewrite
        new = type(line)(line.depth, text, line.origin)
        return Edit(cost + added, kind, line, focus, index, index + 1, (new,))

    def _only_read_at(self, index: int) -> list[str]:
        scope, draft = self.trace.scope(index, self.functions), self.draft
        others = {name for n, line in enumerate(draft) if n != index for name in read_by(line.text)}
        own = (read_by(draft[index].text) - others) - set(scope.parameters)
        return [name for name, kind in scope.variables if name in own and kind != "count"]

    def _rewritten(self, index: int, doubt: float, are_omissions: bool) -> Iterator[Edit]:
        scope, needed = self.trace.scope(index, self.functions), self._only_read_at(index)
        for rewrite in _rewrites(self.draft[index].text, scope, are_omissions):
            bypasses = needed and any(name not in rewrite.text for name in needed)
            yield self._edit(index, rewrite, doubt + BYPASS * bool(bypasses))

    def _borrowed(self, index: int, doubt: float) -> Iterator[Edit]:
        """A right solution's expression must not merely step around the student's other lines."""
        text, trace = self.draft[index].text, self.trace
        is_right = trace.standings.get(index) == "right" and not trace.is_class
        if not (parsed := parse_line(text)) or is_right:
            return
        kept = read_by(text) & (trace.astray_variables(index) | trace.helpers)
        site = Site(text, parsed, trace.scope(index, self.functions))
        for rewrite in borrowed.of_line(site, self.phrases, kept.union(self._only_read_at(index))):
            yield self._edit(index, rewrite, doubt)

    def _moved(self, index: int, doubt: float) -> Iterator[Edit]:
        """These suit even a line whose values are right."""
        for edit in statements.of_line(self.draft, index, self.trace.scope(index, self.functions)):
            yield edit._replace(cost=edit.cost + doubt)

    @cached_property
    def phrases(self) -> list[Phrase]:
        walks = self.exercise.right.walks(self.call) if self.exercise.right else []
        return borrowed.phrases(
            walks, () if self.trace.is_class else self.last.parameters, self.trace.values
        )

    def _of_function(self) -> Iterator[Edit]:
        trace, expected = self.trace, self.call.expected.value
        if trace.is_class:
            yield from statements.of_class(self.draft, trace.start)
            return
        yield from statements.of_function(self.draft, trace.start, self.last, trace.falls_off)
        yield from drawing.of_figure(self.draft, *self.figures) if self.figures else ()
        if trace.crash is not None and (
            unset := trace.scope(trace.crash, self.functions).undefined
        ):
            given = self.last.parameters
            for value in ["0", "[]", "{}", *(f"len({name})" for name in given[:2])]:
                blamed = self.draft[trace.crash]
                yield inserted(f"{unset} = {value}", trace.start + 1, 1, blamed, 1.5, "never_set")
        is_literal = type(expected) in (int, bool, float) or repr(expected) in ("[]", "()")
        if not (trace.ran and is_literal):
            return
        blamed = self.draft[trace.ran[-1] if trace.crash is None else trace.crash]
        for name, argument in zip(self.last.parameters, self.call.arguments, strict=False):
            if (is_sequence(argument) or isinstance(argument, str | dict)) and not len(argument):
                text = f"if len({name}) == 0: return {expected!r}"
                yield inserted(text, trace.start + 1, 1, blamed, 2.2, "empty_input")

    def _missing_statements(self) -> Iterator[Edit]:
        """A right solution's statement that works on the student's own variables."""
        draft, trace = self.draft, self.trace
        for text in (text for role, text in self.phrases if role == "statement"):
            changed = set(written_by(text)) & read_by(text) & trace.values.keys()
            if any(line.text == text for line in draft) or (written_by(text) and not changed):
                continue
            for index in (index for index in trace.ran if draft[index].origin):
                line, at, depth = draft[index], index, draft[index].depth
                if line.text.startswith("for ") and ".append(" in text:
                    at, depth = end_of(draft, index), depth + 1
                elif not changed & read_by(line.text) or index != trace.first_astray:
                    continue
                yield inserted(text, at, depth, line, 5, "missing_statement")


def _lazily(least: float, make: Callable[[], Iterable[Edit]]) -> Iterator[Turn]:
    yield least, None
    for edit in sorted(make(), key=itemgetter(0)):
        yield max(edit.cost, least), edit


@lru_cache(maxsize=1024)
def _rewrites(text: str, scope: Scope, are_omissions: bool) -> list[Rewrite]:
    if not (parsed := parse_line(text)):
        return []
    site = Site(text, parsed, scope)
    found = [] if are_omissions else [*operators.of_statement(site), *calls.of_statement(site)]
    for node in site.parents:
        for module in (omissions,) if are_omissions else (operators, operands, calls):
            found += module.of_expression(site, node)
    return found
