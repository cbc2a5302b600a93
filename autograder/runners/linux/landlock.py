"""Landlock: a worker reads Python, its libraries and the datasets, and writes only its scratch."""

import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import landlockpy
from landlockpy import AccessFS, AccessNet, Ruleset
from landlockpy.flags import fs_for_abi, scope_for_abi

Rule = tuple[str, AccessFS]
READ = AccessFS.READ_FILE | AccessFS.READ_DIR
SCRATCH = (
    READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
SYSTEM = """
    /etc/ld.so.cache /etc/localtime /usr/share/zoneinfo /dev/urandom /etc/mime.types
    /usr/lib/os-release /usr/share/fonts /usr/local/share/fonts /usr/lib/locale
    /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
# Libraries size their threads and memory by these. They describe the worker and nobody else.
ITSELF = ["/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status"]


def import_roots() -> set[Path]:
    """Where libraries are installed. Not all of sys.path, which may hold the course itself."""
    stdlib = {Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")}
    packages = {Path(folder) for folder in site.getsitepackages()}
    packages |= {Path(folder) for folder in sys.path if any(Path(folder).glob("*.dist-info"))}
    return {root.resolve() for root in stdlib | packages if root.is_dir()}


def readable(roots: set[Path], secrets: list[Path]) -> list[Rule]:
    """The import roots and the system's shared libraries, less any secret beneath them."""
    mapped = Path("/proc/self/maps").read_text().split()
    libraries = {Path(path).parent for path in set(mapped) if "/lib" in path and ".so" in path}
    libraries = {f for f in libraries if not any(f.is_relative_to(root) for root in roots)}
    # Any installed copy of this package carries the course's solutions.
    copies = ["autograder", "*-packages/autograder", "python*/*-packages/autograder"]
    hidden = {*secrets, *(c for r in roots | libraries for name in copies for c in r.glob(name))}
    hidden = {path.resolve() for path in hidden}
    above = {parent for path in hidden for parent in path.parents}

    def around_secrets(path: Path) -> Iterator[Path]:
        if path in above:
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from around_secrets(child)
                elif (target := child.resolve()) not in above and not (
                    hidden.intersection([target, *target.parents])
                ):
                    yield target
        elif path not in hidden:
            yield path

    found = [path for root in roots | libraries for path in around_secrets(root.resolve())]
    found += [path for path in map(Path, SYSTEM.split()) if path.exists()]
    manager = getattr(sys.modules.get("matplotlib.font_manager"), "fontManager", None)
    fonts = {Path(font.fname) for font in manager.ttflist} if manager else set()
    found += [f for f in fonts if f.is_file() and set(f.parents).isdisjoint([*found, *hidden])]
    return [(str(path), READ if path.is_dir() else AccessFS.READ_FILE) for path in found]


def ruleset(roots: set[Path], paths: list[Rule], scratch: Path) -> Ruleset:
    abi = landlockpy.abi_version()
    rules = Ruleset(
        handled_fs=fs_for_abi(abi),
        handled_net=AccessNet.NONE,  # seccomp leaves it no socket to use
        scoped=scope_for_abi(abi),
        best_effort=False,
    )
    for root in roots:
        rules.allow_path(root, AccessFS.READ_DIR)
    for path, access in paths:
        rules.allow_path(path, access)
    rules.allow_path("/dev/null", AccessFS.READ_FILE | AccessFS.WRITE_FILE)
    rules.allow_path(scratch, SCRATCH)
    return rules


def restrict(rules: Ruleset) -> None:
    for path in ITSELF:  # only the worker can name these
        rules.allow_path(path, AccessFS.READ_FILE)
    rules.restrict()
    rules.close()
