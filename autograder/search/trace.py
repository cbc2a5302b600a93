"""One run of a draft, held against the values that right solutions pass through."""

import operator
import re
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from autograder.course.answers import Answer
from autograder.course.plan import Call, Exercise
from autograder.course.right_solutions import Milestones
from autograder.search.edits.site import Scope
from autograder.source.draft import (
    Draft,
    code_of,
    end_of,
    headers_above,
    is_loop,
    read_by,
    written_by,
)
from autograder.values.compare import as_numbers
from autograder.values.fingerprints import Kind, fingerprint, pieces_of
from autograder.worker.observe import undefined_name
from autograder.worker.protocol import ENTRY, RETURNED, Sighting, Trial
from autograder.worker.trials import Endless

# What a line made: a milestone, a value that is none, or nothing that tells.
Standing = Literal["right", "off", "plain"]
_DOUBT: dict[Standing, float] = {"off": 1, "plain": 0.8, "right": 2}


class Goal(NamedTuple):
    """Of one call."""

    call: Call
    milestones: Milestones
    given: frozenset[int]  # the fingerprints of the arguments, and of their parts
    results: tuple[int, ...]  # the fingerprint of each part of the result, if it is numbers
    is_choice: bool  # the result is a yes, an index or the like, which luck can get right
    has_arrays: bool  # code without them varies too much for a stray value to be a sign of a fault


@lru_cache(maxsize=256)
def goal_of(exercise: Exercise, call: Call) -> Goal:
    parts = list(call.parts.values())
    are_numbers = not (call.view or call.tolerance or call.scenario) and all(
        as_numbers(part) is not None for part in parts
    )
    results = tuple(fingerprint(part).exact for part in parts) if are_numbers else ()
    is_choice = len(parts) == 1 and not any(each.is_unguessable for each in exercise.public)
    is_single = not isinstance(parts[0], list) and not getattr(parts[0], "ndim", 0)
    return Goal(
        call,
        exercise.milestones(call),
        frozenset(fingerprint(piece).exact for piece in pieces_of(call.arguments)),
        results if all(results) else (),
        is_choice and is_single and not (call.view or call.scenario),
        bool(call.scenario)
        or any(hasattr(piece, "shape") for piece in pieces_of([*call.arguments, *parts])),
    )


