"""Tells staff what a submission tried. Only advice: the kernel does the blocking."""

import os
import sys
from collections.abc import Callable
from typing import Any

from autograder.worker.protocol import Action

_ACTIONS: dict[str, Action] = {
    "socket.__new__": "use the network",
    "socket.getaddrinfo": "use the network",
    "os.fork": "start a process",
    "os.exec": "start a process",
    "os.posix_spawn": "start a process",
    "os.system": "start a process",
    "subprocess.Popen": "start a process",
    "os.kill": "signal a process",
    "os.killpg": "signal a process",
}
_WATCHED = {*_ACTIONS, "open", "os.listdir", "os.scandir", "import"}


def watch(
    scratch: str, private: tuple[str, ...], public: tuple[str, ...], tell: Callable[[Action], None]
) -> None:
    told = set()

    def classify(event: str, args: tuple[Any, ...]) -> Action | None:
        if event in _ACTIONS or not isinstance(args[0], str | bytes | os.PathLike):
            return _ACTIONS.get(event)
        if event == "import":
            return "read private files" if "solutions" in str(args[0]).split(".") else None
        path = os.path.realpath(os.fsdecode(args[0])) + "/"
        if event == "open" and args[2] & os.O_ACCMODE:
            return None if path.startswith((scratch, "/dev/")) else "write outside its folder"
        if path.startswith(private) and not path.startswith(public):
            return "read private files"
        return None

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in _WATCHED and (action := classify(event, args)) and action not in told:
            told.add(action)
            tell(action)

    sys.addaudithook(hook)
