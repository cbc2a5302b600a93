"""A worker's line to its judge, and the streams that the student's code writes to."""

import io
import os
import threading

from autograder.text import printable
from autograder.worker.protocol import (
    HEADER,
    Printed,
    Prompt,
    Request,
    Response,
    Typed,
    frame,
    requests,
)

MESSAGE_BYTES = 32


class Channel:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = os.fdopen(incoming, "rb")
        self.outgoing = outgoing
        self.sending = threading.RLock()  # the student's threads print too

    def send(self, message: Response) -> None:
        data = frame(message)
        with self.sending:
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
