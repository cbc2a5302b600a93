"""Seeded property tests of what faces untrusted input: any input gives a result or a refusal."""

import ast
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from helpers import LESSON, solution
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from msgspec import Raw

from autograder.course.answers import STOPS, Answer
from autograder.course.config import Limits
from autograder.course.layout import Course
from autograder.diagnosis.explain import Clues, Setting, cause_of, explain
from autograder.grading.marker import LessonMarker
from autograder.intake.submission import Submission
from autograder.judge.conversation import Conversation
from autograder.judge.evidence import Evidence
from autograder.judge.marks import mark
from autograder.source.text import Source
from autograder.values.codec import from_bytes, pack, to_bytes, unpack
from autograder.values.compare import equal
from autograder.values.packed import (
    Array,
    Cells,
    Column,
    Frame,
    Items,
    Members,
    Opaque,
    Pairs,
    Series,
    Spelt,
    Table,
    decoder,
    encode,
)
from autograder.worker import protocol
from autograder.worker.protocol import Defined, Load, Loaded, Reply, frame

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
scalars = (
    st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.text(max_size=5)
)
numbers = arrays(
    st.sampled_from([bool, int, float]), array_shapes(min_dims=0, min_side=0, max_side=3)
)
forged = st.builds(
    Array,
    st.just("<f8"),
    st.lists(st.integers(-2, 2**62), max_size=3).map(tuple),
    st.sampled_from([b"", bytes(8)]),
)
spelt = st.builds(Spelt, st.sampled_from(["int", "complex", "date"]), st.text("01j-", max_size=4))


def columns(inner):
    cells = st.builds(Cells, st.booleans(), st.just((2,)), st.lists(inner, max_size=2))
    return st.builds(Column, numbers.map(pack) | cells, scalars, st.sampled_from(["", "str"]))


packed = st.recursive(
    scalars | spelt | numbers.map(pack) | forged | st.builds(Opaque, st.text(max_size=5)),
    lambda inner: (
        st.builds(Items, st.lists(inner, max_size=3), st.booleans())
        | st.builds(Members, st.lists(inner, max_size=2))
        | st.builds(Series, columns(inner), st.lists(columns(inner), max_size=2))
        | st.builds(Frame, *[st.lists(columns(inner), max_size=2)] * 3, st.integers(-1, 2**40))
        | st.builds(Pairs, st.lists(scalars, max_size=2), st.lists(inner, max_size=2))
        | st.builds(
            Table,
            st.lists(st.text(max_size=2), max_size=2),
            st.builds(Items, st.lists(inner, max_size=2)),
        )
    ),
    max_leaves=8,
)


@pytest.fixture(scope="module")
def marker(course):
    with closing(LessonMarker(Course.open(course), LESSON, [], confined=True)) as marker:
        yield marker


@seeded
@given(numbers)
def test_arrays_cross_unchanged(array):
    np.testing.assert_array_equal(unpack(decoder.decode(encode(pack(array)))), array, strict=True)


keys = st.integers() | st.text(max_size=3) | st.binary(max_size=3) | st.dates()
plain = st.recursive(
    keys | st.none() | st.booleans() | st.floats(allow_nan=False) | st.sets(keys, max_size=3),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=6,
)


@seeded
@given(plain)
def test_plain_values_cross_unchanged_and_equal_themselves(value):
    assert from_bytes(to_bytes(value)) == value
    assert equal(value, value)


@seeded
@given(st.integers(), st.sampled_from([-1, 1]))
def test_integers_compare_exactly(number, step):
    assert not equal(number + step, number) and not equal([0.5, number + step], [0.5, number])


COLUMNS = {
    "counts": pd.array([3, None, 1], "Int64"),
    "small": np.array([3, 2, 1], "int8"),
    "words": ["b\r", "a", None],
    "kinds": pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True),
    "days": pd.date_range("2027-01-01", periods=3, tz="Europe/Oslo"),
    "gaps": [0.5, np.nan, 2.0],
}


