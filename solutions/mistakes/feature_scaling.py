"""Known mistakes in feature_scaling. Each docstring is what the student is told."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from feature_scaling import peak_to_peak
from linear_regression import feature_norm
from matplotlib.figure import Figure

from autograder import mistake

Array = np.ndarray


def _read(path: str, **options: Any) -> Any:
    return pd.read_csv(path, **{"names": ["size", "bedrooms", "price"], **options})


def _boxes(contents: list[Any], titles: Iterable[str]) -> Figure:
    figure, panels = plt.subplots(1, len(contents), squeeze=False)
    for panel, content, title in zip(panels.flat, contents, titles, strict=False):
        panel.boxplot(content)
        panel.set_title(title)
    return figure


def _columns(data: pd.DataFrame) -> list[Array]:
    return list(data.to_numpy().T)


def _scatters(*stages: Array) -> Figure:
    figure, panels = plt.subplots(1, len(stages), squeeze=False)
    for panel, points in zip(panels.flat, stages, strict=True):
        panel.scatter(points[:, 0], points[:, 1])
    return figure


def _stages(X: Array) -> tuple[Array, Array, Array]:
    return X, X - X.mean(axis=0), feature_norm(X)[0]


@mistake("load_housing")
def first_house_lost(path: str) -> object:
    """Your code reads the file's first line as a header, so the first house is lost. It should read
    that line as data, because the file has no header.
    """
    return _read(path, header=0)


@mistake("load_housing")
def first_house_as_column_names(path: str) -> object:
    """Your code uses the first house's numbers as the column names. It should read that line as
    data, and name the columns "size", "bedrooms" and "price".
    """
    return pd.read_csv(path)


@mistake("load_housing")
def columns_not_named(path: str) -> object:
    """Your code leaves the columns named 0, 1 and 2. It should name them "size", "bedrooms" and
    "price".
    """
    return pd.read_csv(path, header=None)


@mistake("load_housing")
def path_ignored(path: str) -> object:
    """Your code always reads the file of 47 Portland houses. It should read the file given by the
    argument path.
    """
    # A submission finds the data in its working folder; this file finds it in the course.
    file = Path("datasets/ex1data2.txt")
    return _read(str(file if file.exists() else Path(__file__).parents[2] / file))


@mistake("load_housing", contract=True)
def column_names_capitalised(path: str) -> object:
    """Your code starts the column names with capital letters. They should be in lower case: "size",
    "bedrooms" and "price".
    """
    return _read(path, names=["Size", "Bedrooms", "Price"])


@mistake("load_housing", contract=True)
def bedroom_in_the_singular(path: str) -> object:
    """Your code names the second column "bedroom". It should be "bedrooms", with an s."""
    return _read(path, names=["size", "bedroom", "price"])


@mistake("load_housing", contract=True)
def array_for_dataframe(path: str) -> object:
    """Your code returns the right numbers as plain rows, with no column names. It should return a
    DataFrame with the three named columns.
    """
    return tuple(np.loadtxt(path, delimiter=","))


@mistake("plot_boxplots")
def titles_without_names(data: pd.DataFrame) -> object:
    """Your code gives the panels titles that lack their columns' names, as when a string with
    braces has no f in front. Each title should contain its column's name.
    """
    return _boxes(_columns(data), ["Box plot of {column}"] * data.shape[1])


@mistake("plot_boxplots")
def only_last_panel_titled(data: pd.DataFrame) -> object:
    """Your code gives a title to the last panel only, as happens with plt.title, which reaches only
    the current panel. It should set a title on each panel.
    """
    return _boxes(_columns(data), [""] * (data.shape[1] - 1) + [data.columns[-1]])


@mistake("plot_boxplots")
def boxes_pile_up_in_one_panel(data: pd.DataFrame) -> object:
    """Your code draws all the boxes in one panel, as happens with plt.boxplot, which reaches only
    the current panel. It should draw each column's box in a panel (an Axes) of its own.
    """
    return _boxes([data.to_numpy()], data.columns[-1:])


@mistake("plot_boxplots")
def housing_columns_assumed(data: pd.DataFrame) -> object:
    """Your code always draws the columns size, bedrooms and price. It should draw whichever columns
    data has.
    """
    names = ["size", "bedrooms", "price"]
    return _boxes([data[name] for name in names], names)


@mistake("plot_boxplots")
def only_last_box(data: pd.DataFrame) -> object:
    """Your code returns a figure that shows only the last column. It should make one figure before
    the loop, and draw every column in it.
    """
    return _boxes(_columns(data)[-1:], data.columns[-1:])


@mistake("plot_boxplots")
def boxes_of_scaled_values(data: pd.DataFrame) -> object:
    """Your code draws boxes of z-scored values. It should draw the values as they are, so that
    their different scales show.
    """
    return _boxes(list(feature_norm(data.to_numpy())[0].T), data.columns)


@mistake("plot_boxplots")
def no_boxes_in_figure(data: pd.DataFrame) -> object:
    """Your code returns a figure with no box plot in it. It should draw the box plots, and return
    the same figure that it drew them on.
    """
    return plt.figure()


@mistake("peak_to_peak")
def range_of_whole_table(X: Array) -> object:
    """Your code returns one number, the range of the whole of X. It should return one range for
    each column, by working along an axis.
    """
    return X.max() - X.min()


@mistake("peak_to_peak")
def removed_ptp_method(X: Array) -> object:
    """Your code calls ptp as a method of the array, which NumPy 2 has removed. It should use
    NumPy's function of the same name, or work out the ranges itself.
    """
    raise AttributeError("'numpy.ndarray' object has no attribute 'ptp'")  # On any NumPy.


@mistake("peak_to_peak")
def builtin_max_of_table(X: Array) -> object:
    """Your code calls Python's own max or min on the whole table, and they cannot compare rows. It
    should use NumPy's versions, which can work along an axis.
    """
    return max(X) - min(X)


@mistake("peak_to_peak")
def maximum_for_range(X: Array) -> object:
    """Your code returns each column's largest value. It should return the range, which is the
    largest value minus the smallest.
    """
    return X.max(axis=0)


@mistake("peak_to_peak")
def last_row_minus_first(X: Array) -> object:
    """Your code subtracts the first row from the last. It should subtract each column's smallest
    value from its largest, and those can be in any row.
    """
    return X[-1] - X[0]


@mistake("peak_to_peak")
def extremes_start_at_zero(X: Array) -> object:
    """Your code counts 0 as a value of every column, as when a running minimum and maximum start at
    0. They should start from one of the column's own values.
    """
    return X.max(axis=0, initial=0) - X.min(axis=0, initial=0)


@mistake("max_scale")
def one_maximum_for_all(X: Array) -> object:
    """Your code takes maxima as one number, the largest in the whole of X. It should take one
    maximum for each column, by working along an axis.
    """
    return X / X.max(), X.max()


@mistake("max_scale")
def min_max_scaling(X: Array) -> object:
    """Your code subtracts each column's minimum and divides by its range, which is min-max scaling.
    X_scaled should be each column divided by its maximum, with nothing subtracted.
    """
    return (X - X.min(axis=0)) / peak_to_peak(X), X.max(axis=0)


@mistake("max_scale")
def ranges_for_maxima(X: Array) -> object:
    """Your code uses each column's range (largest minus smallest) as maxima. It should use each
    column's largest value.
    """
    return X / peak_to_peak(X), peak_to_peak(X)


@mistake("max_scale")
def unscaled_table_returned(X: Array) -> object:
    """Your code returns X unchanged in place of X_scaled. It should return the result of
    dividing by maxima.
    """
    return X, X.max(axis=0)


@mistake("mean_normalize")
def z_score_for_mean_normalization(X: Array) -> object:
    """Your code uses each column's standard deviation as ranges, which makes X_scaled z-scores. It
    should use each column's range, the largest value minus the smallest.
    """
    return feature_norm(X)


@mistake("mean_normalize")
def mean_without_axis(X: Array) -> object:
    """Your code takes mu as one mean over the whole of X. It should take one mean for each column,
    by working along an axis.
    """
    ranges = peak_to_peak(X)
    return (X - X.mean()) / ranges, X.mean(), ranges


@mistake("mean_normalize")
def shifted_by_minimum(X: Array) -> object:
    """Your code subtracts each column's minimum, so X_scaled runs from 0 to 1. It should subtract
    the column's mean, mu.
    """
    ranges = peak_to_peak(X)
    return (X - X.min(axis=0)) / ranges, X.mean(axis=0), ranges


@mistake("mean_normalize")
def maxima_for_ranges(X: Array) -> object:
    """Your code uses each column's largest value as ranges. It should use the largest value minus
    the smallest.
    """
    mu, ranges = X.mean(axis=0), X.max(axis=0)
    return (X - mu) / ranges, mu, ranges


@mistake("mean_normalize")
def divided_by_deviation(X: Array) -> object:
    """Your code divides by each column's standard deviation to make X_scaled. It should divide by
    ranges.
    """
    return feature_norm(X)[0], X.mean(axis=0), peak_to_peak(X)


@mistake("mean_normalize")
def not_centred(X: Array) -> object:
    """Your code divides X by ranges without subtracting mu. It should subtract mu first, so that
    X_scaled is centred on 0.
    """
    ranges = peak_to_peak(X)
    return X / ranges, X.mean(axis=0), ranges


@mistake("mean_normalize")
def not_divided(X: Array) -> object:
    """Your code subtracts mu from X, but never divides by ranges. X_scaled should be divided by
    ranges as well.
    """
    mu = X.mean(axis=0)
    return X - mu, mu, peak_to_peak(X)


@mistake("plot_normalization")
def panels_use_overall_statistics(X: Array) -> object:
    """Your code centres and scales with one mean and one deviation for the whole of X. It should
    use each column's own mean and deviation.
    """
    return _scatters(X, X - X.mean(), (X - X.mean()) / X.std())


@mistake("plot_normalization")
def middle_panel_z_scored(X: Array) -> object:
    """Your code draws z-scored points in the second panel, as can happen when the centred array is
    divided in place. That panel should show points that are only centred.
    """
    X_norm = feature_norm(X)[0]
    return _scatters(X, X_norm, X_norm)


@mistake("plot_normalization")
def raw_in_every_panel(X: Array) -> object:
    """Your code draws the raw points in all three panels. The second should show the centred
    points, and the third the z-scored points.
    """
    return _scatters(X, X, X)


@mistake("plot_normalization")
def last_panel_not_centred(X: Array) -> object:
    """In the third panel, your code divides the raw values by the standard deviation. It should
    subtract each column's mean before dividing.
    """
    return _scatters(*_stages(X)[:2], X / X.std(axis=0))


@mistake("plot_normalization")
def last_panel_by_range(X: Array) -> object:
    """In the third panel, your code divides by each column's range. It should divide by the
    column's standard deviation.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred / peak_to_peak(X))


