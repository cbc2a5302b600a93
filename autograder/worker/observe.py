"""What a function really does when it is called: which exercises and variables it uses."""

import inspect
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

from autograder.worker.forbidden import Guard
from autograder.worker.loader import Loader
from autograder.worker.protocol import Called, Reply

MAX_EVENTS = 200_000  # watching is slow, and must not cost a long computation its time
MAX_VARIABLES = 5
UNDEFINED = re.compile(r"name '(\w+)' is not defined|(?:no attribute|local variable) '(\w+)'")


def watching(
    loader: Loader,
    function: Callable[..., Any],
    forbidden: list[str],
    answer: Callable[[Callable[..., Any]], Reply],
) -> Reply:
    """The reply, with what it used that is forbidden. A self-check also hears what it called."""
    guard = Guard(forbidden, loader.code)
    function = guard.around(function) if forbidden else function
    reply = answer(_reporting_calls(loader)(function) if loader.load.interactive else function)
    if loader.load.interactive and (missed := undefined_name(reply)) in loader.exercises:
        loader.send(Called(missed))
    reply.used = guard.used
    return reply


@contextmanager
def _reporting_calls(loader: Loader) -> Iterator[None]:
    """Tells the judge of each exercise as it is entered, under whatever name."""
    unseen, events = set(loader.exercises), 0
    aliases = {
        id(getattr(inspect.unwrap(namespace[name]), "__code__", None)): name
        for namespace in loader.namespaces.values()
        for name in unseen & namespace.keys()
    }

    def watch(frame: FrameType, event: str, argument: object) -> None:
        nonlocal events
        if (events := events + 1) > MAX_EVENTS:
            sys.setprofile(None)
        code = frame.f_code
        is_theirs = code.co_filename in loader.files and code.co_name in loader.exercises
        name = code.co_name if is_theirs else aliases.get(id(code))
        if name in unseen:
            unseen.remove(name)
            loader.send(Called(name))

    threading.setprofile(watch)
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
        threading.setprofile(None)


def undefined_name(reply: Reply) -> str:
    found = reply.raised and UNDEFINED.search(reply.raised.message)
    return (found[1] or found[2]) if found else ""


def variables_read(loader: Loader, call: Callable[[], Reply]) -> dict[str, bool]:
    """Hides the modules' variables, and gives back each that the call then misses.

    Each is returned with whether it holds data, rather than a setting such as a tolerance.
    """
    hidden = [
        (namespace, name, namespace.pop(name))
        for namespace in loader.namespaces.values()
        for name, value in list(namespace.items())
        if not (name.startswith("__") or callable(value) or isinstance(value, ModuleType))
    ]
    read: dict[str, bool] = {}
    try:
        while hidden and len(read) < MAX_VARIABLES:
            missed = undefined_name(call())
            wanted = [entry for entry in hidden if entry[1] == missed]
            if not wanted or missed in read:
                break
            for namespace, name, value in wanted:
                namespace[name], read[name] = value, _is_data(value)
    finally:
        for namespace, name, value in hidden:
            namespace[name] = value
    return read


def _is_data(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return not (value and isinstance(value[0], str))
    if isinstance(value, int):
        return value > 2
    return bool(getattr(value, "ndim", 0))
