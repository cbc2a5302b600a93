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
    """Your table lacks the first house: its line was read as a header. Tell pandas that the file
    has none.
    """
    return _read(path, header=0)


@mistake("load_housing")
def first_house_as_column_names(path: str) -> object:
    """The first house's numbers have become your column names. The file has no header line, so say
    so, and give the names yourself.
    """
    return pd.read_csv(path)


@mistake("load_housing")
def columns_not_named(path: str) -> object:
    """Your rows are right, but the columns are called 0, 1 and 2. Give them the three names."""
    return pd.read_csv(path, header=None)


@mistake("load_housing", contract=True)
def column_names_capitalised(path: str) -> object:
    """Your rows are right, but the column names start with capitals. Names are case-sensitive: use
    lower case.
    """
    return _read(path, names=["Size", "Bedrooms", "Price"])


@mistake("load_housing", contract=True)
def bedroom_in_the_singular(path: str) -> object:
    """Your rows are right, but the second column is called "bedroom". Its name ends in an s."""
    return _read(path, names=["size", "bedroom", "price"])


@mistake("load_housing")
def feature_names_swapped(path: str) -> object:
    """The sizes are in your bedrooms column, and the bedrooms in your size column. Names are given
    out in the file's order.
    """
    return _read(path, names=["bedrooms", "size", "price"])


@mistake("load_housing")
def price_named_second(path: str) -> object:
    """The prices are in your bedrooms column, and the bedrooms in your price column. Names are
    given out in the file's order.
    """
    return _read(path, names=["size", "price", "bedrooms"])


@mistake("load_housing")
def price_named_first(path: str) -> object:
    """The sizes are in your price column. Names are given out in the file's order, and the price
    comes last.
    """
    return _read(path, names=["price", "size", "bedrooms"])


@mistake("load_housing")
def path_ignored(path: str) -> object:
    """You return the 47 Portland houses whatever file you are given. Read the file at path, not one
    whose name is written into your code.
    """
    # A submission finds the data in its working folder; this file finds it in the course.
    file = Path("datasets/ex1data2.txt")
    return _read(str(file if file.exists() else Path(__file__).parents[2] / file))


@mistake("load_housing")
def size_as_index(path: str) -> object:
    """Your table has no size column: the sizes have become its index. Keep all three as ordinary
    columns.
    """
    return _read(path, index_col=0)


@mistake("load_housing")
def not_split_at_commas(path: str) -> object:
    """Each whole line has landed in your size column. The numbers are separated by commas, not by
    spaces or tabs.
    """
    return _read(path, sep=" ")


@mistake("load_housing")
def only_the_head(path: str) -> object:
    """You return only the first five houses. head() is for a quick look: return the whole table."""
    return _read(path).head()


@mistake("load_housing", contract=True)
def array_for_dataframe(path: str) -> object:
    """Your numbers are right, but they are plain rows, with no column names. Return a DataFrame."""
    return tuple(np.loadtxt(path, delimiter=","))


@mistake("plot_boxplots")
def boxes_untitled(data: pd.DataFrame) -> object:
    """Your boxes are right, but the panels have no titles. Give each panel its own; a tick label,
    an axis label or a title over the whole figure is not one.
    """
    return _boxes(_columns(data), [""] * data.shape[1])


@mistake("plot_boxplots")
def titles_without_names(data: pd.DataFrame) -> object:
    """Your boxes are right, but no title contains its column's name. Build each title from the
    name; if it is in braces, the string needs an f in front.
    """
    return _boxes(_columns(data), ["Box plot of {column}"] * data.shape[1])


@mistake("plot_boxplots")
def only_last_panel_titled(data: pd.DataFrame) -> object:
    """Only your last panel has a title. Set one on each panel, inside the loop: plt.title reaches
    only the current panel.
    """
    return _boxes(_columns(data), [""] * (data.shape[1] - 1) + [data.columns[-1]])


@mistake("plot_boxplots")
def boxes_share_a_panel(data: pd.DataFrame) -> object:
    """All your boxes are in one untitled panel, where the largest column flattens the others. Give
    each column a titled panel of its own.
    """
    return _boxes([data.to_numpy()], [""])


@mistake("plot_boxplots")
def boxes_share_a_titled_panel(data: pd.DataFrame) -> object:
    """All your boxes are in one panel, under one title, where the largest column flattens the
    others. Give each column a panel of its own.
    """
    return _boxes([data.to_numpy()], ["Box plots"])


