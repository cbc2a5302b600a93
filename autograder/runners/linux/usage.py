"""What a running worker has taken, read from outside it."""

import contextlib
import math
import os
from pathlib import Path
from typing import NamedTuple

MAX_THREADS = 64
MAX_FILES = 1000
# gVisor's clock also counts its own slow emulation of memory, and time spent waiting for a core.
EMULATED_SHARE = 1 / 4


class Status(NamedTuple):
    asleep: bool
    cpu: float
    threads: int


def status(pid: int) -> Status:
    fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    is_emulated = int(fields[7]) == 0  # on Linux itself, no process runs without a page fault
    ticks = (int(fields[11]) + int(fields[12])) * (EMULATED_SHARE if is_emulated else 1)
    return Status(fields[0] not in b"RD", ticks / os.sysconf("SC_CLK_TCK"), int(fields[17]))


def in_folder(scratch: str) -> float:
    """Bytes in its files; infinite if they are too many, or are made so as not to be measured."""
    sizes: list[int] = []
    folders = [scratch]
    while folders and len(sizes) <= MAX_FILES:
        try:
            for entry in os.scandir(folders.pop()):
                sizes.append(entry.stat(follow_symlinks=False).st_size)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return math.inf
    return sum(sizes) if len(sizes) <= MAX_FILES else math.inf


def deleted(pid: int, scratch: str) -> float:
    """Bytes in the deleted files that it still holds. One that is only mapped has no known size."""
    total = 0
    with contextlib.suppress(OSError):  # it may have just ended
        for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
            if line.endswith(b" (deleted)") and os.fsencode(scratch) in line:
                return math.inf
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            total += held.st_size if (held := descriptor.stat()).st_nlink == 0 else 0
    return total
