"""An instructor's private copy of the bundled course."""

from pathlib import Path

from autograder.course.folders import files_in, read_files, refuse_occupied, write_files
from autograder.course.layout import Course, bundled_course


def init(folder: Path) -> Course:
    refuse_occupied(folder)
    source = Course.open(bundled_course())
    parts = (source.assignments, source.solutions, source.datasets)
    paths = [path for part in parts for path in files_in(part) if path != source.seed_file]
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    write_files(folder, read_files(source.root, [source.root / "course.toml", *paths]))
    course = Course.open(folder)
    for lesson in course.config.lessons:  # a checkout's own stubs may have been filled in
        course.stub(lesson).write_bytes(course.stub_source(lesson).encode())
    _ = course.seed
    return course
