"""What a notebook's kernel has run, and the earlier lessons that it can import."""

import sys
import time
from functools import lru_cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

from autograder.course.config import Limits
from autograder.intake.own_work import OwnWork, read_own_work
from autograder.judge.program import Extent, load_for
from autograder.source.script import can_steer
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.text import unix_lines
from autograder.worker.loader import Loader


class Kernel:
    def __init__(self, shell: Any, syllabus: Syllabus, limits: Limits) -> None:
        self.shell, self.syllabus, self.limits = shell, syllabus, limits
        self.file, self.home = f"{syllabus.lesson}.ipynb", Path.cwd()
        self.earlier = [name for name in syllabus.exercises if name != syllabus.lesson]
        # nbgrader keeps each lesson in a folder of its own.
        self.folders = [*(self.home.parent / name for name in self.earlier), self.home]
        self.ran_at: dict[int, float] = {}
        shell.events.register("pre_run_cell", self._before_cell)
        sys.meta_path.insert(0, self)

    def saved(self, syllabus: Syllabus) -> OwnWork:
        cells = self.cells() if syllabus.lesson == self.syllabus.lesson else None
        return read_own_work(self.folders, syllabus, self.limits, has_run=cells)

    def live(self, syllabus: Syllabus) -> OwnWork:
        """With the cells that were run in place of this lesson's file."""
        cells = self.cells() if syllabus.lesson == self.syllabus.lesson else None
        return read_own_work(self.folders, syllabus, self.limits, cells)

    def cells(self) -> Source:
        return _as_source(self.file, tuple(self.shell.history_manager.input_hist_raw[1:]))

    def _before_cell(self, *_: object) -> None:
        self.ran_at[len(self.shell.history_manager.input_hist_raw)] = time.time()
        for name in self.earlier:  # so that running an import again gets what is saved now
            sys.modules.pop(name, None)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """An earlier lesson is imported from its notebook or its .py, whichever counts."""
        if name not in self.earlier:
            return None
        importer = Source(self.file, f"import {name}")
        work = read_own_work(self.folders, self.syllabus, self.limits, importer)
        if work.problem:
            raise ImportError(work.problem)
        # Its experiments may be endless, and no time limit holds here.
        imported = [each.name for each in self.cells().outline.imports if each.module == name]
        wanted = [*self.syllabus.taught, *imported]
        extent = Extent.WHOLE_FILE if can_steer(work.modules, wanted) else Extent.DEFINITIONS
        load = load_for(work.modules, self.syllabus, extent)
        return Loader(load, lambda message: None).find_spec(name)


@lru_cache(maxsize=1)  # one %check asks several times
def _as_source(file: str, history: tuple[str, ...]) -> Source:
    """Cell 7 is the one marked [7]. Of each function only the last version is left."""
    whole = Source.of_cells(file, dict(enumerate(map(unix_lines, history), 1)))
    functions = [statement for statement in whole.outline.statements if statement.function]
    last = {statement.function: statement for statement in functions}
    lines = whole.text.split("\n")
    for old in functions:
        if old is not last[old.function]:
            lines[old.line - 1 : old.last] = [""] * (old.last - old.line + 1)
    return Source(file, "\n".join(lines), whole.cells)
