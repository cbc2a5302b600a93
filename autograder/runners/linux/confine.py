"""What a fork does to itself before any student code runs."""

import ctypes
import os
import struct
from pathlib import Path

import landlockpy

from autograder.runners.linux import landlock, libc, seccomp

FIRST_SPARE_UID = 61184  # a range that Linux systems keep for short-lived users
FORKS_PER_RULESET = 50


class Confinement:
    """Prepared once by the warm parent, fitted to each scratch folder, entered by each fork."""

    def __init__(self, secrets: list[Path], datasets: Path) -> None:
        try:
            self.has_landlock = landlockpy.supported()
        except OSError:  # some containers' seccomp profiles answer EPERM, not ENOSYS
            self.has_landlock = False
        if not self.has_landlock and os.geteuid() != 0:
            raise OSError("this kernel or container does not offer Landlock")
        self.roots = landlock.import_roots()
        self.readable = [*landlock.readable(self.roots, secrets), (str(datasets), landlock.READ)]
        self.system_calls = _Filter(seccomp.for_computing())
        self.fixed_limits = _Filter(seccomp.against_new_limits())

    def fit(self, scratch: Path) -> None:
        self.scratch, self.forks = scratch, 0
        if not self.has_landlock:
            self.uid = FIRST_SPARE_UID + os.getpid() % 4096
            os.chown(scratch, self.uid, self.uid)
            scratch.parent.chmod(0o711)

    def before_fork(self) -> None:
        """Rules are slow to build, so workers share them. Each leaves behind a few of its own."""
        if self.has_landlock and self.forks % FORKS_PER_RULESET == 0:
            if self.forks:
                self.rules.close()
            self.rules: landlockpy.Ruleset = landlock.ruleset(
                self.roots, self.readable, self.scratch
            )
        self.forks += 1

    def enter(self) -> None:
        if self.has_landlock:
            landlock.restrict(self.rules)
        else:
            os.setgroups([])
            os.setgid(self.uid)
            os.setuid(self.uid)
        libc.drop_capabilities()
        libc.die_with_parent()  # a change of user clears it, and seccomp will forbid clearing it
        self.system_calls.install()

    def fix_limits(self) -> None:
        self.fixed_limits.install()


class _Filter:
    def __init__(self, bpf: bytes) -> None:
        self.instructions = ctypes.create_string_buffer(bpf)
        self.program = struct.pack("HP", len(bpf) // 8, ctypes.addressof(self.instructions))

    def install(self) -> None:
        libc.install_filter(self.program)
