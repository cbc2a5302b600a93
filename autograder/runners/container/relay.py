"""A container's first process: it runs one worker at a time, as the judge on the host asks.

The confinement inside is the Linux runner's. The container ends when standard input does.
"""

import contextlib
import os
import stat
import sys
from pathlib import Path

import msgspec

from autograder.errors import Unusable
from autograder.runners.container.wire import framed, receive
from autograder.runners.linux.runner import LinuxRunner
from autograder.runners.linux.settings import Setup

# The root is read-only, and these are what an engine may mount for everyone to write in.
SHARED = ("/tmp", "/var/tmp", "/run", "/run/lock", "/dev", "/dev/shm", "/dev/mqueue")


def main() -> None:
    for folder in map(Path, SHARED):
        if os.access(folder, os.W_OK) and folder.stat().st_mode & stat.S_IWOTH:
            folder.chmod(0o755)
    with contextlib.suppress(EOFError, BrokenPipeError):
        runner = LinuxRunner(msgspec.convert(receive(sys.stdin.buffer), Setup))
        try:
            _relay(runner)
        except Unusable as error:
            sys.exit(error.args[0])
    os._exit(0)  # the workers go with the container


def _relay(runner: LinuxRunner) -> None:
    while True:
        method, argument = receive(sys.stdin.buffer)
        match method:
            case "expect":
                runner.expect(argument)
            case "launch":
                worker = runner.launch(argument)
            case "send":
                with contextlib.suppress(OSError):  # a worker that is gone shows at the next read
                    worker.send(argument)
            case "stop":
                worker.stop()
                _reply(None)
            case "read" | "charge" | "excess":
                _reply(getattr(worker, method)(argument))


def _reply(value: object) -> None:
    sys.stdout.buffer.write(framed(value))
    sys.stdout.buffer.flush()
