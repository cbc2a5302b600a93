"""The warm parent: imports the libraries once, and forks a supervisor for each judge.

It has the libraries of the lesson's stub. For code that imports more, it forks a warmer parent.

A supervisor forks one worker at a time, and ends it and clears up when told to or when its judge
is gone. Neither ever reads a worker's channel, so no fork inherits a submission or a secret.
"""

import contextlib
import gc
import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from autograder.runners.interface import SETTINGS
from autograder.runners.linux import audit
from autograder.runners.linux.libc import die_with_parent, use_huge_pages
from autograder.runners.linux.preloads import preloads
from autograder.runners.linux.rehearsal import warm_up
from autograder.runners.linux.scratch import Scratch, remove_tree
from autograder.runners.linux.settings import Setup
from autograder.worker.channel import Channel
from autograder.worker.protocol import Blocked
from autograder.worker.rlimits import limit_files, limit_memory
from autograder.worker.serve import import_libraries, serve

NO_MORE = b"[]"
GC_THRESHOLD = 250_000  # new objects; an honest worker ends before its first collection


def main() -> None:
    gc.disable()
    control = socket.socket(fileno=int(sys.argv[1]))
    setup = msgspec.json.decode(sys.argv[2], type=Setup)
    import_libraries([*setup.libraries, *sorted(preloads(setup.libraries))])
    warm_up()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    base = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
    try:
        WarmParent(setup, base).run(control)
    finally:
        remove_tree(base)
    os._exit(0)


class WarmParent:
    def __init__(self, setup: Setup, base: Path) -> None:
        self.setup, self.base, self.datasets = setup, base, base / "datasets"
        self.datasets.mkdir()
        if Path(setup.datasets).is_dir():
            shutil.copytree(setup.datasets, self.datasets, dirs_exist_ok=True)
        for path in [self.datasets, *self.datasets.rglob("*")]:
            path.chmod(0o755 if path.is_dir() else 0o444)

    def _prepare_confinement(self) -> None:
        """Each parent's own, as what a worker may read depends on the libraries that are loaded."""
        setup, self.confinement, self.refusal = self.setup, None, ""
        if setup.confined:
            try:
                from autograder.runners.linux.confine import Confinement

                self.confinement = Confinement([*map(Path, setup.secrets)], self.datasets)
            except (OSError, RuntimeError, ImportError) as error:
                self.refusal = str(error)
        roots = self.confinement.roots if self.confinement else []
        self.public = tuple(f"{root}/" for root in [*roots, self.base])
        self.private = tuple(f"{secret}/" for secret in setup.secrets)
        if self.confinement:
            sys.path[:] = [p for p in sys.path if f"{Path(p).resolve()}/".startswith(self.public)]

    def run(self, control: socket.socket) -> None:
        """Each message names more libraries, and may bring the line of a judge who needs them."""
        self._prepare_confinement()
        gc.freeze()
        use_huge_pages()
        self.lines = {NO_MORE: control}  # its own, and one to each warmer parent
        while (received := _receive(control)).note:
            note, judges = received
            if note not in self.lines:
                self._fork_warmer(note, judges)
            if note != NO_MORE and judges:
                socket.send_fds(self.lines[note], [NO_MORE], judges)
            elif judges:
                _fork(partial(self._supervise, judges[0]))
            for judge in judges:
                os.close(judge)
        self._hang_up()
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()

    def _fork_warmer(self, libraries: bytes, judges: list[int]) -> None:
        def life() -> None:
            self._leave_parent()
            for judge in judges:
                os.close(judge)
            import_libraries(msgspec.json.decode(libraries))
            warm_up()
            self.run(theirs)

        self.lines[libraries], theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            _fork(life)

    def _leave_parent(self) -> None:
        self._hang_up()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        die_with_parent()

    def _hang_up(self) -> None:
        for line in self.lines.values():
            line.close()

    def _supervise(self, descriptor: int) -> None:
        self._leave_parent()
        judge = socket.socket(fileno=descriptor)
        scratch = Scratch(Path(tempfile.mkdtemp(dir=self.base)), self.datasets)
        if self.confinement:
            self.confinement.fit(scratch.folder)
        tempfile.tempdir = str(scratch.folder)
        os.chdir(scratch.folder)
        os.environ.clear()
        os.environ.update(SETTINGS, HOME=tempfile.tempdir, TMPDIR=tempfile.tempdir)
        with contextlib.suppress(OSError):  # under memory pressure, workers go before the judge
            Path("/proc/self/oom_score_adj").write_text("1000")
        judge.send(msgspec.json.encode([self.refusal, tempfile.tempdir]))
        while not self.refusal and (channels := _receive(judge).descriptors):
            [channel] = channels
            if self.confinement:
                self.confinement.before_fork()
            worker = _fork(partial(self._work, channel, judge))
            os.close(channel)
            try:
                judge.send(b"%d" % worker)
                judge.recv(1)
            finally:
                os.kill(worker, signal.SIGKILL)
                os.waitpid(worker, 0)
            scratch.reset()

    def _work(self, descriptor: int, judge: socket.socket) -> None:
        judge.close()
        channel = Channel(descriptor, descriptor)
        os.dup2(1, 2)
        limit_files(self.setup.scratch_mb)
        if self.confinement:
            self.confinement.enter()
        else:
            die_with_parent()
        serve(channel, partial(self._before_student_code, channel))

    def _before_student_code(self, channel: Channel) -> None:
        """The libraries that it imports are in by now, and count against none of its limits."""
        limit_memory(self.setup.memory_mb)
        if self.confinement:
            self.confinement.fix_limits()
            folder = f"{tempfile.tempdir}/"
            audit.watch(folder, self.private, self.public, lambda act: channel.send(Blocked(act)))
        gc.set_threshold(GC_THRESHOLD)
        gc.enable()


class Received(NamedTuple):
    note: bytes  # empty once the other end has gone
    descriptors: list[int]


def _receive(connection: socket.socket) -> Received:
    with contextlib.suppress(ConnectionError):
        return Received(*socket.recv_fds(connection, 4096, 1)[:2])
    return Received(b"", [])


def _fork(life: Callable[[], None]) -> int:
    if pid := os.fork():
        return pid
    try:
        life()
    except ConnectionError:
        pass  # the judge is gone
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        os._exit(1)
