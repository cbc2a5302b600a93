"""Sets up .venv beside this file, then grades a demo class in it or runs the tests."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
IN_ORDER = "--no-loadscope-reorder"  # or files with a few slow tests are left to the end
TASKS = {
    "demo": (".", ["autograder", "demo"]),
    "test": (".[dev]", [*PYTEST, IN_ORDER, "-m", "not long and not containers"]),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    options, rest = parser.parse_known_args()
    if sys.version_info < (3, 11):  # noqa: UP036
        parser.error("Regression Lab needs Python 3.11 or later")
    requirement, command = TASKS[options.task]
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", symlinks=os.name != "nt")  # some systems lack ensurepip
    print("Installing into .venv ...", flush=True)
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet", "pip"]
    installed = subprocess.call([*pip, "-c", "constraints.txt", "-e", requirement], cwd=ROOT)
    return installed or subprocess.call([str(PYTHON), "-m", *command, *rest], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
