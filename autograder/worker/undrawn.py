"""Patches that stop Matplotlib paying for pixels which nobody will see.

A plotting call still checks its data and builds its artists. The patches last as long as the
process does.
"""

import functools
from collections.abc import Callable
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.artist import Artist, ArtistInspector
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


def read_settings_directly() -> None:
    """Read rcParams as the dict it is: each box plot would sort all of it, six times.

    Its own lookup is there to choose a backend on first use, and ours is chosen.
    """
    if issubclass(matplotlib.RcParams, dict):
        for name in ("__getitem__", "items"):
            setattr(matplotlib.RcParams, name, getattr(dict, name))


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