@mistake("plot_boxplots")
def boxes_pile_up_in_one_panel(data: pd.DataFrame) -> object:
    """All your boxes land in one panel, which is titled after the last column. Draw each on its own
    Axes: plt.boxplot reaches only the current one.
    """
    return _boxes([data.to_numpy()], data.columns[-1:])


@mistake("plot_boxplots")
def whole_table_in_each_panel(data: pd.DataFrame) -> object:
    """Each of your panels shows every column. Pass each panel just its own column."""
    return _boxes([data.to_numpy()] * data.shape[1], data.columns)


@mistake("plot_boxplots")
def first_column_in_each_panel(data: pd.DataFrame) -> object:
    """Each of your panels shows the first column's values. The column has to change
    with the panel.
    """
    return _boxes(_columns(data)[:1] * data.shape[1], data.columns)


@mistake("plot_boxplots")
def rows_for_columns(data: pd.DataFrame) -> object:
    """Your boxes summarise rows, not columns. Check which way you index the table."""
    return _boxes(list(data.to_numpy()[: data.shape[1]]), data.columns)


@mistake("plot_boxplots")
def only_first_box(data: pd.DataFrame) -> object:
    """Your figure shows only the first column. Is your return inside the loop?"""
    return _boxes(_columns(data)[:1], data.columns)


@mistake("plot_boxplots")
def only_last_box(data: pd.DataFrame) -> object:
    """Your figure shows only the last column. Make one figure, before the loop, and draw every
    column inside the loop.
    """
    return _boxes(_columns(data)[-1:], data.columns[-1:])


@mistake("plot_boxplots")
def last_box_missing(data: pd.DataFrame) -> object:
    """Your figure lacks the last column. Draw one panel for every column of data, however many
    there are.
    """
    return _boxes(_columns(data)[:-1], data.columns)


@mistake("plot_boxplots")
def first_box_missing(data: pd.DataFrame) -> object:
    """Your figure lacks the first column. Columns count from 0."""
    return _boxes(_columns(data)[1:], data.columns[1:])


@mistake("plot_boxplots")
def three_panels_assumed(data: pd.DataFrame) -> object:
    """Your loop runs out of panels after the third. Make as many as data has columns."""
    figure, panels = plt.subplots(1, 3)
    for i, name in enumerate(data.columns):
        panels[i].boxplot(data[name])
    return figure


@mistake("plot_boxplots")
def housing_columns_assumed(data: pd.DataFrame) -> object:
    """You draw size, bedrooms and price, whatever the table holds. Take the names from
    data itself.
    """
    names = ["size", "bedrooms", "price"]
    return _boxes([data[name] for name in names], names)


@mistake("plot_boxplots")
def housing_titles_assumed(data: pd.DataFrame) -> object:
    """Your titles are size, bedrooms and price, whatever the table holds. Take the names from data
    itself.
    """
    return _boxes(_columns(data)[:3], ["size", "bedrooms", "price"])


@mistake("plot_boxplots")
def boxes_of_scaled_values(data: pd.DataFrame) -> object:
    """Your boxes show z-scores. Draw the values as they are: the point is to see their scales."""
    return _boxes(list(feature_norm(data.to_numpy())[0].T), data.columns)


@mistake("plot_boxplots")
def no_boxes_in_figure(data: pd.DataFrame) -> object:
    """The figure you return has no box plot in it. Draw box plots, and return the figure you drew
    them on, not a new one.
    """
    return plt.figure()


@mistake("peak_to_peak")
def range_of_whole_table(X: Array) -> object:
    """You return one number, the range of the whole of X. Each column needs its own: say which axis
    to work along.
    """
    return X.max() - X.min()


@mistake("peak_to_peak")
def range_of_each_row(X: Array) -> object:
    """You return each row's range. A column runs along the other axis."""
    return X.max(axis=1) - X.min(axis=1)


@mistake("peak_to_peak")
def range_backwards(X: Array) -> object:
    """Your ranges are negative: you take the largest value from the smallest."""
    return X.min(axis=0) - X.max(axis=0)


@mistake("peak_to_peak")
def maximum_for_range(X: Array) -> object:
    """You return each column's largest value. The range also depends on the smallest."""
    return X.max(axis=0)


@mistake("peak_to_peak")
def extremes_added(X: Array) -> object:
    """You add each column's largest and smallest values. The range is the distance between them."""
    return X.max(axis=0) + X.min(axis=0)


