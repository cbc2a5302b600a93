"""From a wheel and from a git URL, outside the checkout, to full marks."""

import shutil
import site
import subprocess
import sys
import zipfile

import pytest
from helpers import LESSON, ROOT, outcomes, results, run, solution, stub, write

pytestmark = pytest.mark.long

PIP = [sys.executable, "-m", "pip"]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("autograder", "assignments", "solutions", "datasets"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "course.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    write(folder, {"solutions/seed.txt": "a seed of the checkout's own"})
    return folder


def environment(folder, requirement):
    """A new one holding this alone. It borrows the libraries, to spare downloading them."""
    run([sys.executable, "-m", "venv", "--without-pip", folder])
    run([*PIP, "--python", folder / "bin/python", "install", "--no-deps", requirement])
    [packages] = folder.glob("lib/*/site-packages")
    write(packages, {"libraries.pth": "\n".join(site.getsitepackages())})
    return folder / "bin", packages


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_whole_job_from_an_installed_package(source, tmp_path, route):
    if route == "wheel":
        run([*PIP, "wheel", "--no-deps", "-w", tmp_path, source])
        [requirement] = tmp_path.glob("*.whl")
        names = zipfile.ZipFile(requirement).namelist()
        assert {name.split("/")[0] for name in names if "dist-info" not in name} == {"autograder"}
        assert not [name for name in names if "seed" in name]
    else:
        who = "-c user.name=test -c user.email=test@example.invalid"
        for words in ("init -q", "add -A", f"{who} commit -qm test"):
            subprocess.run(["git", *words.split()], cwd=source, check=True)
        requirement = f"git+{source.as_uri()}"
    staff, packages = environment(tmp_path / "staff", requirement)
    course, handout = tmp_path / "course", tmp_path / "handout"
    run([staff / "autograder", "init", course], tmp_path)
    run([staff / "autograder", "release", LESSON, "--out", handout], course)

    student, _ = environment(tmp_path / "student", handout)
    write(handout, {f"assignments/{LESSON}.py": solution()})
    run([student / "python", "-m", "pytest", "assignments"], handout)
    run(
        [student / "autograder", "package", LESSON, "--student", "s1", "--out", "../class/s1.zip"],
        handout,
    )

    bundled = packages / f"autograder/bundled/solutions/{LESSON}.py"
    assert bundled.is_file()
    peeks = solution(add_bias=f"open({str(bundled)!r})\nreturn np.c_[np.ones(len(X)), X]")
    write(tmp_path / "class", {"untouched.py": stub(), "peeks.py": peeks})
    run([staff / "autograder", "grade", LESSON, "../class", "--out", "../out"], course)
    marked = results(tmp_path / "out")
    assert (marked["s1"]["score"], marked["untouched"]["score"]) == (20, 0)
    assert outcomes(marked["peeks"]) == {"add_bias": "error"}
