"""Count the stock."""

import numpy as np
import pandas as pd


def spread(x):
    """Return the smallest and the largest of the 1-D array x.

    >>> spread(np.array([4.0, 1.0, 3.0]))
    (1.0, 4.0)
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def with_value(stock):
    """Return a copy of stock with a last column, value, that is count times price.

    >>> with_value(pd.DataFrame({"count": [2, 1], "price": [1.5, 4.0]}))["value"].tolist()
    [3.0, 4.0]
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError


def tally(words):
    """Return a dict of how often each word occurs.

    >>> tally(["nut", "bolt", "nut"])
    {'nut': 2, 'bolt': 1}
    """
    # TODO: write your code here, in place of the next line.
    raise NotImplementedError