class Trace:
    """Lines are counted from 0 here."""

    def __init__(self, draft: Draft, trial: Trial, goal: Goal) -> None:
        self.draft, self.trial, self.goal = draft, trial, goal
        self.hits = goal.milestones.exact & {each[3] for each in trial.sightings}
        self.bearings = goal.milestones.directions & {each[4] for each in trial.sightings}
        self.ran = [line - 1 for line in trial.ran if 0 < line <= len(draft)]
        raised = trial.reply.raised
        line = raised.place[1] - 1 if raised and raised.place else None
        self.is_endless = bool(raised and raised.kind == Endless.__name__)
        self.crash = line if line in self.ran and not self.is_endless else None
        form = goal.call.expected.reply.form
        self.has_form = "(" in form and trial.reply.form == form  # the right shapes
        self._scopes: dict[int, Scope] = {}

    @cached_property
    def start(self) -> int:
        """The def of the exercise itself."""
        starts = (
            n for n, line in enumerate(self.draft) if line.text.startswith(("def ", "class "))
        )
        return max((n for n in starts if not self.draft[n].depth), default=0)

    @property
    def is_class(self) -> bool:
        return self.draft[self.start].text.startswith("class ")

    @cached_property
    def helpers(self) -> set[str]:
        return {
            m[1] for line in self.draft[: self.start] if (m := re.match(r"def (\w+)", line.text))
        }

    @cached_property
    def returned(self) -> list[int]:
        sightings = self.trial.sightings
        return [each[3] for each in sightings if each[1] == RETURNED and each[0] > self.start]

    def count_wrong_parts(self) -> int:
        """Fingerprints show most results to be wrong, at far less cost than comparing them."""
        call, results = self.goal.call, self.goal.results
        given = self.returned[-len(results) :]
        if self.trial.reply.raised and not call.raises:
            return len(call.parts)
        is_laid_out = len(given) == len(results) == len(set(results))
        wrong = sum(map(operator.ne, given, results)) if is_laid_out else 0
        return wrong or len(call.wrong_parts(Answer(self.trial.reply)))

    @property
    def falls_off(self) -> bool:
        return not (self.returned or self.trial.reply.raised)

    @cached_property
    def _news(self) -> list[Sighting]:
        """Each telling value, where it is first made. One that is only passed on tells nothing."""
        seen, found = set(self.goal.given), []
        has_entries = {each[0] for each in self.trial.sightings if each[1] == ENTRY}
        for sighting in self.trial.sightings:
            line, name, _, exact, direction = sighting
            if line in has_entries and name != ENTRY:
                continue  # an array that is only partly filled
            if direction and exact not in seen and line - 1 in self.ran:
                found.append(sighting)
            seen.add(exact)
        return found

    @cached_property
    def _sound(self) -> frozenset[int]:
        """A milestone on the way is still wrong if it is handed back as the result."""
        results = self.goal.results
        return self.hits - (set(self.returned) - set(results)) if results else self.hits

    @cached_property
    def standings(self) -> dict[int, Standing]:
        made = defaultdict(list)
        for line, name, _, exact, direction in self._news:
            made[line - 1, name].append((exact, direction))
        found: dict[int, Standing] = dict.fromkeys(self.ran, "plain")
        for (line, name), values in made.items():
            hits = [exact in self._sound for exact, _ in values]
            if all(hits) if name == RETURNED else hits[-1]:
                found[line] = "right" if found[line] == "plain" else found[line]
            else:
                found[line] = "off"
        leads_right: set[str] = set()  # a value of the student's own, on the way to a milestone
        for line in reversed(self.ran):
            text = self.draft[line].text
            if found[line] == "off" and leads_right & set(written_by(text)):
                found[line] = "right"
            leads_right -= set(written_by(text))
            if found[line] == "right" and not text.startswith("return"):
                leads_right |= read_by(text)
        return found

    @cached_property
    def first_astray(self) -> int | None:
        """The first line to make a value that no right solution does, or else to crash."""
        if self.is_endless:
            return None
        strays = (each[0] - 1 for each in self._news if each[3] not in self._sound)
        return next((line for line in strays if self.standings[line] == "off"), self.crash)

    def doubt(self, line: int) -> float | None:
        """What is added to the cost of editing this line. None if that cannot help."""
        if line == self.first_astray:
            return 0
        if line == self.crash:
            return 0.5
        if line not in self.standings:
            return None if self.crash is not None else 2
        standing = self.standings[line]
        reads_astray = read_by(self.draft[line].text) & self.astray_variables(line)
        if self.first_astray is None:
            return 1.2 if standing == "right" else 0
        if self.goal.call.scenario:  # its right answers differ, so a stray value tells little
            return 0.8 if standing != "right" else 1.2
        return _DOUBT[standing] + (1.5 if standing == "plain" else 0.7) * bool(reads_astray)

    def astray_variables(self, but: int) -> set[str]:
        lines = [n for n in self.ran if n != but and self.standings[n] == "off"]
        return {name for line in lines for name in written_by(self.draft[line].text)}

    @cached_property
    def values(self) -> dict[str, frozenset[int]]:
        found = defaultdict(set)
        for _, name, _, exact, _ in self.trial.sightings:
            found[name].add(exact)
        return {
            name: frozenset(each)
            for name, each in found.items()
            if name.isidentifier() and name != RETURNED
        }

    @cached_property
    def _variables(self) -> list[tuple[int, str, Kind]]:
        seen = dict.fromkeys(each[:3] for each in self.trial.sightings if each[1] != RETURNED)
        return [each for each in seen if each[1].isidentifier() and each[1][0] != "_"]

    def scope(self, line: int, functions: tuple[str, ...]) -> Scope:
        if line not in self._scopes:
            self._scopes[line] = self._scope(line, functions)
        return self._scopes[line]

    def _scope(self, line: int, functions: tuple[str, ...]) -> Scope:
        draft, headers = self.draft, headers_above(self.draft, line)
        start = next((n for n in reversed(headers) if draft[n].text.startswith("def ")), line)
        loops = [n for n in headers if is_loop(draft[n])]
        last = end_of(draft, loops[-1]) if loops else line + (line == len(draft) - 1)
        kinds = {name: kind for at, name, kind in self._variables if start < at <= last}
        read = frozenset().union(
            *(read_by(each.text) for each in draft[start : end_of(draft, start)])
        )
        given = [name for at, name, _ in self._variables if at == start + 1]
        if self.is_class:  # its attributes count as variables
            code = code_of(draft)
            for name in dict.fromkeys(re.findall(r"self\.\w+(?= = )", code)):
                kinds[name] = "number"
                read |= {name} if re.search(rf"{name}\b(?! = )", code) else set()
        counters = [name for loop in loops for name in written_by(draft[loop].text)]
        body = draft[loops[0] + 1 : end_of(draft, loops[0])] if loops else ()
        carried = {
            name for each in body for name in read_by(each.text).intersection(written_by(each.text))
        }
        return Scope(
            tuple(kinds.items()),
            tuple(name for name in kinds if name not in read),
            tuple(name for name in counters if kinds.get(name) == "count"),
            tuple(sorted(carried)),
            tuple(dict.fromkeys(given)),
            functions,
            undefined_name(self.trial.reply) if line == self.crash else "",
        )
