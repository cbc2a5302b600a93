"""What came of one call."""

from functools import cached_property
from typing import Any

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


class Answer:
    def __init__(self, reply: Reply, printed: str = "") -> None:
        self.reply, self.printed = reply, printed
        self.data = bytes(reply.value)
        self.raised, self.changed = reply.raised, reply.changed

    @classmethod
    def stopped(cls, reason: str, printed: str = "") -> "Answer":
        return cls(Reply(raised=Raised(reason)), printed)

    @cached_property
    def value(self) -> Any:
        """Decoded only on demand, as most right answers equal the reference's byte for byte."""
        try:
            return unpack(decoder.decode(self.data))
        except (ValueError, OverflowError, RecursionError):
            self.raised = self.raised or Raised("garbled")
            return None

    @property
    def signature(self) -> bytes:
        return (self.raised.kind + self.raised.message).encode() if self.raised else self.data
