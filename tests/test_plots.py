"""Figures are described by what they contain, whichever call drew it."""

import runpy
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.cbook import boxplot_stats

from autograder.values.figures import Box, Figure, Panel, Trace, describe
from autograder.worker.plots import close_figures

ROOT = Path(__file__).parents[1]
VIEWS = runpy.run_path(str(ROOT / "assignments/checks/views.py"))
SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=40)
SIDEWAYS = (
    {"orientation": "horizontal"} if plt.matplotlib.__version_info__ >= (3, 10) else {"vert": False}
)


@pytest.fixture(autouse=True)
def no_screen():
    plt.switch_backend("agg")
    yield
    close_figures()


def python(code, *arguments, folder=None):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


@SEEDED
@given(
    columns=st.lists(st.lists(st.integers(0, 6), min_size=1, max_size=9), min_size=1, max_size=3),
    options=st.sets(
        st.sampled_from(
            ["patch_artist", "notch", "showmeans", "meanline", "showcaps", "showbox", "showfliers"]
        )
    ),
    sideways=st.booleans(),
)
def test_boxes_are_read_back_in_any_style(columns, options, sideways):
    style = {"showcaps": False, "showbox": False, "showfliers": False}
    plt.boxplot(columns, **style | dict.fromkeys(options, True) | (SIDEWAYS if sideways else {}))
    boxes = describe(plt).panels[0].boxes
    close_figures()
    keys = ["whislo", "q1", "med", "q3", "whishi"]
    assert boxes == [Box(*(stats[key] for key in keys)) for stats in boxplot_stats(columns)]


def test_a_panel_holds_its_texts_curves_and_points():
    figure, axes = plt.subplots()
    axes.plot([1, 2, 3], [4, 5, 6], label="rising")
    axes.plot([7], [8], "o")
    figure.colorbar(axes.scatter([1, 2], [3, 4], c=[5, 6]))
    axes.axhline(5)
    axes.plot([0, 1], [0, 1], visible=False)
    axes.set_title("left", loc="left")
    axes.set(title="middle", xlabel="x", ylabel="y")
    axes.set_xticks([1, 2], ["one", "two"])
    axes.legend()
    figure.suptitle("all")
    curves, points = (
        [Trace([1, 2, 3], [4, 5, 6], "rising")],
        [Trace([7], [8]), Trace([1, 2], [3, 4])],
    )
    panel = Panel("left middle", "x", "y", ["one", "two"], ["rising"], curves, points)
    described = describe(figure)
    assert described == Figure("all", panels=[panel])
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(described), type=Figure) == described


def test_visible_panels_come_in_reading_order():
    for position in (4, 1, 3, 2):
        plt.subplot(2, 2, position, title=str(position), visible=position != 3)
    assert [panel.title for panel in describe(plt).panels] == ["1", "2", "4"]


def test_a_curve_is_labelled_by_what_the_legend_shows():
    first, second, _ = plt.plot([[1, 2, 3], [4, 5, 6]], label=["a", "b", "c"])
    assert [curve.label for curve in describe(plt).panels[0].curves] == ["", "", ""]
    plt.legend([second, first], ["two", "one"])
    assert [curve.label for curve in describe(plt).panels[0].curves] == ["one", "two", ""]


def test_what_stands_for_a_figure():
    figure, axes = plt.subplots(2, 2)
    for value in (plt, axes, axes[0, 0], list(axes[0]), pd.Series(axes[0]), (figure, axes)):
        assert describe(value) == Figure(panels=[Panel()] * 4)
    assert describe(plt.figure().subfigures(1, 2)[0].subplots()) == Figure(panels=[Panel()])


def test_other_values_are_not_figures():
    broken = plt.figure()
    broken.legends = None
    for value in (None, 1.5, "a", [], [[]], {}, np.ones(2), np.array([], object), np, broken):
        assert describe(value) is None


def test_unusual_plots_are_described():
    figure = plt.figure()
    figure.add_subplot(2, 2, 1, projection="3d").scatter([1], [2], [3])
    figure.add_subplot(2, 2, 2, projection="polar").plot([1, 2])
    mixed = figure.add_subplot(2, 2, 3)
    mixed.bar(["a", "b"], [1, 2], label="bars")
    mixed.errorbar([0, 1], [1, 2], 0.5, label="errors")
    mixed.scatter([0, 1], [1, np.nan], facecolors="none", label="hollow")
    mixed.plot([])
    mixed.legend()
    figure.add_subplot(2, 2, 4).imshow(np.eye(2))
    assert sorted(describe(figure).panels[2].legend) == ["bars", "errors", "hollow"]


def test_figures_are_closed():
    plt.figure()
    close_figures()
    assert plt.get_fignums() == []


def test_matplotlib_is_not_imported_for_other_values():
    code = """import sys
from autograder.values.figures import describe
from autograder.worker.plots import close_figures
print(describe([1]), close_figures(), "matplotlib" in sys.modules)"""
    assert python(code).split() == ["None", "None", "False"]


def test_nothing_waits_for_a_window():
    code = """import time
import matplotlib
import matplotlib.pyplot as plt
from autograder.worker.plots import never_wait

never_wait()
time.sleep = None
matplotlib.use("TkAgg")
figure = plt.figure()
plt.pause(0.1), plt.show(), figure.show(), plt.waitforbuttonpress(), plt.ginput()
print(matplotlib.get_backend())"""
    assert python(code).strip() == "agg"


@pytest.mark.parametrize(
    "label",
    [
        "0.01",
        "alpha=0.01",
        "\N{GREEK SMALL LETTER ALPHA} = 1e-2",
        "LR 1.0E\N{MINUS SIGN}02",
        r"$\alpha_1$ = 0.010",
        r"$\alpha_{1} = 10^{-2}$",
        r"$1 \times 10^{-2}$",
        "rate .01, final cost 3.5.",
        "alpha_0.01",
    ],
)
def test_a_rate_is_read_from_any_usual_label(label):
    figure = Figure(panels=[Panel(curves=[Trace([0, 1, 2], [9, 8, 7], label)])])
    seen = VIEWS["cost_curves"](figure, {1.0: [], 0.1: [], 0.01: [9, 8, 7]})
    assert seen["the legend"] == "each curve's alpha"


TRACES = st.lists(st.builds(Trace, st.lists(st.floats()), st.lists(st.floats()), st.text()))


@SEEDED
@given(st.lists(st.builds(Panel, st.text(), curves=TRACES, points=TRACES), max_size=4))
def test_a_view_has_the_same_keys_for_any_description(panels):
    arguments = {
        "box_plots": pd.DataFrame({"a": [1]}),
        "scatter_panels": np.eye(2),
        "cost_curves": {0.1: np.ones(3)},
    }
    for name, argument in arguments.items():
        view = VIEWS[name]
        assert view(Figure(panels=panels), argument).keys() == view(Figure(), argument).keys()
