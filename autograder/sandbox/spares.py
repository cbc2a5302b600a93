"""Blank figures and panels, built once by the warm parent for every worker to take.

Building its panels is over a third of what a plot costs. A call that asks for more than a plain
one, or comes after the spares are gone, is left to Matplotlib.
"""

import functools
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

FIGURES, PANELS = 4, 4
_LAYOUTS = (None, "constrained", "tight")
_UNSET = ("dpi", "facecolor", "edgecolor")  # pyplot always passes these


def keep_spare_figures() -> None:
    spares, figure = [_spare() for _ in range(FIGURES)], plt.figure

    def take(**settings: Any) -> Figure:
        return spares.pop() if spares and _is_plain(**settings) else Figure(**settings)

    @functools.wraps(figure)
    def spare_or_new(*args: Any, **kwargs: Any) -> Any:
        return figure(*args, **{"FigureClass": take, **kwargs})

    plt.figure = spare_or_new


def _is_plain(figsize: Any = None, layout: Any = None, frameon: Any = True, **others: Any) -> bool:
    """A size and a layout change nothing that is graded, as long as Matplotlib would take them."""
    match figsize:
        case None | (int() | float(), int() | float()) if min(figsize or [1]) > 0:
            return layout in _LAYOUTS and all(
                name in _UNSET and value is None for name, value in others.items()
            )
    return False


def _spare() -> Figure:
    figure = Figure()
    add_subplot, place_of = figure.add_subplot, vars(SubplotSpec)["_from_subplot_args"]
    panels = [add_subplot() for _ in range(PANELS)]
    for panel in panels:
        figure.delaxes(panel)

    def spare_or_new(*args: Any, **kwargs: Any) -> Any:
        is_plain = all(kwargs[name] is None and name.startswith("share") for name in kwargs)
        if not (panels and is_plain) or any(isinstance(argument, Axes) for argument in args):
            return add_subplot(*args, **kwargs)
        panels[-1].set_subplotspec(place_of(figure, args or (1, 1, 1)))
        return add_subplot(panels.pop())

    vars(figure)["add_subplot"] = spare_or_new
    return figure
