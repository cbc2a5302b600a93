"""Once the marks are settled: which lines are at fault, and what shows it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from autograder.course.answers import Answer
from autograder.course.plan import Call
from autograder.judge.bench import Bench
from autograder.judge.conversation import Conversation
from autograder.judge.evidence import Evidence, gather
from autograder.search.faults import Located, locate
from autograder.search.repair import Search
from autograder.search.small_example import small_example
from autograder.source.draft import is_loop
from autograder.source.syllabus import Syllabus


def can_search(evidence: Evidence) -> bool:
    """What ended a worker once would do so again, unless it is a loop, whose steps are counted."""
    is_endless = evidence.stop == "timeout" and any(map(is_loop, evidence.draft))
    has_values = any(not call.raises for call in evidence.failing)  # a missing raise is on no line
    is_searchable = has_values
    return (
        bool(evidence.draft)
        and is_searchable
        and not evidence.used
        and (not evidence.stop or is_endless)
    )


def search(evidence: Evidence, talk: Conversation, syllabus: Syllabus) -> Located:
    exercise = evidence.exercise
    bench = Bench(exercise.name, talk.request)
    outcome = Search(bench, exercise, tuple(_simple_functions(evidence, syllabus))).run(
        evidence.draft, evidence.failing
    )
    return locate(outcome, evidence.modules[syllabus.lesson])


def _simple_functions(evidence: Evidence, syllabus: Syllabus) -> Iterator[str]:
    """The earlier exercises that the file has, of one argument."""
    for name in syllabus.before(evidence.exercise.name):
        bindings = (s for source in evidence.modules.values() for s in source.outline.binding(name))
        if any(s.function and "," not in s.text.partition(")")[0] for s in bindings):
            yield name


def failing_example(evidence: Evidence, talk: Conversation) -> Call | None:
    bench = Bench(evidence.exercise.name, talk.request)

    def fails(call: Call) -> bool:
        return any(call.wrong_parts(Answer(t.reply)) for t in bench.run([evidence.draft], [call]))

    return small_example(evidence.exercise, list(evidence.wrong), fails)


def demonstrate(evidence: Evidence, call: Call, talk: Conversation, syllabus: Syllabus) -> Evidence:
    """In a new worker, which has seen no hidden input and so may be quoted."""
    exercise = replace(evidence.exercise, public=[call], tests=[])
    with closing(Conversation(talk.runner, talk.load, talk.limits)) as fresh:
        [shown] = gather(fresh, fresh.start(), [exercise], evidence.modules, syllabus)
    return shown
