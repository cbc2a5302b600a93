"""A Gradescope autograder zip, and what runs inside it."""

import importlib.metadata
import json
import re
import shlex
import sys
import tempfile
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from autograder.authoring.generated import sound_exercises
from autograder.course.folders import files_in, read_files, zipped
from autograder.course.layout import PACKAGE, Course, engine_files
from autograder.errors import Unusable
from autograder.flags import Flag
from autograder.gradebook.record import Result
from autograder.gradebook.settle import settle
from autograder.gradebook.sheet import figure
from autograder.gradebook.store import Store, write_whole
from autograder.grading.marker import LessonMarker
from autograder.grading.run import Options, Run
from autograder.intake.files import list_folder
from autograder.intake.layouts import Entry
from autograder.reports.views import OUTCOMES, counted, remarks
from autograder.text import printable

ENGINE = "regression-lab"
TEMPLATES = Path(__file__).with_name("templates")
SIGNATURE = b"Made by: autograder export gradescope"
WORKER_MB = 384  # leaves room for the engine in Gradescope's default of 768 MB
AS_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
NOT_GRADED = AS_TEXT | {
    "score": 0,  # Gradescope requires one; a hidden test keeps students from seeing it
    "output": (
        "NOT GRADED. The autograder itself failed, so this is no mark and no fault of your work. "
        "Please tell the course staff, who can see the cause and run it again."
    ),
    "tests": [{"name": "NOT GRADED: the 0 is a placeholder", "visibility": "hidden"}],
    "extra_data": {"not_graded": True},
}


def export_gradescope(course: Course, lesson: str, out: Path) -> list[str]:
    """Returns what staff must set up for the written answers, if there are any."""
    if out.exists() and not _is_export(out):
        raise Unusable(f"{out} exists and is not an earlier export. Give --out a new zip's name.")
    exercises = sound_exercises(course, lesson)  # also makes the seed, if there is none yet
    own = read_files(course.root, [course.root / "course.toml", *course.marking_files(lesson)])
    scripts = read_files(TEMPLATES, files_in(TEMPLATES))
    files = read_files(PACKAGE.parent, engine_files())
    files |= {name: data.replace(b"\r\n", b"\n") for name, data in scripts.items()}
    files |= {f"course/{name}": data for name, data in own.items()}
    # Constraints install nothing, so what only this system needs is left behind.
    files["requirements.txt"] = "\n".join(["-c constraints.txt", *_needs(ENGINE), ""]).encode()
    files["constraints.txt"] = "\n".join([*_pins(), ""]).encode()
    files["not_graded.json"] = json.dumps(NOT_GRADED).encode()
    files["settings.sh"] = (
        f"lesson={shlex.quote(lesson)}\n"
        f"python_version={sys.version_info.major}.{sys.version_info.minor}\n"
        "python=$PWD/runtime/venv/bin/python\n"
        "export MPLCONFIGDIR=$PWD/runtime/matplotlib OPENBLAS_NUM_THREADS=1\n"
    ).encode()

    out.parent.mkdir(parents=True, exist_ok=True)
    out.touch(0o600)
    out.write_bytes(zipped(files, lambda name: 0o700 if name in scripts else 0o600, SIGNATURE))
    manual = [f"  {e.name}: {counted(e.points, 'point')}" for e in exercises if e.manual]
    if not manual:
        return []
    automatic = figure(sum(exercise.points for exercise in exercises if not exercise.manual))
    setup = "Enable manual grading, and add a question for each written answer:"
    return [f"Set the autograder's points to {automatic}. {setup}", *manual]


def _is_export(path: Path) -> bool:
    return path.is_file() and path.read_bytes().endswith(SIGNATURE)


def _needs(name: str) -> list[str]:
    return [line for line in importlib.metadata.requires(name) or [] if "extra ==" not in line]


def _pins() -> list[str]:
    """The version installed here of each library that the engine needs, directly or not."""
    pending, pins = _needs(ENGINE), {}
    while pending:
        name = re.split(r"[^\w.-]", pending.pop())[0].lower()
        with suppress(importlib.metadata.PackageNotFoundError):  # it is for another system
            if name not in pins:
                pins[name] = importlib.metadata.version(name)
                pending += _needs(name)
    return [f"{name}=={pins[name]}" for name in sorted(pins)]


def grade_submission(root: Path, lesson: str) -> Result:
    """The folder is one student's, whatever its files are called, and only Gradescope dates it."""
    course = Course.open(root / "source" / "course")
    limits = replace(course.config.limits, memory_mb=min(course.config.limits.memory_mb, WORKER_MB))
    course = Course(course.root, replace(course.config, limits=limits))
    metadata = root / "submission_metadata.json"
    entry = Entry("submission", list(list_folder(root / "submission")), lms="Gradescope")
    try:
        entry.submitted_at = datetime.fromisoformat(json.loads(metadata.read_bytes())["created_at"])
    except (OSError, ValueError, LookupError, TypeError):
        entry.flags.append(Flag("late", f"{metadata.name} gives no time, so it counts as on time."))
    private = [root / "source", root / "submission", root / "results", metadata]
    with (
        closing(LessonMarker(course, lesson, private, confined=True)) as marker,
        tempfile.TemporaryDirectory(dir=root / "results") as out,
    ):
        run = Run(marker, Store(Path(out), lesson), Options(jobs=1))
        [result] = run.grade([entry], root / "submission", []).results
    return result


def results_json(result: Result) -> dict[str, Any]:
    if result.has_fault:
        return NOT_GRADED
    # Gradescope adds the points of its own manual questions to the autograder's.
    if written := _written_tests(result):
        result = settle(replace(result, exercises=result.automatic))
    tests = [
        {
            "name": name,
            "score": verdict.score,
            "max_score": verdict.max_score,
            "status": "passed" if verdict.outcome == "passed" else "failed",
            "output": printable(f"{OUTCOMES[verdict.outcome]}\n{verdict.feedback}".strip()),
        }
        for name, verdict in result.exercises.items()
    ]
    pending = "This is not the final score: staff mark the written answers, and add those points."
    said = remarks(result) if result.exercises else []
    lines = [pending * bool(written), result.problem, *said, *result.notes]
    general = printable("\n".join(filter(None, lines)))
    return AS_TEXT | {"score": result.score or 0, "output": general, "tests": tests + written}


def _written_tests(result: Result) -> list[dict[str, Any]]:
    """With no score and no status, so that none reads as a zero or a failure."""
    tests = []
    for name in result.written:
        verdict = result.exercises[name]
        heading = f"Pending: staff mark this by hand, out of {figure(verdict.max_score)}."
        answer = verdict.written or "No answer was found."
        tests.append({"name": name, "output": f"{heading}\n\n{answer}"})
    return tests


def main(root: Path, lesson: str) -> None:
    """What is printed is for staff: Gradescope hides it from students."""
    try:
        result = grade_submission(root, lesson)
    except Unusable as error:
        sys.exit(printable(str(error)))
    print(printable("\n".join(result.flags)))
    write_whole(root / "results" / "results.json", json.dumps(results_json(result)).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
