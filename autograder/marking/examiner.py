"""Marks whole submissions to one lesson."""

from contextlib import closing
from dataclasses import dataclass, field

from autograder.course.config import Limits
from autograder.course.excerpts import Excerpts
from autograder.course.plan import Exercise
from autograder.diagnosis.explain import fault_verdict, plain_verdict
from autograder.diagnosis.verdict import Verdict
from autograder.intake.submission import Submission
from autograder.marking import remarks
from autograder.marking.examination import Examination
from autograder.runners.interface import Runner
from autograder.source.syllabus import Syllabus


@dataclass
class Marked:
    verdicts: dict[str, Verdict]
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    version: int = 0  # which of the submission's versions these are for

    @property
    def score(self) -> float:
        return sum(verdict.score or 0 for verdict in self.verdicts.values())


@dataclass
class Examiner:
    syllabus: Syllabus
    exercises: list[Exercise]
    reference: Excerpts
    limits: Limits

    def mark(self, submission: Submission, runner: Runner) -> Marked:
        if submission.problem:
            problem = submission.problem
            return Marked({e.name: plain_verdict(e, "missing", problem) for e in self.exercises})
        each = [self._mark(submission, n, runner) for n in range(len(submission.versions))]
        best = max(each, key=lambda marked: marked.score)
        if len(each) > 1:
            names = [modules[self.syllabus.lesson].name for modules in submission.versions]
            graded = names.pop(best.version)
            best.notes.insert(0, f"Graded {graded}, which scores no less than {', '.join(names)}.")
            best.flags = list(dict.fromkeys(flag for marked in each for flag in marked.flags))
        return best

    def _mark(self, submission: Submission, version: int, runner: Runner) -> Marked:
        modules = submission.versions[version]
        with closing(Examination(modules, self.syllabus, self.limits, runner)) as examination:
            findings = examination.examine([e for e in self.exercises if not e.fault])
            examination.forgive_dependencies(findings, self.reference)
        verdicts = {
            e.name: fault_verdict(e) if e.fault else findings[e.name].verdict
            for e in self.exercises
        }
        flags = [f"Grader fault in {e.name}: {e.fault}" for e in self.exercises if e.fault]
        flags += remarks.flags(examination, findings, submission.self_check)
        return Marked(verdicts, remarks.notes(examination, findings), flags, version)
