"""What a Matplotlib figure contains, as plain data.

Matplotlib is slow to import, so nothing here imports it first: a value can only be a figure if
it is loaded already.
"""

from __future__ import annotations

import sys
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.legend import Legend


class Trace(Struct):
    """One curve or set of points, in data coordinates, with what a legend says of it."""

    x: list[float]
    y: list[float]
    label: str = ""


class Box(Struct):
    """One box of a box plot, upright or not. `low` and `high` are where its whiskers end."""

    low: float
    q1: float
    median: float
    q3: float
    high: float


class Panel(Struct):
    """One visible Axes.

    `tick_labels` holds only those that were set, such as a box's name. The lines that make up a
    box are among the `curves`, and its outliers among the `points`.
    """

    title: str = ""
    x_label: str = ""
    y_label: str = ""
    tick_labels: list[str] = []
    legend: list[str] = []
    curves: list[Trace] = []
    points: list[Trace] = []
    boxes: list[Box] = []


class Figure(Struct, tag=True):
    """A figure's own texts, and its panels in reading order, without colour bars."""

    title: str = ""
    x_label: str = ""
    y_label: str = ""
    legend: list[str] = []
    panels: list[Panel] = []


def describe(value: object) -> Figure | None:
    """The description of a figure, or None for any other value."""
    if "matplotlib.figure" not in sys.modules:
        return None
    try:
        figure = figure_of(value)
        return None if figure is None else _describe_figure(figure)
    except Exception:  # Any part of a figure can be replaced by its owner, and so can fail.
        return None


def figure_of(value: Any) -> Any:
    """An Axes, a sequence of them, a (figure, axes) pair and pyplot stand for their figure."""
    if value is sys.modules.get("matplotlib.pyplot", NotImplemented):
        return value.gcf()
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.dtype(object):
        value = next(iter(value.flat if isinstance(value, np.ndarray) else value), None)
    if isinstance(value, sys.modules["matplotlib.axes"].Axes):
        value = value.figure
    # A subfigure's `figure` is the whole figure, and a whole figure's is itself.
    return value.figure if isinstance(value, sys.modules["matplotlib.figure"].FigureBase) else None


def _describe_figure(figure: Any) -> Figure:
    shown = [axes for axes in figure.axes if axes.get_visible() and not hasattr(axes, "_colorbar")]
    shown.sort(key=_reading_order)
    # A legend anywhere in the figure explains every panel, but a panel's own comes first.
    legends = [*figure.legends, *(axes.get_legend() for axes in shown)]
    return Figure(
        title=figure.get_suptitle(),
        x_label=figure.get_supxlabel(),
        y_label=figure.get_supylabel(),
        legend=[text for _, text in _entries(figure.legends)],
        panels=[_describe_panel(axes, legends) for axes in shown],
    )


def _reading_order(axes: Axes) -> tuple[float, float]:
    place = axes.get_position(original=True)
    return -round(place.y1, 3), place.x0


def _describe_panel(axes: Axes, legends: list[Legend | None]) -> Panel:
    from matplotlib.collections import PathCollection

    # Guides such as axhline's are placed in other coordinates than the data's.
    lines = [a for a in axes.lines if a.get_visible() and a.get_transform() == axes.transData]
    titles = (axes.get_title("left"), axes.get_title("center"), axes.get_title("right"))
    panel = Panel(
        title=" ".join(filter(None, titles)),
        x_label=axes.get_xlabel(),
        y_label=axes.get_ylabel(),
        tick_labels=_fixed_tick_labels(axes.xaxis) + _fixed_tick_labels(axes.yaxis),
        legend=[text for _, text in _entries([axes.get_legend()])],
        boxes=_boxes(lines),
    )
    entries = _entries([axes.get_legend(), *legends])
    for line in lines:
        joined = line.get_linestyle() != "None" and line.get_linewidth() > 0
        (panel.curves if joined else panel.points).append(_trace(line, line.get_xydata(), entries))
    for dots in axes.collections:
        if isinstance(dots, PathCollection) and dots.get_visible():
            panel.points.append(_trace(dots, dots.get_offsets(), entries))
    return panel


def _fixed_tick_labels(axis: Axis) -> list[str]:
    places = getattr(axis.get_major_locator(), "locs", ())
    labels = axis.get_major_formatter().format_ticks(list(places)) if len(places) else []
    return [str(label) for label in labels]


def _entries(legends: list[Legend | None]) -> list[tuple[str, str]]:
    """The colour and the text of each entry of the visible legends."""
    return [
        (_colour(handle), text.get_text())
        for legend in dict.fromkeys(legends)
        if legend and legend.get_visible()
        for handle, text in zip(filter(None, legend.legend_handles), legend.texts, strict=False)
    ]


def _colour(artist: Any) -> str:
    """What a reader matches between a drawn thing and its sample in a legend."""
    from matplotlib.colors import to_hex, to_rgba_array

    colours = to_rgba_array((getattr(artist, "get_color", None) or artist.get_facecolor)())
    return to_hex(colours[0]) if len(colours) else ""


def _trace(artist: Any, xy: Any, entries: list[tuple[str, str]]) -> Trace:
    """Describe an artist, using up the first legend entry in its colour (its own, if there)."""
    colour = _colour(artist) if entries else ""
    alike = [entry for entry in entries if entry[0] == colour]
    alike.sort(key=lambda entry: entry[1] != artist.get_label())
    if alike:
        entries.remove(alike[0])
    x, y = np.ma.filled(np.ma.asarray(xy, dtype=float), np.nan).T.tolist()
    return Trace(x, y, alike[0][1] if alike else "")


def _boxes(lines: list[Any]) -> list[Box]:
    """The boxes that these lines draw: Matplotlib keeps no other record of a box plot."""
    strokes = [xy for line in lines if len(xy := line.get_xydata()) == 2]
    found = (
        _upright_box([xy[:, ::turn].tolist() for xy in strokes[start : start + 5]])
        for start in range(len(strokes) - 2)
        for turn in (1, -1)
    )
    return [box for box in found if box]


def _upright_box(strokes: list[list[list[float]]]) -> Box | None:
    """The box, if these strokes begin with its two whiskers, perhaps two caps, and its median."""
    ((place, q1), (x1, low)), ((x2, q3), (x3, high)), *rest = strokes
    bars = list(takewhile(lambda s: s[0][0] < place < s[1][0] and s[0][1] == s[1][1], rest))
    if not (bars and place == x1 == x2 == x3):
        return None
    median = bars[2 if len(bars) == 3 else 0][0][1]
    return Box(low, q1, median, q3, high)