@mistake("peak_to_peak")
def half_the_range(X: Array) -> object:
    """Your ranges are half the expected values. Peak to peak is the whole way from the smallest
    value to the largest.
    """
    return np.ptp(X, axis=0) / 2


@mistake("peak_to_peak")
def minimum_without_axis(X: Array) -> object:
    """You subtract the smallest value in the whole of X. Each column has its own minimum, so that
    needs an axis too.
    """
    return X.max(axis=0) - X.min()


@mistake("peak_to_peak")
def maximum_without_axis(X: Array) -> object:
    """You start from the largest value in the whole of X. Each column has its own maximum, so that
    needs an axis too.
    """
    return X.max() - X.min(axis=0)


@mistake("peak_to_peak")
def last_row_minus_first(X: Array) -> object:
    """You subtract the first row from the last. The rows are not sorted, so the extremes can be
    anywhere.
    """
    return X[-1] - X[0]


@mistake("peak_to_peak")
def range_of_magnitudes(X: Array) -> object:
    """You measure the range of the absolute values, which is wrong where a column has both signs.
    Keep the signs.
    """
    return np.ptp(np.abs(X), axis=0)


@mistake("peak_to_peak")
def extremes_lose_their_signs(X: Array) -> object:
    """You take the absolute value of each extreme before subtracting, which is wrong for negative
    values. Keep the signs.
    """
    return np.abs(X.max(axis=0)) - np.abs(X.min(axis=0))


@mistake("peak_to_peak")
def extremes_start_at_zero(X: Array) -> object:
    """Your ranges always reach to 0, even in a column that does not. Start a running minimum and
    maximum from the column's own values.
    """
    return X.max(axis=0, initial=0) - X.min(axis=0, initial=0)


@mistake("peak_to_peak")
def maximum_starts_at_zero(X: Array) -> object:
    """You get 0 as the largest value of a column that is all negative. Start a running maximum from
    the column's own values.
    """
    return X.max(axis=0, initial=0) - X.min(axis=0)


@mistake("peak_to_peak")
def maximum_minus_mean(X: Array) -> object:
    """You measure from each column's mean to its largest value. The range starts at the
    smallest.
    """
    return X.max(axis=0) - X.mean(axis=0)


@mistake("peak_to_peak")
def range_of_first_column(X: Array) -> object:
    """You return only the first column's range. Every column needs one; is your return inside the
    loop?
    """
    return np.ptp(X[:, 0])


@mistake("peak_to_peak")
def builtin_max_of_table(X: Array) -> object:
    """Python's own max and min try to compare whole rows, and cannot. Use NumPy's, which take an
    axis.
    """
    return max(X) - min(X)


@mistake("peak_to_peak")
def removed_ptp_method(X: Array) -> object:
    """You call ptp as a method of the array, as older tutorials do. NumPy 2 removed the method
    and kept the function of that name.
    """
    raise AttributeError("'numpy.ndarray' object has no attribute 'ptp'")  # On any NumPy.


@mistake("max_scale")
def one_maximum_for_all(X: Array) -> object:
    """Your maxima is one number, the largest in the whole of X. Each column needs its own: say
    which axis to work along.
    """
    return X / X.max(), X.max()


@mistake("max_scale")
def divided_by_overall_maximum(X: Array) -> object:
    """Your maxima are right, but you divide every column by the largest value in the whole of X.
    Divide each by its own.
    """
    return X / X.max(), X.max(axis=0)


@mistake("max_scale")
def row_maxima(X: Array) -> object:
    """You take each row's maximum. A column runs along the other axis."""
    return X / X.max(axis=1), X.max(axis=1)


@mistake("max_scale")
def rows_scaled(X: Array) -> object:
    """You scale each row by its own maximum. A feature is a column, which runs along the other
    axis.
    """
    return X / X.max(axis=1, keepdims=True), X.max(axis=1)


@mistake("max_scale")
def min_max_scaling(X: Array) -> object:
    """You also subtract each column's minimum and divide by its range, which is min-max scaling.
    This exercise only divides by the maximum.
    """
    return (X - X.min(axis=0)) / peak_to_peak(X), X.max(axis=0)


@mistake("max_scale")
def minimum_subtracted(X: Array) -> object:
    """You subtract each column's minimum before dividing. This scaling does not shift
    the values.
    """
    return (X - X.min(axis=0)) / X.max(axis=0), X.max(axis=0)


