"""What staff are asked to look at."""

from typing import Literal

from msgspec import Struct

Kind = Literal[
    "fault",  # a grader failed
    "damaged",  # a stored attempt cannot be read
    "identity",  # whose work it is
    "unreadable",  # nothing in it could be graded
    "zero",  # it was begun, and earned nothing
    "machine",  # the sandbox or a library here may have cost it marks
    "attempt",  # which of several should count
    "files",  # which of its files were read
    "late",
    "blocked",  # it tried something that the sandbox forbids
    "other",
]


class Flag(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    text: str
    exercise: str = ""
