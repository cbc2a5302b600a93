"""Matplotlib where nobody is at a window. Figures are built, laid out and saved as ever."""

import functools
import io
import sys
from typing import Any

from autograder.values.figures import figure_of

PICTURE_DPI = 80


@functools.cache
def never_wait() -> None:
    """Draw on Agg, and make the calls that would wait or open a window do nothing."""
    import matplotlib
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    plt.switch_backend("agg")
    waiting: dict[object, list[str]] = {
        matplotlib: ["use"],
        plt: ["show", "pause", "switch_backend"],
        Figure: ["show", "waitforbuttonpress", "ginput"],
    }
    for owner, names in waiting.items():
        for name in names:
            setattr(owner, name, functools.wraps(getattr(owner, name))(lambda *_, **__: None))


def open_figures() -> list[Any]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []


def close_figures() -> None:
    """Forget the figures of the last call."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot and pyplot.get_fignums():
        pyplot.close("all")


def picture(value: Any) -> bytes:
    """A PNG of the figure that the value stands for; nothing if it cannot be drawn."""
    png = io.BytesIO()
    try:
        figure_of(value).savefig(png, format="png", dpi=PICTURE_DPI)
    except Exception:  # the marks do not depend on it
        return b""
    return png.getvalue()
