"""Has a worker run drafts of one function."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw

from autograder.course.answers import Answer
from autograder.course.plan import Call
from autograder.source.draft import Draft, code_of
from autograder.worker.protocol import Trial, Try, Watch

STEPS, STEPS_PER_BYTE = 3000, 20  # lines that a draft may run, as an edit can make a loop endless
_trials = msgspec.msgpack.Decoder(list[Trial])


class Bench(NamedTuple):
    function: str
    request: Callable[[Try], Answer]

    def run(
        self, drafts: Sequence[Draft], calls: Sequence[Call], watch: Watch = "", steps: int = 0
    ) -> list[Trial]:
        """Each draft on each call; nothing if the worker did not last."""
        size = max(len(call.packed) + len(call.expected.data) for call in calls)
        packed = [Raw(call.packed) for call in calls]
        steps, room = steps or STEPS + STEPS_PER_BYTE * size, 4096 + 20 * size
        request = Try(self.function, [*map(code_of, drafts)], packed, steps, room, watch)
        try:
            trials = _trials.decode(self.request(request).data)
        except (msgspec.DecodeError, RecursionError):
            return []
        return trials if len(trials) == len(drafts) * len(calls) else []
