"""Patches that stop Matplotlib paying for pixels which nobody will see.

A plotting call still checks its data and builds its artists. The patches last as long as the
process does.
"""

import functools
import importlib
from collections.abc import Callable
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.artist import Artist, ArtistInspector
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

SKIPPED: dict[object, list[str]] = {
    matplotlib: ["use"],  # Code written for a window toolkit needs none here.
    plt: ["show", "pause"],
    Figure: ["draw_without_rendering", "savefig", "show", "tight_layout", "waitforbuttonpress"],
    FigureCanvasAgg: ["draw", "print_figure"],
    Artist: ["pchanged", "set_clip_path"],
    Axis: ["set_clip_path"],
}


def skip_rendering() -> None:
    """Do no layout, clipping, drawing, saving or waiting, and keep no track of what to redraw."""
    plt.switch_backend("agg")
    for owner, names in SKIPPED.items():
        for name in names:
            setattr(owner, name, _do_nothing(getattr(owner, name)))
    Artist.stale = True  # type: ignore[assignment,method-assign]


def defer_ticks() -> None:
    """Build no tick merely to style it: one built later takes the style from its axis."""
    set_tick_params = Axis.set_tick_params

    @functools.wraps(set_tick_params)
    def style_built_ticks(axis: Axis, *args: Any, **kwargs: Any) -> None:
        # Each list builds its first tick when read, unless the axis has a list of that name.
        unbuilt = {"majorTicks", "minorTicks"} - vars(axis).keys()
        vars(axis).update({name: [] for name in unbuilt})
        try:
            set_tick_params(axis, *args, **kwargs)
        finally:
            for name in unbuilt:
                vars(axis).pop(name, None)

    Axis.set_tick_params = style_built_ticks  # type: ignore[assignment,method-assign]


def skip_tick_styling() -> None:
    """pandas builds every tick label in order to rotate and size it, on every plot."""
    plotting = importlib.import_module("pandas.plotting._matplotlib.core")
    plotting.MPLPlot._apply_axis_properties = staticmethod(lambda *args, **kwargs: None)


def read_settings_directly() -> None:
    """Read rcParams as the dict it is. Its own lookup chooses a backend, and ours is chosen."""
    if issubclass(matplotlib.RcParams, dict):
        matplotlib.RcParams.__getitem__ = dict.__getitem__  # type: ignore[method-assign]


def narrow_box_settings() -> None:
    """Each box plot searches all of rcParams six times: give it only those about box plots."""
    bxp, settings = Axes.bxp, matplotlib.rcParams
    names = [name for name in settings if name.startswith("boxplot.")]

    @functools.wraps(bxp)
    def draw_boxes(*args: Any, **kwargs: Any) -> Any:
        vars(settings)["items"] = [(name, settings[name]) for name in names].copy
        try:
            return bxp(*args, **kwargs)
        finally:
            vars(settings).pop("items", None)

    Axes.bxp = draw_boxes  # type: ignore[method-assign]


def remember_aliases() -> None:
    """List a class's property aliases once, not on every `setp`, which pandas calls a lot."""
    get_aliases = ArtistInspector.get_aliases
    known: dict[type, dict[str, set[str]]] = {}

    def get_known_aliases(self: ArtistInspector) -> dict[str, set[str]]:
        if self.o not in known:
            known[self.o] = get_aliases(self)
        return known[self.o]

    ArtistInspector.get_aliases = get_known_aliases  # type: ignore[method-assign]


def _do_nothing(function: Callable[..., object]) -> Callable[..., None]:
    return functools.wraps(function)(lambda *args, **kwargs: None)
