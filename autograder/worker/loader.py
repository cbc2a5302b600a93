"""An import hook that serves a submission's modules from memory."""

import difflib
import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from autograder.worker.module import ModuleRun, Shared, raiser
from autograder.worker.protocol import Defined, Load, Loaded, Place
from autograder.worker.reach import inspect_function


class Loader:
    def __init__(self, load: Load, announce: Callable[[Place], None]) -> None:
        self.load = load
        self.files = {source.name: module for module, source in load.modules.items()}
        exercises = {name for names in load.exercises.values() for name in names}
        reference: dict[str, Any] = {}
        exec(load.stand_in_code, reference)
        stand_ins = {name: reference[name] for name in load.stand_ins}
        self.shared = Shared(load, announce, stand_ins, exercises, set(exercises))
        self.runs: dict[str, ModuleRun] = {}
        self.namespace: dict[str, Any] = {}

    def import_lesson(self) -> Loaded:
        lesson, shared = self.load.lesson, self.shared
        sys.meta_path.insert(0, self)
        for name in self.load.modules:  # as in Python, their own statistics.py comes first
            sys.modules.pop(name, None)
        self.namespace = vars(importlib.import_module(lesson))
        run, functions = self.runs[lesson], {}
        for name in self.load.exercises[lesson]:
            if broken := run.broken.get(name):
                functions[name] = Defined(broken.place, broken=broken)
            elif callable(self.namespace.get(name)):
                defined = inspect_function(self.namespace[name], self.files, shared.exercises)
                if name in run.flaws:
                    defined.flaw, line = run.flaws[name]
                    defined.flaw_place = lesson, line
                functions[name] = defined
            elif near := difflib.get_close_matches(name, run.answered - shared.exercises, 1, 0.8):
                shared.notes.append(f"Is {near[0]} meant to be called {name}?")
        return Loaded(functions, shared.notes, shared.absent)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = any(module.startswith(name + ".") for module in self.load.modules)
        if is_package or name in self.load.modules or name in self.load.exercises:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, namespace = module.__name__, vars(module)
        why = f"{{}} is in {name}.py, which is not beside this file"
        if name in self.load.modules:
            self.runs[name] = ModuleRun(self.shared, name, namespace)
            self.runs[name].run()
            why = f"{name}.py does not define {{}}"
        for exercise in self.load.exercises.get(name, []) if name != self.load.lesson else []:
            namespace.setdefault(exercise, raiser(exercise, why.format(exercise)))
        namespace.update(self.shared.stand_ins)
