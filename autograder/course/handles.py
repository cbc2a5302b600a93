"""The `student` fixture: a handle to a module, whose every use is a question to a worker."""

import builtins
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from msgspec import Raw

from autograder.course.answers import STOPS, Answer
from autograder.course.recipes import portable
from autograder.values import packed
from autograder.values.codec import Keywords, to_bytes
from autograder.values.compare import is_pandas
from autograder.worker.objects import OPERATORS
from autograder.worker.protocol import Raised, Use

Ask = Callable[[Use], Answer]


class Stopped(BaseException):
    """The worker has ended. It is no Exception, so that `pytest.raises` cannot take it for one."""


class Line:
    """One test's line to the student's code."""

    def __init__(self, ask: Ask, forbid: tuple[str, ...], may_be_objects: set[str] | None) -> None:
        """`may_be_objects` are the steps at which the reference gave an object; None allows any."""
        self.ask, self.forbid, self.may_be_objects = ask, list(forbid), may_be_objects
        self.handles = {0: Handle(self, 0, "student")}
        self.were_objects: set[str] = set()
        self.answers: list[Answer] = []

    def use(self, action: str, label: str, *arguments: Any) -> Any:
        sent = portable(list(arguments), self._reference)
        self.answers.append(answer := self.ask(Use(action, Raw(to_bytes(sent)), self.forbid)))
        sys.stdout.write(answer.printed)
        if raised := answer.raised:
            raise Stopped if raised.kind in STOPS else as_exception(raised)
        if not isinstance(answer.value, list) or len(answer.value) != len(answer.changed) + 1:
            self.answers.append(Answer.stopped("garbled"))
            raise Stopped
        result, *changed = answer.value
        for position, new in zip(answer.changed, changed, strict=True):
            if 0 <= position < len(arguments):
                _overwrite(arguments[position], self._adopt(new, label))
        return self._adopt(result, label)

    def _reference(self, value: Any) -> Any:
        return packed.Handle(value._number) if isinstance(value, Handle) else value

    def _adopt(self, value: Any, label: str) -> Any:
        """Where the reference gives a plain value, an object is inert: its methods could lie."""
        if isinstance(value, packed.Handle):
            if self.may_be_objects is not None and label not in self.may_be_objects:
                return packed.Opaque("your own")
            self.were_objects.add(label)
            return self.handles.setdefault(value.number, Handle(self, value.number, label))
        if type(value) in (list, tuple):
            return type(value)(self._adopt(item, label) for item in value)
        if type(value) in (dict, Keywords):
            return {key: self._adopt(item, label) for key, item in value.items()}
        return value


class Handle:
    """It is equal only to itself, whatever the object that it stands for would say."""

    _line: Line
    _number: int
    _label: str

    def __init__(self, line: Line, number: int, label: str) -> None:
        vars(self).update(_line=line, _number=number, _label=label)

    def __repr__(self) -> str:
        return self._label

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "_repr", "_pytest")) or name in _PROBED:
            raise AttributeError(name)
        return self._line.use("get", f"{self._label}.{name}", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._line.use("set", "", self, name, value)

    def __delattr__(self, name: str) -> None:
        self._line.use("delete", "", self, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        named = [Keywords(keywords)] if keywords else []
        return self._line.use("call", f"{self._label}(...)", self, *arguments, *named)

    def __getitem__(self, key: Any) -> Any:
        return self._line.use("item", f"{self._label}[...]", self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._line.use("set_item", "", self, key, value)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._line.use("items", f"{self._label}[...]", self)))

    def __next__(self) -> Any:
        return self._line.use("next", f"{self._label}[...]", self)

    def __len__(self) -> int:
        return int(self._line.use("len", "", self))

    def __bool__(self) -> bool:
        return self._line.use("bool", "", self) is True

    def __str__(self) -> str:
        return str(self._line.use("str", "", self))

    def __instancecheck__(self, other: Any) -> bool:
        return self._line.use("isinstance", "", other, self) is True


_PROBED = (
    "__wrapped__",
    "__deepcopy__",
    "__signature__",
    "__dataclass_fields__",
    "__attrs_attrs__",
)


def _operator(name: str) -> Callable[..., Any]:
    def operate(*operands: Any) -> Any:
        """Only between handles: an object that is given the expected value could make any gap 0."""
        if not all(isinstance(operand, Handle) for operand in operands):
            return NotImplemented
        return operands[0]._line.use(name, f"{name}({operands[0]._label}, ...)", *operands)

    return operate


for _name in OPERATORS:
    setattr(Handle, f"__{_name}__", _operator(_name))


def as_exception(raised: Raised) -> Exception:
    """Of the nearest built-in type."""
    error: Exception = RuntimeError(raised.message)
    for kind in (getattr(builtins, name, None) for name in reversed(raised.types)):
        is_plain = isinstance(kind, type) and not issubclass(kind, UnicodeError | ExceptionGroup)
        if is_plain and isinstance(kind, type) and issubclass(kind, Exception):
            error = kind(raised.message)
    vars(error)["raised"] = raised
    return error


def _overwrite(mine: Any, theirs: Any) -> None:
    """The test sees what the student's code did to an argument."""
    if isinstance(mine, Keywords) and isinstance(theirs, dict):
        for name in mine.keys() & theirs.keys():
            _overwrite(mine[name], theirs[name])
    elif isinstance(mine, list):
        mine[:] = theirs
    elif isinstance(mine, dict | set):
        mine.clear()
        mine.update(theirs)
    elif isinstance(mine, np.ndarray):
        mine[...] = theirs
    elif is_pandas(mine) and type(mine) is type(theirs):
        type(mine).__init__(mine, theirs)
