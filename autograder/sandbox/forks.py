"""The judge's end of the warm parent: confined workers on demand."""

import select
import socket
import subprocess

import msgspec

from autograder.errors import Unusable
from autograder.sandbox import usage
from autograder.sandbox.process import CHUNK, command, environment
from autograder.sandbox.settings import Setup

SEND_SECONDS = 10  # an honest worker is always waiting to read
BACKSTOP = 50  # even a worker that never gets a core runs out after this many times its limit


class Unconfinable(Unusable):
    def __str__(self) -> str:
        return (
            f"Student code cannot be confined here: {self.args[0]}.\n"
            "Grade on Linux 5.13 or later with libseccomp, under WSL 2, or in a Linux container. "
            "If you trust every submission, --no-sandbox runs them with all your rights."
        )


class WarmParent:
    """Starts warming at once, so make it before any other slow work."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            settings = msgspec.json.encode(setup).decode()
            self.process = subprocess.Popen(
                command("autograder.sandbox.parent", str(theirs.fileno()), settings),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=environment(),
                start_new_session=True,  # outlives Ctrl-C, just long enough to clear up
            )
        self.used = False

    def keeper(self) -> "Keeper":
        self.used = True
        return Keeper(_hand_over(self.control, socket.SOCK_SEQPACKET), self.setup)

    def close(self) -> None:
        self.control.close()
        if not self.used:
            self.process.terminate()
        self.process.wait()


def _hand_over(connection: socket.socket, kind: socket.SocketKind) -> socket.socket:
    ours, theirs = socket.socketpair(type=kind)
    with theirs:
        socket.send_fds(connection, [b"+"], [theirs.fileno()])
    return ours


class Keeper:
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

    def launch(self) -> "Fork":
        return Fork(self)


class Fork:
    def __init__(self, keeper: Keeper) -> None:
        self.keeper = keeper
        self.channel = _hand_over(keeper.connection, socket.SOCK_STREAM)
        self.channel.settimeout(SEND_SECONDS)
        self.poller = select.poll()
        self.poller.register(self.channel, select.POLLIN)
        self.pid = int(keeper.receive())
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
        limit = self.keeper.setup.scratch_mb * 2**20
        scratch = self.keeper.scratch
        taken = usage.in_folder(scratch) + (usage.deleted(self.pid, scratch) if closely else 0)
        return "disk" if taken > limit else None

    def stop(self) -> None:
        self.keeper.connection.send(b"-")
        self.channel.close()
