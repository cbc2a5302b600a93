"""The pages' code listings and charts, as markup."""

import html
import math
import re
from collections import Counter
from collections.abc import Collection, Sequence

from markupsafe import Markup

from autograder.gradebook.sheet import figure
from autograder.source.text import Source
from autograder.text import printable, shorten

LONGEST_LISTING, LONGEST_FUNCTION, LONGEST_LINE = 1500, 60, 300
MOST_POINTS = 150
WIDTH, HEIGHT = 440, 270
LEFT, RIGHT, TOP, BOTTOM = 76, 428, 20, 230
_FUNCTION = re.compile(
    r"(def .*\n(?:[ \t]+[^\s\"].*\n)*?\).*\n|def .*\n)"  # a signature of several lines, or of one
    r'([ \t]+r?"""[\s\S]*?""".*\n)?'
    r"((?:\n*[ \t].*\n)*)"
)


def listing(source: Source, marked: Collection[int | None], near: int | None = None) -> Markup:
    """Numbered lines: those that explain line `near`, or else the file up to a readable length."""
    lines = source.text.rstrip("\n").split("\n")
    numbers = _excerpt(lines, near) if near else range(1, min(len(lines), LONGEST_LISTING) + 1)
    text = "\n".join([shorten(lines[number - 1], LONGEST_LINE) for number in numbers])
    cells = dict(source.cells)
    start = max((first for first in cells if first <= min(numbers, default=1)), default=1)
    parts = []
    for number, line in zip(numbers, html.escape(printable(text)).split("\n"), strict=False):
        if number in cells:
            start = number
            parts.append(f"<b>Cell {cells[number]}</b>")
        tag = "mark" if number in marked else "span"
        parts.append(f'<{tag} data-n="{number - start + 1}">{line}\n</{tag}>')
    if not near and len(lines) > LONGEST_LISTING:
        parts.append(f"<b>{len(lines) - LONGEST_LISTING:,} more lines are not shown</b>")
    return Markup(f'<pre class="listing" tabindex="0">{"".join(parts)}</pre>')


def _excerpt(lines: list[str], near: int) -> Sequence[int]:
    """For a def, its code without the docstring. For any other line, its neighbours."""
    function = _FUNCTION.match("\n".join(lines[near - 1 : near + LONGEST_FUNCTION]) + "\n")
    if not function:
        return range(max(near - 4, 1), min(near + 3, len(lines)) + 1)
    head, docstring, body = (part.count("\n") for part in function.groups(""))
    after = near + head + docstring
    return [*range(near, near + head), *range(after, after + body)]


def plot(curves: tuple[list[float], list[float]]) -> Markup:
    """The expected and the actual curve, on a log scale when one would flatten the other."""
    values = [value for curve in curves for value in curve]
    if not values:
        return Markup()
    low, high = min(values), max(values)
    log = low > 0 and high > 1000 * low

    def scaled(value: float) -> float:
        return math.log10(value) if log else value / 2  # halved, so that no difference overflows

    def y(value: float) -> float:
        share = (scaled(value) - scaled(low)) / (scaled(high) - scaled(low) or 1)
        return round(BOTTOM - (BOTTOM - TOP) * share, 1)

    last = max(*map(len, curves), 2) - 1
    middle = math.sqrt(low) * math.sqrt(high) if log else low / 2 + high / 2
    parts = [
        f'<path class="grid" d="M{LEFT} {y(tick)}H{RIGHT}"/>'
        + _text(LEFT - 6, y(tick) + 4, f"{tick:.3g}", "end")
        for tick in dict.fromkeys((low, middle, high))
    ]
    parts += [
        _text(LEFT, BOTTOM + 18, "0"),
        _text(RIGHT, BOTTOM + 18, str(last), "end"),
        _text((LEFT + RIGHT) / 2, BOTTOM + 30, "index (values on a log scale)" if log else "index"),
    ]
    said = []
    for kind, curve in zip(("expected", "yours"), curves, strict=True):
        if curve:
            steps = [*range(0, len(curve), len(curve) // MOST_POINTS + 1), len(curve) - 1]
            points = " ".join(
                f"{LEFT + (RIGHT - LEFT) * i / last:.1f},{y(curve[i])}" for i in steps
            )
            parts.append(f'<polyline class="{kind}" points="{points}"/>')
            said.append(f"{kind} goes from {curve[0]:.3g} to {curve[-1]:.3g}")
    return _svg("Curves: " + "; ".join(said), parts)


def histogram(scores: list[float], most: float) -> Markup:
    """Up to ten bands that start at round scores, and a bar of its own for full marks."""
    step = math.ceil(most / 10) if most >= 5 else 0.5
    full = math.ceil(most / step)
    counts = Counter(full if score >= round(most, 6) else int(score / step) for score in scores)
    tallest, width = max(counts.values(), default=1), WIDTH / (full + 1)
    parts, said = [f'<path class="grid" d="M0 {BOTTOM}H{WIDTH}"/>'], []
    for band in range(full + 1):
        x, height = band * width, (BOTTOM - TOP) * counts[band] / tallest
        label = f"{band * step:g}+" if band < full else figure(most, 1)
        parts.append(_text(x + width / 2, BOTTOM + 18, label))
        if counts[band]:
            parts += [
                f'<rect class="{"full" if band == full else "band"}" x="{x + 3:.0f}" rx="3" '
                f'y="{BOTTOM - height:.1f}" width="{width - 6:.0f}" height="{height:.1f}"/>',
                _text(x + width / 2, BOTTOM - height - 5, str(counts[band])),
            ]
            said.append(f"{counts[band]} scored {label}")
    parts.append(_text(WIDTH / 2, BOTTOM + 36, "final score"))
    return _svg("Scores: " + ", ".join(said), parts)


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'


def _svg(label: str, parts: list[str]) -> Markup:
    start = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">'
    return Markup(f"{start}{''.join(parts)}</svg>")
