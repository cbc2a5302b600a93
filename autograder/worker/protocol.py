"""The messages between judge and worker."""

import struct
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from autograder.worker.source import Source

HEADER = struct.Struct("<4sI")
MAGIC = b"\xa7lab"  # lets the judge refuse stray bytes at once

Place = tuple[str, int]  # a module of the submission and a line in it
Flaw = Literal["leftover_raise", "line_outside_function"]
Action = Literal[
    "read private files",
    "write outside its folder",
    "use the network",
    "start a process",
    "signal a process",
]


class Load(Struct, tag=True):
    lesson: str
    modules: dict[str, Source]
    exercises: dict[str, list[str]]  # of this lesson and the earlier ones
    skip: list[Place] = []  # statements that ended an earlier worker
    run_scripts: bool = True
    stand_ins: list[str] = []  # functions to replace with those of `stand_in_code`
    stand_in_code: str = ""
    interactive: bool = False  # whether breakpoint() has somebody to talk to


class Calls(Struct, tag=True):
    calls: list[tuple[str, Raw]]  # a function's name and its packed arguments
    output_limit: int


class Typed(Struct, tag=True):
    line: str


class Running(Struct, tag=True):
    place: Place


class Raised(Struct):
    kind: str
    message: str = ""
    place: Place | None = None  # the innermost line of the student's own
    function: str = ""  # the function that holds that line


class Defined(Struct):
    place: Place | None = None
    uses: list[str] = []  # the exercises that it calls, however indirectly
    globals: list[str] = []  # the module's data that it reads
    unread: list[int] = []  # positions of the parameters that it never uses
    flaw: Flaw | None = None  # seen in its text
    flaw_place: Place | None = None
    broken: Raised | None = None


class Loaded(Struct, tag=True):
    functions: dict[str, Defined]
    notes: list[str]
    absent: list[str] = []  # libraries that it could not import


class Reply(Struct, tag=True, omit_defaults=True):
    value: Raw = Raw(b"\xc0")  # packed; this is None
    raised: Raised | None = None
    changed: list[int] = []  # positions of the arguments that the call altered
    form: str = ""  # the value's types and shapes, which packing evens out


class Printed(Struct, tag=True):
    text: str


class Prompt(Struct, tag=True):
    """The debugger shows `text`, and waits for a Typed line if `waits`."""

    text: str
    waits: bool


class Blocked(Struct, tag=True):
    action: Action


Request = Load | Calls | Typed
Response = Running | Loaded | Reply | Printed | Prompt | Blocked
requests: msgspec.msgpack.Decoder[Request] = msgspec.msgpack.Decoder(Request)
responses: msgspec.msgpack.Decoder[Response] = msgspec.msgpack.Decoder(Response)
encode = msgspec.msgpack.Encoder().encode


def frame(message: Request | Response) -> bytes:
    payload = encode(message)
    return HEADER.pack(MAGIC, len(payload)) + payload
