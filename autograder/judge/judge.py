"""Marks one submission. One mistake costs marks once."""

import contextlib
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.course.config import Limits
from autograder.errors import Unusable
from autograder.judge.evidence import Evidence
from autograder.judge.examine import gather, missing_verdict
from autograder.judge.marks import conclude, fault_verdict, plain_verdict
from autograder.judge.plan import Exercise
from autograder.judge.session import Session
from autograder.judge.standins import StandIns
from autograder.judge.verdict import Verdict
from autograder.sandbox.process import Process
from autograder.text import printable, shorten
from autograder.worker.protocol import Load, Loaded
from autograder.worker.source import Source

MAX_NOTES = 20


@dataclass
class Marks:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass
class Judge:
    lesson: str
    exercises: list[Exercise]
    taught: dict[str, list[str]]  # the functions of this lesson and the earlier ones
    stand_ins: StandIns
    limits: Limits

    def mark(self, modules: dict[str, Source], launch: Callable[[], Process]) -> Marks:
        marks = Marks()
        load = Load(self.lesson, modules, self.taught)
        with self._session(launch, load, marks) as session:
            loaded = session.start()
            marks.notes = [printable(shorten(note, 800)) for note in loaded.notes[:MAX_NOTES]]
            first = gather(session, loaded, [e for e in self.exercises if not e.fault])
            for exercise in self.exercises:
                marks.verdicts[exercise.name] = self._verdict(exercise, first, session, marks)

        for names, failed in self._second_chances(first, marks).items():
            failed = [e for e in failed if marks.verdicts[e.exercise.name].outcome != "passed"]
            if failed:
                code = self.stand_ins.code(names)
                again = replace(load, stand_ins=list(names), stand_in_code=code)
                with self._session(launch, again, marks) as session:
                    self._mark_again(failed, session, marks)
        if absent := _absent_libraries(loaded, first, marks):
            marks.flags.append(f"It lost marks, and imports what is not installed here: {absent}.")
        return marks

    def _mark_again(self, failed: list[Evidence], session: Session, marks: Marks) -> None:
        loaded = session.start()
        affected = {seen.exercise.name: seen for seen in failed if _is_affected(seen, session)}
        second = gather(session, loaded, [seen.exercise for seen in affected.values()])
        for name, evidence in second.items():
            evidence.defined = affected[name].defined  # as it was before any reference code
            if evidence.answers:
                verdict = self._verdict(evidence.exercise, second, session, marks)
                if _is_better(verdict, marks.verdicts[name]):
                    marks.verdicts[name] = _credited(verdict, session.load.stand_ins)

    def nothing_to_mark(self, problem: str) -> Marks:
        return Marks({e.name: plain_verdict(e, "missing", problem) for e in self.exercises})

    @contextlib.contextmanager
    def _session(
        self, launch: Callable[[], Process], load: Load, marks: Marks
    ) -> Iterator[Session]:
        with contextlib.closing(Session(launch, load, self.limits)) as session:
            yield session
        tried = (f"Blocked: it tried to {action}." for action in sorted(session.blocked))
        marks.flags += [flag for flag in tried if flag not in marks.flags]

    def _verdict(
        self, exercise: Exercise, found: dict[str, Evidence], session: Session, marks: Marks
    ) -> Verdict:
        fault = exercise.fault
        if not fault:
            if exercise.name not in found:
                return missing_verdict(exercise)
            try:
                return conclude(found[exercise.name], session.load.modules)
            except (Unusable, OSError):
                raise
            except Exception as error:  # a grader's view, or the engine itself
                fault = traceback.format_exception_only(error)[-1].strip()
        marks.flags.append(f"Grader fault in {exercise.name}: {fault}")
        return fault_verdict(exercise)

    def _second_chances(
        self, first: dict[str, Evidence], marks: Marks
    ) -> dict[tuple[str, ...], list[Evidence]]:
        """The failed exercises, under each set of earlier functions that may be to blame.

        First those that failed too, or belong to an earlier lesson and so are not marked here.
        Then also those that passed with a list or a column, where their caller may need a vector.
        """
        own = self.taught[self.lesson]
        lessons_before = {name for names in self.taught.values() for name in names} - set(own)
        outcomes = {name: verdict.outcome for name, verdict in marks.verdicts.items()}
        groups: dict[tuple[str, ...], list[Evidence]] = defaultdict(list)
        for position, name in enumerate(own):
            if outcomes[name] in ("wrong", "error", "timeout", "memory"):
                used = lessons_before.union(own[:position]).intersection(first[name].defined.uses)
                suspects = {each for each in used if outcomes.get(each) != "passed"}
                loose = suspects | {each for each in used - suspects if first[each].is_loose}
                for names in dict.fromkeys(tuple(sorted(each)) for each in (suspects, loose)):
                    if names and name not in self.stand_ins.closure(names):
                        groups[names].append(first[name])
        return dict(sorted(groups.items(), key=lambda group: len(group[0])))


def _absent_libraries(loaded: Loaded, first: dict[str, Evidence], marks: Marks) -> str:
    failed = [seen for name, seen in first.items() if marks.verdicts[name].outcome == "error"]
    errors = [seen.shown.raised for seen in failed if seen.shown and seen.shown.raised]
    inside = [e.message.split()[-1:] for e in errors if e.kind == "ModuleNotFoundError"]
    names = {name.strip("'") for names in [loaded.absent, *inside] for name in names}
    return printable(shorten(", ".join(sorted(names)), 200)) if failed else ""


def _is_affected(first: Evidence, session: Session) -> bool:
    """Whether the stand-ins change any failure."""
    calls = list(first.wrong)
    again = session.ask([(first.exercise.name, call.packed) for call in calls])
    try:
        pairs = zip(calls, again, strict=True)
        return first.changed_input or not all(c.alike(first.answers[c], new) for c, new in pairs)
    except Exception:  # a view's fault must not stop the class; the verdict will report it
        return True


def _is_better(second: Verdict, first: Verdict) -> bool:
    """On equal marks the second is the truer account, but the first can show the student more."""
    if second.score != first.score:
        return (second.score or 0) > (first.score or 0)
    is_news = (second.outcome, second.mistake) != (first.outcome, first.mistake)
    return is_news and first.mistake != "not_repeatable"  # then it differs whatever stands in


def _credited(verdict: Verdict, names: list[str]) -> Verdict:
    note = (
        f"This was marked with our {', '.join(names)} standing in for yours, "
        "so that one mistake costs marks once."
    )
    explanation = f"{verdict.explanation} {note}"
    verdict.feedback = verdict.feedback.replace(verdict.explanation, explanation, 1)
    verdict.explanation = explanation
    return verdict
