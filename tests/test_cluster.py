"""Grading on other people's machines: a Dask cluster, and a container that refuses Landlock."""

import contextlib
import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from helpers import (
    AUTOGRADER,
    LESSON,
    ROOT,
    grade,
    marks,
    outcomes,
    results,
    run,
    solution,
    wait_for,
    write,
)

from autograder.authoring.synthetic import write_class
from autograder.course.layout import Course
from autograder.course.stubs import BEGIN

pytestmark = pytest.mark.long

CLASS = 64
DASK = [sys.executable, "-m", "dask"]
SYSTEM_PYTHON = shutil.which("python{}.{}".format(*sys.version_info), path=os.defpath)
WITHOUT_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "landlock_create_ruleset")
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def files_under(folder):
    """Unlike rglob, this copes with a folder that vanishes meanwhile."""
    return [Path(parent, name) for parent, _, names in os.walk(folder) for name in names]


def holding(folder, *secrets):
    """The files that contain any of the secrets."""
    found = []
    for path in files_under(folder):
        with contextlib.suppress(FileNotFoundError):
            found += [path for secret in secrets if secret.encode() in path.read_bytes()]
    return found


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.disk = folder, stack, folder / "disk"
        contact = folder / "scheduler.json"
        self.local = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", contact]
        ports = ["--port", "0", "--dashboard-address", "127.0.0.1:0"]
        self.start(*DASK, "scheduler", *self.local, *ports, stderr=subprocess.DEVNULL)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.option = ["--scheduler", json.loads(contact.read_text())["address"]]

    def start(self, *command, **options):
        process = self.stack.enter_context(subprocess.Popen(command, cwd=self.folder, **options))
        self.stack.callback(process.kill)
        return process

    def worker(self):
        """It spills every result to disk, as a worker that is short of memory does."""
        spill = os.environ | {"DASK_DISTRIBUTED__WORKER__MEMORY__TARGET": "1e-9"}
        single = ["--no-nanny", "--nthreads", "1", "--local-directory", self.disk]
        single += ["--dashboard-address", "127.0.0.1:0"]
        return self.start(
            *DASK, "worker", *self.local, *single, stderr=subprocess.DEVNULL, env=spill
        )

    def grade(self, course, path, out):
        arguments = [LESSON, path, "--out", out, "--course", course, *self.option]
        return self.start(*AUTOGRADER, "grade", *arguments)


@pytest.fixture
def cluster(tmp_path):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def test_a_cluster_gives_the_same_marks_though_a_worker_is_killed(course, cluster, tmp_path):
    path, out, seed = tmp_path / "class", tmp_path / "out", Course.open(course).seed
    workers = [cluster.worker() for _ in range(2)]
    write_class(Course.open(course), LESSON, CLASS, path)
    expected = marks(grade(course, path, tmp_path / "here"))
    grading = cluster.grade(course, path, out)
    wait_for(lambda: psutil.Process(workers[0].pid).children() and results(out))
    workers[0].kill()
    assert len(results(out)) < CLASS
    assert grading.wait(300) == 0
    assert marks(results(out)) == expected
    wait_for(lambda: all(path.name != "course.toml" for path in files_under(cluster.disk)))
    assert holding(cluster.disk, seed, BEGIN) == []

    secret = course / "solutions/seed.txt"
    peeks = write(tmp_path / "peeks", {"s1.py": solution(normal_eqn=f"open({str(secret)!r})")})
    [confined] = grade(course, peeks, tmp_path / "confined", *cluster.option).values()
    assert "PermissionError" in confined["exercises"]["normal_eqn"]["feedback"]


def test_a_worker_killed_while_it_reads_the_course_leaves_no_secret(own_course, cluster, tmp_path):
    reached, seed = tmp_path / "reached", Course.open(own_course).seed
    with Course.open(own_course).graders(LESSON).open("a") as graders:
        graders.write(
            f"\nif {str(cluster.disk)!r} in __file__:\n"
            f"    open({str(reached)!r}, 'w').close()\n"
            "    __import__('time').sleep(120)\n"
        )
    worker = cluster.worker()
    cluster.grade(own_course, write(tmp_path / "class", {"s1.py": solution()}), tmp_path / "out")
    wait_for(reached.exists)
    assert holding(cluster.disk, BEGIN)
    assert holding(cluster.disk, seed) == []
    worker.kill()
    wait_for(lambda: not holding(cluster.disk, BEGIN))


def test_no_solution_is_on_disk_while_a_worker_marks(course, cluster, tmp_path):
    """So even a loss of power, after which nothing can clear up, leaves none."""
    path, out = tmp_path / "class", tmp_path / "out"
    cluster.worker()
    write_class(Course.open(course), LESSON, CLASS, path)
    cluster.grade(course, path, out)
    wait_for(lambda: results(out))
    assert holding(cluster.disk, Course.open(course).seed, BEGIN) == []
    kept = files_under(cluster.disk)
    assert any(path.name == "course.toml" for path in kept)
    assert any(path.parent.name == "storage" for path in kept)  # where Dask spills


@pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0 or not SYSTEM_PYTHON,
    reason="the fallback needs root, and a Python that other users can read",
)
def test_root_falls_back_to_a_spare_user_when_landlock_is_forbidden(course, tmp_path):
    # Other users can read the checkout's solutions, but nothing in pytest's temporary folders.
    shutil.copytree(ROOT / "autograder", tmp_path / "package/autograder")
    path = os.pathsep.join([str(tmp_path / "package"), *site.getsitepackages()])
    secret = course / "solutions/seed.txt"
    files = {"s1.py": solution(), "peeks.py": solution(normal_eqn=f"open({str(secret)!r})")}
    arguments = [LESSON, write(tmp_path / "class", files), "--out", tmp_path / "out"]
    command = [SYSTEM_PYTHON, "-m", "autograder", "grade", *arguments]
    run([sys.executable, "-c", WITHOUT_LANDLOCK, *command], course, env={"PYTHONPATH": path})
    marked = results(tmp_path / "out")
    assert outcomes(marked["s1"]) == {}
    assert "PermissionError" in marked["peeks"]["exercises"]["normal_eqn"]["feedback"]