@mistake("max_scale")
def mean_subtracted(X: Array) -> object:
    """You subtract each column's mean before dividing. This scaling does not shift the values."""
    return (X - X.mean(axis=0)) / X.max(axis=0), X.max(axis=0)


@mistake("max_scale")
def ranges_for_maxima(X: Array) -> object:
    """You divide by, and return, each column's range. This exercise uses its largest value."""
    return X / peak_to_peak(X), peak_to_peak(X)


@mistake("max_scale")
def divided_by_range(X: Array) -> object:
    """Your maxima are right, but you divide by each column's range instead of by them."""
    return X / peak_to_peak(X), X.max(axis=0)


@mistake("max_scale")
def minima_for_maxima(X: Array) -> object:
    """You use each column's smallest value, so your scaled values are 1 or more. Use
    the largest.
    """
    return X / X.min(axis=0), X.min(axis=0)


@mistake("max_scale")
def floor_division(X: Array) -> object:
    """Your scaled values are all 0 or 1, for floats too. // rounds down, and / does not."""
    return X // X.max(axis=0), X.max(axis=0)


@mistake("max_scale")
def maxima_taken_after_scaling(X: Array) -> object:
    """Your maxima are all 1: they come from the scaled values. Return the ones you divided by."""
    X_scaled = X / X.max(axis=0)
    return X_scaled, X_scaled.max(axis=0)


@mistake("max_scale")
def unscaled_table_returned(X: Array) -> object:
    """Your maxima are right, but you return X unscaled. Return the result of the division."""
    return X, X.max(axis=0)


@mistake("max_scale")
def maxima_not_returned(X: Array) -> object:
    """Your scaled values are right, but you return them alone. Return the maxima too: new rows will
    need them.
    """
    return X / X.max(axis=0)


@mistake("max_scale", contract=True)
def max_scale_truncates(X: Array) -> object:
    """With integer input, your scaled values are cut down to 0 or 1. A copy of an integer array can
    hold only integers: make it float.
    """
    X_scaled = X.copy()
    X_scaled[:] = X / X.max(axis=0)
    return X_scaled, X.max(axis=0)


@mistake("mean_normalize")
def z_score_for_mean_normalization(X: Array) -> object:
    """You divide by, and return, the standard deviation, which gives z-scores. This exercise uses
    the range.
    """
    return feature_norm(X)


@mistake("mean_normalize")
def divided_by_deviation(X: Array) -> object:
    """Your mu and ranges are right, but you divide by the standard deviation instead of by the
    ranges.
    """
    return feature_norm(X)[0], X.mean(axis=0), peak_to_peak(X)


@mistake("mean_normalize")
def maxima_for_ranges(X: Array) -> object:
    """Your ranges are the columns' largest values. The range also depends on the smallest."""
    mu, ranges = X.mean(axis=0), X.max(axis=0)
    return (X - mu) / ranges, mu, ranges


@mistake("mean_normalize")
def divided_by_maximum(X: Array) -> object:
    """Your mu and ranges are right, but you divide by each column's largest value instead of by its
    range.
    """
    mu = X.mean(axis=0)
    return (X - mu) / X.max(axis=0), mu, peak_to_peak(X)


@mistake("mean_normalize")
def not_centred(X: Array) -> object:
    """You divide by the range but never subtract mu, so your columns are not centred on 0."""
    ranges = peak_to_peak(X)
    return X / ranges, X.mean(axis=0), ranges


@mistake("mean_normalize")
def not_divided(X: Array) -> object:
    """You centre the columns but never divide them by their ranges."""
    mu = X.mean(axis=0)
    return X - mu, mu, peak_to_peak(X)


@mistake("mean_normalize")
def only_mean_divided(X: Array) -> object:
    """Only mu is divided by the range: division binds tighter than subtraction. Check your
    brackets.
    """
    mu, ranges = X.mean(axis=0), peak_to_peak(X)
    return X - mu / ranges, mu, ranges


@mistake("mean_normalize")
def range_without_brackets(X: Array) -> object:
    """You divide by the maximum and then subtract the minimum: division binds tighter than
    subtraction. Check your brackets.
    """
    mu = X.mean(axis=0)
    return (X - mu) / X.max(axis=0) - X.min(axis=0), mu, peak_to_peak(X)


@mistake("mean_normalize")
def shifted_by_minimum(X: Array) -> object:
    """You subtract each column's minimum, so your values run from 0 to 1. Centre them on the mean
    instead.
    """
    ranges = peak_to_peak(X)
    return (X - X.min(axis=0)) / ranges, X.mean(axis=0), ranges


