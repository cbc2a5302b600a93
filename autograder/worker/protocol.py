"""The messages between judge and worker."""

import struct
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from autograder.values.fingerprints import Kind
from autograder.values.packed import encode

HEADER = struct.Struct("<4sI")
MAGIC = b"\xa7lab"  # lets the judge refuse stray bytes at once

Place = tuple[str, int]  # a module of the submission and a line in it
Watch = Literal["", "sightings", "values"]
Sighting = tuple[int, str, Kind, int, int]  # a draft's line, a variable, and its fingerprint
LOOPS = "loops"  # among the names that an exercise forbids
RETURNED, ENTRY = "return", "[]"  # in place of a variable's name: the result, and one entry
Action = Literal[
    "read private files",
    "write outside its folder",
    "use the network",
    "start a process",
    "signal a process",
]


class Step(Struct, array_like=True):
    """One top-level statement to run."""

    line: int
    last: int
    text: str
    function: str = ""  # the one that it defines
    syntax_error: tuple[int, str] | None = None  # its line and message


class Module(Struct):
    file: str
    text: str  # for the debugger to list
    steps: list[Step]


class Load(Struct, tag=True):
    lesson: str
    modules: dict[str, Module]
    exercises: dict[str, list[str]]  # of this lesson and the earlier ones
    variables: list[str] = []  # the exercises that are neither functions nor classes
    libraries: list[str] = []  # imported first, outside the limits on the student's own code
    as_main: bool = False
    stand_ins: list[str] = []  # functions to replace with those of `stand_in_code`
    stand_in_code: str = ""
    interactive: bool = False  # whether the student is there, as in a self-check
    pictures: bool = False  # whether they can be shown their figures


class Calls(Struct, tag=True):
    calls: list[tuple[str, Raw]]  # a function's name and its packed arguments
    output_limit: int
    forbidden: dict[str, list[str]] = {}  # for each function, what to watch for


class Begin(Struct, tag=True):
    """Starts a test that asserts, perhaps on a draft. The last test's handles lapse."""

    output_limit: int
    draft: "Try | None" = None


class Use(Struct, tag=True):
    """One step of that test, such as "call", on packed arguments that may hold handles."""

    action: str
    arguments: Raw
    forbidden: list[str]


class Finish(Struct, tag=True):
    """Ends that test. For a draft, the reply's value is its Trial."""


class Probe(Struct, tag=True):
    """Asks which of its modules' variables this call reads. The reply's value lists them."""

    function: str
    arguments: Raw


class Try(Struct, tag=True):
    """Asks for each draft of a function to be run on each call. The reply's value lists Trials."""

    function: str
    drafts: list[str]
    calls: list[Raw]
    max_steps: int
    max_bytes: int  # of a result
    watch: Watch


class Tell(Struct, tag=True):
    """Asks for the lesson's story, from the `stories` package in this folder."""

    folder: str


class Typed(Struct, tag=True):
    line: str


class Running(Struct, tag=True):
    place: Place
    function: str = ""


class Raised(Struct):
    kind: str
    message: str = ""
    place: Place | None = None  # the innermost line of the student's own
    function: str = ""  # the function that holds that line
    cause: str = ""  # the message of the error that it was raised from
    refused: bool = False  # whether it, or any cause, is the system denying permission
    types: list[str] = []  # its class, and those that it derives from


class Defined(Struct):
    place: Place | None = None
    broken: Raised | None = None


class Loaded(Struct, tag=True):
    functions: dict[str, Defined]
    failures: list[Raised] = []  # of top-level statements


class Reply(Struct, tag=True, omit_defaults=True):
    value: Raw = Raw(b"\xc0")  # packed; this is None
    raised: Raised | None = None
    changed: list[int] = []  # positions of the arguments that the call altered
    form: str = ""  # the value's types and shapes, which packing evens out
    used: dict[str, Place] = {}  # of what is forbidden


class Made(Struct, array_like=True):
    """What a line of a draft put in a variable, packed."""

    line: int
    name: str
    first: Raw
    last: Raw
    times: int = 1


class Trial(Struct, array_like=True):
    reply: Reply
    ran: list[int] = []  # the draft's lines, in the order in which they first ran
    sightings: list[Sighting] = []
    made: list[Made] = []
    steps: int = 0  # lines of the draft, and calls of the submission's other functions
    reached: int = 0  # the steps of a test that asserts, before it failed


class Called(Struct, tag=True):
    """The code that is running has called this exercise."""

    exercise: str


class Printed(Struct, tag=True):
    text: str


class Picture(Struct, tag=True):
    png: bytes


class Prompt(Struct, tag=True):
    """The debugger shows `text`, and waits for a Typed line if `waits`."""

    text: str
    waits: bool


class Blocked(Struct, tag=True):
    action: Action


Request = Load | Calls | Begin | Use | Finish | Probe | Try | Tell | Typed
Response = Running | Loaded | Reply | Called | Printed | Picture | Prompt | Blocked
requests: msgspec.msgpack.Decoder[Request] = msgspec.msgpack.Decoder(Request)
responses: msgspec.msgpack.Decoder[Response] = msgspec.msgpack.Decoder(Response)


def frame(message: Request | Response) -> bytes:
    payload = encode(message)
    return HEADER.pack(MAGIC, len(payload)) + payload
