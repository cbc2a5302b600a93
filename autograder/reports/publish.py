"""Writes the views of a results folder. Any of them can be made again."""

import shutil
from collections.abc import Sequence
from functools import partial
from urllib.parse import quote

import msgspec

from autograder.gradebook.record import Result
from autograder.gradebook.store import Store
from autograder.reports import views
from autograder.reports.grades import grades_sheet


def has_page(store: Store, student: str) -> bool:
    return (store.folder(student) / "feedback.html").is_file()


def save_student(store: Store, result: Result) -> None:
    folder = store.folder(result.student)
    # The record goes last, so that a run that finds it up to date can trust the page.
    store.write(folder / "feedback.html", views.feedback_page(result))
    store.write(folder / "result.json", msgspec.json.format(msgspec.json.encode(result)))


def save_class(
    store: Store, results: list[Result], notices: list[str], answer_sheets: Sequence[str] = ()
) -> None:
    folders = {store.folder(result.student) for result in results}
    for record in store.out.glob("students/*/result.json"):
        # Say a team's, whose members now have a folder each. On macOS, ANN is ann's own.
        if record.parent not in folders and not any(map(record.parent.samefile, folders)):
            record.unlink()
            record.with_name("feedback.html").unlink(missing_ok=True)
            if not any(record.parent.iterdir()):
                shutil.rmtree(record.parent)
    store.write(store.out / "grades.csv", grades_sheet(results))
    report = views.report_page(store.lesson, results, notices, partial(_link, store), answer_sheets)
    store.write(store.out / "report.html", report)
    store.end()


def _link(store: Store, student: str) -> str:
    return f"students/{quote(store.folder(student).name)}/feedback.html"
