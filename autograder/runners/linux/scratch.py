"""A worker's folder: links to the datasets, and whatever the student's code writes."""

import os
import subprocess
from pathlib import Path


class Scratch:
    def __init__(self, folder: Path, datasets: Path) -> None:
        self.folder = folder
        self.links = {path.name: str(path) for path in [*datasets.iterdir(), datasets]}
        self.reset()

    def reset(self) -> None:
        """Leave nothing of the last submission. The folder stays, as Landlock's rule names it."""
        intact = set()
        for entry in list(os.scandir(self.folder)):
            if entry.is_symlink() and self.links.get(entry.name) == os.readlink(entry):  # noqa: PTH115
                intact.add(entry.name)
            elif entry.is_dir(follow_symlinks=False):
                remove_tree(Path(entry))
            else:
                Path(entry).unlink()
        for name in self.links.keys() - intact:
            (self.folder / name).symlink_to(self.links[name])


def remove_tree(folder: Path) -> None:
    """Unlike shutil.rmtree, these cope with any depth and with folders made unreadable."""
    for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
        subprocess.run([*command, "--", folder], env={"PATH": os.defpath}, check=False)
