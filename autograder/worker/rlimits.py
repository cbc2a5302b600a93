"""The limits that Linux itself enforces on a worker."""

import os
import resource

MB = 2**20


def limit_memory(megabytes: float) -> None:
    """Allow this much beyond what the interpreter and its libraries already take."""
    statm = os.open("/proc/self/statm", os.O_RDONLY)
    taken = int(os.read(statm, 100).split()[0]) * resource.getpagesize()
    os.close(statm)
    _lower(resource.RLIMIT_AS, taken + int(megabytes * MB))
    _lower(resource.RLIMIT_CORE, 0)


def limit_files(megabytes: float) -> None:
    _lower(resource.RLIMIT_FSIZE, int(megabytes * MB))
    _lower(resource.RLIMIT_NOFILE, 128)


def _lower(limit: int, value: int) -> None:
    ceiling = resource.getrlimit(limit)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    resource.setrlimit(limit, (value, value))
