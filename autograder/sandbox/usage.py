"""What a running worker has taken, read from outside it."""

import contextlib
import os
from pathlib import Path
from typing import NamedTuple

MAX_THREADS = 64
MAX_FILES = 1000


class Status(NamedTuple):
    asleep: bool
    cpu: float
    threads: int


def status(pid: int) -> Status:
    fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    ticks = int(fields[11]) + int(fields[12])
    return Status(fields[0] not in b"RD", ticks / os.sysconf("SC_CLK_TCK"), int(fields[17]))


def fills(pid: int, scratch: str, limit: float) -> bool:
    """Whether its files pass the limit, counting deleted ones that it still holds."""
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
            return True  # a folder made so as not to be measured
    with contextlib.suppress(OSError):  # it may have just ended
        for line in Path(f"/proc/{pid}/maps").read_bytes().splitlines():
            if line.endswith(b" (deleted)") and os.fsencode(scratch) in line:
                return True  # a deleted file that is only mapped has no size to read
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            if (held := descriptor.stat()).st_nlink == 0:
                sizes.append(held.st_size)
    return len(sizes) > MAX_FILES or sum(sizes) > limit
