"""A figure drawn again from its description, as SVG."""

import html
import math
from collections.abc import Callable

from msgspec.structs import astuple, replace

from autograder.text import printable, shorten
from autograder.values.figures import Figure, Panel, Trace

MOST_PANELS, MOST_TRACES, MOST_POINTS = 8, 60, 200
WIDTH, HEIGHT = 200, 190
LEFT, RIGHT, TOP, BOTTOM = 52, 192, 24, 150
COLOURS = ["#2f7ed8", "#e0790b", "#2e9e5b", "#d6453d", "#9467bd", "#a0705c", "#d65fb0", "#8a8f98"]
STYLE = 'font-family="sans-serif" font-size="10" fill="#7a828c"'

Scale = Callable[[float], float]


def trimmed(figure: Figure) -> Figure:
    """Small, and with finite numbers only, so that it can be stored."""

    def trace(each: Trace) -> Trace:
        points = [xy for xy in zip(each.x, each.y, strict=False) if all(map(math.isfinite, xy))]
        points = points[:: len(points) // MOST_POINTS + 1]
        return Trace([x for x, _ in points], [y for _, y in points], each.label[:60])

    def panel(each: Panel) -> Panel:
        boxes = [box for box in each.boxes[:MOST_PANELS] if all(map(math.isfinite, astuple(box)))]
        curves, points = ([] if boxes else t[:MOST_TRACES] for t in (each.curves, each.points))
        texts = each.title[:60], each.x_label[:60], each.y_label[:60]
        return Panel(*texts, [], [], [*map(trace, curves)], [*map(trace, points)], boxes)

    panels = [panel(each) for each in figure.panels[:MOST_PANELS]]
    for number, each in enumerate(panels):  # a figure's own labels serve all its panels
        x_label, y_label = each.x_label or figure.x_label[:60], each.y_label or figure.y_label[:60]
        panels[number] = replace(each, x_label=x_label, y_label=y_label)
    return Figure(panels=panels)


def sketch(figure: Figure) -> str:
    """Of a trimmed figure."""
    return _svg(*_panels(figure))


def side_by_side(expected: Figure, actual: Figure) -> str:
    """One above the other, as each may have several panels."""
    parts, width, height = [], 0, 0
    for heading, figure in (("Your figure", actual), ("The expected figure", expected)):
        panels, wide, high = _panels(figure)
        parts.append(_text(4, height + 12, heading, "start"))
        parts.append(f'<g transform="translate(0 {height + 14})">{panels}</g>')
        width, height = max(width, wide), height + high + 14
    return _svg("".join(parts), width, height)


def _panels(figure: Figure) -> tuple[str, int, int]:
    groups = [
        f'<g transform="translate({number % 4 * WIDTH} {number // 4 * HEIGHT})">{_panel(panel)}</g>'
        for number, panel in enumerate(figure.panels)
    ] or [_text(WIDTH / 2, HEIGHT / 2, "no panels")]
    return "".join(groups), WIDTH * min(len(groups), 4), HEIGHT * math.ceil(len(groups) / 4)


def _svg(content: str, width: int, height: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" class="sketch" '
        f'width="{width * 1.4:.0f}" role="img" aria-label="A figure" {STYLE}>{content}</svg>'
    )


def _panel(panel: Panel) -> str:
    traces = panel.curves + panel.points
    xs = [x for trace in traces for x in trace.x] + [-0.5, len(panel.boxes) - 0.5] * bool(
        panel.boxes
    )
    ys = [y for trace in traces for y in trace.y] + [y for box in panel.boxes for y in astuple(box)]
    x, y = _scale(xs, LEFT + 6, RIGHT - 6), _scale(ys, BOTTOM - 6, TOP + 6)
    middle = (LEFT + RIGHT) / 2
    parts = [
        f'<path d="M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}Z" fill="none" stroke="#9aa1aa"/>',
        _text(middle, TOP - 8, panel.title),
        _text(middle, BOTTOM + 28, panel.x_label),
        f'<g transform="translate(11 {(TOP + BOTTOM) / 2}) rotate(-90)">',
        _text(0, 0, panel.y_label) + "</g>",
    ]
    for value in dict.fromkeys([min(ys), max(ys)] if ys else []):
        parts.append(_text(LEFT - 3, y(value) + 3, f"{value:.3g}", "end"))
    for value in dict.fromkeys([min(xs), max(xs)] if xs and not panel.boxes else []):
        parts.append(_text(x(value), BOTTOM + 13, f"{value:.3g}"))
    for number, box in enumerate(panel.boxes):
        at, half = x(number), 30 / len(panel.boxes)
        low, q1, median, q3, high = map(y, astuple(box))
        outline = f"M{at - half} {q1}h{2 * half}V{q3}h{-2 * half}ZM{at - half} {median}h{2 * half}"
        whiskers = f"M{at} {low}V{q1}M{at} {q3}V{high}"
        parts.append(f'<path d="{outline}{whiskers}" fill="none" stroke="{COLOURS[0]}"/>')
    for number, trace in enumerate(traces):
        colour = COLOURS[number % len(COLOURS)]
        places = [f"{x(a)} {y(b)}" for a, b in zip(trace.x, trace.y, strict=False)]
        is_curve = number < len(panel.curves)
        path = "M" + "L".join(places) if is_curve else "".join(f"M{place}h0" for place in places)
        pen = f'stroke="{colour}" stroke-width="{1.5 if is_curve else 5}" stroke-linecap="round"'
        parts += [f'<path d="{path}" fill="none" {pen}/>'] * bool(places)
        if trace.label and number < 10:
            parts.append(_text(RIGHT - 4, TOP + 12 + 11 * number, trace.label, "end", colour))
    return "".join(parts)


def _scale(values: list[float], start: float, end: float) -> Scale:
    low, high = min(values, default=0) / 2, max(values, default=0) / 2  # so that none overflows
    if low == high:
        return lambda value: (start + end) / 2
    return lambda value: round(start + (end - start) * ((value / 2 - low) / (high - low)), 1)


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "#7a828c") -> str:
    words = html.escape(printable(shorten(text, 28)))
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" style="fill:{colour}">{words}</text>'
    )
