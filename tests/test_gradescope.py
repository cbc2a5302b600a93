"""The exported scripts, run in Gradescope's folder layout under a temporary root."""

import contextlib
import importlib.metadata
import json
import os
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from helpers import LESSON, autograder, edit, grade, run, solution, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"
SYSTEM_PYTHON = shutil.which(PYTHON, path=os.defpath)


def export(course, out, **options):
    return autograder("export", "gradescope", LESSON, "--out", out, "--course", course, **options)


@contextlib.contextmanager
def built(exported):
    """By setup.sh, which needs the package index. pytest's own folders are too private."""
    folder = exported.parent
    scripts = {"python3": f'#!/bin/sh\nexec "{sys.executable}" "$@"', "apt-get": "#!/bin/sh\nfalse"}
    for name in scripts:
        (write(folder / "bin", scripts) / name).chmod(0o755)
    (folder / "bin" / PYTHON).symlink_to(SYSTEM_PYTHON or sys.executable)
    with tempfile.TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        shutil.unpack_archive(exported, Path(root, "source"))
        path = f"{folder / 'bin'}:{os.defpath}"
        settings = {"AUTOGRADER_ROOT": root, "PATH": path, "UV_PYTHON_DOWNLOADS": "never"}
        run(["bash", "source/setup.sh"], root, env=settings)
        shutil.copytree(Path(root, "source"), Path(root, "built"))
        yield Path(root)


@pytest.fixture(scope="module")
def image(course, tmp_path_factory):
    exported = tmp_path_factory.mktemp("gradescope") / "autograder.zip"
    export(course, exported)
    with built(exported) as image:
        yield image


@pytest.fixture
def root(image):
    return installed(image)


def installed(image):
    for name in ("source", "submission", "results"):
        shutil.rmtree(image / name, ignore_errors=True)
    shutil.copytree(image / "built", image / "source")
    shutil.copy(image / "source" / "run_autograder", image)
    (image / "run_autograder").chmod(0o755)
    return image


def submit(root, files, created_at="2027-03-04T12:00:00.000000-08:00"):
    """results.json, and what only staff see."""
    (root / "submission").mkdir(exist_ok=True)
    write(root / "submission", files)
    write(root, {"submission_metadata.json": json.dumps({"created_at": created_at})})
    if not created_at:
        (root / "submission_metadata.json").unlink()
    done = run([root / "run_autograder"], root, env={"AUTOGRADER_ROOT": str(root)})
    results = json.loads((root / "results" / "results.json").read_bytes())
    assert results["output_format"] == results["test_output_format"] == "text"
    return results, done.output


def test_marks_and_feedback_equal_those_of_grade(root, course, tmp_path):
    work = solution(compute_cost="return float(np.mean((X @ theta - y) ** 2))")
    results, _ = submit(root, {"answers.py": work, "scratch.py": "x = 1", "results.json": "{}"})
    [ours] = grade(course, root / "submission" / "answers.py", tmp_path / "out").values()
    assert 0 < results["score"] == ours["score"] < ours["max_score"]
    for test, (name, verdict) in zip(results["tests"], ours["exercises"].items(), strict=True):
        assert (test["name"], test["score"]) == (name, verdict["score"])
        assert verdict["feedback"] in test["output"]


def test_libraries_have_the_exporters_versions(root):
    code = "import numpy, pandas; print(numpy.__version__, pandas.__version__)"
    versions = run([root / "runtime/venv/bin/python", "-c", code]).stdout.split()
    assert versions == [importlib.metadata.version(name) for name in ("numpy", "pandas")]


def test_work_is_graded_without_the_metadata(root):
    assert submit(root, {"a.py": solution()}, created_at=None)[0]["score"] == 20


def test_lateness_comes_from_created_at(root):
    heading = f"[lessons.{LESSON}]"
    edit(root / "source/course/course.toml", heading, f"{heading}\ndue = 2027-03-04 23:59:00")
    results, _ = submit(root, {f"{LESSON}.py": solution()}, "2027-03-04T16:30:00.000000-08:00")
    assert results["score"] == pytest.approx(0.9 * sum(t["max_score"] for t in results["tests"]))
    assert "1 day late" in results["output"]


def test_an_unusable_submission_is_told_why(root):
    results, _ = submit(root, {"answers.pdf": "%PDF"})
    assert results["score"] == 0 and "PDF" in results["output"]
    assert "extra_data" not in results


@pytest.mark.parametrize(
    ("file", "addition", "cause"),
    [
        (f"course/solutions/graders/test_{LESSON}.py", "1 / 0", "Grader fault"),
        (
            "autograder/runners/linux/confine.py",
            "raise OSError('none')",
            "cannot be confined",
        ),
        ("autograder/__init__.py", "import os; os._exit(137)", "status 137"),
        ("settings.sh", "python=/nonexistent", "status 127"),
    ],
)
def test_a_failure_of_ours_is_no_mark(root, file, addition, cause):
    with (root / "source" / file).open("a") as broken:
        broken.write(f"\n{addition}\n")
    results, for_staff = submit(root, {f"{LESSON}.py": solution()})
    assert results["output"].startswith("NOT GRADED") and cause in for_staff
    assert [test["visibility"] for test in results["tests"]] == ["hidden"]


@pytest.mark.parametrize("landlock", [True, False])
def test_student_code_reads_nothing_private(root, request, landlock):
    if not landlock:
        if os.geteuid() or not SYSTEM_PYTHON:
            pytest.skip("the fallback needs root, and a Python that other users can read")
        absent = root / "runtime/venv/lib" / PYTHON / "site-packages" / "no_landlock.pth"
        absent.write_text("import landlockpy; landlockpy.supported = lambda: False\n")
        request.addfinalizer(absent.unlink)
    private = ["source/course/solutions/seed.txt", f"source/course/solutions/{LESSON}.py"]
    private += ["results/results.json", "submission_metadata.json", f"submission/{LESSON}.py"]
    looking = f"""
        import os
        readable = []
        for name in {private}:
            try:
                os.close(os.open({str(root)!r} + "/" + name, os.O_RDONLY))
                readable.append(name)
            except OSError:
                pass
        raise ValueError(f"readable: {{readable}}, same user: {{os.getuid() == {os.getuid()}}}")
    """
    results, _ = submit(root, {f"{LESSON}.py": solution(normal_eqn=looking)})
    [failed] = [test for test in results["tests"] if test["status"] == "failed"]
    assert f"readable: [], same user: {landlock}" in failed["output"]


def test_export_replaces_only_its_own_zip(course, tmp_path):
    out = tmp_path / "autograder.zip"
    export(course, out)
    export(course, out)
    with zipfile.ZipFile(out) as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o100
    assert not out.stat().st_mode & 0o077
    out.write_text("mine")
    assert "not an earlier export" in export(course, out, status=2).output
    assert out.read_text() == "mine"
