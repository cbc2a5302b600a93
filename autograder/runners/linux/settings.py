"""All that the warm parent is told."""

from msgspec import Struct


class Setup(Struct, frozen=True):
    datasets: str
    secrets: list[str]  # folders that no worker may read, even inside a library folder
    memory_mb: float
    scratch_mb: float
    confined: bool
    libraries: list[str]  # those that the lesson's stub imports, and so every submission
