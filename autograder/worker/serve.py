"""A worker's life: load one submission, then answer calls until the judge hangs up."""

import builtins
import io
import os
import pdb
import random
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from autograder.text import printable
from autograder.worker.calls import call
from autograder.worker.loader import Loader
from autograder.worker.protocol import (
    HEADER,
    Calls,
    Load,
    Printed,
    Prompt,
    Request,
    Response,
    Running,
    Typed,
    frame,
    requests,
)

MESSAGE_BYTES = 32


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = os.fdopen(incoming, "rb")
        self.outgoing = outgoing

    def send(self, message: Response) -> None:
        data = frame(message)
        while data:
            data = data[os.write(self.outgoing, data) :]

    def receive(self) -> Request:
        header = self.incoming.read(HEADER.size)
        if not header:
            os._exit(0)
        return requests.decode(self.incoming.read(HEADER.unpack(header)[1]))


class Output(io.TextIOBase):
    """Passes on the first prints of a call as they happen, so they survive a timeout."""

    encoding = "utf-8"

    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.allow(0)

    def allow(self, room: int) -> None:
        """Without room, `write` is plain `len`, so a flood of prints costs next to nothing."""
        self.room = room
        vars(self)["write"] = self._pass_on if room > 0 else len

    def _pass_on(self, text: str) -> int:
        if self.room > 0:
            self.channel.send(Printed(printable(text[: self.room])))
            self.allow(self.room - len(text) - MESSAGE_BYTES)
        return len(text)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass

    def reconfigure(self, **settings: object) -> None:
        pass

    @property
    def buffer(self) -> io.BufferedWriter:
        return open(1, "wb", closefd=False)


class Console(io.StringIO):
    """The student's terminal, as the debugger sees it from here."""

    def __init__(self, channel: Channel) -> None:
        super().__init__()
        self.channel = channel

    def write(self, text: str) -> int:
        self.channel.send(Prompt(text, waits=False))
        return len(text)

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        self.channel.send(Prompt("", waits=True))
        typed = self.channel.receive()
        assert isinstance(typed, Typed)
        return typed.line


def serve(channel: Channel) -> NoReturn:
    load = channel.receive()
    assert isinstance(load, Load)
    output = Output(channel)
    vars(sys).update(stdout=output, stderr=output, __stdout__=output, __stderr__=output)
    sys.argv, sys.dont_write_bytecode = [f"{load.lesson}.py"], True
    sys.breakpointhook = vars(pdb)["set_trace"] = _debugger(channel, load.interactive)
    random.seed(0)  # the same submission always gets the same marks
    np.random.seed(0)

    folder = Path.cwd()
    loader = Loader(load, announce=lambda place: channel.send(Running(place)))
    channel.send(loader.import_lesson())
    vars(builtins)["input"] = lambda prompt="": ""  # "press Enter to go on" goes on
    while isinstance(request := channel.receive(), Calls):
        for name, arguments in request.calls:
            output.allow(request.output_limit)
            channel.send(call(loader.namespace[name], arguments, folder, loader.files))
    os._exit(0)


def _debugger(channel: Channel, interactive: bool) -> Callable[..., None]:
    def set_trace(*args: Any, **kwargs: Any) -> None:
        if interactive:
            console = Console(channel)
            debugger = pdb.Pdb(stdin=console, stdout=console, nosigint=True, readrc=False)
            debugger.set_trace(sys._getframe(1))

    return set_trace
