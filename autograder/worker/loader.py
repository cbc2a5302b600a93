"""An import hook that runs a submission's modules from memory, one statement at a time.

So a statement that fails costs only what depends on it.
"""

import __future__

import ast
import importlib
import inspect
import linecache
import sys
import warnings
from collections.abc import Callable
from functools import partial
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, NoReturn

from autograder.source.magics import RUN_FILE
from autograder.worker.calls import explain
from autograder.worker.forbidden import Code
from autograder.worker.ipython import BUILT_INS
from autograder.worker.protocol import Defined, Load, Loaded, Place, Raised, Response, Running, Step
from autograder.worker.stand_ins import REFERENCE, StandIns

POSTPONED_ANNOTATIONS = __future__.annotations.compiler_flag


class Loader:
    def __init__(self, load: Load, send: Callable[[Response], None]) -> None:
        self.load, self.send = load, send
        self.files = {module.file: name for name, module in load.modules.items()}
        self.code = {module.file: Code(name, module.text) for name, module in load.modules.items()}
        self.code[REFERENCE] = Code("", load.stand_in_code)  # a stand-in's loop is still a loop
        self.exercises = {name for names in load.exercises.values() for name in names}
        self.stand_ins = StandIns(load, self.files, send)
        self.namespaces: dict[str, dict[str, Any]] = {}
        self.failures: list[Raised] = []
        self.defined: dict[str, Defined] = {}  # the lesson's functions

    def import_lesson(self) -> Loaded:
        sys.meta_path.insert(0, self)
        for name in self.load.modules:  # as in Python, their own statistics.py comes first
            sys.modules.pop(name, None)
        importlib.import_module(self.load.lesson)
        own = self.load.exercises[self.load.lesson]
        return Loaded({n: self.defined[n] for n in own if n in self.defined}, self.failures)

    def function(self, name: str) -> Any:
        return self.namespaces[self.load.lesson].get(name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        is_package = any(module.startswith(name + ".") for module in self.load.modules)
        if is_package or name in self.load.modules or name in self.load.exercises:
            return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, namespace = module.__name__, vars(module)
        self.namespaces[name] = namespace
        if name == self.load.lesson and self.load.as_main:
            namespace["__name__"], sys.modules["__main__"] = "__main__", module
        if name in self.load.modules:
            self._run(name, namespace)
        if name != self.load.lesson:
            self._fill_in_absent(name, namespace)
        self.stand_ins.install(namespace)

    def _fill_in_absent(self, name: str, namespace: dict[str, Any]) -> None:
        """An earlier lesson's functions can be imported even if they were not handed in."""
        for exercise in self.load.exercises.get(name, []):
            why = f"{exercise} is in {name}.py, which is not beside this file"
            if name in self.load.modules:
                why = f"{name}.py does not define {exercise}"
            if exercise not in self.load.variables:
                namespace.setdefault(exercise, _absent(exercise, why))

    def _run(self, name: str, namespace: dict[str, Any]) -> None:
        module, flags = self.load.modules[name], 0
        namespace.update(BUILT_INS, __file__=module.file)
        namespace[RUN_FILE] = partial(self._run_file, namespace)
        linecache.cache[module.file] = (0, None, module.text.splitlines(True), module.file)
        for step in module.steps:
            place = name, step.line
            self.send(Running(place))
            before = {each: namespace[each] for each in self.exercises & namespace.keys()}
            try:
                flags |= _execute(step, module.file, namespace, flags)
            except BaseException as error:
                self._fail(step, name, error)
            else:
                self._note_bindings(place, before)
            self.stand_ins.install(namespace)

    def _run_file(self, namespace: dict[str, Any], name: str, shares_names: bool) -> None:
        """IPython's %run."""
        if shares_names and name in self.load.modules:
            self.namespaces[name] = namespace
            self._run(name, namespace)
        else:
            names = vars(importlib.import_module(name))
            namespace.update({key: names[key] for key in names if not key.startswith("__")})

    def _note_bindings(self, place: Place, before: dict[str, Any]) -> None:
        namespace = self.namespaces[place[0]]
        is_in_lesson = place[0] == self.load.lesson
        for name in self.exercises:
            now = namespace.get(name)
            if name not in namespace or (name in before and now is before[name]):
                continue
            if name in self.load.variables:
                if is_in_lesson:
                    self.defined[name] = Defined(place)
            elif not callable(now):
                # A script's `predict = predict(...)` should not cost the function its marks.
                if name in before:
                    namespace[name] = before[name]
            elif is_in_lesson:
                self.defined[name] = Defined(self._home_of(now, name) or place)

    def _home_of(self, function: Any, name: str) -> Place | None:
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code and code.co_filename in self.files and code.co_name == name:
            return self.files[code.co_filename], code.co_firstlineno
        return None

    def _fail(self, step: Step, module: str, error: BaseException) -> None:
        raised, namespace = explain(error, {}), self.namespaces[module]
        raised.place, raised.function = (module, step.line), step.function
        if isinstance(error, _Unparsable):
            raised.kind, raised.message = "SyntaxError", error.message
            raised.place = module, error.line
        self.failures.append(raised)
        if step.function:
            where = f"{self.load.modules[module].file}: {raised.kind}: {raised.message}"
            namespace[step.function] = _absent(step.function, f"{step.function} is broken: {where}")
            if module == self.load.lesson:
                self.defined[step.function] = Defined(raised.place, raised)


class _Unparsable(Exception):
    def __init__(self, line: int, message: str) -> None:
        self.line, self.message = line, message


def _execute(step: Step, file: str, namespace: dict[str, Any], flags: int) -> int:
    """Returns the `from __future__` flags that the statement turns on."""
    code = _compile(step, file, flags)
    try:
        exec(code, namespace)
    except NameError:
        if not step.function:
            raise
        # The name may only be in an annotation, which no call needs.
        exec(_compile(step, file, POSTPONED_ANNOTATIONS), namespace)
    return code.co_flags & POSTPONED_ANNOTATIONS


def _compile(step: Step, file: str, flags: int) -> CodeType:
    if step.syntax_error:
        raise _Unparsable(*step.syntax_error)
    try:
        with warnings.catch_warnings(action="ignore"):
            is_folded = step.text.count("\n") > step.last - step.line
            source = _on_one_line(step.text) if is_folded else step.text
            code = compile(source, file, "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        raise _Unparsable(step.line + (error.lineno or 1) - 1, error.msg) from None
    return _moved_down(code, step.line - 1)


def _on_one_line(text: str) -> ast.Module:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        vars(node).update(lineno=1, end_lineno=1, col_offset=0, end_col_offset=0)
    return tree


def _moved_down(code: CodeType, lines: int) -> CodeType:
    inner = (_moved_down(c, lines) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=code.co_firstlineno + lines, co_consts=tuple(inner))


def _absent(name: str, message: str) -> Callable[..., NoReturn]:
    """Takes the place of a function that is not there, and says why when it is called."""

    def absent(*args: object, **kwargs: object) -> NoReturn:
        raise ImportError(message)

    absent.__name__, absent.__code__ = name, absent.__code__.replace(co_name=name)
    return absent
