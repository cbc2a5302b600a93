"""What is said of a submission as a whole: notes for the student, and flags for staff."""

from collections.abc import Iterator

from msgspec.structs import replace

from autograder.diagnosis.explain import obstacle
from autograder.diagnosis.in_the_text import misspelling
from autograder.flags import Flag
from autograder.intake.manifest import SelfCheck
from autograder.judge.program import Extent, added_by
from autograder.marking.examination import Examination
from autograder.marking.finding import Finding
from autograder.text import printable, shorten

MAX_NOTES = 20
LISTED_LINES = 20
_LIMITS = {"threads": "on threads", "disk": "on disk space"}


def notes(examination: Examination, findings: dict[str, Finding]) -> list[str]:
    found = [*_on_statements(examination, findings), *_on_spelling(examination, findings)]
    return [printable(shorten(note, 800)) for note in found[:MAX_NOTES]]


def _on_statements(examination: Examination, findings: dict[str, Finding]) -> Iterator[str]:
    """Of the fullest run."""
    if not examination.runs:
        return
    modules = examination.modules
    extent = max(examination.runs)
    run = examination.runs[extent]
    script = added_by(Extent.WHOLE_FILE, modules, examination.syllabus)
    for name, source in modules.items() if extent == Extent.DEFINITIONS else ():
        lines = [s.line for (module, _), s in script if module == name and s.kind == "script"]
        if listed := [source.position(line) for line in dict.fromkeys(lines)]:
            shown = "; ".join(listed[:LISTED_LINES] + ["..."] * (len(listed) > LISTED_LINES))
            yield f"{source.name}: code outside your functions was not run ({shown})."
    yield from on_hanging(examination)

    explained = [finding.evidence.broken for finding in findings.values()]
    for failure in run.loaded.failures:
        if failure in explained or not failure.place or failure.place[0] not in modules:
            continue
        source, line = modules[failure.place[0]], failure.place[1]
        index = source.outline.index_at(line)
        # The handout's own __main__ blocks need its folder, and nothing is graded in them.
        if index is None or source.outline.statements[index].kind != "main":
            what = f"{failure.kind}: {failure.message}".rstrip(": .")
            yield f"{source.where(line)}: {what}. That statement was skipped."


def on_hanging(examination: Examination) -> Iterator[str]:
    modules, runs = examination.modules, examination.runs
    for module, line in runs[max(runs)].conversation.fatal if runs else ():
        if module in modules:
            yield f"{modules[module].where(line)} was skipped: it ran too long, or ended Python."


def _on_spelling(examination: Examination, findings: dict[str, Finding]) -> Iterator[str]:
    syllabus = examination.syllabus
    source = examination.modules[syllabus.lesson]
    for name, finding in findings.items():
        is_unwritten = finding.outcome in ("missing", "not_started")
        if is_unwritten and (guess := misspelling(name, source, syllabus)):
            yield guess


def flags(
    examination: Examination, findings: dict[str, Finding], claimed: SelfCheck | None
) -> list[Flag]:
    blocked = {action for run in examination.runs.values() for action in run.conversation.blocked}
    found = [Flag("blocked", f"Blocked: it tried to {action}.") for action in sorted(blocked)]
    for name, finding in findings.items():
        if finding.fault:
            found.append(fault(name, finding.fault))
        elif not finding.passed:
            found += (Flag("machine", text, name) for text in _on_lost_marks(finding))
        if finding.search_fault:
            text = (
                f"The mark stands, but the search for a faulty line failed: {finding.search_fault}"
            )
            found.append(Flag("other", text, name))
    if claimed:
        found += (Flag("machine", text) for text in _on_self_check(findings, claimed))
    return [replace(flag, text=printable(shorten(flag.text, 400))) for flag in found]


def fault(exercise: str, cause: str) -> Flag:
    return Flag("fault", f"Grader fault in {exercise}: {cause}", exercise)


def _on_lost_marks(finding: Finding) -> Iterator[str]:
    evidence = finding.evidence
    cause, error = obstacle(evidence, finding.setting)
    if cause and error:
        what = {
            "stopped_by_sandbox": "where the sandbox refused something",
            "absent_library": "and imports what is not installed here",
        }.get(cause.id, "on code that an older library may accept")
        yield f"It lost marks {what}: {error.kind}: {error.message.partition(chr(10))[0]}"
    if evidence.stop in _LIMITS:
        yield f"It lost marks at the sandbox's limit {_LIMITS[evidence.stop]}."
    is_short_of_a_name = not evidence.defined or any(
        error.kind == "NameError" for error in [*evidence.errors, evidence.broken] if error
    )
    if is_short_of_a_name and finding.conversation.fatal:
        yield "It lost marks, and a top-level statement that it may need passed the time limit."


def _on_self_check(findings: dict[str, Finding], claimed: SelfCheck) -> Iterator[str]:
    names = [
        name
        for name, finding in findings.items()
        if name in claimed.passed and not (finding.fault or finding.evidence.passes_visibly)
    ]
    if names:
        versions = ", ".join(f"{name} {number}" for name, number in claimed.versions.items())
        yield (
            f"The package says that {', '.join(names)} passed the student's self-check, but the "
            f"same visible checks fail here. They used {versions or 'unknown versions'}."
        )
