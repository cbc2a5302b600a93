"""`grade` with its workers in real containers. test_rule_breaking.py runs in them too."""

import json
import os
import re
import shutil
import signal
import subprocess
from functools import partial

import psutil
import pytest
from conftest import engine_for
from helpers import (
    AUTOGRADER,
    LESSON,
    ROOT,
    autograder,
    edit,
    grade,
    marks,
    outcomes,
    results,
    run,
    solution,
    wait_for,
    write,
)
from test_grading_runs import MISBEHAVIOUR
from test_rule_breaking import rewarded, without_guard

from autograder.authoring.synthetic import write_class
from autograder.course.layout import Course

IMAGES = "regression-lab-workers"


def inside(engine):
    return ["--container", "--engine", engine]


def containers(engine):
    return run([engine, "ps", "--all", "--quiet"]).stdout.split()


@pytest.fixture
def one(tmp_path):
    return write(tmp_path / "class", {"s1.py": solution()})


@pytest.mark.containers
def test_the_image_is_built_once_and_holds_nothing_of_the_course(course, one, tmp_path):
    engine = engine_for("runc")
    for image in run([engine, "images", "--quiet", IMAGES]).stdout.split():
        run([engine, "rmi", image])
    words = ["grade", LESSON, one, "--course", course, *inside(engine), "--out"]
    first, second = (autograder(*words, tmp_path / name, timeout=1800) for name in "ab")
    assert "Building" in first.stderr and re.search(r"\d+/\d+ numpy==", first.stderr)
    assert second.stderr == ""
    assert results(tmp_path / "b")["s1"]["score"] == 20

    [image] = run([engine, "images", "--quiet", IMAGES]).stdout.split()
    names = run([engine, "run", "--rm", "--network=none", image, "find", "/", "-xdev"]).stdout
    assert "/numpy/" in names
    assert not re.search(rf"seed\.txt|{LESSON}\.py$|regression_lab|/autograder/", names, re.M)


@pytest.mark.parametrize("lesson", [LESSON, "feature_scaling", "logistic_regression"])
def test_a_class_gets_the_same_marks_as_natively(course, tmp_path, engine, lesson):
    path = tmp_path / "class"
    write_class(Course.open(course), lesson, 12, path)
    if lesson == LESSON:
        fit = "from sklearn.linear_model import Ridge\nreturn Ridge(0).fit(X, y).coef_"
        ranks = "import scipy.linalg\nreturn scipy.linalg.lstsq(X, y)[0]"
        bodies = enumerate([*MISBEHAVIOUR, fit, ranks])
        write(path, {f"odd{n}.py": solution(normal_eqn=body) for n, body in bodies})
    native = grade(course, path, tmp_path / "native", lesson=lesson)
    contained = grade(course, path, tmp_path / "contained", *inside(engine), lesson=lesson)
    assert len({str(outcomes(result)) for result in native.values()}) > 2
    assert marks(contained) == marks(native)
    assert containers(engine) == []


# What one submission could use to reach the next, or the relay that carries the hidden inputs.
NEIGHBOURLY = {
    **{
        f"write{n}": f"open('{folder}/planted', 'w')"
        for n, folder in enumerate(["/tmp", "/var/tmp", "/run", "/dev/shm", "/dev/mqueue", ".."])
    },
    "libraries": "open(np.__file__, 'a')",
    "relay_memory": "open('/proc/1/mem', 'rb')",
    "relay_input": "os.open('/proc/1/fd/0', os.O_RDONLY | os.O_NONBLOCK)",
    "relay_output": "os.open('/proc/1/fd/1', os.O_WRONLY | os.O_NONBLOCK)",
    "relay_code": "os.listdir('/tmp/relay')",
    "relay_signal": "os.kill(1, 0)",
}


def test_submissions_cannot_reach_each_other_or_the_relay(course, tmp_path, engine):
    files = {f"{name}.py": rewarded(attempt) for name, attempt in NEIGHBOURLY.items()}
    folder = write(tmp_path / "class", files | {"own.py": rewarded("open('planted', 'w')")})
    marked = grade(course, folder, tmp_path / "out", *inside(engine))
    assert outcomes(marked.pop("own")) == {}
    assert {name: outcomes(result) for name, result in marked.items()} == {
        name: {"add_bias": "error"} for name in NEIGHBOURLY
    }
    if engine.name == "gvisor":  # without Landlock, only this closes them
        careless = ("runners/container/relay.py", "folder.chmod(0o755)", "pass")
        marked = without_guard(tmp_path, careless)(course, folder, *inside(engine))
        assert outcomes(marked["write1"]) == {}


