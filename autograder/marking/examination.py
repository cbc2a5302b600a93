"""One version of a student's work, put through its checks.

Whatever fails gets every chance that Python itself would give it, and one mistake costs marks once.
"""

import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import msgspec

from autograder.course.config import Limits
from autograder.course.excerpts import Excerpts
from autograder.course.plan import Exercise
from autograder.diagnosis.explain import Clues, Setting, cause_of, explain, fault_verdict
from autograder.diagnosis.verdict import Verdict
from autograder.errors import Unusable
from autograder.judge.bench import Bench
from autograder.judge.conversation import Conversation, Debug
from autograder.judge.evidence import Evidence, gather
from autograder.judge.marks import Mark, Outcome, mark
from autograder.judge.program import Extent, added_by, load_for
from autograder.marking.locating import can_search, demonstrate, failing_example, search
from autograder.runners.interface import Runner
from autograder.source.draft import code_of, is_loop
from autograder.source.libraries import libraries_of
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules, Source
from autograder.worker.protocol import Defined, Loaded

LONG_LOOP = 300_000  # steps
_FAILED_WHEN_CALLED = ("wrong", "error", "timeout", "memory")


@dataclass
class Student:
    """The student is there, as in a self-check."""

    debug: Debug
    first_failing: Callable[[str, list[str]], str]  # of the exercises that this one called
    sees_pictures: bool = False


@dataclass
class Finding:
    mark: Mark
    evidence: Evidence
    setting: Setting
    conversation: Conversation
    clues: Clues = field(default_factory=Clues)
    fault: str = ""
    quickest: Conversation | None = None  # one with less of the file run, and the same answers

    @property
    def outcome(self) -> Outcome:
        return self.mark.outcome

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def rank(self) -> tuple[bool, float, bool]:
        return self.passed, self.mark.score, self.evidence.passes_visibly

    @property
    def verdict(self) -> Verdict:
        if self.fault:
            return fault_verdict(self.evidence.exercise)
        return explain(self.evidence, self.mark, self.setting, self.clues)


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
        # A variable is whatever the whole file leaves in it.
        variables = [each for each in exercises if each.name in self.syllabus.variables]
        has_script = variables and added_by(Extent.WHOLE_FILE, self.modules, self.syllabus.lesson)
        first = Extent.WHOLE_FILE if has_script else Extent.DEFINITIONS
        best = self._findings(self._run(first), exercises)
        for extent in (Extent.WHOLE_FILE, Extent.AS_PROGRAM):
            again = [f.evidence.exercise for f in best.values() if _may_gain(f, extent)]
            if again and extent > first and added_by(extent, self.modules, self.syllabus.lesson):
                for name, finding in self._findings(self._run(extent), again).items():
                    if finding.rank >= best[name].rank:  # on a tie, the fuller run is the truer
                        if _signatures(finding) == _signatures(best[name]):
                            finding.quickest = best[name].quickest or best[name].conversation
                        best[name] = finding
        return best

    def _run(self, extent: Extent) -> Run:
        if not self.student:  # a confining runner has one worker at a time
            self.close()
        if extent not in self.runs:
            load = load_for(self.modules, self.syllabus, extent)
            load.interactive = bool(self.student)
            load.pictures = bool(self.student and self.student.sees_pictures)
            debug = self.student.debug if self.student else None
            conversation = Conversation(self.runner, load, self.limits, debug)
            fatal = {place for run in self.runs.values() for place in run.conversation.fatal}
            conversation.leave_out(sorted(fatal))
            self.runs[extent] = Run(conversation)
        return self.runs[extent]

    def _findings(self, run: Run, exercises: list[Exercise]) -> dict[str, Finding]:
        gathered = gather(run.conversation, run.loaded, exercises, self.modules, self.syllabus)
        setting = Setting(self.syllabus, run.loaded.failures, self.runner.confined)
        return {e.exercise.name: self._conclude(e, setting, run.conversation) for e in gathered}

    def _conclude(self, evidence: Evidence, setting: Setting, talk: Conversation) -> Finding:
        exercise = evidence.exercise
        try:
            result = mark(evidence)
            if self.student and result.outcome in _FAILED_WHEN_CALLED:
                called = [name for answer in evidence.heard for name in answer.asides.called]
                waits_for = self.student.first_failing(exercise.name, called)
                setting = setting._replace(waits_for=waits_for)
            clues = Clues(cause_of(evidence, result, setting))
            return Finding(result, evidence, setting, talk, clues)
        except (Unusable, OSError):
            raise
        except Exception as error:  # the engine's own, which must not stop the class
            fault = traceback.format_exception_only(error)[-1].strip()
            empty = replace(evidence, answers={}, plays={})
            return Finding(Mark("grader_fault"), empty, setting, talk, fault=fault)

    def forgive_dependencies(self, findings: dict[str, Finding], reference: Excerpts) -> None:
        """Marks each failed function again, with the reference for what may have let it down.

        First those earlier exercises that failed too, or are of an earlier lesson and so are not
        marked here. Then also those that passed, but with a list or a column in place of a
        vector, or perhaps too slowly for this one.
        """
        for name, first in findings.items():
            has_run = first.evidence.was_run or name in self.syllabus.variables
            if first.outcome not in _FAILED_WHEN_CALLED or not has_run:
                continue
            before = self.syllabus.before(name)
            asserted = self.syllabus.own if first.evidence.plays else []  # a test may call these
            before = [n for n in before if n in asserted or self._may_be_called(n)]
            before = [n for n in before if name not in reference.closure([n])]
            failed = [n for n in before if n not in findings or not findings[n].passed]
            passed = [n for n in before if n not in failed]
            is_slow = first.outcome == "timeout"
            loose = [n for n in passed if is_slow or findings[n].evidence.is_loose]
            pending, tried = [failed, failed + loose], [list[str]()]
            while pending and not findings[name].passed:
                names = pending.pop(0)
                if names in tried:
                    continue
                tried.append(names)
                if second := self._with_stand_ins(first, names, reference):
                    second.quickest = first.quickest
                    if _is_better(second, findings[name]):
                        findings[name] = second
                    # It may be written to suit the habits of one of its own, which must then stay.
                    used = second.setting.stand_ins
                    if len(used) > 1 and names == failed:
                        pending += [[n for n in used if n != kept] for kept in used]

    def _may_be_called(self, name: str) -> bool:
        """Not if the files name it only to define it."""
        texts = [source.text for source in self.modules.values()]
        return sum(text.count(name) - text.count(f"def {name}(") for text in texts) > 0

    def _with_stand_ins(
        self, first: Finding, names: list[str], reference: Excerpts
    ) -> Finding | None:
        """None unless they are called and change some failure."""
        run = Run(talk := self._standing_in(first.conversation, names, reference))
        try:
            loaded, before = run.loaded, first.evidence
            if before.stop == "timeout" and _loops_by_itself(before, talk):
                return None
            only_values = before.wrong and not (
                before.changed_input or before.failed_scenarios or before.used
            )
            if only_values and not _changes_a_failure(before, talk):
                return None
            [evidence] = gather(talk, loaded, [before.exercise], self.modules, self.syllabus)
            used = tuple(name for name in names if name in talk.called)
            if not (used and evidence.was_run):
                return None
            if not before.broken:
                evidence.defined = before.defined  # as it was before any reference code
            elif evidence.defined:
                evidence.defined = Defined(before.broken.place)
            return self._conclude(evidence, first.setting._replace(stand_ins=used), talk)
        finally:
            talk.close()
            first.conversation.blocked |= talk.blocked

    def _standing_in(
        self, like: Conversation, names: list[str], reference: Excerpts
    ) -> Conversation:
        self.close()
        code = "\n".join(["from __future__ import annotations", *reference.statements(names)])
        load = msgspec.structs.replace(like.load, stand_ins=names, stand_in_code=code)
        load.libraries = [*load.libraries, *_libraries_in(code)]
        return Conversation(self.runner, load, self.limits)

    def locate_faults(
        self, findings: dict[str, Finding], reference: Excerpts | None = None
    ) -> None:
        """It comes last, as trying edits leaves a worker in no state to be marked."""
        for name, finding in findings.items():
            evidence, cause = finding.evidence, finding.clues.cause
            if finding.setting.waits_for or (cause and cause.place) or not can_search(evidence):
                continue
            talk, code = self._searching_in(finding), code_of(evidence.draft)
            before = self.syllabus.before(name)
            doubtful = [n for n in before if n not in findings or not findings[n].passed]
            needed = [n for n in doubtful if n in code or n in finding.setting.stand_ins]
            if reference and (needed or finding.setting.stand_ins):
                talk = self._standing_in(
                    talk, sorted({*needed, *finding.setting.stand_ins}), reference
                )
            finding.clues = finding.clues._replace(located=search(evidence, talk, self.syllabus))
            is_unseen = evidence.wrong and not evidence.example and not evidence.stop
            call = failing_example(evidence, talk) if is_unseen and reference else None
            if call or talk.load.stand_ins:
                talk.close()
            if call:
                shown = demonstrate(evidence, call, finding.conversation, self.syllabus)
                finding.clues = finding.clues._replace(
                    demonstration=shown if shown.example else None
                )

    def _searching_in(self, finding: Finding) -> Conversation:
        talk = finding.quickest or finding.conversation
        if not talk.worker and not self.student:
            self.close()
        return talk


