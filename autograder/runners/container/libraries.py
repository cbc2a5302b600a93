"""The Linux wheels of the libraries that are installed here, so that marks are the same in both."""

import re
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from autograder.errors import Unusable
from autograder.runners.container.engine import captured, last_line

OURS = "regression-lab"  # it carries the solutions
NEEDED = ("numpy", "pandas", "matplotlib", "msgspec", "pip", "landlockpy", "pyseccomp")
DOWNLOADS = 4  # at a time
OLDEST_GLIBC = 5


def installed_pins() -> list[str]:
    """Such as numpy==2.0.1."""
    versions = {}
    for distribution in reversed(list(metadata.distributions())):  # the first on the path wins
        name = re.sub(r"[-_.]+", "-", distribution.name or "").lower()
        if name in NEEDED or (name not in ("", OURS) and _is_published(distribution)):
            versions[name] = distribution.version
    for requirement in metadata.requires(OURS) or []:
        if linux_only := re.fullmatch(r"(.+)==(.+?) *; sys_platform == .linux.", requirement):
            versions[linux_only[1]] = linux_only[2]
    return [f"{name}=={version}" for name, version in sorted(versions.items())]


def _is_published(distribution: metadata.Distribution) -> bool:
    """One from a folder may have a stranger's namesake in the index. Conda's all name a folder."""
    installer = distribution.read_text("INSTALLER") or ""
    return "conda" in installer or not distribution.read_text("direct_url.json")


def platform_tags(machine: str, glibc: str) -> list[str]:
    minors = range(int(glibc.split(".")[1]), OLDEST_GLIBC - 1, -1)
    return [*(f"manylinux_2_{minor}_{machine}" for minor in minors), f"manylinux2014_{machine}"]


def download(pins: list[str], tags: list[str], folder: Path, say: Callable[[str], None]) -> None:
    """With this machine's pip and its settings. Wheels only, so that no package's code is run."""
    pip = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--only-binary=:all:", "--dest", str(folder)]
    pip += [f"--platform={tag}" for tag in tags]

    def has_wheel(pin: str) -> bool:
        done = captured([*pip, pin])
        is_absent = "No matching distribution" in done.stderr and "Retrying" not in done.stderr
        if done.returncode and (not is_absent or pin.partition("==")[0] in NEEDED):
            raise Unusable(
                f"The image needs the Linux wheel of {pin}, and pip could not download it "
                f"({last_line(done.stderr)}). Check the network, and run this again."
            )
        return not done.returncode

    with ThreadPoolExecutor(DOWNLOADS) as pool:
        for count, (pin, found) in enumerate(zip(pins, pool.map(has_wheel, pins), strict=True), 1):
            say(
                f"  {count}/{len(pins)} {pin}" + " is left out: it has no Linux wheel" * (not found)
            )
