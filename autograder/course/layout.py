"""A course folder, or a handout: where its files are."""

import ast
import hashlib
import re
import secrets
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import autograder
from autograder.course.config import Config, read_config
from autograder.course.folders import files_in
from autograder.course.stubs import BEGIN, exercises_in, without_solutions
from autograder.errors import Unusable
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import decode

PACKAGE = Path(autograder.__file__).resolve().parent
parse = cache(ast.parse)


def bundled_course() -> Path:
    """The course inside an installed package, or the checkout that the package runs from."""
    return PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


def engine_files() -> list[Path]:
    return [path for path in files_in(PACKAGE) if "bundled" not in path.parts[len(PACKAGE.parts) :]]


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    @classmethod
    def open(cls, root: Path, *, secrets_needed: bool = True) -> "Course":
        if not (root / "course.toml").is_file():
            if root.resolve().name == "assignments":
                raise Unusable("Run this in the folder above assignments. First: cd ..")
            raise Unusable(
                f"There is no course in {root.resolve()}: it has no course.toml. Go to the "
                "course's folder, name it with --course DIR, or make one: autograder init DIR"
            )
        if secrets_needed and not (root / "solutions").is_dir():
            raise Unusable(
                f"{root.resolve()} is a handout, with no solutions folder. "
                "This command needs the instructor's course, as made by: autograder init DIR"
            )
        return cls(root.resolve(), read_config(root / "course.toml"))

    def lesson(self, typed: str) -> str:
        name = Path(typed).stem.lower().replace("-", "_")
        for lesson in self.config.lessons:
            if lesson.lower() == name:
                return lesson
        known = ", ".join(self.config.lessons)
        raise Unusable(f"There is no lesson called {typed}. The lessons are: {known}.")

    def lessons(self, typed: list[str] | None) -> list[str]:
        """Those named, or else all, in teaching order."""
        named = {self.lesson(name) for name in typed or ()}
        return [lesson for lesson in self.config.lessons if lesson in named or not named]

    def up_to(self, lesson: str) -> list[str]:
        lessons = list(self.config.lessons)
        return lessons[: lessons.index(lesson) + 1]

    @property
    def assignments(self) -> Path:
        return self.root / "assignments"

    @property
    def solutions(self) -> Path:
        return self.root / "solutions"

    @property
    def datasets(self) -> Path:
        return self.root / "datasets"

    def stub(self, lesson: str) -> Path:
        return self.assignments / f"{lesson}.py"

    def checks(self, lesson: str) -> Path:
        return self.assignments / "checks" / f"test_{lesson}.py"

    def recording(self, lesson: str) -> Path:
        return self.assignments / "checks" / f"{lesson}.recorded"

    def reference(self, lesson: str) -> Path:
        return self.solutions / f"{lesson}.py"

    def graders(self, lesson: str) -> Path:
        return self.solutions / "graders" / f"test_{lesson}.py"

    def mistakes(self, lesson: str) -> Path:
        return self.solutions / "mistakes" / f"{lesson}.py"

    def alternatives(self, lesson: str) -> Path:
        return self.solutions / "alternatives" / f"{lesson}.py"

    @property
    def seed_file(self) -> Path:
        return self.solutions / "seed.txt"

    @cached_property
    def seed(self) -> str:
        """Made on first use, so that no two copies of a course share one."""
        if not self.seed_file.exists():
            self.seed_file.touch(0o600)
            self.seed_file.write_bytes(f"{secrets.token_hex(16)}\n".encode())
        if seed := decode(self.seed_file.read_bytes()).strip():
            return seed
        raise Unusable(f"{self.seed_file} is empty. Restore it, or delete it to get a new seed.")

    def reference_source(self, lesson: str) -> str:
        if not self.reference(lesson).is_file():
            raise Unusable(f"course.toml lists {lesson}, but {self.reference(lesson)} is missing.")
        source = decode(self.reference(lesson).read_bytes())
        try:
            parse(source)
        except SyntaxError as error:
            raise Unusable(f"{self.reference(lesson)}, line {error.lineno}: {error.msg}") from None
        return source

    def reference_sources(self, lesson: str) -> dict[str, str]:
        return {name: self.reference_source(name) for name in self.up_to(lesson)}

    def definitions(self, lesson: str) -> dict[str, ast.stmt]:
        """The reference's statement for each exercise, in order."""
        source, graders = self.reference_source(lesson), self.graders(lesson)
        has_margin_region = f"\n{BEGIN}" in f"\n{source}" and graders.exists()
        text = decode(graders.read_bytes()) if has_margin_region else ""
        graded = re.findall(r"exercise\(\s*[\"'](\w+)", text)
        return exercises_in(source, parse(source), graded)

    def exercises(self, lesson: str) -> list[str]:
        return list(self.definitions(lesson))

    def stub_source(self, lesson: str) -> str:
        source = self.reference_source(lesson)
        return without_solutions(source, self.reference(lesson), self.definitions(lesson))

    def syllabus(self, lesson: str) -> Syllabus:
        lessons = self.up_to(lesson)
        stubs = [Source(name, self.stub_source(name)).outline for name in lessons]
        drafts = [s.draft for stub in stubs for s in stub.statements if not s.is_placeholder]
        definitions = {name: self.definitions(name) for name in lessons}
        variables = [
            name
            for nodes in definitions.values()
            for name, node in nodes.items()
            if not isinstance(node, ast.FunctionDef | ast.ClassDef)
        ]
        exercises = {name: list(nodes) for name, nodes in definitions.items()}
        return Syllabus(lesson, exercises, [draft for draft in drafts if draft], variables)

    def marking_files(self, lesson: str) -> list[Path]:
        """Every file of the course that can change this lesson's marks or feedback."""
        others = set(self.config.lessons) - {lesson}
        unrelated = {
            path(other)
            for other in others
            for path in (
                self.graders,
                self.mistakes,
                self.alternatives,
                self.checks,
                self.recording,
            )
        } | {self.recording(lesson)}
        folders = (self.solutions, self.assignments / "checks", self.datasets)
        return [path for folder in folders for path in files_in(folder) if path not in unrelated]


def digest(*pieces: bytes) -> str:
    hasher = hashlib.blake2b(digest_size=16)
    for piece in pieces:
        hasher.update(len(piece).to_bytes(8) + piece)
    return hasher.hexdigest()
