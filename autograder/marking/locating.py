"""Once the marks are settled: which lines are at fault, and what shows it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

from msgspec import Raw

from autograder.course.answers import Answer
from autograder.course.excerpts import Excerpts
from autograder.course.plan import Call, Exercise, Test
from autograder.course.scenarios import Scenario
from autograder.errors import Unusable
from autograder.judge.bench import Bench
from autograder.judge.conversation import Conversation
from autograder.judge.evidence import Evidence, gather
from autograder.marking.examination import Examination
from autograder.marking.finding import Finding, described
from autograder.marking.forgiveness import standing_in
from autograder.search.faults import Located, locate
from autograder.search.repair import Search
from autograder.search.small_example import small_example
from autograder.source.draft import code_of, is_loop
from autograder.source.syllabus import Syllabus
from autograder.values.codec import to_bytes
from autograder.worker.protocol import Reply


def locate_faults(
    examination: Examination, findings: dict[str, Finding], reference: Excerpts | None = None
) -> None:
    """It comes last, as trying edits leaves a worker in no state to be marked."""
    for finding in findings.values():
        cause = finding.clues.cause
        if (
            finding.setting.waits_for
            or (cause and cause.place)
            or not _can_search(finding.evidence)
        ):
            continue
        talk = _conversation_for(finding, examination, findings, reference)
        try:
            _find_clues(finding, talk, examination.syllabus, has_solutions=bool(reference))
        except (Unusable, OSError):
            raise
        except Exception as error:  # the engine's own, which must not cost a mark
            finding.search_fault = described(error)
            talk.close()
        if talk.load.stand_ins:
            talk.close()


def _conversation_for(
    finding: Finding,
    examination: Examination,
    findings: dict[str, Finding],
    reference: Excerpts | None,
) -> Conversation:
    """With stand-ins for the doubtful exercises that it needs, or no edit could make it pass."""
    talk, code = finding.quickest or finding.conversation, code_of(finding.evidence.draft)
    earlier = examination.syllabus.before(finding.evidence.exercise.name)
    doubtful = [name for name in earlier if name not in findings or not findings[name].passed]
    needed = {name for name in doubtful if name in code}.union(finding.setting.stand_ins)
    if reference and needed:
        return standing_in(examination, talk.load, sorted(needed), reference)
    if not talk.worker and not examination.student:  # a confining runner has one worker at a time
        examination.close()
    return talk


def _find_clues(
    finding: Finding, talk: Conversation, syllabus: Syllabus, has_solutions: bool
) -> None:
    evidence = finding.evidence
    finding.clues = finding.clues._replace(located=_search(evidence, talk, syllabus))
    is_unseen = evidence.wrong and not (evidence.example or evidence.stop or evidence.shown_play)
    if is_unseen and has_solutions and (call := _failing_example(evidence, talk)):
        talk.close()
        shown = _demonstrate(evidence, call, finding.conversation, syllabus)
        finding.clues = finding.clues._replace(demonstration=shown if shown.example else None)


def _can_search(evidence: Evidence) -> bool:
    """What ended a worker once would do so again, unless it is a loop, whose steps are counted."""
    if not evidence.draft:
        return False
    is_endless = evidence.stop == "timeout" and any(map(is_loop, evidence.draft))
    has_values = any(not call.raises for call in evidence.failing)  # a missing raise is on no line
    is_searchable = has_values or bool(evidence.failed_scenarios)
    return is_searchable and not evidence.used and (not evidence.stop or is_endless)


def _search(evidence: Evidence, talk: Conversation, syllabus: Syllabus) -> Located:
    exercise, failing = evidence.exercise, [call for call in evidence.failing if not call.raises]
    if evidence.plays:
        exercise = _all_as_calls(exercise)
        staged = [call for call in [*exercise.public, *exercise.hidden] if call.scenario]
        failing += [call for call in staged if call.scenario in evidence.failed_scenarios]
    bench = Bench(exercise.name, talk.request, talk.play)
    functions = tuple(_simple_functions(evidence, syllabus))
    outcome = Search(bench, exercise, failing, functions).run(evidence.draft)
    return locate(outcome, evidence.modules[syllabus.lesson])


@lru_cache(maxsize=64)
def _all_as_calls(exercise: Exercise) -> Exercise:
    def as_calls(scenarios: list[Scenario]) -> list[Call]:
        passes = Answer(Reply(Raw(to_bytes(True))))
        return [Call(to_bytes([]), passes, scenario=scenario) for scenario in scenarios]

    hidden = Test(0, False, exercise.hidden + as_calls(exercise.hidden_scenarios))
    return replace(exercise, public=exercise.public + as_calls(exercise.scenarios), tests=[hidden])


def _simple_functions(evidence: Evidence, syllabus: Syllabus) -> Iterator[str]:
    """The earlier exercises that the file has, of one argument."""
    for name in syllabus.before(evidence.exercise.name):
        bindings = (s for source in evidence.modules.values() for s in source.outline.binding(name))
        if any(s.function and "," not in s.text.partition(")")[0] for s in bindings):
            yield name


def _failing_example(evidence: Evidence, talk: Conversation) -> Call | None:
    bench = Bench(evidence.exercise.name, talk.request)

    def fails(call: Call) -> bool:
        return any(call.wrong_parts(Answer(t.reply)) for t in bench.run([evidence.draft], [call]))

    return small_example(evidence.exercise, list(evidence.wrong), fails)


def _demonstrate(
    evidence: Evidence, call: Call, talk: Conversation, syllabus: Syllabus
) -> Evidence:
    """In a new worker, which has seen no hidden input and so may be quoted."""
    exercise = replace(evidence.exercise, public=[call], tests=[], scenarios=[])
    with closing(Conversation(talk.runner, talk.load, talk.limits)) as fresh:
        [shown] = gather(fresh, fresh.start(), [exercise], evidence.modules, syllabus)
    return shown
