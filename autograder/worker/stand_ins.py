"""Puts the reference in the place of a student's earlier exercises, wherever those are held."""

import contextlib
import inspect
from collections.abc import Callable, Collection
from types import FunctionType
from typing import Any

from autograder.worker.protocol import Called, Load, Response

REFERENCE = "<reference>"


class StandIns:
    def __init__(
        self, load: Load, files: Collection[str], send: Callable[[Response], None]
    ) -> None:
        reference: dict[str, Any] = {}
        exec(compile(load.stand_in_code, REFERENCE, "exec"), reference)
        self.references = {name: reference[name] for name in load.stand_ins}
        self.files, self.send = files, send
        self.installed: list[Callable[..., Any]] = []
        self.called: set[str] = set()

    def install(self, namespace: dict[str, Any]) -> None:
        for name in self.references:
            theirs = namespace.get(name)
            if not any(theirs is each for each in self.installed):
                namespace[name] = stand_in = self._stand_in(name, theirs)
                self.installed.append(stand_in)
                self._redirect(theirs, stand_in)

    def _stand_in(self, name: str, theirs: Any) -> Callable[..., Any]:
        """It is called as theirs would be, whose parameters may be renamed or added to."""
        reference = self.references[name]
        if isinstance(reference, type):
            return self._class_stand_in(name, reference)
        parameters = inspect.signature(reference).parameters
        signature = inspect.signature(reference)
        with contextlib.suppress(TypeError, ValueError):
            signature = inspect.signature(theirs)

        is_alike = len(signature.parameters) == len(parameters)

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            self._note(name)
            if is_alike and len(args) == len(parameters) and not kwargs:  # binding is slow
                return reference(*args)
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            keywords = {key: value for key, value in bound.kwargs.items() if key in parameters}
            return reference(*bound.args[: len(parameters)], **keywords)

        vars(stand_in).update(__signature__=signature)
        stand_in.__name__ = name
        return stand_in

    def _class_stand_in(self, name: str, reference: type) -> type:
        def new(cls: type, *args: Any, **kwargs: Any) -> Any:
            self._note(name)
            return object.__new__(cls)

        return type(name, (reference,), {"__new__": new})

    def _note(self, name: str) -> None:
        if name not in self.called:
            self.called.add(name)
            self.send(Called(name))

    def _redirect(self, theirs: Any, stand_in: Callable[..., Any]) -> None:
        """The function itself changes, as a table, a class or another name may already hold it."""
        function = inspect.unwrap(theirs)
        if isinstance(function, FunctionType) and function.__code__.co_filename in self.files:
            closure = tuple(f"_{n}" for n, _ in enumerate(function.__code__.co_freevars))
            function.__code__ = _forward.__code__.replace(co_freevars=closure)
            function.__kwdefaults__ = {"_to": stand_in}


def _forward(*args: Any, _to: Callable[..., Any], **kwargs: Any) -> Any:
    return _to(*args, **kwargs)
