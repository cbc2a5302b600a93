"""Audits a course: right work passes, wrong work does not, and each mistake is named as itself."""

import doctest
import io
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from autograder.authoring.generated import out_of_date
from autograder.course import trusted
from autograder.course.catalogue import Function, Variant, variants_in
from autograder.course.collect import as_mistake, collect
from autograder.course.layout import Course
from autograder.course.plan import Exercise, Mistake
from autograder.diagnosis.environment import removed_feature
from autograder.diagnosis.explain import Clues, Setting, cause_of, explain
from autograder.grading.marker import LessonMarker
from autograder.grading.pool import spread
from autograder.intake.submission import Submission
from autograder.judge.evidence import Evidence
from autograder.judge.marks import mark
from autograder.runners.interface import Unconfinable
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.worker.protocol import Defined, Raised

_TYPO = re.compile(
    r"NameError|UnboundLocalError|ImportError|ModuleNotFoundError|AttributeError"
    r"|TypeError: .*(positional argument|keyword argument|is not callable)"
)


_answer = lru_cache(maxsize=8192)(trusted.answer)  # many calls are the same on every seed


class Audit(NamedTuple):
    points: list[float]  # of each exercise
    mistakes: int
    alternatives: int
    problems: list[str]


def verify(course: Course, lesson: str, seeds: int, jobs: int) -> Audit:
    with closing(_marker(course, lesson)) as marker:
        exercises = marker.examiner.exercises
        problems = sorted({f"grader fault: {e.fault}" for e in exercises if e.fault})
        if not exercises:
            problems.append("the reference has no exercise with a solution region")
        try:
            with trusted.importing(course):
                mistakes = variants_in(trusted.run_file(course.mistakes(lesson)))
                alternatives = variants_in(trusted.run_file(course.alternatives(lesson)))
                reference = trusted.run_file(course.reference(lesson))
                problems += _examples(course, lesson)
        except Exception as error:
            return Audit(
                [e.points for e in exercises], 0, 0, problems or [f"alternatives: {error!r}"]
            )
        if not problems:
            problems += _files(course, lesson, exercises)
            problems += _through_a_worker(marker)
    if not any(exercise.fault for exercise in exercises):

        def prepared(variant: Variant) -> Mistake:
            known = as_mistake(variant, reference, variant.exercise in marker.syllabus.variables)
            return replace(known, answer=lambda call: _answer(variant.function, call.packed))

        def with_seed(number: int) -> list[str]:
            planned = collect(course, lesson, f"{course.seed}+{number}") if number else exercises
            skipped = settled if number else set()
            return list(_variants(planned, mistakes, alternatives, prepared, not number, skipped))

        settled = {each for e in exercises for each in _told_visibly(e, mistakes, prepared)}

        found = [p for each in spread(with_seed, range(seeds), jobs) for p in set(each)]
        problems += [f"{p} ({found.count(p)} of {seeds} seeds)" for p in sorted(set(found))]
    return Audit([e.points for e in exercises], len(mistakes), len(alternatives), problems)


def _marker(course: Course, lesson: str) -> LessonMarker:
    """Confined as `grade` is, wherever that is possible."""
    with suppress(Unconfinable), ExitStack() as on_failure:
        marker = on_failure.enter_context(closing(LessonMarker(course, lesson, [], confined=True)))
        marker.get_ready()
        on_failure.pop_all()
        return marker
    return LessonMarker(course, lesson, [], confined=False)


def _examples(course: Course, lesson: str) -> Iterator[str]:
    namespace = trusted.run_file(course.reference(lesson))
    variables = course.syllabus(lesson).variables
    for name in course.exercises(lesson):
        docstring = (namespace[name].__doc__ or "") if name not in variables else ""
        test = doctest.DocTestParser().get_doctest(docstring, dict(namespace), name, None, None)
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE)
        report = io.StringIO()
        if runner.run(test, out=report.write).failed:
            lines = report.getvalue().partition("Failed example:")[2].split("\n")
            brief = [
                line for line in lines if not line.startswith(("    Traceback", " " * 6 + "File"))
            ]
            yield f"an example in the docstring of {name} is untrue:" + "\n    ".join(brief[:12])


def _files(course: Course, lesson: str, exercises: list[Exercise]) -> Iterator[str]:
    stale = out_of_date(course, lesson, exercises)
    for path in stale:
        yield f"{path.relative_to(course.root)} is out of date: run autograder verify --update"
    for exercise in (each for each in exercises if not each.manual):
        if not (exercise.public or exercise.scenarios) and not stale:
            yield f"{exercise.name} has no visible check: give its docstring a >>> example"
        if not any(test.seeded or test.scenario for test in exercise.tests):
            yield f"{exercise.name} can be memorised: give it a grader that uses rng"


