"""What a fork does to itself before any student code runs."""

import ctypes
import os
import struct
from pathlib import Path

import landlockpy

from autograder.sandbox import files, linux, syscalls

FIRST_SPARE_UID = 61184  # a range that Linux systems keep for short-lived users


class Confinement:
    """Prepared once by the warm parent, fitted to each scratch folder, entered by each fork."""

    def __init__(self, secrets: list[Path], datasets: Path) -> None:
        self.landlock = landlockpy.supported()
        if not self.landlock and os.geteuid() != 0:
            raise OSError("this kernel does not offer Landlock")
        self.roots = files.import_roots()
        self.readable = [*files.readable(self.roots, secrets), datasets]
        bpf = syscalls.program()
        self.filter = ctypes.create_string_buffer(bpf)
        self.program = struct.pack("HP", len(bpf) // 8, ctypes.addressof(self.filter))

    def fit(self, scratch: Path) -> None:
        if self.landlock:
            self.rules = files.ruleset(self.roots, self.readable, scratch)
        else:
            self.uid = FIRST_SPARE_UID + os.getpid() % 4096
            os.chown(scratch, self.uid, self.uid)
            scratch.parent.chmod(0o711)

    def enter(self) -> None:
        if self.landlock:
            self.rules.restrict()
            self.rules.close()
        else:
            os.setgroups([])
            os.setgid(self.uid)
            os.setuid(self.uid)
        linux.drop_capabilities()
        linux.die_with_parent()  # a change of user clears it, and seccomp will forbid clearing it
        linux.install_filter(self.program)
