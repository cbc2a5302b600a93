"""Visible checks. Each `check(...)` calls your function with those arguments."""

import numpy as np
import pandas as pd
import pytest

from autograder import Check, TextFile
from checks.views import box_plots, scatter_panels


@pytest.mark.exercise("load_housing")
def test_load_housing(check: Check) -> None:
    check(TextFile("houses.txt", "2104,3,399900\n1416,2,232000\n3000,4,539900\n"))
    check(TextFile("more.txt", "900,1,9\n800,2,8\n700,3,7\n600,4,6\n500,5,5\n400,6,4\n"))


@pytest.mark.exercise("plot_boxplots")
def test_plot_boxplots(check: Check) -> None:
    columns = {
        "size": [850, 1400, 1600, 2100, 4400],
        "bedrooms": [1, 3, 2, 4, 5],
        "floors": [1, 1, 2, 2, 3],
        "price": [180, 230, 330, 400, 700],
    }
    check(pd.DataFrame(columns), view=box_plots)


@pytest.mark.exercise("peak_to_peak")
def test_peak_to_peak(check: Check) -> None:
    check(np.array([[2.0, 50.0], [9.0, 20.0], [4.0, 30.0]]))
    check(np.array([[-3, 7, -9], [5, 1, -2], [2, 4, -6]]))
    check(np.array([[1.5], [-2.0], [0.5]]))
    check(np.array([[-1.25e-5], [3.5e-5], [2e-5]]))


@pytest.mark.exercise("max_scale")
def test_max_scale(check: Check) -> None:
    check(np.array([[1.0, 50.0], [4.0, 20.0], [2.0, 10.0]]))
    check(np.array([[1, 8, 3], [2, 4, 10], [5, 6, 4]]))
    check(np.array([[0.5], [2.5], [1.0]]))
    check(np.array([[0.0001], [0.0712345], [0.0003]]))


@pytest.mark.exercise("mean_normalize")
def test_mean_normalize(check: Check) -> None:
    check(np.array([[1.0, 70.0], [6.0, 20.0], [2.0, 30.0]]))
    check(np.array([[-1, 8, 3], [2, 4, 9], [7, 5, 4]]))
    check(np.array([[2.5], [-1.5], [2.0], [1.0]]))
    check(np.array([[-0.0312345], [-0.0002], [0.0001], [-0.0005], [0.03]]))


@pytest.mark.exercise("plot_normalization")
def test_plot_normalization(check: Check) -> None:
    check(np.array([[1.0, 20.0], [2.0, 70.0], [6.0, 30.0]]), view=scatter_panels)
