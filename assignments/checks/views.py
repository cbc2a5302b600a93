"""What is graded in each figure. A view's keys are the phrases that feedback uses."""

import math
import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from autograder import Figure, Panel, Trace

SUBSCRIPT = re.compile(r"_(\d|\{\d+\})")
POWER_OF_TEN = re.compile(r"(?:([\d.]{1,9}) ?(?:[x*\u00b7\u00d7]|\\times|\\cdot) ?)?10\^[{(]?")
NUMBER = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
COST_WORDS = re.compile(r"cost|loss|error|\bj\b", re.IGNORECASE)
STEP_WORDS = re.compile(r"iter|step|epoch|update", re.IGNORECASE)


def box_plots(figure: Figure, data: pd.DataFrame) -> dict[str, object]:
    panels = [panel for panel in figure.panels if panel.boxes]
    names = list(data.columns)
    return {
        "boxes in each panel": [len(panel.boxes) for panel in panels],
        "quartiles of each box": [[b.q1, b.median, b.q3] for p in panels for b in p.boxes],
        "column named in each title": [
            _column_named(panel.title, names[position:] + names)
            for position, panel in enumerate(panels)
        ],
    }


def scatter_panels(figure: Figure, X: np.ndarray) -> dict[str, object]:
    panels = [panel for panel in figure.panels if panel.points or panel.curves]
    drawn = [_points(panel, len(X)) for panel in panels] + [[], [], []]
    return {
        "number of scatter panels": sum(bool(panel.points) for panel in panels),
        "points of the first panel (raw)": drawn[0],
        "points of the second panel (centred)": drawn[1],
        "points of the third panel (z-scored)": drawn[2],
    }


def cost_curves(figure: Figure, histories: dict[float, np.ndarray]) -> dict[str, object]:
    by_panel = [_data_curves(panel) for panel in figure.panels]
    # The same curves may be shown twice, say on a linear and on a logarithmic axis.
    distinct = {tuple(curve.y): curve for curves in reversed(by_panel) for curve in curves}
    curves = [distinct[costs] for costs in sorted(distinct)]
    return {
        "costs along each curve": [curve.y for curve in curves],
        "curves that share a panel and count iterations": max(
            (sum(map(_counts_steps, curves)) for curves in by_panel), default=0
        ),
        "learning rate in each curve's legend entry": [
            _rates_named(curve.label, histories) for curve in curves
        ],
        "axis labels": _axis_labels(figure),
    }


def _column_named(title: str, names: list[str]) -> str:
    """The first of the names that the title contains, whatever else it says."""
    otherwise = "a title with no column's name" if title.strip() else "no title"
    return next((name for name in names if name.casefold() in title.casefold()), otherwise)


def _points(panel: Panel, count: int) -> list[list[float]]:
    """A panel's data, sorted: the set of the right size if there is one, so extras do no harm."""
    whole = [trace for trace in panel.points if len(trace.x) == count]
    traces = whole or panel.points or panel.curves
    return sorted([x, y] for trace in traces for x, y in zip(trace.x, trace.y, strict=False))


def _data_curves(panel: Panel) -> list[Trace]:
    """A panel's curves, or else its series of points, without guide lines and single marks."""

    def varying(traces: list[Trace]) -> list[Trace]:
        return [t for t in traces if len(t.y) > 2 and len(set(t.x)) > 1 and len(set(t.y)) > 1]

    return varying(panel.curves) or varying(panel.points)


def _counts_steps(curve: Trace) -> bool:
    return any(curve.x == list(range(first, first + len(curve.x))) for first in (0, 1))


def _rates_named(label: str, rates: Collection[float]) -> str:
    if not label:
        return "no legend entry"
    text = POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e", SUBSCRIPT.sub(" ", label))
    numbers = [float(number) for number in NUMBER.findall(text.replace("\N{MINUS SIGN}", "-"))]
    named = [str(rate) for rate in rates if any(math.isclose(rate, n) for n in numbers)]
    return " and ".join(named) or "an entry with none of the rates"


def _axis_labels(figure: Figure) -> str:
    labelled: list[Figure | Panel] = [figure, *figure.panels]
    x_label = " ".join(part.x_label for part in labelled).strip()
    y_label = " ".join(part.y_label for part in labelled).strip()
    if not (x_label and y_label):
        return "horizontal only" if x_label else "vertical only" if y_label else "none"
    swapped = STEP_WORDS.search(y_label) and not STEP_WORDS.search(x_label)
    return "swapped" if swapped and COST_WORDS.search(x_label) else "both"