@mistake("mean_normalize")
def minima_for_means(X: Array) -> object:
    """Your mu holds each column's minimum, so your values run from 0 to 1. Centre them on the mean
    instead.
    """
    mu, ranges = X.min(axis=0), peak_to_peak(X)
    return (X - mu) / ranges, mu, ranges


@mistake("mean_normalize")
def medians_for_means(X: Array) -> object:
    """Your mu holds each column's median. This exercise uses the mean."""
    mu, ranges = np.median(X, axis=0), peak_to_peak(X)
    return (X - mu) / ranges, mu, ranges


@mistake("mean_normalize")
def mean_and_range_without_axis(X: Array) -> object:
    """Your mu and ranges are single numbers, taken over the whole of X. Each column needs its own:
    say which axis to work along.
    """
    return (X - X.mean()) / np.ptp(X), X.mean(), np.ptp(X)


@mistake("mean_normalize")
def mean_without_axis(X: Array) -> object:
    """Your mu is one number, the mean of the whole of X. Each column needs its own: say which axis
    to work along.
    """
    ranges = peak_to_peak(X)
    return (X - X.mean()) / ranges, X.mean(), ranges


@mistake("mean_normalize")
def range_without_axis(X: Array) -> object:
    """Your ranges is one number, taken over the whole of X. Each column needs its own: say which
    axis to work along.
    """
    mu = X.mean(axis=0)
    return (X - mu) / np.ptp(X), mu, np.ptp(X)


@mistake("mean_normalize")
def row_statistics(X: Array) -> object:
    """You take each row's mean and range. A column runs along the other axis."""
    mu, ranges = X.mean(axis=1), np.ptp(X, axis=1)
    return (X - mu) / ranges, mu, ranges


@mistake("mean_normalize")
def mean_taken_after_centring(X: Array) -> object:
    """Your mu is all zeros: it comes from values that were already centred. Return the means you
    subtracted.
    """
    ranges = peak_to_peak(X)
    return (X - X.mean(axis=0)) / ranges, np.zeros(X.shape[1]), ranges


@mistake("mean_normalize")
def statistics_not_returned(X: Array) -> object:
    """Your scaled values are right, but you return them alone. Return mu and ranges too: new rows
    will need them.
    """
    return (X - X.mean(axis=0)) / peak_to_peak(X)


@mistake("mean_normalize", contract=True)
def mean_normalize_truncates(X: Array) -> object:
    """With integer input, your scaled values are all cut down to 0. A copy of an integer array can
    hold only integers: make it float.
    """
    mu, ranges, X_scaled = X.mean(axis=0), peak_to_peak(X), X.copy()
    X_scaled[:] = (X - mu) / ranges
    return X_scaled, mu, ranges


@mistake("plot_normalization")
def raw_in_every_panel(X: Array) -> object:
    """All three of your panels show the raw points. Check which array each one is given."""
    return _scatters(X, X, X)


@mistake("plot_normalization")
def z_scores_in_every_panel(X: Array) -> object:
    """All three of your panels show the z-scored points. Check which array each one is given, and
    that they are separate arrays.
    """
    return _scatters(*[feature_norm(X)[0]] * 3)


@mistake("plot_normalization")
def middle_panel_raw(X: Array) -> object:
    """Your second panel shows the raw points again. It should show them with each column's mean
    subtracted.
    """
    return _scatters(X, X, feature_norm(X)[0])


@mistake("plot_normalization")
def middle_panel_z_scored(X: Array) -> object:
    """Your second panel is already z-scored. It should be centred only; dividing in place would
    change it too.
    """
    X_norm = feature_norm(X)[0]
    return _scatters(X, X_norm, X_norm)


@mistake("plot_normalization")
def last_panel_only_centred(X: Array) -> object:
    """Your third panel repeats the centred points. They also need dividing by each column's
    standard deviation.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred)


@mistake("plot_normalization")
def last_panel_not_centred(X: Array) -> object:
    """Your third panel divides the raw values by the standard deviation. A z-score subtracts the
    mean first.
    """
    return _scatters(*_stages(X)[:2], X / X.std(axis=0))


@mistake("plot_normalization")
def last_panel_by_range(X: Array) -> object:
    """Your third panel is divided by the range, as in mean_normalize. A z-score divides by the
    standard deviation.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred / peak_to_peak(X))


