"""Right solutions to feature_scaling, in styles other than the reference's."""

import csv
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from feature_scaling import peak_to_peak
from linear_regression import feature_norm
from matplotlib.figure import Figure

from autograder import alternative

Array = np.ndarray


@alternative("load_housing")
def named_afterwards(path: str) -> object:
    data = pd.read_csv(path, header=None)
    data.columns = pd.Index(["size", "bedrooms", "price"])
    return data


@alternative("load_housing")
def loaded_as_floats(path: str) -> object:
    return pd.DataFrame(np.loadtxt(path, delimiter=","), columns=["size", "bedrooms", "price"])


@alternative("load_housing")
def read_with_csv_module(path: str) -> object:
    with Path(path).open(newline="") as file:
        rows = [[int(cell) for cell in row] for row in csv.reader(file)]
    return pd.DataFrame(rows, columns=["size", "bedrooms", "price"])


@alternative("plot_boxplots")
def sideways_notched_patches(data: pd.DataFrame) -> object:
    figure, panels = plt.subplots(data.shape[1], 1)
    for panel, name in zip(panels, data.columns, strict=True):
        data[name].plot.box(ax=panel, vert=False, notch=True, patch_artist=True, showmeans=True)
        panel.set_title(f"Distribution of {name.upper()}", loc="left")
    figure.tight_layout()
    return figure


@alternative("plot_boxplots")
def pandas_box_subplots(data: pd.DataFrame) -> object:
    return data.plot(kind="box", subplots=True, title=list(data.columns))


@alternative("plot_boxplots")
def grid_with_spare_panels(data: pd.DataFrame) -> object:
    figure, panels = plt.subplots(data.shape[1] // 3 + 1, 3)
    for panel, name in zip(panels.flat, data.columns, strict=False):
        data.boxplot(column=name, ax=panel, showfliers=False)
        panel.set_title(name.title())
    panels.flat[-1].set_visible(False)
    return figure


@alternative("plot_boxplots")
def boxes_through_pyplot(data: pd.DataFrame) -> object:
    plt.figure(figsize=(12, 4))
    for position, name in enumerate(data.columns, 1):
        plt.subplot(1, data.shape[1], position)
        plt.boxplot(data[name].to_numpy(), whis=(0, 100), showcaps=False)
        plt.title(f"Box plot: {name}")
    plt.suptitle("The data")
    return plt.gcf()


@alternative("peak_to_peak")
def numpy_ptp(X: Array) -> object:
    return np.ptp(X, axis=0)


@alternative("peak_to_peak")
def ranges_as_list(X: Array) -> object:
    return [max(column) - min(column) for column in X.T]


@alternative("peak_to_peak")
def ranges_as_series(X: Array) -> object:
    return pd.DataFrame(X).max() - pd.DataFrame(X).min()


@alternative("max_scale")
def maxima_as_row(X: Array) -> object:
    maxima = np.abs(X).max(axis=0, keepdims=True)
    return X * (1 / maxima), maxima


@alternative("max_scale")
def max_scale_by_column(X: Array) -> object:
    X_scaled, maxima = X.astype(float), []
    for j in range(X.shape[1]):
        maxima.append(max(X[:, j]))
        X_scaled[:, j] /= maxima[j]
    return [X_scaled, maxima]


@alternative("max_scale")
def max_scale_in_pandas(X: Array) -> object:
    table = pd.DataFrame(X)
    return table / table.max(), table.max()


@alternative("mean_normalize")
def mean_normalize_by_element(X: Array) -> object:
    mu, ranges = [sum(column) / len(column) for column in X.T], peak_to_peak(X)
    return [[(value - mu[j]) / ranges[j] for j, value in enumerate(row)] for row in X], mu, ranges


@alternative("mean_normalize")
def mean_normalize_in_pandas(X: Array) -> object:
    table = pd.DataFrame(X)
    ranges = table.max() - table.min()
    return (table - table.mean()) / ranges, table.mean(), ranges


@alternative("mean_normalize")
def range_of_centred_values(X: Array) -> object:
    mu = X.mean(axis=0, keepdims=True)
    ranges = np.ptp(X - mu, axis=0)
    return (X - mu) / ranges, mu, ranges


@alternative("plot_normalization")
def markers_with_guides(X: Array) -> object:
    centred = X - X.mean(axis=0)
    for position, points in enumerate([X, centred, centred / X.std(axis=0)], 1):
        plt.subplot(3, 1, position)
        plt.plot(*points.mean(axis=0), "r+")
        plt.plot(points[:, 0], points[:, 1], "o")
        plt.axhline(0)
        plt.axvline(0)
    return plt


@alternative("plot_normalization")
def scatter_with_colour_bars(X: Array) -> object:
    figure = Figure(layout="constrained")
    X_norm, mu, _ = feature_norm(X)
    for position, points in enumerate([X, X - mu, X_norm], 1):
        panel = figure.add_subplot(1, 3, position)
        figure.colorbar(panel.scatter(points[:, 0], points[:, 1], c=X[:, 0]))
    return figure


@alternative("plot_normalization")
def scatter_in_pandas(X: Array) -> object:
    raw = pd.DataFrame(X, columns=["a", "b"])
    stages = [raw, raw - raw.mean(), (raw - raw.mean()) / raw.std(ddof=0)]
    _, panels = plt.subplots(2, 2)
    for panel, table in zip(panels.flat, stages, strict=False):
        table.plot.scatter(x="a", y="b", ax=panel)
    return panels
