"""Prints Markdown tables of timings. Run it on an otherwise idle machine."""

import argparse
import compileall
import os
import shutil
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.authoring.init import init
from autograder.course.folders import write_files
from autograder.course.layout import PACKAGE, Course
from benchmarks import asserting
from benchmarks.classes import MODELS, TABLES_AND_PLOTS, parts_of, write_class
from benchmarks.notebooks import check_seconds, nbgrader_source
from benchmarks.peers import Peers, as_notebook, pytest_seconds
from benchmarks.search import searches
from benchmarks.timing import JOBS, autograder, median_seconds, python, seconds_and_peak_mb

Rows = Iterator[list[str]]
CLASS_SIZE, SAMPLE, RUNS = 400, 40, 3
IMPORTS = "import numpy, pandas, matplotlib.pyplot"


class Bench:
    def __init__(self, folder: Path, lessons: list[str] | None, engines: list[str]) -> None:
        self.folder, self.course, self.engines = folder, init(folder / "course"), engines
        self.lessons = self.course.lessons(lessons)
        self.seed = int.from_bytes(os.urandom(4))  # a new class each time, so none is tuned to

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def make_class(
        self, lesson: str, size: int = CLASS_SIZE, imports: Sequence[str] = (), slow: float = 0
    ) -> Path:
        write_class(self.course, lesson, size, folder := self.fresh(), self.seed, imports, slow)
        return folder

    def grading(self, lesson: str, path: Path, out: Path) -> list[object]:
        return ["grade", lesson, path, "--out", out, "--jobs", JOBS, "--course", self.course.root]

    def cold_seconds(
        self, lesson: str, path: Path, runs: int = RUNS, options: Sequence[str] = ()
    ) -> float:
        def run(_: int) -> None:
            autograder(*self.grading(lesson, path, self.fresh()), *options)

        return median_seconds(run, runs)

    def classes(self) -> Rows:
        yield [f"{CLASS_SIZE} submissions", "Whole run", "Each", "Plain pytest", "nbgrader"]
        for lesson in self.lessons:
            peers, folder = (
                Peers(self.course, lesson, self.fresh() / "peers"),
                self.make_class(lesson),
            )
            if lesson != next(iter(self.course.config.lessons)):
                yield self._against(lesson, lesson, folder, peers.pytest_seconds(_sample(folder)))
                continue
            nbgrader = peers.nbgrader_seconds(_sample(folder))
            label = f"{lesson}, with the stub's imports"
            yield self._against(
                label, lesson, folder, peers.pytest_seconds(_sample(folder)), nbgrader
            )
            texts = {f"{p.parent.name}.ipynb": p.read_text() for p in folder.glob("*/*.py")}
            write_files(
                notebooks := self.fresh(), {n: as_notebook(t).encode() for n, t in texts.items()}
            )
            yield self._against("the same, as notebooks", lesson, notebooks, 0, nbgrader)
            for label, imports in (
                ("pandas and pyplot", TABLES_AND_PLOTS),
                ("scikit-learn and seaborn", MODELS),
            ):
                folder = self.make_class(lesson, imports=imports)
                yield self._against(
                    f"with {label} too", lesson, folder, peers.pytest_seconds(_sample(folder))
                )
            label = "with 5% that loop for ever or train for long"
            yield self._against(label, lesson, self.make_class(lesson, slow=0.05))

    def _against(
        self, label: str, lesson: str, path: Path, pytest: float = 0, nbgrader: float = 0
    ) -> list[str]:
        each = self.cold_seconds(lesson, path, runs=1) / CLASS_SIZE
        ratios = [
            f"{p * 1000:.0f} ms, **{p / each:.1f}x**" if p else "" for p in (pytest, nbgrader)
        ]
        return [label, f"{each * CLASS_SIZE:.1f} s", f"{each * 1000:.1f} ms", *ratios]

    def containers(self) -> Rows:
        yield [f"{CLASS_SIZE} submissions", "Whole run", "Against native", "One submission"]
        lesson = self.lessons[0]
        folder, one = self.make_class(lesson), self.make_class(lesson, 1)
        native = 0.0
        for engine in ["", *self.engines]:
            options = ["--container", "--engine", engine] if engine else []
            autograder(*self.grading(lesson, one, self.fresh()), *options)  # builds the image
            whole, single = (self.cold_seconds(lesson, p, RUNS, options) for p in (folder, one))
            native = native or whole
            label = Path(engine).name or "native"
            yield [label, f"{whole:.1f} s", f"{whole / native:.2f}x", f"{single:.1f} s"]

    def asserting(self) -> Rows:
        yield [f"{CLASS_SIZE} submissions", "Whole run", "Each", "Plain pytest"]
        own, self.course = self.course, asserting.make_course(self.fresh())
        asserting.write_class(CLASS_SIZE, folder := self.fresh(), self.seed)
        peer = pytest_seconds([self.course.root / "peer/test_peer.py"], _sample(folder))
        yield self._against("a lesson of `student` tests", asserting.LESSON, folder, peer)[:4]
        self.course = own

    def search(self) -> Rows:
        yield [
            "Known mistakes, with no catalogue",
            "Count",
            "Line shown",
            "Processor time for each",
        ]
        bare = Course.open(Path(shutil.copytree(self.course.root, self.fresh() / "course")))
        for path in bare.solutions.glob("mistakes/*.py"):
            path.write_text("")
        groups: dict[str, list[tuple[float, bool]]] = {}
        for lesson in self.lessons:
            for name, seconds, is_shown in searches(self.course, bare, lesson):
                group = "those that draw a figure" if name.startswith("plot_") else lesson
                groups.setdefault(group, []).append((seconds, is_shown))
        for group, found in groups.items():
            mean, shown = (statistics.fmean(each) for each in zip(*found, strict=True))
            yield [group, str(len(found)), f"{shown:.0%}", f"{mean * 1000:.0f} ms"]

    def commands(self) -> Rows:
        yield ["Command", "Time", "Against the imports"]
        root, handout, first = self.course.root, self.fresh(), self.lessons[0]
        autograder("release", "--out", handout, cwd=root)
        floor = median_seconds(lambda _: python("-c", IMPORTS), 3 * RUNS)

        def row(label: str, time: float) -> list[str]:
            return [
                label if label.startswith("the ") else f"`{label}`",
                f"{time:.2f} s",
                f"{time / floor:.2f}x",
            ]

        def timed(label: str, *words: object, cwd: Path = root, runs: int = RUNS) -> list[str]:
            def run(_: int) -> None:
                new = [self.fresh() / "out" if word is Path else word for word in words]
                python("-m", *new, cwd=cwd, statuses=(0, 1) if "pytest" in words else (0,))

            return row(label, median_seconds(run, runs))

        yield row(IMPORTS, floor)
        for lesson in self.course.config.lessons:
            shutil.copy(self.course.reference(lesson), handout / "assignments")
        for lesson in self.lessons:
            words = ["pytest", "assignments", "-k", lesson]
            yield timed(" ".join(words), *words, cwd=handout, runs=2 * RUNS + 1)
            wrong = min(parts_of(self.course, lesson).wrong.items())
            text = parts_of(self.course, lesson).compose({wrong[0]: next(iter(wrong[1].values()))})
            (handout / f"assignments/{lesson}.py").write_text(text)
            yield timed("the same, with one mistake", *words, cwd=handout, runs=2 * RUNS + 1)
            shutil.copy(self.course.reference(lesson), handout / "assignments")
            one = next(self.make_class(lesson, 1).iterdir())
            parts = parts_of(self.course, lesson)
            last = [name for name in parts.exercises if parts.wrong[name]][-1]
            for label, functions in (
                ("right", {}),
                ("wrong", {last: min(parts.wrong[last].values())}),
            ):
                (one / f"{lesson}.py").write_text(parts.compose(functions))
                time = self.cold_seconds(lesson, one, 2 * RUNS + 1)
                yield row(f"grade {lesson}, one {label} submission", time)
        yield row(
            "%check on one function, after its first use",
            check_seconds(self.course, first, self.fresh()),
        )
        yield timed("--help", "autograder", "--help")
        yield timed("package", "autograder", "package", first, "--student", "s1", cwd=handout)
        yield timed("release", "autograder", "release", "--out", Path)
        yield timed(f"verify {first}", "autograder", "verify", first, runs=1)
        (source := self.fresh() / "lab.ipynb").write_text(nbgrader_source(self.course, first))
        copies = [init(self.fresh() / "course").root for _ in range(RUNS)]
        words = ["import", "nbgrader", str(source), "--as", "lab"]
        yield row(
            "import nbgrader", median_seconds(lambda n: autograder(*words, cwd=copies[n]), RUNS)
        )

        results, sheets = self.fresh(), self._sheets(first)
        autograder(*self.grading(first, sheets / "class", results))
        for system in ("canvas", "moodle"):
            words = ["export", system, str(results), "--sheet", str(sheets / system), "--out"]
            yield timed(f"export {system}, {CLASS_SIZE}", "autograder", *words, Path)
        words = ["gradebook", str(results), "--out"]
        yield timed(f"gradebook, {CLASS_SIZE}", "autograder", *words, Path)
        yield timed("export gradescope", "autograder", "export", "gradescope", first, "--out", Path)
        words = ["export", "nbgrader", first, "--results", str(results), "--out"]
        yield timed(f"export nbgrader, {CLASS_SIZE}", "autograder", *words, Path)

    def _sheets(self, lesson: str) -> Path:
        """A Canvas download, and both systems' sheets for it."""
        codes = [
            path.read_bytes() for path in sorted(self.make_class(lesson).glob(f"*/{lesson}.py"))
        ]
        files = {f"class/synthetic_{n}_{n}_{lesson}.py": code for n, code in enumerate(codes, 1)}
        ids = range(1, len(codes) + 1)
        canvas = [f"Student,ID,Section,{lesson} (1)", *(f"Synthetic,{n},A," for n in ids)]
        moodle = ["Identifier,Full name,Grade,Maximum Grade,Last modified (grade)"]
        moodle += [f"Participant {n},Synthetic,,100,-" for n in ids]
        files |= {"canvas": "\n".join(canvas).encode(), "moodle": "\n".join(moodle).encode()}
        write_files(folder := self.fresh(), files)
        return folder

    def regrade(self) -> Rows:
        yield [f"Regrading {CLASS_SIZE} after", "Time", "Share of a full run"]
        lesson, out = self.lessons[0], self.fresh()
        folder, sheet = self.make_class(lesson), self.fresh() / "adjustments.csv"
        full = self.cold_seconds(lesson, folder)
        autograder(*self.grading(lesson, folder, out))
        student = min(folder.iterdir())

        def resubmit(run: int) -> None:
            with (student / f"{lesson}.py").open("a") as file:
                file.write(f"# attempt {run}\n")
            autograder(*self.grading(lesson, folder, out))

        def adjust(run: int) -> None:
            sheet.write_text(f"student,score\n{student.name},{run}\n")
            autograder(*self.grading(lesson, folder, out), "--adjustments", sheet)

        for label, change in (("one resubmission", resubmit), ("a changed adjustment", adjust)):
            time = median_seconds(change, 2 * RUNS + 1)
            yield [label, f"{time:.2f} s", f"{time / full:.0%}"]

    def scale(self) -> Rows:
        yield ["Submissions", "Whole run", "Each", "Memory, all processes"]
        for size in (1_000, 10_000):
            words = self.grading(
                self.lessons[0], self.make_class(self.lessons[0], size), self.fresh()
            )
            time, peak = seconds_and_peak_mb(*words)
            yield [f"{size:,}", f"{time:.1f} s", f"{time / size * 1000:.1f} ms", f"{peak:.0f} MB"]


def _sample(folder: Path) -> list[Path]:
    return sorted(folder.iterdir())[:SAMPLE]


def main() -> None:
    tables = ["classes", "asserting", "search", "commands", "regrade", "scale", "containers"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--table", action="append", choices=tables, help="default: all")
    parser.add_argument("--lesson", action="append", help="default: all")
    parser.add_argument("--engine", action="append", default=[], help="such as docker or podman")
    options = parser.parse_args()
    compileall.compile_dir(PACKAGE, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.lesson, options.engine)
        for table in options.table or tables:
            for number, row in enumerate(getattr(bench, table)()):
                print(
                    f"| {' | '.join(row)} |" + f"\n{'|---' * len(row)}|" * (not number), flush=True
                )
            print()


if __name__ == "__main__":
    main()
