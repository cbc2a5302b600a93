"""The files of a course that are derived from its solutions."""

import re
from pathlib import Path

import msgspec

from autograder.authoring.stubs import TODO, checks_source, stub_source
from autograder.course.fixtures import Asked
from autograder.course.layout import Course
from autograder.errors import Unusable
from autograder.judge.answers import Answer
from autograder.judge.collect import collect
from autograder.judge.plan import Call, Exercise
from autograder.selfcheck.recording import Recording
from autograder.text import decode


def sound_exercises(course: Course, lesson: str) -> list[Exercise]:
    exercises = collect(course, lesson, course.seed)
    if faults := {exercise.fault for exercise in exercises if exercise.fault}:
        raise Unusable(f"The graders of {lesson} fail: {'; '.join(sorted(faults))}")
    return exercises


def recording_bytes(course: Course, lesson: str, exercises: list[Exercise]) -> bytes:
    return msgspec.msgpack.encode(Recording.of(course.taught(lesson), exercises))


def out_of_date(course: Course, lesson: str, exercises: list[Exercise]) -> list[Path]:
    texts = {course.stub(lesson): stub_source, course.checks(lesson): checks_source}
    stale = [path for path, make in texts.items() if _text(path) != make(course, lesson)]
    return stale + [course.recording(lesson)] * (not _is_recorded(course, lesson, exercises))


def _text(path: Path) -> str | None:
    return decode(path.read_bytes()) if path.exists() else None


def _is_recorded(course: Course, lesson: str, exercises: list[Exercise]) -> bool:
    """By value, since the last digits of a result differ between machines."""

    def agree(call: Call, one: Answer, other: Answer) -> bool:
        if one.raised and other.raised:  # and messages between versions of a library
            return one.raised.kind == other.raised.kind
        return call.alike(one, other)

    try:
        recording = Recording.read(course.recording(lesson))
        if recording.taught != course.taught(lesson):
            return False
        for now in exercises:
            then = recording.exercise(now.name, [Asked(c.packed, c.view) for c in now.public])
            described = [
                [(m.id, m.explanation, m.contract) for m in e.mistakes] for e in (now, then)
            ]
            if described[0] != described[1] or now.parameters != then.parameters:
                return False
            for new, old in zip(now.public, then.public, strict=False):
                mistakes = zip(now.mistakes, then.mistakes, strict=True)
                pairs = [(a.answer(new), b.answer(old)) for a, b in mistakes]
                if not all(agree(new, *pair) for pair in [(new.expected, old.expected), *pairs]):
                    return False
    except Unusable:
        return False
    return True


def update(course: Course, lesson: str) -> None:
    stub, fresh = course.stub(lesson), stub_source(course, lesson)
    existing = _text(stub)
    if existing not in (None, fresh) and _holds_work(existing or ""):
        raise Unusable(f"{stub} has been filled in. Move it aside, so that no work is lost.")
    course.checks(lesson).parent.mkdir(parents=True, exist_ok=True)
    course.checks(lesson).write_text(checks_source(course, lesson), "utf-8", newline="\n")
    stub.write_text(fresh, "utf-8", newline="\n")
    exercises = sound_exercises(course, lesson)
    if not _is_recorded(course, lesson, exercises):
        course.recording(lesson).write_bytes(recording_bytes(course, lesson, exercises))


def _holds_work(stub: str) -> bool:
    untouched = re.findall(
        rf'(?:"""|:)\n\s*{re.escape(TODO)}\n\s*raise NotImplementedError\n', stub
    )
    return len(untouched) < len(re.findall(r"^def [^_]", stub, re.M))
