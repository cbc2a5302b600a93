"""Marks whole submissions to one lesson."""

import ast
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache

from autograder.course.config import Limits
from autograder.course.excerpts import Excerpts
from autograder.course.layout import digest
from autograder.course.plan import Exercise
from autograder.diagnosis.explain import fault_verdict, plain_verdict, written_verdict
from autograder.diagnosis.verdict import Verdict
from autograder.flags import Flag
from autograder.intake.submission import Submission
from autograder.marking import locating, remarks
from autograder.marking.examination import Examination
from autograder.marking.finding import described
from autograder.marking.forgiveness import forgive_dependencies
from autograder.runners.interface import Runner
from autograder.source.parsing import UNPARSABLE
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source


@dataclass
class Marked:
    verdicts: dict[str, Verdict]
    notes: list[str] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    version: int = 0  # which of the submission's versions these are for
    code_digest: str = ""  # of the graded file, if it is begun
    copies_reference: bool = False

    @property
    def score(self) -> float:
        return sum(verdict.score or 0 for verdict in self.verdicts.values())


@dataclass
class Examiner:
    syllabus: Syllabus
    exercises: list[Exercise]
    reference: Excerpts
    limits: Limits
    stand_ins: bool = True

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
            findings = examination.examine(
                [e for e in self.exercises if not e.fault and not e.manual]
            )
            if self.stand_ins:
                forgive_dependencies(examination, findings, self.reference)
            locating.locate_faults(examination, findings, self.reference)
        source = modules[self.syllabus.lesson]

        def verdict(exercise: Exercise) -> Verdict:
            if exercise.fault:
                return fault_verdict(exercise)
            if exercise.manual:
                return written_verdict(exercise, source)
            finding = findings[exercise.name]
            try:
                return finding.verdict
            except Exception as error:  # the engine's own, which must not stop the class
                finding.fault = described(error)
                return finding.verdict

        verdicts = {exercise.name: verdict(exercise) for exercise in self.exercises}
        flags = [remarks.fault(e.name, e.fault) for e in self.exercises if e.fault]
        flags += remarks.flags(examination, findings, submission.self_check)
        marked = Marked(verdicts, remarks.notes(examination, findings), flags, version)
        if any(self.syllabus.progress(source).values()):
            marked.code_digest = digest(source.text.encode())
        names = [e.name for e in self.exercises if e.name not in self.syllabus.variables]
        marked.copies_reference = bool(names) and all(self._is_copied(n, source) for n in names)
        return marked

    def _is_copied(self, name: str, source: Source) -> bool:
        """Whether it is the reference's function, apart from its comments and layout."""
        last = source.outline.binding(name)[-1:]
        if not last or last[0].function != name or last[0].kind == "broken":
            return False
        return _body(last[0].text) == _body(self.reference.sources[name])


@lru_cache(maxsize=256)
def _body(function: str) -> list[str]:
    with suppress(*UNPARSABLE):
        match ast.parse(function).body:
            case [ast.FunctionDef() | ast.ClassDef() as node]:
                return [ast.dump(each) for each in node.body[bool(ast.get_docstring(node)) :]]
    return []
