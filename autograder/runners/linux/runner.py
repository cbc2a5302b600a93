"""The judge's end of the warm parent: confined workers on demand."""

import os
import select
import socket
import subprocess
import threading
from collections.abc import Sequence

import msgspec

from autograder.errors import Unusable
from autograder.runners.interface import CHUNK, Unconfinable, command, environment
from autograder.runners.linux import usage
from autograder.runners.linux.preloads import preloads
from autograder.runners.linux.settings import Setup

SEND_SECONDS = 10  # an honest worker is always waiting to read
BACKSTOP = 50  # even a worker that never gets a core runs out after this many times its limit


class LinuxRunner:
    """Starts warming at once, so make it before any other slow work."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.confined = setup, setup.confined
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            settings = msgspec.json.encode(setup).decode()
            self.process = subprocess.Popen(
                command("autograder.runners.linux.warm_parent", str(theirs.fileno()), settings),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=environment(),
                start_new_session=True,  # outlives Ctrl-C, just long enough to clear up
            )
        self.supervisors: dict[tuple[int, int, bytes], Supervisor] = {}

    def _parent_for(self, libraries: Sequence[str]) -> bytes:
        """Named by what it imports beyond the first parent."""
        more = preloads(libraries) - preloads(self.setup.libraries)
        return msgspec.json.encode(sorted(more))

    def expect(self, libraries: Sequence[str]) -> None:
        self.control.send(self._parent_for(libraries))

    def launch(self, libraries: Sequence[str]) -> "ForkedWorker":
        caller = os.getpid(), threading.get_ident(), self._parent_for(libraries)
        if caller not in self.supervisors:
            connection = _hand_over(self.control, socket.SOCK_SEQPACKET, caller[2])
            self.supervisors[caller] = Supervisor(connection, self.setup)
        return ForkedWorker(self.supervisors[caller])

    def close(self) -> None:
        for supervisor in self.supervisors.values():
            supervisor.connection.close()
        self.control.close()
        if not self.supervisors:  # it may still be warming up
            self.process.terminate()
        self.process.wait()


def _hand_over(
    connection: socket.socket, kind: socket.SocketKind, note: bytes = b"+"
) -> socket.socket:
    ours, theirs = socket.socketpair(type=kind)
    with theirs:
        socket.send_fds(connection, [note], [theirs.fileno()])
    return ours


class Supervisor:
    """The line to the process that starts and ends one judge's workers."""

    def __init__(self, connection: socket.socket, setup: Setup) -> None:
        self.connection, self.setup = connection, setup
        reason, self.scratch = msgspec.json.decode(self.receive())
        if reason:
            connection.close()
            raise Unconfinable(reason)

    def receive(self) -> bytes:
        if message := self.connection.recv(CHUNK):
            return message
        raise Unusable("The process that starts workers has ended. Run the command again.")


class ForkedWorker:
    def __init__(self, supervisor: Supervisor) -> None:
        self.supervisor = supervisor
        self.channel = _hand_over(supervisor.connection, socket.SOCK_STREAM)
        self.channel.settimeout(SEND_SECONDS)
        self.poller = select.poll()
        self.poller.register(self.channel, select.POLLIN)
        self.pid = int(supervisor.receive())
        self.cpu = 0.0

    def send(self, data: bytes) -> None:
        self.channel.sendall(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self.channel.recv(CHUNK) if self.poller.poll(timeout * 1000) else None
        except ConnectionError:
            return b""

    def charge(self, elapsed: float) -> float:
        """Time spent computing or sleeping counts; time spent waiting for a core does not."""
        status = usage.status(self.pid)
        used, self.cpu = status.cpu - self.cpu, status.cpu
        return max(used, elapsed if status.asleep else elapsed / BACKSTOP)

    def excess(self, closely: bool) -> str | None:
        if usage.status(self.pid).threads > usage.MAX_THREADS:
            return "threads"
        limit = self.supervisor.setup.scratch_mb * 2**20
        scratch = self.supervisor.scratch
        taken = usage.in_folder(scratch) + (usage.deleted(self.pid, scratch) if closely else 0)
        return "disk" if taken > limit else None

    def stop(self) -> None:
        self.supervisor.connection.send(b"-")
        self.channel.close()