@mistake("plot_normalization")
def last_panel_by_sample_deviation(X: Array) -> object:
    """In the third panel, your code uses the sample deviation, which divides by m - 1 and is the
    default in pandas. It should use the population deviation, which divides by m.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred / X.std(axis=0, ddof=1))


@mistake("plot_normalization")
def rows_scattered(X: Array) -> object:
    """Your code plots row 0 against row 1, which gives just two points. It should plot column 0
    against column 1, with one point for each row.
    """
    return _scatters(*(points.T for points in _stages(X)))


@mistake("plot_normalization")
def stages_share_a_panel(X: Array) -> object:
    """Your code draws all three sets of points in one panel, as happens with plt.scatter, which
    reaches only the current panel. It should draw each set in a panel (an Axes) of its own.
    """
    return _scatters(np.vstack(_stages(X)))


@mistake("plot_normalization", contract=True)
def last_two_panels_swapped(X: Array) -> object:
    """Your code puts the z-scored panel before the centred one. The order should be raw, centred,
    z-scored.
    """
    raw, centred, X_norm = _stages(X)
    return _scatters(raw, X_norm, centred)


@mistake("plot_normalization", contract=True)
def scatter_axes_swapped(X: Array) -> object:
    """Your code puts column 1 on the horizontal axis and column 0 on the vertical. Column 0 should
    be horizontal, and column 1 vertical.
    """
    return _scatters(*_stages(X[:, ::-1]))