@pytest.mark.containers
def test_what_gvisor_shows_of_other_processes_holds_nothing_of_the_host(course, tmp_path):
    read = "import glob\nseen = ''.join(open(p).read() for p in glob.glob('/proc/*/environ'))\n"
    words = {"image": "MPLCONFIGDIR", "host": "the-password"}
    files = {f"{n}.py": rewarded(f"{read}assert {word!r} in seen") for n, word in words.items()}
    env = {"TOKEN": "the-password", "ftp_proxy": "ftp://staff:the-password@localhost"}
    folder, options = write(tmp_path / "class", files), inside(engine_for("gvisor"))
    marked = grade(course, folder, tmp_path / "out", *options, env=env)
    assert (outcomes(marked["image"]), outcomes(marked["host"])) == ({}, {"add_bias": "error"})


@pytest.mark.containers
@pytest.mark.parametrize(
    ("runtime", "victim"),
    [("runc", victim) for victim in ("grade", "keyboard", "container", "everything")]
    + [("gvisor", victim) for victim in ("grade", "container")],
)
def test_a_kill_loses_nothing_and_leaves_no_container(course, honest, tmp_path, runtime, victim):
    (path, expected), out, engine = honest, tmp_path / "out", engine_for(runtime)
    words = ["grade", LESSON, path, "--out", out, "--course", course, "--jobs", "2"]
    command = [*AUTOGRADER, *words, *inside(engine)]
    # A job that a shell has put in the background ignores Ctrl-C, and so would its children.
    heeds = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"stderr": subprocess.PIPE, "process_group": 0, "text": True, "preexec_fn": heeds}
    with subprocess.Popen(command, **options) as process:
        wait_for(lambda: len(list(out.glob("students/*/result.json"))) > 4)
        os.killpg(process.pid, signal.SIGSTOP)  # or it could finish while we look
        try:
            running = json.loads(run([engine, "inspect", *containers(engine)]).stdout)
            if victim == "container":
                run([engine, "kill", running[0]["Id"]])
            elif victim == "keyboard":
                os.killpg(process.pid, signal.SIGINT)
            else:
                children = psutil.Process(process.pid).children() if victim == "everything" else []
                for each in [*children, process]:
                    each.kill()
        finally:
            os.killpg(process.pid, signal.SIGCONT)
        said = process.communicate()[1]
    assert process.returncode and "Traceback" not in said
    assert ("A container of workers has ended" in said) == (victim == "container")
    assert [(each["Mounts"], each["HostConfig"]["NetworkMode"]) for each in running] == [
        ([], "none")
    ] * 2
    wait_for(lambda: not containers(engine))
    done = marks(results(out))
    assert 4 < len(done) < len(expected)
    assert done == {student: expected[student] for student in done}
    again = autograder(*words, *inside(engine))
    assert int(re.search(r"(\d+) kept", again.stdout)[1]) >= len(done)
    assert marks(results(out)) == expected


@pytest.mark.containers
def test_containers_are_used_by_themselves_where_the_probe_finds_a_hole(course, one, tmp_path):
    only_here = "if Path('/opt/libraries').exists(): rules.restrict()"
    leaky = without_guard(tmp_path, ("runners/linux/landlock.py", "rules.restrict()", only_here))
    assert leaky(course, one, "--engine", engine_for("runc"))["s1"]["score"] == 20


@pytest.mark.containers
def test_the_probe_refuses_a_leaky_container(course, one, tmp_path):
    guard = ("runners/linux/confine.py", "libc.install_filter(self.program)", "pass")
    refused = without_guard(tmp_path, guard)(course, one, *inside(engine_for("runc")), status=2)
    assert "can open a socket" in refused.output


@pytest.mark.containers
def test_a_host_that_cannot_fork_uses_containers_from_threads(course, honest, tmp_path):
    """As on a Mac or on Windows."""
    engine = shutil.copytree(ROOT / "autograder", tmp_path / "autograder")
    (tmp_path / "solutions").mkdir()
    edit(engine / "grading/marker.py", 'sys.platform == "linux"', "False")
    (path, expected), options = honest, ["--jobs", 3, "--engine", engine_for("runc")]
    assert marks(grade(course, path, tmp_path / "out", *options, cwd=tmp_path)) == expected


@pytest.mark.parametrize(
    ("script", "reason"),
    [(None, "is not installed"), ("echo no daemon >&2; exit 1", "is not running (no daemon)")],
)
def test_one_message_says_what_to_do_without_an_engine(course, one, tmp_path, script, reason):
    if script:
        (write(tmp_path, {"engine": f"#!/bin/sh\n{script}"}) / "engine").chmod(0o755)
    words = ["grade", LESSON, one, "--out", tmp_path / "out", "--course", course]
    done = autograder(*words, *inside(tmp_path / "engine"), status=2)
    assert reason in done.stderr and "Start Docker or Podman, or install one" in done.stderr
    assert results(tmp_path / "out") == {}
    autograder(*words)
    assert "0 graded" in autograder(*words, *inside(tmp_path / "engine")).stdout  # none is needed


def test_containers_and_no_sandbox_contradict_each_other(course, one, tmp_path):
    words = ["grade", LESSON, one, "--out", tmp_path / "out", "--course", course]
    done = autograder(*words, "--container", "--no-sandbox", status=2)
    assert "cannot be combined" in done.stderr
