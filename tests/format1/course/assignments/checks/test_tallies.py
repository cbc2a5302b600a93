# Made from the docstrings' examples. Delete this line to edit the file by hand.
import numpy as np
import pandas as pd
import pytest


@pytest.mark.exercise("spread")
def test_spread(check):
    check(np.array([4.0, 1.0, 3.0]))


@pytest.mark.exercise("with_value")
def test_with_value(check):
    check(pd.DataFrame({'count': [2, 1], 'price': [1.5, 4.0]}))


@pytest.mark.exercise("tally")
def test_tally(check):
    check(['nut', 'bolt', 'nut'])
