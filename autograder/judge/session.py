"""A conversation with one submission, across as many workers as it takes. It owns the clock."""

import contextlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable

import msgspec
from msgspec import Raw

from autograder.course.config import Limits
from autograder.judge.answers import Answer
from autograder.sandbox.process import Process
from autograder.worker import protocol
from autograder.worker.protocol import (
    Blocked,
    Calls,
    Defined,
    Load,
    Loaded,
    Printed,
    Prompt,
    Raised,
    Reply,
    Running,
    Typed,
)

TICK = 0.1
START_SECONDS = 60  # before any student code runs; a first import of Matplotlib scans the fonts
TOGETHER = 3
SKIPS = 2  # fatal statements to skip one by one, before leaving out the whole script
LOADS = 5
LOADING = ""  # the account that loading is charged to; each function has its own


class Stop(Exception):
    """The worker cannot go on, for one of the reasons in STOPS."""


class Excess(Exception):
    """The same, but it is not yet known which call took too much."""


class Session:
    def __init__(
        self,
        launch: Callable[[], Process],
        load: Load,
        limits: Limits,
        debug: Callable[[Prompt], str] | None = None,
    ) -> None:
        self.launch, self.load, self.limits, self.debug = launch, load, limits, debug
        self.process: Process | None = None
        self.blocked: set[str] = set()
        self.stopped: dict[str, str] = {}  # functions that are not asked again, and why
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.received: Counter[str] = Counter()
        self.failed_loads = 0

    def close(self) -> None:
        process, self.process = self.process, None
        if process:
            process.stop()

    def start(self) -> Loaded:
        """Load the submission in a new worker, leaving out whatever ends or hangs one."""
        reason, place = "crash", None
        while self.failed_loads < LOADS:
            self.process, self.buffer, self.tick = self.launch(), bytearray(), time.monotonic()
            self.seconds[LOADING] = self.received[LOADING] = 0
            limit: float = START_SECONDS
            try:
                self._send(self.load)
                while isinstance(message := self._receive(LOADING, limit), Running):
                    if limit == START_SECONDS:
                        self.seconds[LOADING] = 0
                    place = message.place
                    limit = self._allowance(LOADING, self.limits.load_seconds)
                if isinstance(message, Loaded):
                    self._watch(closely=False)
                    return message
                raise Stop("garbled")
            except (Stop, Excess) as stop:
                reason = str(stop)
                self.close()
            self.failed_loads += 1
            self.load.skip = [*self.load.skip, place] if place else self.load.skip
            self.load.run_scripts = self.failed_loads <= SKIPS
        broken = Defined(broken=Raised(reason))
        return Loaded(dict.fromkeys(self.load.exercises[self.load.lesson], broken), [])

    def ask(self, calls: list[tuple[str, bytes]], listen: bool = False) -> list[Answer]:
        """One answer for each call. With `listen`, what the calls print is kept."""
        try:
            return self._ask(calls, listen)
        except Excess:  # any of these calls may be to blame, so ask afresh, one at a time
            self.close()
            return [self._ask_alone(call, listen) for call in calls]

    def _ask_alone(self, call: tuple[str, bytes], listen: bool) -> Answer:
        try:
            return self._ask([call], listen)[0]
        except Excess as excess:
            self.close()
            return Answer.stopped(self.stopped.setdefault(call[0], str(excess)))

    def _ask(self, calls: list[tuple[str, bytes]], listen: bool) -> list[Answer]:
        answers: dict[int, Answer] = {}
        while pending := [
            index
            for index, (name, _) in enumerate(calls)
            if index not in answers and name not in self.stopped
        ]:
            if not self.process:
                self.start()
            index, printed = pending[0], list[str]()
            try:
                batch = [(calls[each][0], Raw(calls[each][1])) for each in pending]
                self._send(Calls(batch, int(self.limits.output_kb * 1024) if listen else 0))
                for index in pending:
                    printed = []
                    answers[index] = Answer(self._reply(calls[index][0], printed), "".join(printed))
            except Stop as stop:
                self.close()
                self.stopped[calls[index][0]] = str(stop)
                answers[index] = Answer.stopped(str(stop), "".join(printed))
            else:
                self._watch(closely=False)
        return [
            answers.get(index) or Answer.stopped(self.stopped[name])
            for index, (name, _) in enumerate(calls)
        ]

    def _watch(self, closely: bool) -> None:
        if self.process and (excess := self.process.excess(closely)):
            raise Excess(excess)

    def _reply(self, name: str, printed: list[str]) -> Reply:
        limit = self._allowance(name, self.limits.cpu_seconds)
        # Running comes from an import inside the function.
        while isinstance(message := self._receive(name, limit), Printed | Running):
            if isinstance(message, Printed):
                printed.append(message.text)
        if not isinstance(message, Reply):
            raise Stop("garbled")
        if message.raised and message.raised.kind == "MemoryError":
            raise Stop("MemoryError")  # what it still holds must not starve the other functions
        return message

    def _allowance(self, account: str, seconds: float) -> float:
        """So long for the next call or statement, but only a few times that for all together."""
        return min(self.seconds[account] + seconds, TOGETHER * seconds)

    def _send(self, request: protocol.Request) -> None:
        if not self.process:
            raise Stop("crash")
        # A worker that is gone shows itself at the next read.
        with contextlib.suppress(OSError):
            self.process.send(protocol.frame(request))

    def _receive(self, account: str, limit: float) -> protocol.Response:
        while True:
            message = self._read_message(account, limit)
            if isinstance(message, Blocked):
                self.blocked.add(message.action)
            elif isinstance(message, Prompt) and self.debug:
                line = self.debug(message)
                if message.waits:
                    self._send(Typed(line))
                self.seconds[account], self.tick = 0, time.monotonic()
            else:
                return message

    def _read_message(self, account: str, limit: float) -> protocol.Response:
        magic, size = protocol.HEADER.unpack(self._read(protocol.HEADER.size, account, limit))
        if magic != protocol.MAGIC:
            raise Stop("garbled")
        self.received[account] += size + protocol.HEADER.size
        if self.received[account] > self.limits.reply_mb * 2**20:
            raise Stop("oversize")
        try:
            return protocol.responses.decode(self._read(size, account, limit))
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise Stop("garbled") from None

    def _read(self, size: int, account: str, limit: float) -> bytes:
        assert self.process
        while len(self.buffer) < size:
            chunk = self.process.read(TICK)
            if chunk == b"":
                raise Stop("crash")
            self.buffer += chunk or b""
            if (elapsed := time.monotonic() - self.tick) >= TICK:
                self.tick += elapsed
                # A long gap is the judge's own, or a suspended machine's.
                self.seconds[account] += self.process.charge(min(elapsed, 2 * TICK))
                self._watch(closely=True)
                if self.seconds[account] > limit:
                    raise Stop("timeout")
        data = bytes(self.buffer[:size])
        del self.buffer[:size]
        return data
