import numpy as np
import pandas as pd
import pytest


@pytest.mark.exercise("spread", points=2)
def test_spread(check, rng):
    for size in (2, 9):
        check(rng.normal(size=size))


@pytest.mark.exercise("with_value", points=3)
def test_with_value(check, rng, datasets):
    check(pd.read_csv(datasets / "stock.csv", names=["count", "price"]))
    check(pd.DataFrame({"count": rng.integers(2, 9, 4), "price": rng.uniform(3, 9, 4)}))


@pytest.mark.exercise("tally", points=5)
def test_tally(check, rng):
    for size in (5, 30):
        check(rng.choice(np.array(["nut", "bolt", "nail"]), size).tolist())
