"""What came of one call."""

from functools import cached_property
from typing import Any

import msgspec

from autograder.worker.protocol import Raised, Reply
from autograder.worker.values import decoder, unpack

# Why the judge ended a worker. These stand where an exception's name would.
STOPS = {
    "timeout": "ran out of time. Look for a loop that never ends, or a wait.",
    "MemoryError": "ran out of memory. Look for a list or an array that keeps growing.",
    "crash": "ended the whole program, by exiting or crashing.",
    "garbled": "sent the grader something that is not a value.",
    "oversize": "returned far more data than any right answer holds.",
    "disk": "wrote too much to disk.",
    "threads": "started too many threads.",
}
_MALFORMED = object()


class Answer:
    """Decoded only on demand, as most right answers are known by their bytes."""

    def __init__(self, reply: Reply, printed: str = "") -> None:
        self.reply, self.printed, self.changed = reply, printed, reply.changed
        self.data = bytes(reply.value)
        raised = reply.raised
        self.signature = b"\xc1" + (raised.kind + raised.message).encode() if raised else self.data

    @classmethod
    def stopped(cls, reason: str, printed: str = "") -> "Answer":
        return cls(Reply(raised=Raised(reason)), printed)

    @property
    def value(self) -> Any:
        return None if self._decoded is _MALFORMED else self._decoded

    @property
    def raised(self) -> Raised | None:
        return self.reply.raised or (Raised("garbled") if self._decoded is _MALFORMED else None)

    @cached_property
    def _decoded(self) -> Any:
        try:
            return unpack(decoder.decode(self.data))
        except (msgspec.DecodeError, ValueError, OverflowError, RecursionError):
            return _MALFORMED
