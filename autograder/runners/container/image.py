"""The workers' image: Python and its libraries, and nothing of any course."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.course.layout import digest
from autograder.errors import Unusable
from autograder.runners.container import libraries
from autograder.runners.container.engine import Containers, captured

NAME = "regression-lab-workers"
RECIPE = Path(__file__).with_name("Containerfile")
PYTHON = "{}.{}".format(*sys.version_info)
DESCRIBE = "import platform as p, sys; print(*sys.version_info[:2], p.machine(), *p.libc_ver())"


def image_for(engine: str, containers: Containers) -> str:
    """Its name, which changes with what is installed here. It is built if it does not exist."""
    base, pins = containers.base_image or f"python:{PYTHON}-slim", libraries.installed_pins()
    recipe = RECIPE.read_text().encode()
    version = digest(recipe, " ".join([base, PYTHON, *pins]).encode())
    image = f"{NAME}:{version[:12]}"
    if captured([engine, "image", "inspect", image]).returncode:
        containers.say(f"Building {image} on {base}. This takes a few minutes, and is done once.")
        tags = _platform_tags(engine, base)
        with tempfile.TemporaryDirectory(prefix="autograder-") as folder:
            libraries.download(pins, tags, Path(folder, "wheels"), containers.say)
            Path(folder, "Dockerfile").write_bytes(recipe)
            options = ["--force-rm", "--network=none", f"--build-arg=BASE={base}", f"--tag={image}"]
            tidy = os.environ | {"BUILDAH_LAYERS": "false"}  # or Podman would keep the first stage
            if subprocess.call([engine, "build", *options, folder], stdout=sys.stderr, env=tidy):
                raise Unusable("The workers' image could not be built, for the reason above.")
    return image


def _platform_tags(engine: str, base: str) -> list[str]:
    """Running the base also fetches it, and the engine shows its progress."""
    command = [engine, "run", "--rm", "--network=none", "--entrypoint=python3", base]
    done = subprocess.run([*command, "-c", DESCRIBE], stdout=subprocess.PIPE, text=True)
    match done.stdout.split():
        case [major, minor, machine, "glibc", glibc] if f"{major}.{minor}" == PYTHON:
            return libraries.platform_tags(machine, glibc)
    raise Unusable(
        f"{base} could not be fetched, or lacks Python {PYTHON} with glibc. Check the network, or "
        "name another image with --base-image."
    )
