"""The objects that a test holds handles to, and what it may do with them."""

import itertools
import operator
from collections.abc import Callable
from typing import Any

from autograder.values.codec import Keywords, pack
from autograder.values.packed import Handle, Items, Opaque, Packed, Pairs
from autograder.worker.plots import close_figures

MAX_ITEMS = 100_000
OPERATORS = ("add", "sub", "mul", "matmul", "truediv", "neg")
_UNSET = object()


class Names:
    """A module's variables as attributes. What a test sets or deletes can be put back."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        vars(self).update(_namespace=namespace, _before={})

    def __getattr__(self, name: str) -> Any:
        if name not in self._namespace:
            raise AttributeError(f"your file does not define {name}")
        return self._namespace[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self._before.setdefault(name, self._namespace.pop(name, _UNSET))
        if value is not _UNSET:
            self._namespace[name] = value

    def __delattr__(self, name: str) -> None:
        setattr(self, name, _UNSET)


class Objects:
    """One test's. Handle 0 is the module."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.module = Names(namespace)
        self.held: list[Any] = [self.module]
        self.numbers = {id(self.module): 0}

    def action(self, name: str) -> Callable[..., Any]:
        return getattr(operator, name) if name in OPERATORS else _ACTIONS[name]

    def export(self, value: Any) -> Packed:
        """Plain values as they are, and a handle for anything else."""
        if type(value) in (list, tuple):
            return Items([*map(self.export, value)], type(value) is tuple)
        if isinstance(value, dict) and not isinstance(value, Keywords) and _is_builtin(value):
            return Pairs([*map(pack, value)], [*map(self.export, value.values())])
        is_own = isinstance(value, dict | list | tuple) and not isinstance(value, Keywords)
        if not is_own and not isinstance(packed := pack(value), Opaque):
            return packed
        if id(value) not in self.numbers:
            self.numbers[id(value)] = len(self.held)
            self.held.append(value)
        return Handle(self.numbers[id(value)])

    def finish(self) -> None:
        for name, value in dict(self.module._before).items():
            setattr(self.module, name, value)
        close_figures()


def _is_builtin(value: Any) -> bool:
    return type(value).__module__ in ("builtins", "collections")


_ACTIONS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "call": operator.call,
    "item": operator.getitem,
    "set_item": operator.setitem,
    "items": lambda items: list(itertools.islice(items, MAX_ITEMS)),
    "next": next,
    "len": len,
    "bool": bool,
    "str": str,
    "isinstance": isinstance,
}
