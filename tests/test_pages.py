"""Both pages, in a real browser."""

import shutil
from itertools import pairwise

import pytest
from msgspec.structs import replace
from records import policy, record, settled, stored, verdict

from autograder.diagnosis.verdict import Example
from autograder.flags import Flag
from autograder.gradebook.store import Store
from autograder.reports import publish
from autograder.source.text import Source

HOSTILE = "</script></pre>\"'><img src=x onerror=alert(1)>\x1b[31m"
NOTEBOOK = Source("lab.ipynb", "import numpy\ndef cost(x):\n    return x < y\n", ((1, 2), (2, 5)))
CURVES = Example("fit(x)", "[1.0]", "[9e99]", curves=([9, 3, 1], [9, 9e9, 9e99]))
CLASS = [
    record("student01", name="Given Fámily"),
    record(
        "student02",
        verdict(
            0,
            outcome="error",
            explanation="`y` is undefined",
            file="lab.ipynb",
            line=3,
            faulty_lines=[3],
        ),
        verdict(0, answer="a", explanation="It climbs.", example=CURVES),
        sources=[NOTEBOOK],
        concerns=[Flag("blocked", "Tried to open a socket")],
    ),
    record("student03", verdict(2, mistake="rare", diagnosis="Sums the errors.")),
    record(
        "student04",
        None,
        concerns=[Flag("fault", "Grader fault in cost: ZeroDivisionError", "cost")],
    ),
    *(record(f"student1{n}", verdict(1, mistake="common", diagnosis="No half.")) for n in range(5)),
]

