"""The primer and the lessons: their examples run, and their figures are true."""

import contextlib
import functools
import importlib
import io
import re
import sys
from decimal import Decimal
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pytest
from helpers import ROOT

from autograder.course.layout import Course

COURSE = Course.open(ROOT)
LESSONS = list(COURSE.config.lessons)
PAGES = ["primer", *LESSONS]
EXAMPLE = re.compile(
    r"^```python\n(.*?)^```$(?:\s*(?:It prints:\s*)?^```text\n(.*?)^```$)?", re.M | re.S
)
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?")
SUM = re.compile(r"(?:\$|= |is |are )([\d(][-+*/(). \d]*[-+*/][-+*/(). \d]*) = (-?\d+(?:\.\d+)?)")
LARGEST_COUNT = 20  # whole numbers up to this number the sections, and are parts of formulas


def text(page):
    return (ROOT / f"assignments/{page}.md").read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^```.*?^```$", "", text(page), flags=re.M | re.S)


def printed_by(function, *arguments):
    plt.switch_backend("agg")
    with contextlib.redirect_stdout(io.StringIO()) as printed, mock.patch.object(plt, "show"):
        function(*arguments)
    plt.close("all")
    return printed.getvalue()


@functools.cache
def story(lesson):
    """What it prints with the reference's functions. Drawing is slow, so plots are only named."""
    if not (ROOT / f"assignments/stories/{lesson}.py").exists():
        return ""
    folders = [str(ROOT / "solutions"), str(ROOT / "assignments")]
    try:
        with mock.patch.object(sys, "path", folders + sys.path):
            importlib.import_module("stories").save = lambda figure, name: print(f"{name}.png")
            tell = importlib.import_module(f"stories.{lesson}").tell.__wrapped__  # errors show
            return printed_by(tell, importlib.import_module(lesson))
    finally:  # students' files have the same names
        for name in [n for n in sys.modules if n.split(".")[0] in ("stories", *LESSONS)]:
            del sys.modules[name]


def numbers(words):
    return [Decimal(found.replace(",", "")) for found in NUMBER.findall(words)]


def passages(page):
    """The numbers of each example, and of each part of the story."""
    examples = map("".join, EXAMPLE.findall(text(page)))
    return [numbers(passage) for passage in [*examples, *story(page).split("\n\n")]]


def rounds_to(value, figure):
    return abs(value - figure) <= Decimal("0.5").scaleb(figure.as_tuple().exponent)


def holds_in_order(values, figures):
    remaining = iter(values)
    return all(any(rounds_to(value, figure) for value in remaining) for figure in figures)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("page", PAGES)
def test_each_example_prints_what_the_text_shows(page):
    """Each on its own, with only NumPy imported, as the primer promises."""
    examples = EXAMPLE.findall(text(page))
    assert examples and text(page).count("```text") == sum(bool(shown) for _, shown in examples)
    for code, shown in examples:
        assert printed_by(exec, code, {"np": np}) == shown, code


@pytest.mark.parametrize("page", PAGES)
def test_each_figure_comes_from_an_example_or_the_story(page):
    known = [value for passage in passages(page) for value in passage]
    figures = [n for n in numbers(prose(page)) if n.as_tuple().exponent or abs(n) > LARGEST_COUNT]
    assert [figure for figure in figures if not holds_in_order(known, [figure])] == []


@pytest.mark.parametrize("page", PAGES)
def test_each_row_of_figures_is_printed_together(page):
    printed = passages(page)
    for row in re.findall(r"^\|.*", prose(page), re.M):
        figures = numbers(re.sub(r"\$.*?\$|`.*?`", "", row))
        assert any(holds_in_order(passage, figures) for passage in printed), row


@pytest.mark.parametrize("page", PAGES)
def test_the_sums_that_are_worked_by_hand(page):
    plain = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"(\1) / (\2)", prose(page))
    for left, right in SUM.findall(re.sub(r"\\cdot|\N{MULTIPLICATION SIGN}", "*", plain)):
        assert rounds_to(Decimal(eval(left)), Decimal(right)), left


@pytest.mark.parametrize("lesson", LESSONS)
def test_each_picture_is_one_that_the_story_draws(lesson):
    for name in re.findall(r"\]\(figures/(.*?)\)", text(lesson)):
        assert (ROOT / "assignments/figures" / name).is_file() and name in story(lesson)


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_text_places_every_exercise_in_the_stubs_order(lesson):
    placed = re.findall(r"^```sh\npytest assignments -k (\w+)\n```$", text(lesson), re.M)
    assert placed == COURSE.exercises(lesson)


def test_no_example_gives_an_answer_away():
    code = "\n".join(code for page in PAGES for code, _ in EXAMPLE.findall(text(page)))
    for lesson in LESSONS:
        assert not set(re.findall(r"\w+", code)) & set(COURSE.exercises(lesson))
        for region in COURSE.reference_source(lesson).split("### BEGIN SOLUTION")[1:]:
            lines = [line.strip() for line in region.partition("### END")[0].splitlines()]
            assert [line for line in lines if len(line) > 20 and line in code] == []
