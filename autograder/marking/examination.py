"""One version of a student's work, put through its checks.

Whatever fails gets every chance that Python itself would give it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from autograder.course.config import Limits
from autograder.course.plan import Exercise
from autograder.diagnosis.explain import Clues, Setting, cause_of
from autograder.errors import Unusable
from autograder.judge.conversation import Conversation, Debug
from autograder.judge.evidence import Evidence, gather
from autograder.judge.marks import Mark, mark
from autograder.judge.program import Extent, added_by, load_for
from autograder.marking.finding import FAILED_WHEN_CALLED, Finding, described
from autograder.runners.interface import Runner
from autograder.source.outline import Statement
from autograder.source.script import can_steer, mentions
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules
from autograder.worker.protocol import Loaded, Place

LATER = (Extent.WHOLE_FILE, Extent.AS_PROGRAM)


@dataclass
class Student:
    """The student is there, as in a self-check."""

    debug: Debug
    first_failing: Callable[[str, list[str]], str]  # of the exercises that this one called
    sees_pictures: bool = False


@dataclass
class Run:
    """The submission loaded in one way."""

    conversation: Conversation

    @cached_property
    def loaded(self) -> Loaded:
        return self.conversation.start()


@dataclass
class Examination:
    modules: Modules
    syllabus: Syllabus
    limits: Limits
    runner: Runner
    student: Student | None = None
    runs: dict[Extent, Run] = field(default_factory=dict)

    def close(self) -> None:
        for run in self.runs.values():
            run.conversation.close()

    def examine(self, exercises: list[Exercise]) -> dict[str, Finding]:
        """The definitions alone first. What fails is tried again with more of the file run."""
        best, variables = dict[str, Finding](), self.syllabus.variables
        added = {extent: added_by(extent, self.modules, self.syllabus) for extent in LATER}
        # A variable is whatever the whole file leaves in it, so it takes no shortcut.
        waiting = [e for e in exercises if added[Extent.WHOLE_FILE] and e.name in variables]
        if first := [each for each in exercises if each not in waiting]:
            best = self._findings(self._run(Extent.DEFINITIONS), first)
        endless = self._endless(best)
        for extent, statements in added.items():
            # A library that is not loaded yet can cost a right function its time.
            hopeless = [] if any(each.imports for _, each in statements) else endless
            unsettled = (finding for name, finding in best.items() if name not in hopeless)
            again = [f.evidence.exercise for f in unsettled if _may_gain(f, extent, statements)]
            hanging = [place for place, each in statements if mentions(each, endless)]
            if len(statements) > len(hanging) and again + waiting:
                findings = self._findings(self._run(extent, hanging), again + waiting)
                best |= {name: _better(each, best.get(name)) for name, each in findings.items()}
                waiting = []
        return {exercise.name: best[exercise.name] for exercise in exercises}

    def _endless(self, findings: dict[str, Finding]) -> list[str]:
        """The functions that never return, so that a script's call of one would only hang too."""
        names = [
            name
            for name, finding in findings.items()
            if finding.outcome == "timeout"
            and finding.evidence.answers
            and name not in finding.conversation.has_returned
        ]
        if not names or self.syllabus.variables or can_steer(self.modules, self.syllabus.taught):
            return []
        return names

    def _run(self, extent: Extent, hanging: Iterable[Place] = ()) -> Run:
        if not self.student:  # a confining runner has one worker at a time
            self.close()
        if extent not in self.runs:
            load = load_for(self.modules, self.syllabus, extent)
            load.interactive = bool(self.student)
            load.pictures = bool(self.student and self.student.sees_pictures)
            debug = self.student.debug if self.student else None
            conversation = Conversation(self.runner, load, self.limits, debug)
            fatal = {place for run in self.runs.values() for place in run.conversation.fatal}
            conversation.leave_out(sorted(fatal.union(hanging)))
            self.runs[extent] = Run(conversation)
        return self.runs[extent]

    def _findings(self, run: Run, exercises: list[Exercise]) -> dict[str, Finding]:
        gathered = gather(run.conversation, run.loaded, exercises, self.modules, self.syllabus)
        setting = Setting(self.syllabus, run.loaded.failures, self.runner.confined)
        return {e.exercise.name: self.conclude(e, setting, run.conversation) for e in gathered}

    def conclude(self, evidence: Evidence, setting: Setting, talk: Conversation) -> Finding:
        exercise = evidence.exercise
        try:
            result = mark(evidence)
            if self.student and result.outcome in FAILED_WHEN_CALLED:
                called = [name for answer in evidence.heard for name in answer.asides.called]
                waits_for = self.student.first_failing(exercise.name, called)
                setting = setting._replace(waits_for=waits_for)
            clues = Clues(cause_of(evidence, result, setting))
            return Finding(result, evidence, setting, talk, clues)
        except (Unusable, OSError):
            raise
        except Exception as error:  # the engine's own, which must not stop the class
            empty = replace(evidence, answers={}, plays={})
            return Finding(Mark("grader_fault"), empty, setting, talk, fault=described(error))


def _better(fuller: Finding, earlier: Finding | None) -> Finding:
    """On a tie, the run with more of the file is the truer."""
    if earlier and fuller.rank < earlier.rank:
        return earlier
    if earlier and _signatures(fuller) == _signatures(earlier):
        fuller.quickest = earlier.quickest or earlier.conversation
    return fuller


def _signatures(finding: Finding) -> list[bytes]:
    return [answer.signature for answer in finding.evidence.heard]


def _may_gain(finding: Finding, extent: Extent, added: list[tuple[Place, Statement]]) -> bool:
    if finding.passed or finding.fault:
        return False
    if finding.outcome == "not_started":  # unless the script replaces the stub
        name, later = finding.evidence.exercise.name, finding.evidence.statements()[1:]
        return any(name in statement.binds for statement in later)
    evidence = finding.evidence
    if all(statement.kind == "definition" for _, statement in added):  # only the script's imports
        return not evidence.was_run or bool(evidence.errors or evidence.failed_scenarios)
    lacks_a_name = not evidence.was_run or any(e.kind == "NameError" for e in evidence.errors)
    return extent < Extent.AS_PROGRAM or lacks_a_name
