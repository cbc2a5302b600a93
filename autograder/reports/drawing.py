"""The pages' code listings and charts, as markup."""

import html
import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from markupsafe import Markup

from autograder.diagnosis.verdict import Verdict
from autograder.gradebook.sheet import figure
from autograder.source.text import Source
from autograder.text import printable, shorten

LONGEST_LISTING, LONGEST_FUNCTION, LONGEST_LINE = 1500, 40, 300
MOST_POINTS = 150
WIDTH, HEIGHT = 440, 270
LEFT, RIGHT, TOP, BOTTOM = 76, 428, 20, 230
_DOCSTRING = re.compile(r'\A[^"]*?:[ \t]*\n[ \t]+r?("""[\s\S]*?""")[ \t]*(\n|\Z)')


def listing(source: Source, marked: Collection[int]) -> Markup:
    """The file's numbered lines, up to a readable length."""
    count = source.text.rstrip("\n").count("\n") + 1
    rest = f"<b>{count - LONGEST_LISTING:,} more lines are not shown</b>" * (
        count > LONGEST_LISTING
    )
    return _numbered(source, range(1, min(count, LONGEST_LISTING) + 1), marked, {}, rest)


def excerpt(source: Source, verdict: Verdict) -> Markup:
    """The functions that the verdict is about, with what is said of each line beneath it."""
    notes = defaultdict(list)
    for step in verdict.steps:
        notes[step.line].append(f"<samp>{_escaped(step.text)}</samp>")
    for fault in verdict.faults:
        notes[fault.line].append(f"<em>{prose(fault.text)}</em>")
    lines = {*notes, *verdict.faulty_lines, verdict.line or 1}
    numbers = sorted(lines.union(*(_around(source, line) for line in lines)))
    return _numbered(source, numbers, verdict.faulty_lines, notes)


def _around(source: Source, line: int) -> list[int]:
    """The statement that holds a line, without its docstring. Of a long one, the nearest lines."""
    outline = source.outline
    if (index := outline.index_at(line)) is None:
        return []
    statement = outline.statements[index]
    numbers = range(statement.line, statement.last + 1)
    if docstring := _DOCSTRING.search(statement.text):
        first = statement.line + statement.text.count("\n", 0, docstring.start(1))
        skipped = range(first, first + docstring[1].count("\n") + 1)
    else:
        skipped = range(0)
    reach = LONGEST_FUNCTION + len(skipped)
    return [number for number in numbers if number not in skipped and abs(number - line) < reach]


def _numbered(
    source: Source,
    numbers: Sequence[int],
    marked: Collection[int],
    notes: Mapping[int, list[str]],
    rest: str = "",
) -> Markup:
    lines, cells, parts = source.text.split("\n"), dict(source.cells), list[str]()
    start = 1
    for number in (number for number in numbers if number <= len(lines)):
        first = max((first for first in cells if first <= number), default=1)
        if first in cells and (first != start or not parts):
            parts.append(f"<b>Cell {cells[first]}</b>")
        start, tag = first, "mark" if number in marked else "span"
        text = _escaped(shorten(lines[number - 1], LONGEST_LINE))
        parts.append(f'<{tag} data-n="{number - start + 1}">{text}\n</{tag}>')
        parts += notes.get(number, [])
    return Markup(f'<pre class="listing">{"".join(parts)}{rest}</pre>')


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def prose(text: str) -> Markup:
    return Markup(re.sub("`([^`\n]+)`", r"<code>\1</code>", _escaped(text)))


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


def histogram(scores: list[float], most: float, caption: str) -> Markup:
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
    parts.append(_text(WIDTH / 2, BOTTOM + 36, caption))
    return _svg("Scores: " + ", ".join(said), parts)


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{text}</text>'


def _svg(label: str, parts: list[str]) -> Markup:
    start = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{label}">'
    return Markup(f"{start}{''.join(parts)}</svg>")
