"""The files of a course that are derived from its solutions."""

import contextlib
from pathlib import Path

import msgspec

from autograder.authoring.visible_checks import checks_source
from autograder.course.answers import Answer
from autograder.course.collect import collect
from autograder.course.fixtures import Asked
from autograder.course.layout import Course
from autograder.course.plan import Call, Exercise
from autograder.course.recording import Recording
from autograder.errors import Unusable
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import decode


def sound_exercises(course: Course, lesson: str) -> list[Exercise]:
    exercises = collect(course, lesson, course.seed)
    if faults := {exercise.fault for exercise in exercises if exercise.fault}:
        raise Unusable(f"The graders of {lesson} fail: {'; '.join(sorted(faults))}")
    return exercises


def recording_bytes(course: Course, lesson: str, exercises: list[Exercise]) -> bytes:
    return msgspec.msgpack.encode(Recording.of(course.syllabus(lesson), exercises))


def out_of_date(course: Course, lesson: str, exercises: list[Exercise]) -> list[Path]:
    stale = [path for path, text in _texts(course, lesson, exercises) if _text(path) != text]
    return stale + [course.recording(lesson)] * (not _is_recorded(course, lesson, exercises))


def _texts(course: Course, lesson: str, exercises: list[Exercise]) -> list[tuple[Path, str]]:
    return [
        (course.stub(lesson), course.stub_source(lesson)),
        (course.checks(lesson), checks_source(course, lesson, exercises)),
    ]


def _text(path: Path) -> str | None:
    return decode(path.read_bytes()) if path.exists() else None


def _is_recorded(course: Course, lesson: str, exercises: list[Exercise]) -> bool:
    """By value, since the last digits of a result differ between machines."""
    try:
        recording = Recording.read(course.recording(lesson))
        if recording.syllabus != course.syllabus(lesson):
            return False
        return all(_is_as_recorded(exercise, recording) for exercise in exercises)
    except Unusable:
        return False


def _is_as_recorded(now: Exercise, recording: Recording) -> bool:
    then = recording.exercise(now.name, [Asked(call.packed, call.view) for call in now.public])
    if _terms(now) != _terms(then) or now.shared_forbid != recording.exercises[now.name].forbid:
        return False
    for new, old in zip(now.public, then.public, strict=False):
        if (new.raises, new.tolerance) != (old.raises, old.tolerance):
            return False
        answers = [(new.expected, old.expected)]
        for mistake, recorded in zip(now.mistakes, then.mistakes, strict=True):
            answers.append((mistake.answer(new), recorded.answer(old)))
        if not all(_agree(new, *pair) for pair in answers):
            return False
    return True


def _terms(exercise: Exercise) -> tuple[object, ...]:
    """What is recorded apart from its calls. Without any, its mistakes are not."""
    mistakes = [(m.id, m.explanation, m.contract) for m in exercise.mistakes if exercise.public]
    return mistakes, exercise.parameters, exercise.may_change, exercise.manual


def _agree(call: Call, one: Answer, other: Answer) -> bool:
    if one.raised and other.raised:  # messages differ between versions of a library
        return one.raised.kind == other.raised.kind
    return call.alike(one, other)


def update(course: Course, lesson: str) -> None:
    if _holds_work(course, lesson):
        stub = course.stub(lesson)
        raise Unusable(f"{stub} has been filled in. Move it aside, so that no work is lost.")
    course.checks(lesson).parent.mkdir(parents=True, exist_ok=True)
    for path, text in _texts(course, lesson, collect(course, lesson, course.seed)):
        path.write_text(text, "utf-8", newline="\n")
    exercises = sound_exercises(course, lesson)
    if not _is_recorded(course, lesson, exercises):
        course.recording(lesson).write_bytes(recording_bytes(course, lesson, exercises))


def _holds_work(course: Course, lesson: str) -> bool:
    syllabus = course.syllabus(lesson)
    with contextlib.suppress(Unusable):  # the recording knows the stub as it was last written
        earlier = Recording.read(course.recording(lesson)).syllabus
        syllabus = Syllabus(
            earlier.lesson,
            earlier.exercises,
            earlier.starters + syllabus.starters,
            earlier.variables + syllabus.variables,
        )
    return any(syllabus.progress(Source(lesson, _text(course.stub(lesson)) or "")).values())
