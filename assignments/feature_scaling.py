"""Feature scaling: look at the data, and see why scale matters. The lesson is feature_scaling.md.

Check your work:  pytest assignments -k feature_scaling
See it run:       python assignments/feature_scaling.py

Write these yourself: model libraries such as scikit-learn and statsmodels earn no marks here.

Throughout, m is the number of examples (rows) and n the number of columns.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from linear_regression import feature_norm
from matplotlib.figure import Figure


def load_housing(path: str) -> pd.DataFrame:
    """Read the file at path, which lists houses as datasets/ex1data2.txt does.

    Each line is one house: three whole numbers with commas between them. There is no header
    line, and there may be any number of houses from two up.

    Return a DataFrame with one row per house, in the file's order, and exactly the columns
    "size", "bedrooms" and "price", in that order.

    >>> from io import StringIO  # Stands in for a file.
    >>> load_housing(StringIO("2104,3,399900\\n1416,2,232000\\n"))
       size  bedrooms   price
    0  2104         3  399900
    1  1416         2  232000
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def plot_boxplots(data: pd.DataFrame) -> Figure:
    """Draw a box plot of each column, each in a panel (an Axes) of its own.

    data has two or more numeric columns, with any names. Leave it unchanged. Return the Figure.

    What is graded:
      - one panel per column, in the columns' order (left to right, then top to bottom);
      - in each panel, one box made from all of that column's values, unscaled;
      - on each panel, a title that contains the column's name, in any wording or case.
        A tick label or an axis label is not a title.
    Upright or sideways boxes, colours, outlier marks, axis labels and spare panels are up to you.

    >>> figure = plot_boxplots(pd.DataFrame({"size": [850, 1600, 2100], "floors": [1, 1, 2]}))
    >>> [panel.get_title() for panel in figure.axes]
    ['size', 'floors']
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def peak_to_peak(X: np.ndarray) -> np.ndarray:
    """Measure each column's range.

        ranges[j] = (the largest value in column j) - (the smallest value in column j)

    X is (m, n), for any n from 1 up. It may hold integers and negative values. Leave it
    unchanged. Return an array of shape (n,).

    >>> peak_to_peak(np.array([[1, 50], [4, -10], [2, 20]]))
    array([ 3, 60])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def max_scale(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Divide each column by its largest value, so that it lies between 0 and 1.

        X_scaled[i, j] = X[i, j] / maxima[j]

    X is (m, n), for any n from 1 up, and all its values are positive. It may hold integers.
    Leave it unchanged. Return (X_scaled, maxima), of shapes (m, n) and (n,). X_scaled holds floats.

    >>> X_scaled, maxima = max_scale(np.array([[1, 50], [4, 10]]))
    >>> X_scaled
    array([[0.25, 1.  ],
           [1.  , 0.2 ]])
    >>> maxima
    array([ 4, 50])
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def mean_normalize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Centre each column on 0 and divide it by its range, so that it lies between -1 and 1.

        X_scaled[i, j] = (X[i, j] - mu[j]) / ranges[j]

    mu[j] is the mean of column j, and ranges[j] is its range, as in peak_to_peak.

    X is (m, n), for any n from 1 up, and has no constant column. It may hold integers and
    negative values. Leave it unchanged. Return (X_scaled, mu, ranges), of shapes (m, n), (n,)
    and (n,). X_scaled and mu hold floats.

    >>> X_scaled, mu, ranges = mean_normalize(np.array([[1], [2], [6]]))
    >>> X_scaled
    array([[-0.4],
           [-0.2],
           [ 0.6]])
    >>> mu, ranges
    (array([3.]), array([5]))
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def plot_normalization(X: np.ndarray) -> Figure:
    """Show what z-scoring does to two features, a step at a time, in three scatter panels.

    X is (m, 2) and has no constant column. It may hold integers. Leave it unchanged. Return the
    Figure.

    What is graded: three panels, in this order (left to right, or top to bottom):
      1. raw: X as it is;
      2. centred: each column minus its mean;
      3. z-scored: as feature_norm gives it, with the population standard deviation.
    Each shows one point per row, with column 0 on the horizontal axis and column 1 on the
    vertical, and no line joining the points. Titles and axis labels help, but are up to you.

    >>> figure = plot_normalization(np.array([[1, 10], [3, 50]]))
    >>> figure.axes[1].collections[0].get_offsets().tolist()  # The centred points.
    [[-1.0, -20.0], [1.0, 20.0]]
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


if __name__ == "__main__":
    import sys

    from stories.feature_scaling import tell

    tell(sys.modules[__name__])
