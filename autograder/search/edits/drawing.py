"""Drawing is so slow that only a few edits can be tried: those that suit what the figure lacks."""

import re
from collections.abc import Iterator

from autograder.search.edits.statements import Edit, inserted
from autograder.source.draft import Draft
from autograder.values.figures import Figure, Panel

DRAWS = re.compile(r"(.+?)\.(plot|scatter|boxplot|semilogy|loglog)\(")
_TEXTS = {"legend": "legend()", "x_label": "set_xlabel('x')", "y_label": "set_ylabel('y')"}


def has_other_data(actual: Figure, expected: Figure) -> bool:
    def data(figure: Figure) -> list[object]:
        drawn = [(p.boxes, [t.y for t in p.curves], [t.y for t in p.points]) for p in figure.panels]
        return [boxes or (curves, points) for boxes, curves, points in drawn if curves or points]

    return data(actual) != data(expected)


def of_figure(draft: Draft, actual: Figure, expected: Figure) -> Iterator[Edit]:
    def lacks(text: str) -> bool:
        mine: list[Figure | Panel] = [actual, *actual.panels]
        has_it = any(getattr(each, text) for each in mine)
        return not has_it and any(getattr(panel, text) for panel in expected.panels)

    last = draft[-1]
    if calls := [
        f"__import__('matplotlib').pyplot.gca().{call}"
        for text, call in _TEXTS.items()
        if lacks(text)
    ]:
        yield inserted("; ".join(calls), len(draft) - 1, last.depth, last, 0.5, "unfinished_figure")
    owner = next((found[1] for line in draft if (found := DRAWS.match(line.text))), "plt")
    is_untitled = any(
        e.title and not a.title for a, e in zip(actual.panels, expected.panels, strict=False)
    )
    for index, line in enumerate(draft):
        if is_untitled and (
            naming := re.match(r".+?\.(set_|sup)?(title|xlabel|ylabel)\(", line.text)
        ):
            call = "plt.title(" if owner == "plt" else f"{owner}.set_title("
            new = line._replace(text=call + line.text[naming.end() :])
            yield Edit(0.5, "misplaced_title", line, "", index, index + 1, (new,))
