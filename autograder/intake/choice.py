"""Which of a student's files is the work, and which modules go with it."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from autograder.intake.files import is_named_after, module_name
from autograder.source.outline import Import
from autograder.source.syllabus import Syllabus
from autograder.source.text import Modules, Source

MAX_PACKAGE_DEPTH = 6
MAX_HELPERS = 50
MAX_VERSIONS = 4
_LIBRARIES = {"numpy", "pandas", "matplotlib", "pytest"}  # a student's file never stands in


class Choice:
    def __init__(
        self, files: Mapping[str, Source], syllabus: Syllabus, saved_at: Mapping[str, float]
    ) -> None:
        """Files are known by their paths. Times of saving are known only on the student's disk."""
        self.syllabus, self.saved_at = syllabus, saved_at
        self.written = {
            f"{path}/{name}": Source(name, text)
            for path, source in files.items()
            for name, text in source.outline.written.items()
        }
        self.sources = {**files, **self.written}
        self.by_name = {module_name(path): path for path in reversed(self.sources)}

    def versions(self, lesson: str) -> list[str]:
        """The lesson's own files, once begun, or those with most begun. The likeliest first."""
        names = self.syllabus.exercises[lesson]
        progress = {path: self.progress(path, lesson, set()) for path in self.sources}
        own = [path for path in self.sources if is_named_after(path, lesson)]

        def rank(path: str) -> tuple[int, ...]:
            found, source = progress[path], self.sources[path]
            count = sum(found.values())
            if count and path in own:
                return (0,)
            if count:
                borrows = any(each.name in [*found, "*"] for each in source.outline.imports)
                return 1, path in self.written, -count, not borrows
            return 2, not found, path not in own, -len(found), bool(source.cells)

        def likelihood(path: str) -> tuple[object, ...]:
            return rank(path), path.count("/"), -self.saved_at.get(path, 0), len(path), path

        defining = [p for p in self.sources if self.syllabus.progress(self.sources[p], names)]
        with_code = [path for path in own if self.sources[path].outline.statements]
        ranked = sorted({*defining, *with_code}, key=likelihood)
        equals = [path for path in ranked if rank(path) == rank(ranked[0])]
        is_begun = bool(ranked) and any(progress[ranked[0]].values())
        return self._distinct(equals)[: MAX_VERSIONS if is_begun else 1]

    def progress(self, path: str, lesson: str, seen: set[str]) -> dict[str, bool]:
        """The exercises that a file defines, or takes from the student's others with `from`."""
        names, source = self.syllabus.exercises[lesson], self.sources[path]
        offered: dict[str, dict[str, bool]] = {}
        found: dict[str, bool] = {}
        seen.add(path)
        for module, name in source.outline.imports:
            helper = self.by_name.get(module.rpartition(".")[2])
            if helper and (name == "*" or name in names):
                if helper not in seen and len(seen) < MAX_HELPERS:
                    offered[helper] = self.progress(helper, lesson, seen)
                found |= {
                    n: begun for n, begun in offered.get(helper, {}).items() if name in (n, "*")
                }
        return found | self.syllabus.progress(source, names)

    def rivals(self, used: list[str]) -> list[str]:
        """Files with answers of their own that are passed over."""
        syllabus = self.syllabus
        other_lessons = syllabus.exercises.keys() - {syllabus.lesson}
        answering = [
            path
            for path, source in self.sources.items()
            if path not in [*used, *self.written] and module_name(path) not in other_lessons
            if any(syllabus.progress(source).values())
        ]
        return [path for path in self._distinct(used + answering) if path in answering]

    def _distinct(self, paths: list[str]) -> list[str]:
        firsts = {tuple(self.sources[path].text.split()): path for path in reversed(paths)}
        return [path for path in paths if path in firsts.values()]

    def imported(self, graded: str) -> dict[str, str]:
        """The path of each module that this file needs, by import name, starting with itself."""
        lessons = self.syllabus.exercises
        paths, seen = {self.syllabus.lesson: graded}, {self.syllabus.lesson}
        importable = self._importable(graded)
        pending = [(graded, "")]
        while pending:
            path, package = pending.pop()
            for name in _dotted_names(self.sources[path].outline.imports, package):
                if name in seen or name.partition(".")[0] in _LIBRARIES:
                    continue
                seen.add(name)
                found = self.versions(name)[:1] if name in lessons else [importable.get(name)]
                for each in filter(None, found):
                    if each != graded:
                        paths[name] = each
                        is_package = module_name(each) == "__init__"
                        pending.append((each, name if is_package else name.rpartition(".")[0]))
        return paths

    def modules(self, paths: Mapping[str, str]) -> Modules:
        modules: Modules = {}
        for name, path in paths.items():
            source = self.sources[path]
            clashes = any(source.name == other.name for other in modules.values())
            modules[name] = replace(source, name=path) if clashes else source  # for tracebacks
        return modules

    def _importable(self, graded: str) -> dict[str, str]:
        """Each file under every dotted name that could reach it. The nearest to `graded` wins."""

        def distance(path: str) -> tuple[bool, int, bool, int, str]:
            outside = not path.startswith(graded.rpartition("/")[0])
            return outside, path.count("/"), bool(self.sources[path].cells), len(path), path

        names: dict[str, str] = {}
        for path in sorted(self.sources.keys() - {graded}, key=distance):
            parts = [*path.split("/")[-MAX_PACKAGE_DEPTH:-1], module_name(path)]
            if parts[-1] == "__init__":
                parts.pop()
            for start in range(len(parts)):
                names.setdefault(".".join(parts[start:]), path)
        return names


def _dotted_names(imports: list[Import], package: str) -> Iterator[str]:
    """Every module that these may import, each package before what is in it."""
    for module, name in imports:
        base = module.lstrip(".")
        if dots := len(module) - len(base):
            base = package.rsplit(".", dots - 1)[0] + "." + base
        parts = [part for part in f"{base}.{name}".split(".") if part][:MAX_PACKAGE_DEPTH]
        yield from (".".join(parts[: end + 1]) for end in range(len(parts)))
