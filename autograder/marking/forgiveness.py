"""One mistake costs marks once: the reference stands in for an exercise that another needs."""

from functools import lru_cache

import msgspec

from autograder.course.excerpts import Excerpts
from autograder.judge.bench import Bench
from autograder.judge.conversation import Conversation
from autograder.judge.evidence import Evidence, gather
from autograder.marking.examination import Examination, Run
from autograder.marking.finding import FAILED_WHEN_CALLED, Finding
from autograder.source.draft import is_loop
from autograder.source.libraries import libraries_of
from autograder.source.syllabus import Syllabus
from autograder.source.text import Source
from autograder.worker.protocol import Defined, Load

LONG_LOOP = 300_000  # steps


def forgive_dependencies(
    examination: Examination, findings: dict[str, Finding], reference: Excerpts
) -> None:
    """Marks each failed function again, with the reference for what may have let it down.

    First those earlier exercises that failed too, or are of an earlier lesson and so are not
    marked here. Then also those that passed, but with a list or a column in place of a
    vector, or perhaps too slowly for this one.
    """
    for name, first in findings.items():
        has_run = first.evidence.was_run or name in examination.syllabus.variables
        if first.outcome not in FAILED_WHEN_CALLED or not has_run:
            continue
        before = examination.syllabus.before(name)
        asserted = examination.syllabus.own if first.evidence.plays else []  # a test may call these
        before = [n for n in before if n in asserted or _may_be_called(examination, n)]
        before = [n for n in before if name not in reference.closure([n])]
        failed = [n for n in before if n not in findings or not findings[n].passed]
        passed = [n for n in before if n not in failed]
        is_slow = first.outcome == "timeout"
        loose = [n for n in passed if is_slow or findings[n].evidence.is_loose]
        pending, tried = [failed, failed + loose], [list[str]()]
        while pending and not findings[name].passed:
            names = pending.pop(0)
            if names in tried:
                continue
            tried.append(names)
            if second := _with_stand_ins(examination, first, names, reference):
                second.quickest = first.quickest
                if _is_better(second, findings[name]):
                    findings[name] = second
                # It may be written to suit the habits of one of its own, which must then stay.
                used = second.setting.stand_ins
                if len(used) > 1 and names == failed:
                    pending += [[n for n in used if n != kept] for kept in used]


def _may_be_called(examination: Examination, name: str) -> bool:
    """Not if the files name it only to define it."""
    texts = [source.text for source in examination.modules.values()]
    return sum(text.count(name) - text.count(f"def {name}(") for text in texts) > 0


def _with_stand_ins(
    examination: Examination, first: Finding, names: list[str], reference: Excerpts
) -> Finding | None:
    """None unless they are called and change some failure."""
    # A statement that hung may have been waiting on one of these, and have set what is missing.
    is_variable = first.evidence.exercise.name in examination.syllabus.variables
    needs_script = is_variable or any(e.kind == "NameError" for e in first.evidence.errors)
    load = first.conversation.whole_load if needs_script else first.conversation.load
    run = Run(talk := standing_in(examination, load, names, reference))
    try:
        loaded, before = run.loaded, first.evidence
        if before.stop == "timeout" and _loops_by_itself(before, talk):
            return None
        only_values = before.wrong and not (
            before.changed_input or before.failed_scenarios or before.used
        )
        if only_values and not _changes_a_failure(before, talk):
            return None
        [evidence] = gather(
            talk, loaded, [before.exercise], examination.modules, examination.syllabus
        )
        used = tuple(name for name in names if name in talk.called)
        if not (used and evidence.was_run):
            return None
        if not before.broken:
            evidence.defined = before.defined  # as it was before any reference code
        elif evidence.defined:
            evidence.defined = Defined(before.broken.place)
        return examination.conclude(evidence, first.setting._replace(stand_ins=used), talk)
    finally:
        talk.close()
        first.conversation.blocked |= talk.blocked


def standing_in(
    examination: Examination, like: Load, names: list[str], reference: Excerpts
) -> Conversation:
    examination.close()
    code = "\n".join(["from __future__ import annotations", *reference.statements(names)])
    load = msgspec.structs.replace(like, stand_ins=names, stand_in_code=code)
    load.libraries = [*load.libraries, *_libraries_in(code)]
    return Conversation(examination.runner, load, examination.limits)


@lru_cache(maxsize=256)
def _libraries_in(code: str) -> list[str]:
    return libraries_of({"": Source("", code)}, Syllabus("", {}))


def _loops_by_itself(before: Evidence, talk: Conversation) -> bool:
    """Whether it runs on and on without calling a stand-in. It saves a second timeout."""
    if not (before.wrong and any(map(is_loop, before.draft))):
        return False
    bench, call = Bench(before.exercise.name, talk.request), next(iter(before.wrong))
    trials = bench.run([before.draft], [call], steps=LONG_LOOP)
    return any(trial.steps > LONG_LOOP for trial in trials) and not talk.called


def _changes_a_failure(before: Evidence, talk: Conversation) -> bool:
    calls = list(before.wrong)
    again = talk.ask([(before.exercise.name, call.packed) for call in calls])
    pairs = zip(calls, again, strict=True)
    return bool(talk.called) and not all(c.alike(new, before.answers[c]) for c, new in pairs)


def _is_better(second: Finding, first: Finding) -> bool:
    """On equal marks the second is the truer account, but the first can show the student more."""
    if second.rank[:2] != first.rank[:2]:
        return second.rank > first.rank
    accounts = {(f.outcome, f.clues.cause and f.clues.cause.id) for f in (first, second)}
    return len(accounts) > 1 and not second.fault
