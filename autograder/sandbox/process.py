"""A worker as its judge sees it, and the plain kind that runs on any system."""

import contextlib
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Protocol

import autograder

CHUNK = 2**16
# What an interpreter needs to find its libraries and Matplotlib's font cache; no more is passed on.
_KEPT = (
    *("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
    *("SYSTEMROOT", "WINDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP"),
)


class Process(Protocol):
    def send(self, data: bytes) -> None: ...

    def read(self, timeout: float) -> bytes | None:
        """Some bytes; none at the end of the process; None if the time ran out."""

    def charge(self, elapsed: float) -> float:
        """How much of the last `elapsed` seconds counts against the time limit."""

    def excess(self, closely: bool) -> str | None:
        """What it has taken too much of: "disk" or "threads". Looking closely is slow."""

    def stop(self) -> None: ...


def command(module: str, *arguments: str) -> list[str]:
    """Runs a module of this very package, without leaving its folder importable."""
    home = str(Path(autograder.__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {home!r}); import autograder; del sys.path[0]"
    return [sys.executable, "-P", "-c", f"{code}; from {module} import main; main()", *arguments]


def environment() -> dict[str, str]:
    kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    return kept | threads | {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


class PlainProcess:
    def __init__(self, datasets: Path, memory_mb: float, code: str = "") -> None:
        """The slow libraries that `code` mentions are imported at once, before any clock runs."""
        libraries = [name for name in ("pandas", "matplotlib") if name in code]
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
