"""What came of one call."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from autograder.values.codec import from_bytes
from autograder.worker.protocol import Raised, Reply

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


@dataclass
class Asides:
    """What a call let out before it returned, or was stopped."""

    printed: list[str] = field(default_factory=list)
    called: list[str] = field(default_factory=list)  # exercises
    pictures: list[bytes] = field(default_factory=list)


class Answer:
    """Decoded only on demand, as most right answers are known by their bytes."""

    def __init__(self, reply: Reply, asides: Asides | None = None) -> None:
        self.reply, self.asides, self.changed = reply, asides or Asides(), reply.changed
        self.data = bytes(reply.value)
        raised = reply.raised
        self.signature = b"\xc1" + (raised.kind + raised.message).encode() if raised else self.data

    @classmethod
    def stopped(cls, reason: str, asides: Asides | None = None) -> "Answer":
        return cls(Reply(raised=Raised(reason)), asides)

    @property
    def printed(self) -> str:
        return "".join(self.asides.printed)

    @property
    def value(self) -> Any:
        return None if self._decoded is _MALFORMED else self._decoded

    @property
    def raised(self) -> Raised | None:
        return self.reply.raised or (Raised("garbled") if self._decoded is _MALFORMED else None)

    @cached_property
    def _decoded(self) -> Any:
        try:
            return from_bytes(self.data)
        except Exception:  # NumPy and pandas refuse a forged value in many ways
            return _MALFORMED
