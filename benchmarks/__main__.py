"""Prints Markdown tables of timings. Run it on an otherwise idle machine."""

import argparse
import compileall
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.authoring.init import init
from autograder.authoring.synthetic import Parts, write_class
from autograder.course.folders import write_files
from autograder.course.layout import PACKAGE
from benchmarks.peers import Peers, as_notebook
from benchmarks.timing import JOBS, autograder, median_seconds, python, seconds_and_peak_mb

Rows = Iterator[list[str]]
CLASS_SIZE, SAMPLE, RUNS = 400, 40, 3
IMPORTS = "import numpy, pandas, matplotlib.pyplot, pytest"


class Bench:
    def __init__(self, folder: Path, lessons: list[str] | None) -> None:
        self.folder, self.course = folder, init(folder / "course")
        self.lessons = self.course.lessons(lessons)
        self.seed = int.from_bytes(os.urandom(4))  # a new class each time, so none is tuned to

    def fresh(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def make_class(self, lesson: str, size: int = CLASS_SIZE) -> Path:
        write_class(self.course, lesson, size, folder := self.fresh(), self.seed)
        return folder

    def grading(self, lesson: str, path: Path, out: Path) -> list[object]:
        return ["grade", lesson, path, "--out", out, "--jobs", JOBS, "--course", self.course.root]

    def cold_seconds(self, lesson: str, path: Path, runs: int = RUNS) -> float:
        return median_seconds(lambda _: autograder(*self.grading(lesson, path, self.fresh())), runs)

    def classes(self) -> Rows:
        yield [f"{CLASS_SIZE} submissions", "Whole run", "Each", "Plain pytest", "nbgrader"]
        for lesson in self.lessons:
            folder = self.make_class(lesson)
            sample = sorted(folder.iterdir())[:SAMPLE]
            peers = Peers(self.course, lesson, self.fresh() / "peers")
            forms, theirs = {lesson: folder}, [peers.pytest_seconds(sample)]
            if lesson == self.lessons[0] == next(iter(self.course.config.lessons)):
                theirs.append(peers.nbgrader_seconds(sample))
                texts = {f"{p.parent.name}.ipynb": p.read_text() for p in folder.glob("*/*.py")}
                notebooks = forms[f"{lesson}, as notebooks"] = self.fresh()
                write_files(notebooks, {n: as_notebook(t).encode() for n, t in texts.items()})
            for label, path in forms.items():
                each = self.cold_seconds(lesson, path) / CLASS_SIZE
                ratios = [f"{peer * 1000:.0f} ms, **{peer / each:.1f}x**" for peer in theirs]
                yield [label, f"{each * CLASS_SIZE:.2f} s", f"{each * 1000:.1f} ms", *ratios, ""][
                    :5
                ]

    def commands(self) -> Rows:
        yield ["Command", "Time", "Against the imports"]
        root, handout, first = self.course.root, self.fresh(), self.lessons[0]
        autograder("release", "--out", handout, cwd=root)
        floor = median_seconds(lambda _: python("-c", IMPORTS), 3 * RUNS)

        def row(label: str, time: float) -> list[str]:
            return [f"`{label}`", f"{time:.2f} s", f"{time / floor:.2f}x"]

        def timed(label: str, *words: object, cwd: Path = root, runs: int = RUNS) -> list[str]:
            def run(_: int) -> None:
                new = [self.fresh() / "out" if word is Path else word for word in words]
                python("-m", *new, cwd=cwd)

            return row(label, median_seconds(run, runs))

        yield row(IMPORTS, floor)
        for lesson in self.course.config.lessons:
            shutil.copy(self.course.reference(lesson), handout / "assignments")
        for lesson in self.lessons:
            words = ["pytest", "assignments", "-k", lesson]
            yield timed(" ".join(words), *words, cwd=handout, runs=2 * RUNS + 1)
            one = next(self.make_class(lesson, 1).iterdir())
            parts = Parts(self.course, lesson)
            last = parts.exercises[-1]
            for label, functions in (
                ("right", {}),
                ("wrong", {last: min(parts.wrong[last].values())}),
            ):
                (one / f"{lesson}.py").write_text(parts.compose(functions))
                time = self.cold_seconds(lesson, one, 2 * RUNS + 1)
                yield row(f"grade {lesson}, one {label} submission", time)
        yield timed("--help", "autograder", "--help")
        yield timed("package", "autograder", "package", first, "--student", "s1", cwd=handout)
        yield timed("release", "autograder", "release", "--out", Path)
        yield timed("verify", "autograder", "verify", runs=1)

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
        for size in (1_000, 4_000):
            words = self.grading(
                self.lessons[0], self.make_class(self.lessons[0], size), self.fresh()
            )
            time, peak = seconds_and_peak_mb(*words)
            yield [f"{size:,}", f"{time:.1f} s", f"{time / size * 1000:.1f} ms", f"{peak:.0f} MB"]


def main() -> None:
    tables = ["classes", "commands", "regrade", "scale"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--table", action="append", choices=tables, help="default: all")
    parser.add_argument("--lesson", action="append", help="default: all")
    options = parser.parse_args()
    compileall.compile_dir(PACKAGE, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.lesson)
        for table in options.table or tables:
            for number, row in enumerate(getattr(bench, table)()):
                print(
                    f"| {' | '.join(row)} |" + f"\n{'|---' * len(row)}|" * (not number), flush=True
                )
            print()


if __name__ == "__main__":
    main()
