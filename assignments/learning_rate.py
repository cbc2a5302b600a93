"""The learning rate: too small, too large, about right. The lesson is learning_rate.md.

Check your work:  pytest assignments -k learning_rate
See it run:       python assignments/learning_rate.py

Write these yourself: model libraries such as scikit-learn and statsmodels earn no marks here.

Throughout, m is the number of examples (rows) and n the number of columns. A J_history is what
gradient_descent returns: a 1-D array with the cost after each update.
"""

import matplotlib.pyplot as plt
import numpy as np
from linear_regression import gradient_descent
from matplotlib.figure import Figure


def iterations_to_converge(J_history: np.ndarray, epsilon: float) -> int | None:
    """Find where the cost first fell by less than epsilon, or held still.

    Return the first index i, from 1 up, for which

        0 <= J_history[i - 1] - J_history[i] < epsilon

    or None if there is none. So i is the index of the later cost of the pair. A rise never
    counts, however small, and nor does a fall of exactly epsilon.

    J_history is a 1-D array of two or more finite costs, which may be integers. Leave it
    unchanged. epsilon is positive.

    >>> iterations_to_converge(np.array([9.0, 5.0, 4.9, 4.89]), 0.5)  # From index 1 to 2: 0.1.
    2
    >>> print(iterations_to_converge(np.array([9.0, 5.0, 5.1]), 0.5))
    None
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def is_diverging(J_history: np.ndarray) -> bool:
    """Say whether the last cost is above the first, or is not finite (inf or nan).

    What happens on the way does not matter, and ending exactly at the first cost is not
    diverging. Once a cost has overflowed to inf or nan, no later one is finite. Even the first
    may have overflowed.

    J_history is a 1-D array of two or more costs, which may be integers. Leave it unchanged.
    Return True or False.

    >>> is_diverging(np.array([5.0, 7.0, 3.0])), is_diverging(np.array([5.0, 4.0, 6.0]))
    (False, True)
    >>> is_diverging(np.array([5.0, np.inf, np.nan]))
    True
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def sweep_learning_rates(
    X: np.ndarray, y: np.ndarray, alphas: list[float], num_iters: int
) -> dict[float, np.ndarray]:
    """Run gradient_descent once for each alpha, each time from a theta of zeros.

    X is (m, n), for any n, and already has its bias column: use it as it is, without scaling.
    y is (m,), 1-D. Both may hold integers. alphas is a list of different rates, in any order,
    such as the ladder [0.001, 0.003, 0.01, 0.03]. Leave the inputs unchanged.

    Return a dict {alpha: J_history} with every alpha as a key, diverging or not. Each J_history
    holds num_iters costs, one after each update.

    >>> sweep_learning_rates(np.array([[1.0], [1.0]]), np.array([4.0, 4.0]), [0.5, 3.0], 2)
    {0.5: array([2. , 0.5]), 3.0: array([ 32., 128.])}
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def choose_learning_rate(
    X: np.ndarray, y: np.ndarray, alphas: list[float], num_iters: int
) -> float:
    """Of the alphas that do not diverge, pick the one with the lowest final cost.

    The arguments and the runs are those of sweep_learning_rates, and is_diverging says which
    runs diverge. Some may overflow to inf or nan, and one may diverge so slowly that it still
    ends lowest: never choose those. At least one alpha does not diverge, and there are no ties.

    Leave the inputs unchanged. Return the alpha itself.

    >>> choose_learning_rate(np.array([[1.0], [1.0]]), np.array([4.0, 4.0]), [0.1, 0.5, 3.0], 2)
    0.5
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def plot_cost_history(histories: dict[float, np.ndarray]) -> Figure:
    """Draw the cost against the iteration, with one curve for each alpha.

    histories is {alpha: J_history}, as from sweep_learning_rates: any number of rates, with
    finite, positive costs. Leave it unchanged. Return the Figure.

    What is graded:
      - all the curves in one panel, each with all of its costs, as they are, on the vertical
        axis (for a log scale, set the axis's scale rather than take logarithms);
      - the iteration on the horizontal axis, counted from 0 or from 1;
      - a legend that gives each curve's alpha unrounded, such as "alpha = 0.003" or "3e-03";
      - a label on each of the two axes, in any wording.
    A title, colours, markers and guide lines are up to you.

    >>> figure = plot_cost_history({0.1: np.array([9.0, 7.0, 6.0]), 0.3: np.array([6.0, 3.0, 2.0])})
    >>> [text.get_text() for text in figure.axes[0].get_legend().get_texts()]
    ['alpha = 0.1', 'alpha = 0.3']
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


if __name__ == "__main__":
    import sys

    from stories.learning_rate import tell

    tell(sys.modules[__name__])
