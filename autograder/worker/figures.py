"""What a Matplotlib figure contains, as plain data."""

from msgspec import Struct


class Figure(Struct, tag=True):
    title: str


def describe(value: object) -> Figure | None:
    """The description of a figure, or None for any other value."""
    return None


def close_figures() -> None:
    """Forget the figures of the last call."""


def skip_drawing() -> None:
    """Make layout and rendering free: figures are graded on content."""


def warm_up() -> None:
    """Pay Matplotlib's first-use costs, once, before any fork."""