def _through_a_worker(marker: LessonMarker) -> Iterator[str]:
    course, lesson = marker.course, marker.lesson
    modules = {n: Source(f"{n}.py", course.reference_source(n)) for n in course.up_to(lesson)}
    stub = Source(f"{lesson}.py", course.stub_source(lesson))
    for who, outcome, files in (
        ("reference", "passed", modules),
        ("stub", "not_started", modules | {lesson: stub}),
    ):
        for name, verdict in marker.mark(Submission([files])).verdicts.items():
            if verdict.outcome not in (outcome, "pending"):
                yield f"the {who} of {name} is {verdict.outcome}: {verdict.explanation}"


def _variants(
    exercises: list[Exercise],
    mistakes: list[Variant],
    alternatives: list[Variant],
    prepared: Callable[[Variant], Mistake],
    visible: bool,
    skipped: set[tuple[str, str]],
) -> Iterator[str]:
    names = {exercise.name for exercise in exercises}
    yield from (f"{a.id} is for no exercise" for a in alternatives if a.exercise not in names)
    for exercise in exercises:
        if exercise.fault:
            yield f"grader fault: {exercise.fault}"
            continue
        listed = [variant for variant in mistakes if variant.exercise == exercise.name]
        exercise = replace(exercise, mistakes=list(map(prepared, listed)))
        for mistake, variant in zip(exercise.mistakes, listed, strict=True):
            if (exercise.name, mistake.id) not in skipped:
                yield from _on_mistake(exercise, mistake, variant, visible)
        for right in (variant for variant in alternatives if variant.exercise == exercise.name):
            if not (evidence := _evidence(exercise, prepared(right))).passes:
                yield f"alternative {right.id} loses marks: {_why(evidence, right.function)}"
        if _memoriser_scores(exercise):
            yield f"a constant or memorised answer to {exercise.name} earns marks: vary its inputs"


def _told_visibly(
    exercise: Exercise, mistakes: list[Variant], prepared: Callable[[Variant], Mistake]
) -> Iterator[tuple[str, str]]:
    """The mistakes that the visible calls already catch and name, as they will on every seed."""
    known = [prepared(variant) for variant in mistakes if variant.exercise == exercise.name]
    visible = replace(exercise, tests=[], scenarios=[], mistakes=known)
    for mistake in known:
        evidence = _evidence(visible, mistake)
        if evidence.wrong and evidence.known_mistake is mistake:
            yield exercise.name, mistake.id


def _on_mistake(
    exercise: Exercise, mistake: Mistake, variant: Variant, visible: bool
) -> Iterator[str]:
    if not mistake.explanation:
        yield f"mistake {mistake.id} has no docstring to explain it"
    evidence = _evidence(exercise, mistake)
    if typo := _typo(evidence, variant):
        yield (
            f"mistake {mistake.id} crashes with {typo.kind}: {typo.message}. Fix it, or "
            f"if that is the very mistake, give @mistake raises={typo.kind}"
        )
    found = {"": evidence}
    if visible and exercise.public and evidence.failing:
        found[" on the visible checks"] = _evidence(replace(exercise, tests=[]), mistake)
    for where, each in found.items():
        if each.passes:
            yield f"mistake {mistake.id} passes{where}: add a check that it fails"
        elif not (each.wrong or each.failed_scenarios) or each.known_mistake is not mistake:
            yield f"mistake {mistake.id} is not told from another{where}: add a check"


def _typo(evidence: Evidence, variant: Variant) -> Raised | None:
    meant = variant.raises and variant.raises.__name__
    for error in evidence.errors:
        is_unexpected = error.kind != meant and not removed_feature(error)
        if is_unexpected and _TYPO.match(f"{error.kind}: {error.message}"):
            return error
    return None


def _evidence(exercise: Exercise, variant: Mistake) -> Evidence:
    assert variant.play
    answers = {call: variant.answer(call) for call in [*exercise.public, *exercise.hidden]}
    plays = {each: variant.play(each) for each in [*exercise.scenarios, *exercise.hidden_scenarios]}
    return Evidence(exercise, Defined(), answers, lambda calls: [], plays=plays)


def _why(evidence: Evidence, function: Function) -> str:
    evidence.ask = lambda calls: [trusted.answer(function, packed) for _, packed in calls]
    result = mark(evidence)
    setting = Setting(Syllabus("", {"": [evidence.exercise.name]}), [])
    return explain(
        evidence, result, setting, Clues(cause_of(evidence, result, setting))
    ).explanation


def _memoriser_scores(exercise: Exercise) -> bool:
    """Knows each answer that does not depend on the seed, and repeats one of them for the rest."""
    fixed = exercise.public + [c for test in exercise.tests if not test.seeded for c in test.calls]
    for guess in exercise.public if any(test.seeded for test in exercise.tests) else ():
        for known in (fixed, []):
            calls = [*exercise.public, *exercise.hidden]
            answers = {call: (call if call in known else guess).expected for call in calls}
            checked = replace(exercise, tests=[test for test in exercise.tests if test.calls])
            if Evidence(checked, Defined(), answers, lambda calls: []).earned():
                return True
    return False