@lru_cache(maxsize=256)
def _libraries_in(code: str) -> list[str]:
    return libraries_of({"": Source("", code)}, Syllabus("", {}))


def _signatures(finding: Finding) -> list[bytes]:
    return [answer.signature for answer in finding.evidence.heard]


def _may_gain(finding: Finding, extent: Extent) -> bool:
    if finding.passed or finding.fault:
        return False
    if finding.outcome == "not_started":  # unless the script replaces the stub
        name, later = finding.evidence.exercise.name, finding.evidence.statements()[1:]
        return any(name in statement.binds for statement in later)
    evidence = finding.evidence
    lacks_a_name = not evidence.was_run or any(e.kind == "NameError" for e in evidence.errors)
    return extent < Extent.AS_PROGRAM or lacks_a_name


def _loops_by_itself(before: Evidence, talk: Conversation) -> bool:
    """Whether it runs on and on without calling a stand-in. It saves a second timeout."""
    if not (before.wrong and any(map(is_loop, before.draft))):
        return False
    bench, call = Bench(before.exercise.name, talk.request), next(iter(before.wrong))
    trials = bench.run([before.draft], [call], steps=LONG_LOOP)
    return any(trial.steps > LONG_LOOP for trial in trials) and not talk.called


def _changes_a_failure(before: Evidence, talk: Conversation) -> bool:
    calls = list(before.wrong)
    again = talk.ask([(before.exercise.name, call.packed) for call in calls])
    pairs = zip(calls, again, strict=True)
    return bool(talk.called) and not all(c.alike(new, before.answers[c]) for c, new in pairs)


def _is_better(second: Finding, first: Finding) -> bool:
    """On equal marks the second is the truer account, but the first can show the student more."""
    if second.rank[:2] != first.rank[:2]:
        return second.rank > first.rank
    accounts = {(f.outcome, f.clues.cause and f.clues.cause.id) for f in (first, second)}
    return len(accounts) > 1 and not second.fault