# The worst ratio, by WCAG's formula, between any text and the colours layered behind it.
CONTRAST = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const paint = (colours) => {
    for (pen.fillStyle of colours) pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((c) => c / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
  const texts = [...document.querySelectorAll("main *")].filter((e) => e.innerText);
  return Math.min(...texts.map((e) => {
    const ratio = paint(behind(e)) / paint([getComputedStyle(e).color]);
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, complaints = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda r: r.is_navigation_request() or complaints.append(r.url))
    yield page
    page.close()
    assert not complaints


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    return stored(tmp_path_factory.mktemp("out"), CLASS, notices=["stray.pdf"]).out


def shown(page):
    return page.locator("#rows tr:visible a").all_inner_texts()


def test_the_report_ranks_mistakes_and_lists_what_needs_a_person(page, out):
    page.goto((out / "report.html").as_uri())
    assert page.locator("#mistakes .prose").all_inner_texts() == ["No half.", "Sums the errors."]
    assert page.locator("#mistakes .count").all_inner_texts() == ["5", "1"]
    assert page.locator(".rate b").all_inner_texts() == ["11%", "88%"]
    assert page.locator(".figures dd").all_inner_texts() == ["9", "5.9", "6", "1", "0", "2"]
    assert "9e99" in page.inner_text("#answers")
    assert all(text in page.inner_text("#concerns") for text in ("stray.pdf", "socket", "fault"))
    assert page.get_by_role(
        "img", name="1 scored 0+, 5 scored 6+, 1 scored 7+, 1 scored 10"
    ).count()


def test_groups_hold_one_text_each_and_the_gravest_comes_first(page, tmp_path):
    unused = [verdict(0, mistake="unused", diagnosis=f"Never uses {name}.") for name in "XXy"]
    results = [
        record(f"s{n}", each, concerns=[Flag("late", "Late.")]) for n, each in enumerate(unused)
    ]
    results += [CLASS[3], record("s9", 0, 0, problem="A PDF.")]
    page.goto((stored(tmp_path, results).out / "report.html").as_uri())
    assert page.locator("#mistakes .prose").all_inner_texts() == ["Never uses X.", "Never uses y."]
    concerns = page.locator("#concerns .prose").all_inner_texts()
    assert concerns == [CLASS[3].concerns[0].text, "A PDF.", "Late."]


@pytest.mark.parametrize("total", [1, 4.5, 21, 29.5, 105, 1000])
def test_the_histograms_labels_stay_apart(page, tmp_path, total):
    page.set_viewport_size({"width": 340, "height": 700})
    result = record(cost=verdict(0, max_score=total), fit=verdict(0, max_score=0))
    page.goto((stored(tmp_path, [result]).out / "report.html").as_uri())
    boxes = [label.bounding_box() for label in page.locator("svg text[y='248']").all()]
    assert min(right["x"] - left["x"] - left["width"] for left, right in pairwise(boxes)) > 1


def test_an_explanation_keeps_its_paragraphs(page, tmp_path):
    store = stored(tmp_path, [record(cost=verdict(0, explanation="One.\nTwo.\n\nThree."))])
    page.goto((store.folder("student01") / "feedback.html").as_uri())
    assert page.locator("#cost p").all_inner_texts() == ["One.", "Two.", "Three."]


def test_the_table_sorts_filters_and_links_by_keyboard(page, out):
    page.goto((out / "report.html").as_uri())
    for _ in range(2):
        page.get_by_role("button", name="Score").press("Enter")
    assert shown(page)[:2] == ["Given Fámily", "student03"]
    page.get_by_role("button", name="List all 5").press("Enter")
    assert shown(page) == [f"student1{n}" for n in range(5)]
    page.get_by_role("button", name="Show everyone").press("Enter")
    page.keyboard.type("FAMILY giv")
    page.locator("#rows a:visible").press("Enter")
    page.wait_for_url("**/student01/feedback.html")
    assert page.inner_text(".score") == "10 / 10"


def test_ten_thousand_students_are_paged_and_all_searchable(page, tmp_path):
    results = [settled(record(f"s{n:04}", n % 6), policy()) for n in range(10_000)]
    publish.save_class(Store(tmp_path, "lab"), results, [])
    page.goto((tmp_path / "report.html").as_uri())
    assert len(shown(page)) == 100
    page.get_by_role("button", name="Show more").click()
    assert page.get_by_role("status").inner_text() == "Showing 600 of 10000"
    page.get_by_role("searchbox").fill("s9999")
    assert shown(page) == ["s9999"]


def test_feedback_marks_the_line_draws_the_curve_and_omits_flags(page, out):
    page.goto((out / "students/student02/feedback.html").as_uri())
    assert page.inner_text("#cost figcaption") == "lab.ipynb, cell 5, line 2"
    assert page.inner_text("#cost mark[data-n='2']").strip() == "return x < y"
    assert page.get_by_role("img", name="yours goes from 9 to 9e+99").is_visible()
    assert "socket" not in page.content()


def test_a_wrong_function_is_shown_whole_without_its_docstring(page, tmp_path):
    text = (
        'def cost(\n    x,\n):\n    """Half\n\n    of it."""\n    y = x\n\n    return y\n\nz = 1\n'
    )
    wrong = record(cost=verdict(0, file="lab.py", line=1), sources=[Source("lab.py", text)])
    page.goto((stored(tmp_path, [wrong]).folder("student01") / "feedback.html").as_uri())
    numbers = page.locator("#cost [data-n]").evaluate_all("lines => lines.map((l) => l.dataset.n)")
    assert numbers == list("123789")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", ["report.html", "students/student02/feedback.html"])
def test_pages_are_legible_on_a_phone(page, out, name, scheme):
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme=scheme)
    page.goto((out / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate(CONTRAST) >= 4.5


def test_hostile_text_stays_text(page, tmp_path):
    words = {"explanation": f"`{HOSTILE}`", "example": Example(*[HOSTILE] * 4), "file": HOSTILE}
    result = record(
        HOSTILE,
        verdict(0, answer="a", line=1, **words),
        verdict(0, mistake=HOSTILE, diagnosis=HOSTILE),
        name=HOSTILE,
        notes=[HOSTILE],
        concerns=[Flag("other", HOSTILE)],
        sources=[Source(HOSTILE, HOSTILE)],
    )
    page.goto((stored(tmp_path, [result], notices=[HOSTILE]).out / "report.html").as_uri())
    report = page.content()
    page.click("#rows a")
    page.wait_for_url("**/feedback.html")
    for content in (report, page.content()):
        assert "&lt;img src=x onerror=alert(1)&gt;\\x1b[31m" in content
        assert "<img" not in content
        assert "\x1b" not in content


@pytest.mark.parametrize("filler", ["x = 1\n" * 170_000, "#" * 10**6 + "\n"], ids=["long", "wide"])
def test_a_huge_source_gives_a_small_page_with_its_failing_line(page, tmp_path, filler):
    line = filler.count("\n") + 1
    wrong = verdict(0, file="lab.py", line=line, faulty_lines=[line])
    store = stored(tmp_path, [record(cost=wrong, sources=[Source("lab.py", filler + "1 / 0")])])
    path = store.folder("student01") / "feedback.html"
    page.goto(path.as_uri())
    assert page.inner_text("#cost mark").strip() == "1 / 0"
    assert path.stat().st_size < 100_000


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """130 students. Each of 25 has an answer of their own, and twelve share an exception."""
    failures = [verdict(0, answer=str(n), explanation="Wrong.") for n in range(25)]
    failures += [verdict(0, outcome="error", error="KeyError", explanation="It raised.")] * 12
    failures += [verdict(0, outcome=outcome) for outcome in ("timeout", "missing", "not_started")]
    failures += [verdict(1, mistake="no_half", diagnosis="No half.", explanation="Halve it.")] * 9
    results = [record(f"s{n:03}", fit=each) for n, each in enumerate(failures)]
    results += [record(f"s{n:03}") for n in range(len(results), 128)]
    broken = verdict(0, outcome="error", error="SyntaxError")
    results += [record("s128", broken, broken), record("s129", name="Søren Łukasz")]
    return (stored(tmp_path_factory.mktemp("large"), results).out / "report.html").as_uri()


def test_every_lost_mark_is_in_a_group_and_a_zero_needs_a_person(page, large):
    page.goto(large)
    grouped = page.locator("#rows tr").evaluate_all(
        "rows => rows.map((row) => [row.cells[1].textContent != '10', !!row.dataset.groups])"
    )
    assert len(grouped) == 130 and all(has_lost == is_grouped for has_lost, is_grouped in grouped)
    assert page.locator("#others li", has_text="KeyError").locator(".count").inner_text() == "12"
    assert "s128" in page.inner_text("#concerns") and "give a score" in page.inner_text("#concerns")


def test_the_place_survives_back(page, large):
    page.goto(large)
    page.get_by_role("button", name="List all 9").click()
    for _ in range(2):
        page.get_by_role("button", name="Student").click()
    page.get_by_role("searchbox").fill("s04")
    before, height = shown(page), page.evaluate("scrollY")
    assert before[:2] == ["s048", "s047"]
    page.locator("#rows a:visible").first.click()
    page.wait_for_url("**/s048/feedback.html#fit")
    page.go_back()
    assert (shown(page), page.get_by_role("searchbox").input_value()) == (before, "s04")
    assert "in this group" in page.get_by_role("status").inner_text()
    assert height > 0 and abs(page.evaluate("scrollY") - height) < 50


def test_a_mistake_leads_to_its_exercise_and_headings_stay(page, large):
    page.goto(large)
    page.locator("#rows tr").nth(90).scroll_into_view_if_needed()
    top = page.locator("thead th").nth(1).bounding_box()["y"]
    assert abs(top - page.locator("#box").bounding_box()["y"]) < 2
    for typed in ("soren lukasz", "SØREN"):
        page.get_by_role("searchbox").fill(typed)
        assert shown(page) == ["Søren Łukasz"]
    page.locator("#mistakes a").first.click()
    page.wait_for_url("**/s040/feedback.html#fit")


def test_it_prints_whole(page, tmp_path):
    marks = {f"a_rather_long_exercise_{n}": verdict(5) for n in range(9)}
    results = [replace(record(f"s{n:03}"), exercises=marks) for n in range(130)]
    page.goto((stored(tmp_path, results).out / "report.html").as_uri())
    page.set_viewport_size({"width": 700, "height": 1000})
    page.emulate_media(media="print")
    assert len(shown(page)) == 130
    last = page.locator("thead th").last.bounding_box()
    assert last["x"] + last["width"] <= 700