@mistake("plot_normalization")
def last_panel_by_variance(X: Array) -> object:
    """Your third panel is divided by the variance. A z-score divides by its square root, the
    standard deviation.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred / X.var(axis=0))


@mistake("plot_normalization")
def last_panel_by_sample_deviation(X: Array) -> object:
    """Your third panel is a little too small: it uses the sample deviation (m - 1, the default in
    pandas). Use the population deviation.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred / X.std(axis=0, ddof=1))


@mistake("plot_normalization")
def last_panel_without_brackets(X: Array) -> object:
    """In your third panel only the mean is divided by the standard deviation. Check
    your brackets.
    """
    return _scatters(*_stages(X)[:2], X - X.mean(axis=0) / X.std(axis=0))


@mistake("plot_normalization")
def panels_use_overall_statistics(X: Array) -> object:
    """You centre and scale with one mean and one deviation for the whole of X. Each column needs
    its own: say which axis to work along.
    """
    return _scatters(X, X - X.mean(), (X - X.mean()) / X.std())


@mistake("plot_normalization")
def middle_panel_by_overall_mean(X: Array) -> object:
    """Your second panel subtracts one mean, that of the whole of X. Each column needs its own: say
    which axis to work along.
    """
    return _scatters(X, X - X.mean(), feature_norm(X)[0])


@mistake("plot_normalization")
def last_panel_by_overall_deviation(X: Array) -> object:
    """Your third panel divides by one deviation, that of the whole of X. Each column needs its own:
    say which axis to work along.
    """
    raw, centred, _ = _stages(X)
    return _scatters(raw, centred, centred / X.std())


@mistake("plot_normalization", contract=True)
def last_two_panels_swapped(X: Array) -> object:
    """Your z-scored panel comes before the centred one. The order is raw, centred, z-scored."""
    raw, centred, X_norm = _stages(X)
    return _scatters(raw, X_norm, centred)


@mistake("plot_normalization", contract=True)
def scatter_axes_swapped(X: Array) -> object:
    """Your panels have column 1 on the horizontal axis. Put column 0 there."""
    return _scatters(*_stages(X[:, ::-1]))


@mistake("plot_normalization")
def column_against_itself(X: Array) -> object:
    """You plot column 0 against itself. The vertical axis is for column 1."""
    return _scatters(*_stages(X[:, [0, 0]]))


@mistake("plot_normalization")
def rows_scattered(X: Array) -> object:
    """You plot row 0 against row 1, which gives just two points. X[0] is a row: take columns
    instead.
    """
    return _scatters(*(points.T for points in _stages(X)))


@mistake("plot_normalization")
def centred_panel_missing(X: Array) -> object:
    """Your figure has the raw and the z-scored points, but not the centred ones that go between
    them.
    """
    return _scatters(X, feature_norm(X)[0])


@mistake("plot_normalization")
def z_scored_panel_missing(X: Array) -> object:
    """Your figure has the raw and the centred points, but no third panel with the z-scores."""
    return _scatters(*_stages(X)[:2])


@mistake("plot_normalization")
def only_raw_panel(X: Array) -> object:
    """Your figure shows only the raw points. Is your return inside the loop?"""
    return _scatters(X)


@mistake("plot_normalization")
def only_z_scored_panel(X: Array) -> object:
    """Your figure shows only the z-scored points. Make one figure with three panels, and draw on
    each.
    """
    return _scatters(feature_norm(X)[0])


@mistake("plot_normalization")
def stages_share_a_panel(X: Array) -> object:
    """All three sets of points land in one panel. Draw each on its own Axes: plt.scatter reaches
    only the current one.
    """
    return _scatters(np.vstack(_stages(X)))


@mistake("plot_normalization")
def points_joined(X: Array) -> object:
    """Your points are right, but lines join them, as plot does by default. The rows have no order:
    draw a scatter.
    """
    figure, panels = plt.subplots(1, 3)
    for panel, points in zip(panels, _stages(X), strict=True):
        panel.plot(points[:, 0], points[:, 1])
    return figure


@mistake("plot_normalization")
def no_points_in_figure(X: Array) -> object:
    """The figure you return has no points in it. Draw scatter plots, and return the figure you drew
    them on, not a new one.
    """
    return plt.figure()


@mistake("plot_normalization")
def middle_panel_divided_by_range(X: Array) -> object:
    """Your second panel is divided by each column's range as well. It should only be centred."""
    return _scatters(X, (X - X.mean(axis=0)) / np.ptp(X, axis=0), feature_norm(X)[0])
