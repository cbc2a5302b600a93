import compileall
import os
import shutil
from pathlib import Path

import pytest
from helpers import LESSON, autograder, grade, marks

from autograder.authoring.synthetic import write_class
from autograder.course.layout import Course

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command would compile the engine anew
os.environ["AUTOGRADER_ENGINE"] = "no-engine"  # so that only the tests of containers start any


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A course from `autograder init`, shared by tests that leave it as it is."""
    folder = tmp_path_factory.mktemp("shared") / "course"
    autograder("init", folder)
    (folder / "solutions/seed.txt").write_text("5f0c3a91d27e4b68a1c9e0d4b7f26853\n")  # repeatable
    return folder


@pytest.fixture(scope="session")
def honest(course, tmp_path_factory):
    """40 synthetic submissions, and their marks with nobody else about."""
    folder = tmp_path_factory.mktemp("honest")
    write_class(Course.open(course), LESSON, 40, folder / "class")
    return folder / "class", marks(grade(course, folder / "class", folder / "out"))


@pytest.fixture
def own_course(course, tmp_path):
    """A copy that the test may edit."""
    return shutil.copytree(course, tmp_path / "course")


@pytest.fixture(scope="session")
def released(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared") / "handout"
    autograder("release", "--out", folder, "--course", course)
    compileall.compile_dir(folder / "autograder", quiet=1)  # once, not in each test's copy
    return folder


@pytest.fixture
def handout(released, tmp_path):
    """A student's own copy of the handout."""
    return shutil.copytree(released, tmp_path / "handout")


@pytest.fixture(scope="session")
def with_notebooks(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebooks") / "handout"
    autograder("release", "--notebooks", "--out", folder, "--course", course)
    compileall.compile_dir(folder / "autograder", quiet=1)  # once, not in each test's copy
    return folder


@pytest.fixture
def work(with_notebooks, tmp_path):
    """The assignments folder of a student who has the notebooks."""
    return shutil.copytree(with_notebooks, tmp_path / "handout") / "assignments"


IN_CONTAINERS = [pytest.param(name, marks=pytest.mark.containers) for name in ("runc", "gvisor")]


def engine_for(runtime):
    if "TEST_ENGINES" not in os.environ:
        pytest.skip("needs the settings that .ci/containers prints")
    return Path(os.environ["TEST_ENGINES"], runtime)


@pytest.fixture(scope="module", params=IN_CONTAINERS)
def engine(request):
    """Podman, with one runtime or the other."""
    return engine_for(request.param)


@pytest.fixture(scope="module", params=["native", *IN_CONTAINERS])
def sandbox(request):
    """The options of `grade` for each way of confining."""
    if request.param == "native":
        return []
    return ["--container", "--engine", engine_for(request.param)]