@seeded
@given(st.permutations(list(COLUMNS)), st.integers(0, 2))
def test_tables_keep_their_labels_and_types(names, levels):
    table = pd.DataFrame(COLUMNS)[names]
    table = table.set_index(names[:levels]) if levels else table
    pd.testing.assert_frame_equal(from_bytes(to_bytes(table)), table, check_freq=False)
    pd.testing.assert_series_equal(
        from_bytes(to_bytes(table[names[-1]])), table[names[-1]], check_freq=False
    )
    assert equal(table, table)


@seeded
@given(arrays(float, st.integers(1, 6), elements=st.floats(1, 100)), st.integers(-6, 12))
def test_the_comparison_follows_the_scale_of_the_data(values, exponent):
    expected = values * 10.0**exponent
    assert equal(expected * (1 + 1e-9), expected) and equal(expected[:, None], expected)
    assert not equal(expected * 1.001, expected)
    assert not equal(expected * np.nan, expected)
    assert not equal(np.r_[expected, expected], expected)


@settings(seeded, max_examples=400)
@given(
    values=st.lists(packed.map(encode) | st.binary(max_size=12), min_size=1, max_size=3),
    n=st.integers(0, 6),
)
def test_any_reply_gets_a_verdict_and_no_marks(marker, values, n):
    exercise = marker.examiner.exercises[n]

    def answers(calls):
        return [Answer(Reply(Raw(values[i % len(values)]))) for i in range(len(calls))]

    calls = exercise.public + exercise.hidden
    given = dict(zip(calls, answers(calls), strict=True))
    evidence = Evidence(exercise, Defined(), given, answers)
    result, setting = mark(evidence), Setting(marker.examiner.syllabus, [])
    verdict = explain(evidence, result, setting, Clues(cause_of(evidence, result, setting)))
    assert verdict.outcome in ("wrong", "error") and verdict.score == 0 and verdict.feedback


class Recorded:
    """A worker that has already said all that it will."""

    def __init__(self, data):
        self.chunks = [frame(Loaded({}, [])), data]

    def read(self, timeout):
        return self.chunks.pop(0) if self.chunks else b""

    def ignore(self, *arguments):
        return 0

    def launch(self, libraries):
        return self

    send = stop = charge = excess = ignore


@seeded
@given(st.binary(max_size=40), st.integers(0, 60), st.booleans())
def test_any_bytes_on_the_channel_give_an_answer_or_a_stop(noise, cut, framed):
    good = frame(Reply(Raw(encode(pack(np.eye(2))))))
    data = (
        protocol.HEADER.pack(protocol.MAGIC, len(noise)) + noise if framed else good[:cut] + noise
    )
    [answer] = Conversation(Recorded(data), Load("m", {}, {"m": []}), Limits()).ask(
        [("f", encode([]))]
    )
    assert answer.raised.kind in STOPS if answer.raised else data.startswith(good[:cut])


FRAGMENTS = [
    "def f(",
    "):",
    ":",
    "\n",
    "\n    ",
    '"""',
    "'",
    "x",
    " = ",
    "(",
    ")",
    "[",
    "\\",
    "@",
    "\t",
    "\0",
    "class A",
    "return",
    "else",
    "#",
    "import ",
    "lambda",
    "é",
    "\f",
]
junk = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)


@settings(seeded, max_examples=500)
@given(junk | st.text(max_size=30))
def test_any_text_splits_and_broken_pieces_are_those_of_invalid_python(text):
    statements = Source("m.py", text).outline.statements
    try:
        compile(text, "m.py", "exec")
    except (SyntaxError, ValueError):
        assert all(s.error_line >= 1 and s.error for s in statements if s.kind == "broken")
    else:
        nodes = [
            n for n in ast.parse(text).body if not isinstance(getattr(n, "value", 0), ast.Constant)
        ]
        kept = [ast.dump(ast.parse(statement.text).body[0]) for statement in statements]
        assert {ast.dump(node) for node in nodes if not isinstance(node, ast.AnnAssign)} <= {*kept}


@settings(seeded, max_examples=60)
@given(body=junk)
def test_junk_in_one_function_never_costs_another(marker, body):
    text = solution(compute_gradient="JUNK").replace("JUNK", body)
    verdicts = marker.mark(Submission([{LESSON: Source("m.py", text)}])).verdicts
    assert verdicts.pop("compute_gradient").score == 0
    assert {verdict.outcome for verdict in verdicts.values()} == {"passed"}
