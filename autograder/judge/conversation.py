"""A conversation with one submission, across as many workers as it takes. It owns the clock."""

import contextlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from autograder.course.answers import Answer, Asides
from autograder.course.config import Limits
from autograder.course.scenarios import Play, Scenario
from autograder.runners.interface import Runner, Worker
from autograder.worker import protocol
from autograder.worker.protocol import (
    Begin,
    Blocked,
    Called,
    Calls,
    Defined,
    Finish,
    Load,
    Loaded,
    Picture,
    Place,
    Printed,
    Probe,
    Prompt,
    Raised,
    Reply,
    Running,
    Tell,
    Try,
    Typed,
    Use,
)

TICK = 0.1
START_SECONDS = 60  # before any student code runs; a first import of Matplotlib scans the fonts
TOTAL_FACTOR = 3  # all of an exercise's calls, or of a file's statements, get this many limits
MAX_LOADS = 5
MAX_PICTURES = 20
# The accounts for loading and for other questions. Each function has its own.
LOADING, ASIDE = "", "?"

Debug = Callable[[Prompt], str]


class Stop(Exception):
    """The worker cannot go on, for one of the reasons in STOPS."""


class Excess(Exception):
    """The same, but it is not yet known which call took too much."""


class Conversation:
    def __init__(
        self, runner: Runner, load: Load, limits: Limits, debug: Debug | None = None
    ) -> None:
        self.runner, self.load, self.limits, self.debug = runner, load, limits, debug
        self.whole_load = load  # before anything is left out
        self.worker: Worker | None = None
        self.blocked: set[str] = set()
        self.called: set[str] = set()  # the exercises that the code was seen to call
        self.running: Running | None = None  # the last that the worker said of where it is
        self.fatal: list[Place] = []  # statements that hung or ended a worker
        self.stopped: dict[str, str] = {}  # functions that are not asked again, and why
        self.forbidden: dict[str, list[str]] = {}  # for each function, what its calls must not use
        self.presumed: dict[str, list[str]] = {}  # and what it is held to use, seen or not
        self.has_returned: set[str] = set()
        self.has_timed_out: set[str] = set()
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self.received: Counter[str] = Counter()
        self.failed_loads = 0

    def close(self) -> None:
        worker, self.worker = self.worker, None
        if worker:
            worker.stop()

    def start(self) -> Loaded:
        """Load the submission in a new worker, leaving out whatever ends or hangs one."""
        reason = "crash"
        while self.failed_loads < MAX_LOADS:
            try:
                return self._load()
            except (Stop, Excess) as stop:
                reason = str(stop)
                self.close()
            self.failed_loads += 1
            if self.running:
                self.leave_out([self.running.place])
            else:
                self.load = replace(self.load, libraries=[])
        broken = Defined(broken=Raised(reason))
        return Loaded(dict.fromkeys(self.load.exercises[self.load.lesson], broken))

    def leave_out(self, places: list[Place]) -> None:
        self.fatal += places
        modules = {
            name: replace(module, steps=[s for s in module.steps if (name, s.line) not in places])
            for name, module in self.load.modules.items()
        }
        self.load = replace(self.load, modules=modules)

    def _load(self) -> Loaded:
        self.worker = self.runner.launch(self.load.libraries)
        self.buffer, self.tick = bytearray(), time.monotonic()
        self.seconds[LOADING] = self.received[LOADING] = 0
        self.running, limit = None, float(START_SECONDS)
        self._send(self.load)
        while isinstance(message := self._receive(LOADING, limit), Running | Called):
            if isinstance(message, Running):
                if not self.running:
                    self.seconds[LOADING] = 0
                self.running = message
                limit = self._allowance(LOADING, self.limits.load_seconds)
        if not isinstance(message, Loaded):
            raise Stop("garbled")
        self._watch(closely=False)
        return message

    def request(self, request: Probe | Try | Tell, seconds: float = 0) -> Answer:
        """A question apart from the checks, with an account of its own."""
        account, asides, seconds = ASIDE, Asides(), seconds or self.limits.cpu_seconds
        self.seconds[account] = self.received[account] = 0
        if not self.worker:
            self.start()
        try:
            self._send(request)
            return Answer(self._reply(account, seconds, asides), asides)
        except (Stop, Excess) as stop:
            self.close()
            return Answer.stopped(str(stop), asides)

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
            if not self.worker:
                self.start()
            index, asides = pending[0], Asides()
            try:
                batch = [(calls[each][0], Raw(calls[each][1])) for each in pending]
                self._send(Calls(batch, self._room(listen), self.forbidden))
                for index in pending:
                    asides = Asides()
                    reply = self._reply(calls[index][0], self.limits.cpu_seconds, asides)
                    answers[index] = Answer(reply, asides)
                    self.has_returned.add(calls[index][0])
            except Stop as stop:
                self.close()
                name = calls[index][0]
                # One slow input should cost only its own test, if the function ever returns.
                if str(stop) != "timeout" or name not in self.has_returned - self.has_timed_out:
                    self.stopped[name] = str(stop)
                self.has_timed_out.add(name)
                self.seconds[name] = 0
                answers[index] = Answer.stopped(str(stop), asides)
            else:
                self._watch(closely=False)
        return [
            answers.get(index) or Answer.stopped(self.stopped[name])
            for index, (name, _) in enumerate(calls)
        ]

    def _room(self, listen: bool) -> int:
        return int(self.limits.output_kb * 1024) if listen else 0

    def play(self, name: str, scenario: Scenario, draft: Try | None = None) -> tuple[Play, Answer]:
        """With the worker's last word on it. One test that hangs costs only itself."""
        account = ASIDE if draft else name
        if draft:
            self.seconds[account] = self.received[account] = 0
        stop = "" if draft else self.stopped.get(name, "")
        if not stop and not self.worker:
            self.start()

        def ask(request: Begin | Use | Finish) -> Answer:
            nonlocal stop
            if stop:
                return Answer.stopped(stop)
            asides = Asides()
            try:
                self._send(request)
                if isinstance(request, Begin):
                    return Answer(Reply())
                reply = self._reply(account, self.limits.cpu_seconds, asides)
                if isinstance(request, Finish):
                    self._watch(closely=False)
                return Answer(reply, asides)
            except (Stop, Excess) as reason:
                self.close()
                stop, self.seconds[account] = str(reason), 0
                if not draft and (stop != "timeout" or name in self.has_timed_out):
                    self.stopped[name] = stop
                self.has_timed_out.add(account)
                return Answer.stopped(stop, asides)

        ask(Begin(self._room(not draft), draft))
        return scenario.play(ask), ask(Finish())

    def _watch(self, closely: bool) -> None:
        if self.worker and (excess := self.worker.excess(closely)):
            raise Excess(excess)

    def _reply(self, account: str, seconds: float, asides: Asides) -> Reply:
        # Once it has shown that it returns, a function may spend all its time on one long input.
        is_sound = account in self.has_returned - self.has_timed_out
        limit = TOTAL_FACTOR * seconds if is_sound else self._allowance(account, seconds)
        while not isinstance(message := self._receive(account, limit), Reply):
            match message:
                case Printed(text):
                    asides.printed.append(text)
                case Called(exercise):
                    asides.called.append(exercise)
                case Running():  # also from an import inside the function
                    self.running = message
                case Picture(png) if self.load.pictures:
                    asides.pictures += [png] if png else []
                    if len(asides.pictures) <= MAX_PICTURES:  # it is no part of the value
                        self.received[account] -= len(png)
                case _:
                    raise Stop("garbled")
        message.used |= dict.fromkeys(self.presumed.get(account, ()), ("", 0))
        if message.raised and message.raised.kind == "MemoryError":
            raise Stop("MemoryError")  # what it still holds must not starve the other functions
        return message

    def _allowance(self, account: str, seconds: float) -> float:
        """So long for the next call or statement, but only a few times that for all together."""
        return min(self.seconds[account] + seconds, TOTAL_FACTOR * seconds)

    def _send(self, request: protocol.Request) -> None:
        if not self.worker:
            raise Stop("crash")
        # A worker that is gone shows itself at the next read.
        with contextlib.suppress(OSError):
            self.worker.send(protocol.frame(request))

    def _receive(self, account: str, limit: float) -> protocol.Response:
        while True:
            message = self._read_message(account, limit)
            if isinstance(message, Called):
                self.called.add(message.exercise)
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
        assert self.worker
        while len(self.buffer) < size:
            chunk = self.worker.read(TICK)
            if chunk == b"":
                raise Stop("crash")
            self.buffer += chunk or b""
            if (elapsed := time.monotonic() - self.tick) >= TICK:
                self.tick += elapsed
                # A long gap is the judge's own, or a suspended machine's.
                self.seconds[account] += self.worker.charge(min(elapsed, 2 * TICK))
                self._watch(closely=True)
                if self.seconds[account] > limit:
                    raise Stop("timeout")
        data = bytes(self.buffer[:size])
        del self.buffer[:size]
        return data
