"""seccomp: the system calls that computing needs. Every other one fails with EPERM."""

import errno
import fcntl
import os
import tempfile
import termios
from typing import Any

from autograder.runners.linux.libc import PR_SET_SECCOMP

ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    futex set_robust_list rseq sched_yield sched_getaffinity exit exit_group
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6
    getpid getppid gettid getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
"""
CLONE_THREAD = 0x10000


def for_computing() -> bytes:
    import pyseccomp as seccomp
    from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(ALLOW, name, *conditions)

    for name in ALLOWED.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its third version, Landlock lets O_RDONLY | O_TRUNC empty a readable file.
        allow(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        allow(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", Arg(1, EQ, command))
    for command in (termios.FIOCLEX, termios.FIONCLEX):
        allow("ioctl", Arg(1, EQ, command))
    # These two only until `against_new_limits` is added.
    allow("prlimit64", Arg(0, EQ, 0))
    allow("prctl", Arg(0, EQ, PR_SET_SECCOMP))
    allow("clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # seccomp cannot see clone3's flags; ENOSYS makes the C library use clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return _compiled(rules)


def against_new_limits() -> bytes:
    """Added once the memory limit is set, which is before any student code runs."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "prctl")
    rules.add_rule(seccomp.ERRNO(errno.EPERM), "prlimit64", seccomp.Arg(2, seccomp.NE, 0))
    return _compiled(rules)


def _compiled(rules: Any) -> bytes:
    """As BPF, so that each worker only has to install it."""
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
