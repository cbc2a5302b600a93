"""Has a worker run drafts of one function or class."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Raw

from autograder.course.answers import Answer
from autograder.course.plan import Call
from autograder.course.scenarios import Play, Scenario
from autograder.source.draft import Draft, code_of
from autograder.values.codec import to_bytes
from autograder.worker.protocol import Reply, Trial, Try, Watch

STEPS, STEPS_PER_BYTE = 3000, 20  # lines that a draft may run, as an edit can make a loop endless
SCENARIO_STEPS = 300_000
_MALFORMED = (msgspec.DecodeError, RecursionError)


class Bench(NamedTuple):
    function: str
    request: Callable[[Try], Answer]
    play: Callable[[str, Scenario, Try], tuple[Play, Answer]] | None = None

    def run(
        self, drafts: Sequence[Draft], calls: Sequence[Call], watch: Watch = "", steps: int = 0
    ) -> list[Trial]:
        """Each draft on each call; nothing if the worker did not last."""
        codes, trials = list(map(code_of, drafts)), []
        with suppress(*_MALFORMED):
            if any(call.scenario for call in calls):
                trials = [self._one(code, call, watch, steps) for code in codes for call in calls]
            else:
                trials = self._all(codes, calls, watch, steps)
        return trials if len(trials) == len(drafts) * len(calls) else []

    def _all(
        self, codes: list[str], calls: Sequence[Call], watch: Watch, steps: int
    ) -> list[Trial]:
        size = max(len(call.packed) + len(call.expected.data) for call in calls)
        packed, steps = [Raw(call.packed) for call in calls], steps or STEPS + STEPS_PER_BYTE * size
        answer = self.request(Try(self.function, codes, packed, steps, 4096 + 20 * size, watch))
        return msgspec.msgpack.decode(answer.data, type=list[Trial])

    def _one(self, code: str, call: Call, watch: Watch, steps: int) -> Trial:
        if not (call.scenario and self.play):
            return next(iter(self._all([code], [call], watch, steps)), Trial(Reply()))
        draft = Try(self.function, [code], [], steps or SCENARIO_STEPS, 0, watch)
        play, last = self.play(self.function, call.scenario, draft)
        trial = msgspec.msgpack.decode(last.data, type=Trial)
        trial.reply = Reply(Raw(to_bytes(play.passed)), play.raised)
        trial.reached = len(play.answers)
        return trial
