import numpy as np
import pandas as pd


def spread(x):
    return float(x.min()), float(x.max())


def with_value(stock):
    return stock.assign(value=stock["count"] + stock["price"])


def tally(words):
    return {word: words.count(word) for word in words}
