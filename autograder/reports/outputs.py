"""Files that are written outside a results folder, and never over one of the user's own."""

from pathlib import Path

from autograder.course.layout import digest
from autograder.errors import Unusable
from autograder.gradebook.store import write_whole

WRITTEN = ".autograder-written"  # beside them: the digests of the files that may be replaced


def write_outputs(files: dict[Path, bytes]) -> None:
    """All are in one folder."""
    ledger = next(iter(files)).with_name(WRITTEN)
    ours = ledger.read_bytes().split() if ledger.is_file() else []
    for path in files:
        if path.exists() and not (path.is_file() and digest(path.read_bytes()).encode() in ours):
            raise Unusable(
                f"{path} exists and is not an unedited export. Move it, or choose another --out."
            )
    ledger.parent.mkdir(parents=True, exist_ok=True)
    digests = dict.fromkeys([*ours, *(digest(data).encode() for data in files.values())])
    for path, data in {ledger: b"\n".join(digests), **files}.items():
        write_whole(path, data)
