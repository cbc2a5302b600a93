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
    """Each box is looked for wherever it is, so that one slip spoils one part."""
    names = list(data.columns)
    drawn = [(p, [b.q1, b.median, b.q3]) for p in figure.panels for b in p.boxes]
    parts: dict[str, object] = {}
    places = {}
    for position, name in enumerate(names):
        quartiles = list(np.percentile(data[name], [25, 50, 75]))
        same = [n for n, (_, box) in enumerate(drawn) if _agree(box, quartiles)]
        place = position if position in same or not same else same[0]
        parts[f"the box of {name}"] = drawn[place][1] if place < len(drawn) else []
        if same:
            places[name] = place
    titles = [_title(drawn[place][0].title, name, names) for name, place in places.items()]
    is_in_order = list(places.values()) == sorted(places.values()) and len(drawn) <= len(names)
    return parts | {
        "boxes in a panel": max((len(panel.boxes) for panel in figure.panels), default=0),
        "the panels": "one per column, in order" if is_in_order else "too many, or out of order",
        "the titles": ", or ".join(sorted(set(titles))) or "none to check",
    }


def scatter_panels(figure: Figure, X: np.ndarray) -> dict[str, object]:
    panels = [panel for panel in figure.panels if panel.points or panel.curves]
    drawn = [_points(panel, len(X)) for panel in panels] + [[], [], []]
    return {
        "number of scatter panels": sum(bool(panel.points) for panel in panels),
        "the points of the first panel (raw)": drawn[0],
        "the points of the second panel (centred)": drawn[1],
        "the points of the third panel (z-scored)": drawn[2],
    }


def cost_curves(figure: Figure, histories: dict[float, np.ndarray]) -> dict[str, object]:
    """The panel with the most of the curves counts. Others, such as a zoom, do no harm."""

    def holds(curves: list[Trace]) -> int:
        return sum(any(_agree(c.y, list(J)) for c in curves) for J in histories.values())

    by_panel = sorted(map(_data_curves, figure.panels), key=holds, reverse=True)
    curves = [curve for panel in by_panel for curve in panel]
    found = {}
    for rate, costs in histories.items():
        same = [curve for curve in curves if _agree(curve.y, list(costs))]
        labelled = [c for c in same or curves if _rates_named(c.label, histories) == [rate]]
        if labelled or same:
            found[rate] = (labelled or same)[0]
    if not found:  # then their layout can still be judged
        found = dict(zip(histories, curves, strict=False))
    named = {rate: _rates_named(curve.label, histories) for rate, curve in found.items()}
    said = [" and ".join(map(str, rates)) or "none of the rates" for rates in named.values()]
    legend = (
        f"gives {', '.join(dict.fromkeys(said))}"
        if any(c.label for c in found.values())
        else "missing"
    )
    if found and all(rates == [rate] for rate, rates in named.items()):
        legend = "each curve's alpha"
    shares = all(any(curve.y == other.y for other in by_panel[0]) for curve in found.values())
    counts = all(map(_counts_steps, found.values()))
    return {
        **{f"the curve for alpha = {r}": found[r].y if r in found else [] for r in histories},
        "the curves": "in one panel" if shares else "in several panels",
        "the horizontal axis": "the iteration" if counts else "something else",
        "the legend": legend,
        "axis labels": _axis_labels(figure),
    }


def _agree(drawn: list[float], wanted: list[float]) -> bool:
    pairs = zip(drawn, wanted, strict=False)
    return len(drawn) == len(wanted) and all(math.isclose(*pair, rel_tol=1e-6) for pair in pairs)


def _title(title: str, name: str, names: list[str]) -> str:
    if name.casefold() in title.casefold():
        return "with the column's name"
    if any(other.casefold() in title.casefold() for other in names):
        return "with another column's name"
    return "without the column's name" if title.strip() else "missing"


def _points(panel: Panel, count: int) -> list[list[float]]:
    """A panel's data, sorted: the set of the right size if there is one, so extras do no harm."""
    whole = [trace for trace in panel.points if len(trace.x) == count]
    traces = whole or panel.points or panel.curves
    points = sorted([x, y] for trace in traces for x, y in zip(trace.x, trace.y, strict=False))
    if len(points) == count + 1:  # drawn one at a time, with a mark at their centre
        with np.errstate(all="ignore"):
            gaps = np.abs(points - np.mean(points, axis=0)) / np.ptp(points, axis=0)
        if gaps.max(axis=1).min() < 1e-9:
            del points[gaps.max(axis=1).argmin()]
    return points


def _data_curves(panel: Panel) -> list[Trace]:
    """A panel's curves, or else its series of points, without guide lines and single marks."""

    def varying(traces: list[Trace]) -> list[Trace]:
        return [t for t in traces if len(t.y) > 2 and len(set(t.x)) > 1 and len(set(t.y)) > 1]

    return varying(panel.curves) or varying(panel.points)


def _counts_steps(curve: Trace) -> bool:
    return any(curve.x == list(range(first, first + len(curve.x))) for first in (0, 1))


def _rates_named(label: str, rates: Collection[float]) -> list[float]:
    text = POWER_OF_TEN.sub(lambda power: f"{power[1] or 1}e", SUBSCRIPT.sub(" ", label))
    numbers = [float(number) for number in NUMBER.findall(text.replace("\N{MINUS SIGN}", "-"))]
    return [rate for rate in rates if any(math.isclose(rate, n) for n in numbers)]


def _axis_labels(figure: Figure) -> str:
    labelled: list[Figure | Panel] = [figure, *figure.panels]
    x_label = " ".join(part.x_label for part in labelled).strip()
    y_label = " ".join(part.y_label for part in labelled).strip()
    if not (x_label and y_label):
        return "horizontal only" if x_label else "vertical only" if y_label else "none"
    swapped = STEP_WORDS.search(y_label) and not STEP_WORDS.search(x_label)
    return "swapped" if swapped and COST_WORDS.search(x_label) else "both"
