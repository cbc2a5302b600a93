"""The few Linux calls that Python's standard library lacks."""

import ctypes
import os
import signal
import struct
from pathlib import Path

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
MADV_COLLAPSE, HUGE_PAGE = 25, 2**21
CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset = _libc.prctl, _libc.capset
_prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]


def _checked(status: int) -> None:
    if status:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def die_with_parent() -> None:
    _checked(_prctl(PR_SET_PDEATHSIG, signal.SIGKILL, None, 0, 0))


def use_huge_pages() -> None:
    """Gather the heap into huge pages, which fork and exit handle 512 at a time. Best effort."""
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, access, _, _, _, *name = line.split()
        if access == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in span.split(b"-"))
            for page in range(-(-start // HUGE_PAGE), end // HUGE_PAGE):
                _libc.madvise(ctypes.c_size_t(page * HUGE_PAGE), HUGE_PAGE, MADV_COLLAPSE)


def drop_capabilities() -> None:
    _checked(_capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24)))
    _checked(_prctl(PR_SET_NO_NEW_PRIVS, 1, None, 0, 0))


def install_filter(program: bytes) -> None:
    _checked(_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program, 0, 0))
