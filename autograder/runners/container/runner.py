"""The judge's end: one container for each judge, which serves its submissions one at a time."""

import contextlib
import multiprocessing
import secrets
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from autograder.course.folders import files_in, read_files, zipped
from autograder.course.layout import PACKAGE, engine_files
from autograder.errors import Unusable
from autograder.runners.container.engine import Containers, captured, last_line, running_engine
from autograder.runners.container.image import NAME, image_for
from autograder.runners.container.wire import framed, receive
from autograder.runners.interface import CHUNK
from autograder.runners.linux.settings import Setup

HOME = "/tmp/relay"
WORKERS_SIDE = ("__init__.py", "errors.py", "text.py", "values", "source", "worker", "runners")
# The workers' code and the datasets arrive as a zip, so that one image suits every course.
BOOT = (
    f"import io, os, sys, zipfile; os.mkdir('{HOME}', 0o700); given = sys.stdin.buffer; "
    f"zipfile.ZipFile(io.BytesIO(given.read(int(given.readline())))).extractall('{HOME}'); "
    f"sys.path.insert(0, '{HOME}'); from autograder.runners.container.relay import main; main()"
)
# With these the relay gives a worker to a spare user, measures it, ends it and clears up after it.
CAPABILITIES = ("SETUID", "SETGID", "CHOWN", "FOWNER", "DAC_OVERRIDE", "KILL", "SYS_PTRACE")
# Engines pass these on by themselves, and they may hold a password.
PROXIES = ("http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy")
OPTIONS = (
    *("--rm", "--interactive", "--pull=never", "--log-driver=none", "--entrypoint=python3"),
    *("--network=none", "--ipc=none", "--read-only", "--tmpfs=/tmp", "--user=0:0"),
    *("--security-opt=no-new-privileges", "--cap-drop=ALL"),
    *(f"--cap-add={name}" for name in CAPABILITIES),
    *(f"--env={spelling}=" for name in PROXIES for spelling in (name, name.upper())),
)
CLOSE_SECONDS = 30


class ContainerRunner:
    """Make it before any judge is forked, as they share its containers."""

    confined = True

    def __init__(self, setup: Setup, containers: Containers, judges: int) -> None:
        engine = running_engine(containers.engine)
        image, parcel = image_for(engine, containers), _parcel(Path(setup.datasets))
        self.lines = [Line(engine, image) for _ in range(judges)]
        self.free: multiprocessing.SimpleQueue[int] = multiprocessing.SimpleQueue()
        inside = replace(setup, datasets=f"{HOME}/datasets")
        for number, line in enumerate(self.lines):
            line.unsent += b"%d\n" % len(parcel) + parcel + framed(inside)
            line.flush()
            self.free.put(number)

    def expect(self, libraries: Sequence[str]) -> None:
        for line in self.lines:
            line.tell("expect", libraries)
            line.flush()

    def launch(self, libraries: Sequence[str]) -> "RelayedWorker":
        number = self.free.get()
        self.lines[number].tell("launch", libraries)
        return RelayedWorker(self.lines[number], partial(self.free.put, number))

    def close(self) -> None:
        for line in self.lines:
            line.hang_up()
        for line in self.lines:
            line.wait()


def _parcel(datasets: Path) -> bytes:
    code = [path for path in engine_files() if path.relative_to(PACKAGE).parts[0] in WORKERS_SIDE]
    data = read_files(datasets, files_in(datasets))
    return zipped(read_files(PACKAGE.parent, code) | {f"datasets/{n}": data[n] for n in data})


class Line:
    """The standard streams of one container. Between two workers nothing is waiting in them."""

    def __init__(self, engine: str, image: str) -> None:
        self.engine, self.name = engine, f"{NAME}-{secrets.token_hex(6)}"
        self.unsent, self.is_in_step = bytearray(), True
        self.complaints = tempfile.TemporaryFile()  # noqa: SIM115
        self.client = subprocess.Popen(
            [engine, "run", f"--name={self.name}", *OPTIONS, image, "-c", BOOT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.complaints,
            start_new_session=True,  # outlives Ctrl-C, just long enough to remove the container
        )
        assert self.client.stdin and self.client.stdout
        self.requests, self.replies = self.client.stdin, self.client.stdout

    def tell(self, method: str, argument: object) -> None:
        """It goes with the next question."""
        self.unsent += framed([method, argument])

    def flush(self) -> None:
        data, self.unsent = self.unsent, bytearray()
        with contextlib.suppress(OSError):  # a container that is gone shows at the next reply
            self.requests.write(data)
            self.requests.flush()

    def ask(self, method: str, argument: object = None) -> Any:
        if self.is_in_step:
            self.is_in_step = False  # for good, if this is interrupted
            self.tell(method, argument)
            self.flush()
            with contextlib.suppress(EOFError):
                reply = receive(self.replies, most=2 * CHUNK)
                self.is_in_step = True
                return reply
        self.complaints.seek(0)
        said = last_line(self.complaints.read().decode(errors="replace"))
        why = f" ({said})" if said else ""
        raise Unusable(f"A container of workers has ended{why}. Run again to go on.")

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self.requests.close()

    def wait(self) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.client.wait(CLOSE_SECONDS)
        if self.client.returncode != 0:
            captured([self.engine, "rm", "--force", self.name])
            self.client.kill()
        self.replies.close()
        self.complaints.close()


class RelayedWorker:
    def __init__(self, line: Line, give_back: Callable[[], None]) -> None:
        self.line, self.give_back = line, give_back

    def send(self, data: bytes) -> None:
        self.line.tell("send", data)

    def read(self, timeout: float) -> bytes | None:
        chunk: bytes | None = self.line.ask("read", timeout)
        return chunk

    def charge(self, elapsed: float) -> float:
        return float(self.line.ask("charge", elapsed))

    def excess(self, closely: bool) -> str | None:
        excess: str | None = self.line.ask("excess", closely)
        return excess

    def stop(self) -> None:
        """It waits for an answer, so that a container's end never passes for a student's crash."""
        try:
            if self.line.is_in_step:  # or an error is already on its way
                self.line.ask("stop")
        finally:
            self.give_back()
