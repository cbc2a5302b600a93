"""The one zip that a student hands in."""

import contextlib
import platform
import re
import zipfile
from importlib import metadata
from pathlib import Path

import msgspec
import pytest

from autograder.course.folders import zipped
from autograder.course.layout import Course
from autograder.course.recording import Recording
from autograder.errors import Unusable
from autograder.intake.manifest import MANIFEST, Manifest, SelfCheck, read_manifest
from autograder.intake.own_work import OwnWork, read_own_work
from autograder.selfcheck.plugin import SelfCheckPlugin

LIBRARIES = ("numpy", "pandas", "matplotlib", "scipy", "scikit-learn")


def package(course: Course, lesson: str, student: str, out: Path | None) -> str:
    """Runs the self-check and writes the zip. Returns what to tell the student."""
    path = destination(lesson, student, out)
    syllabus = Recording.read(course.recording(lesson)).syllabus
    work = read_own_work([course.assignments], syllabus, course.config.limits)
    if work.problem:
        raise Unusable(f"There is nothing to hand in. {work.problem}")
    passed = _self_check(course, lesson)
    write(lesson, student, work, passed, path)
    return summary(path, work, set(passed) == set(syllabus.own))


def destination(lesson: str, student: str, out: Path | None) -> Path:
    if student and not re.fullmatch(r"\w[\w.@+-]{0,63}", student):
        raise Unusable(f"{student!r} is not a student id: use letters, digits and . @ + - _ only.")
    if student in ("ID", "YOUR_ID"):
        raise Unusable(f"Put your own student id in place of {student}.")
    name = f"{lesson}-{student}.zip" if student else f"{lesson}.zip"
    path = (out / name if out.is_dir() else out) if out else Path(name)
    if path.exists() and not _is_earlier_package(path, lesson, student):
        raise Unusable(f"{path} already exists and is not an earlier package of this work.")
    return path


def _is_earlier_package(path: Path, lesson: str, student: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = read_manifest(archive.read(MANIFEST))
    except (zipfile.BadZipFile, KeyError):
        return False
    return (manifest.lesson, manifest.student) == (lesson, student)


def _self_check(course: Course, lesson: str) -> list[str]:
    """The exercises that pass."""
    plugin = SelfCheckPlugin(course)
    with contextlib.chdir(course.root):
        pytest.main([str(course.checks(lesson).relative_to(course.root))], [plugin])
    rows = plugin.checked.get(lesson, [])
    failed = {row.name for row in rows if not row.passed}
    return list(dict.fromkeys(row.name for row in rows if row.name not in failed))


def write(lesson: str, student: str, work: OwnWork, passed: list[str], path: Path) -> None:
    versions = {"Python": platform.python_version()}
    for library in LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    manifest = Manifest(lesson=lesson, student=student, self_check=SelfCheck(passed, versions))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped({MANIFEST: msgspec.json.encode(manifest), **work.files}))


def summary(path: Path, work: OwnWork, all_passed: bool) -> str:
    text = f"\nHand in {path}. It holds {', '.join(work.files)}."
    if not all_passed:
        text += "\nSome checks do not pass yet. Hand it in as it is, or go on and make it again."
    return text
