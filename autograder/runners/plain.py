"""Workers as ordinary processes, unconfined: for a student's own code, on any system."""

import contextlib
import os
import queue
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from autograder.runners.interface import CHUNK, command, environment


class PlainRunner:
    confined = False

    def __init__(self, datasets: Path, memory_mb: float) -> None:
        self.datasets, self.memory_mb = datasets, memory_mb
        self.ready: list[PlainWorker] = []

    def expect(self, libraries: Sequence[str]) -> None:
        """The next worker starts now, and imports these while its judge gets ready."""
        self.ready.append(PlainWorker(self.datasets, self.memory_mb, libraries))

    def launch(self, libraries: Sequence[str]) -> "PlainWorker":
        return self.ready.pop() if self.ready else PlainWorker(self.datasets, self.memory_mb, [])

    def close(self) -> None:
        while self.ready:
            self.ready.pop().stop()


class PlainWorker:
    def __init__(self, datasets: Path, memory_mb: float, libraries: Sequence[str]) -> None:
        self.base = tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)
        scratch = Path(self.base.name, "scratch")
        scratch.mkdir()
        if datasets.is_dir():
            for copy in (scratch, scratch / "datasets", scratch.parent / "datasets"):
                shutil.copytree(datasets, copy, dirs_exist_ok=True)
                copy.chmod(0o700)
        self.child = subprocess.Popen(
            command("autograder.worker.plain", str(memory_mb), *libraries),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=scratch,
            env=environment(),
        )
        self.chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.child.stdout
        with self.child.stdout as pipe:
            while chunk := os.read(pipe.fileno(), CHUNK):
                self.chunks.put(chunk)
        self.chunks.put(b"")

    def send(self, data: bytes) -> None:
        assert self.child.stdin
        self.child.stdin.write(data)
        self.child.stdin.flush()

    def read(self, timeout: float) -> bytes | None:
        try:
            return self.chunks.get(timeout=timeout)
        except queue.Empty:
            return None

    def charge(self, elapsed: float) -> float:
        return elapsed / 2  # only wall time is known here, so allow for a busy laptop

    def excess(self, closely: bool) -> None:
        return None

    def stop(self) -> None:
        assert self.child.stdin
        self.child.terminate()
        with contextlib.suppress(OSError):
            self.child.stdin.close()
        try:
            self.child.wait(timeout=1)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()
        self.base.cleanup()
