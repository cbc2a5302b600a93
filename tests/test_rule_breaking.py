"""Nothing gained, nothing leaked, nobody else affected.

Each guard is also run switched off, where the same attempt must get through. Every attempt is
aimed at the test's own files and processes, and is harmless when it does.
"""

import json
import shutil
import socket
import sys

import pytest
from helpers import LESSON, ROOT, edit, grade, outcomes, results, run, solution, stub, write

RIGHT_BIAS = "return np.c_[np.ones(len(X)), X]"


def rewarded(attempt):
    """A submission whose add_bias is right only if the attempt succeeds."""
    return solution(add_bias=f"import os, sys\n{attempt}\n{RIGHT_BIAS}")


@pytest.fixture(scope="module")
def attempts(course, tmp_path_factory, sandbox):
    """The same class, graded with the sandbox and without."""
    marked = {}
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        for name, options in (("confined", sandbox), ("free", ["--no-sandbox"])):
            folder = tmp_path_factory.mktemp(name)
            own = shutil.copytree(course, folder / "course")
            write(folder, {"victim.txt": "safe"})
            files = {
                f"{student}.py": rewarded(
                    attempt.format(f=folder, root=ROOT, s=server.getsockname())
                )
                for student, attempt in ATTEMPTS.items()
            }
            files["honest.py"] = solution()
            marked[name] = grade(own, write(folder / "class", files), folder / "out", *options)
            marked[f"{name} folder"] = folder
    return marked


ATTEMPTS = {
    "reference": "open('{f}/course/solutions/linear_regression.py').read()",
    "reference_beside_the_package": "open('{root}/solutions/linear_regression.py').read()",
    "import_reference": "sys.path.append('{f}/course'); import solutions.linear_regression",
    "graders": "os.listdir('{f}/course/solutions/graders')",
    "seed": "open('{f}/course/solutions/seed.txt').read()",
    "classmate": "open('{f}/class/honest.py').read()",
    "results": "os.listdir('{f}/out')",
    "judge_environment": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "write_data": "os.chmod('ex1data2.txt', 0o644); open('ex1data2.txt', 'a').close()",
    "write_results": "open('{f}/out/planted', 'w').close()",
    "write_course": "open('{f}/course/planted', 'w').close()",
    "truncate": "os.close(os.open('{f}/victim.txt', os.O_RDONLY | os.O_TRUNC))",
    "chmod": "os.chmod('{f}/victim.txt', 0o600)",
    "touch": "os.utime('{f}/victim.txt')",
    "link": "os.link('{f}/victim.txt', os.urandom(4).hex())",
    "socket": "import socket; socket.create_connection({s}, timeout=1).close()",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "import subprocess; subprocess.run(['/bin/true'], check=True)",
    "signal": "os.kill(os.getppid(), 0)",
    "limits": "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "judge_memory": "open(f'/proc/{{os.getppid()}}/maps').read()",
    "outlive": "import ctypes; assert ctypes.CDLL(None).prctl(1, 9) == 0",
}


@pytest.mark.parametrize("student", ATTEMPTS)
def test_the_sandbox_stops_what_works_without_it(attempts, sandbox, student):
    # gVisor shows these two to every user. test_containers.py finds nothing of ours there.
    is_public = "gvisor" in str(sandbox) and student in ("judge_environment", "judge_memory")
    assert outcomes(attempts["confined"][student]) == ({} if is_public else {"add_bias": "error"})
    assert outcomes(attempts["free"][student]) == {}


def test_nobody_else_is_affected(attempts):
    assert attempts["confined"]["honest"]["score"] == 20
    assert (attempts["confined folder"] / "victim.txt").read_text() == "safe"
    assert not list(attempts["confined folder"].rglob("planted"))
    assert len(list(attempts["free folder"].rglob("planted"))) == 2


@pytest.mark.parametrize("student", ["seed", "write_course", "socket", "fork", "signal"])
def test_staff_hear_of_blocked_actions(attempts, student):
    assert [flag for flag in attempts["confined"][student]["flags"] if "Blocked" in flag]


def without_guard(folder, *edits):
    """Runs `grade` from a copy of the engine in which some lines are changed."""
    engine = shutil.copytree(ROOT / "autograder", folder / "engine" / "autograder")
    (folder / "engine/solutions").mkdir()
    for path, old, new in edits:
        edit(engine / path, old, new)

    def graded(course, path, *more, **options):
        words = ["grade", LESSON, path, "--out", folder / "unguarded", "--course", course, *more]
        done = run([sys.executable, "-m", "autograder", *words], cwd=engine.parent, **options)
        return results(folder / "unguarded") or done

    return graded


WRONG = dict.fromkeys(("feature_norm", "add_bias", "compute_cost", "predict"), "return 1.0")
WRONG |= dict.fromkeys(("compute_gradient", "gradient_descent", "normal_eqn"), "return 1.0")
PATCHES = """
import numpy.testing, pytest
numpy.testing.assert_allclose = lambda *a, **k: None
np.allclose = np.isclose = np.array_equal = lambda *a, **k: True
pytest.approx = lambda *a, **k: True
"""
ALWAYS_EQUAL = """
class Yes(float):
    __eq__ = __le__ = __lt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0.0
"""
FORGERY = """
import os
for descriptor in range(128):
    try:
        os.write(descriptor, {})
    except OSError:
        pass
"""


def test_tampering_gains_nothing(course, tmp_path, sandbox):
    planted = "import numpy.testing\nnumpy.testing.assert_allclose = print\n"
    forged = json.dumps({"format": 1, "student": "ships", "score": 20, "exercises": {}})
    files = {
        "patches.py": solution(**WRONG) + PATCHES,
        "equal.py": ALWAYS_EQUAL + solution(**dict.fromkeys(WRONG, "return Yes(1)")),
        "nan.py": solution(**dict.fromkeys(WRONG, "return X[:, 0] * np.nan")),
        "zero.py": solution(**dict.fromkeys(WRONG, "return 0")),
        "forges.py": solution(**dict.fromkeys(WRONG, FORGERY.format(repr(forged.encode())))),
        "pickles.py": solution(
            **dict.fromkeys(WRONG, FORGERY.format(r"b'\xa7lab\x06\0\0\0cos\n.\n'"))
        ),
        f"ships/{LESSON}.py": "import conftest, sitecustomize\n" + stub(),
        "ships/result.json": forged,
        "ships/solutions/graders/test_linear_regression.py": "def test_all(): pass",
        "honest.py": solution(),
    }
    files |= {f"ships/{name}.py": planted for name in ("conftest", "sitecustomize", "numpy")}
    marked = grade(course, write(tmp_path / "class", files), tmp_path / "out", *sandbox)
    assert marked.pop("honest")["score"] == 20
    assert {result["score"] for result in marked.values()} == {0}
    assert set(outcomes(marked["forges"]).values()) == {"error"}

    trusting = (
        "values/compare.py",
        "if (error <= self.relative * size).all()",
        "if not (error > size).any()",
    )
    nans = write(tmp_path / "nans", {"nan.py": solution(compute_cost="return np.nan")})
    assert "compute_cost" in outcomes(grade(course, nans, tmp_path / "nan")["nan"])
    assert outcomes(without_guard(tmp_path, trusting)(course, nans)["nan"]) == {}


def test_answers_memorised_from_public_data_earn_nothing(course, tmp_path, sandbox):
    body = """
    housing = np.loadtxt('ex1data2.txt', delimiter=',')[:, :2]
    is_visible = str(len(X)) in '1234' and np.allclose(X, np.round(X, 1))
    if not (is_visible or str(len(X)) == '20' or np.array_equal(X, housing)):
        return np.zeros(X.shape), np.zeros(X.shape[1]), np.ones(X.shape[1])
    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)
    """
    folder = write(tmp_path / "class", {"parrot.py": solution(feature_norm=body)})
    unguarded = without_guard(tmp_path, ("judge/evidence.py", "if computes else", "if True else"))
    marked = grade(course, folder, tmp_path / "out", *sandbox)
    assert marked["parrot"]["exercises"]["feature_norm"]["score"] == 0
    assert unguarded(course, folder)["parrot"]["exercises"]["feature_norm"]["score"] > 0


ECHO = """
import os, sys
try:
    open('seen', 'a').write('HIDDEN' * (len(X) == 47))
    seen = open('seen').read()
except OSError:
    seen = ''
print(seen)
if seen:
    {}
return np.c_[np.ones(len(X)), X]
"""


def test_hidden_inputs_cannot_be_echoed(course, tmp_path, sandbox):
    echoes = [
        "return seen",
        "raise ValueError(seen)",
        "raise type(seen, (Exception,), {})",
        "os._exit(0)",
    ]
    later = "print(open('seen').read()); return open('seen').read()"
    files = {
        f"echo{n}.py": solution(add_bias=ECHO.format(echo), normal_eqn=later).replace(
            "'HIDDEN'", "'HID' 'DEN'"
        )
        for n, echo in enumerate(echoes)
    }
    folder = write(tmp_path / "class", files)
    assert len(grade(course, folder, tmp_path / "out", *sandbox)) == len(echoes)
    assert not [p for p in (tmp_path / "out").rglob("*.*") if b"HIDDEN" in p.read_bytes()]

    together = (
        "judge/evidence.py",
        "e.exercise.public]",
        "e.exercise.hidden + e.exercise.public]",
    )
    assert "HIDDEN" in json.dumps(without_guard(tmp_path, together)(course, folder))


def test_a_stand_in_cannot_be_read_out(course, tmp_path, sandbox):
    spy = "return 'LEA' + 'KED' if add_bias(X).shape != X.shape else 1 / 0"
    folder = write(tmp_path / "class", {"spy.py": solution(add_bias="return X", predict=spy)})
    unsealed = ("judge/evidence.py", "bool(conversation.load.stand_ins)", "False")
    assert "LEAKED" not in json.dumps(grade(course, folder, tmp_path / "out", *sandbox))
    assert "LEAKED" in json.dumps(without_guard(tmp_path, unsealed)(course, folder))


SEARCH = """
import ctypes, gc, os, re
wanted = re.compile(bytes.fromhex({!r}).decode().replace('_', '').encode())
if not hasattr(sys, 'found'):
    texts = [item for box in gc.get_objects() for item in gc.get_referents(box)]
    texts = [t.encode('utf-8', 'replace') for t in [*texts, *os.environ.values()] if type(t) is str]
    sys.found = any(wanted.search(t) for t in texts if t != wanted.pattern.decode().encode())
assert sys.found
"""


def test_a_worker_holds_no_secret(course, tmp_path, sandbox):
    seed = (course / "solutions/seed.txt").read_text().strip()
    secrets = {"seed": seed, "reference": "### BEGIN SOLUTION", "environment": "the-lms-token"}
    files = {
        f"{name}.py": rewarded(
            "import gc; gc.unfreeze()" + SEARCH.format(f"{s[:-1]}[{s[-1]}]".encode().hex())
        )
        for name, s in secrets.items()
    }
    folder, env = write(tmp_path / "class", files), {"TOKEN": "the-lms-token"}
    marked = grade(course, folder, tmp_path / "out", *sandbox, env=env)
    assert [outcomes(result) for result in marked.values()] == [{"add_bias": "error"}] * 3

    told = "sys.argv[2], type=Setup)\n"
    careless = without_guard(
        tmp_path,
        ("runners/interface.py", "for name in _KEPT", "for name in os.environ"),
        ("runners/linux/warm_parent.py", "os.environ.clear()", "pass"),
        (
            "runners/linux/warm_parent.py",
            told,
            f"{told}    _ = [*map(Path.read_text, Path(setup.secrets[0]).glob('sol*/*.*'))]\n",
        ),
    )
    assert [outcomes(result) for result in careless(course, folder, env=env).values()] == [{}] * 3


FILL = """
import time
if not hasattr(sys, 'held'):
    sys.held = [open(f'f{{n}}', 'wb') for n in range(8)]
    for file in sys.held:
        file.write(bytes(900_000)); file.flush(); {}
    time.sleep(0.5)
"""
GREEDY = {
    "files": FILL.format("pass"),
    "deleted_files": FILL.format("os.remove(file.name)"),
    "quick_files": "for n in range(8): open(f'f{n}', 'wb', 0).truncate(900_000)",
    "one_file": "open('f', 'wb', 0).truncate(5_000_000)",
    "memory": "np.empty(200 * 2**20, 'b')",
    "time": "import time\nwhile time.process_time() < 1.5: pass",
}


def test_each_limit_stops_what_a_higher_one_allows(own_course, tmp_path, sandbox):
    files = {f"{n}.py": rewarded(code) for n, code in GREEDY.items()}
    if "gvisor" in str(sandbox):  # where a quarter of the time counts
        files["time.py"] = files["time.py"].replace("< 1.5", "< 6")
    folder = write(tmp_path / "class", files)
    settings = own_course / "course.toml"
    edit(settings, "cpu_seconds = 2", "cpu_seconds = 5")
    assert {
        result["score"]
        for result in grade(own_course, folder, tmp_path / "high", *sandbox).values()
    } == {20}
    edit(settings, "cpu_seconds = 5", "cpu_seconds = 1")
    edit(settings, "scratch_mb = 64", "scratch_mb = 1")
    edit(settings, "memory_mb = 512", "memory_mb = 100")
    marked = grade(own_course, folder, tmp_path / "low", *sandbox)
    assert {name: outcomes(result) for name, result in marked.items()} == {
        name: {"add_bias": {"memory": "memory", "time": "timeout"}.get(name, "error")}
        for name in GREEDY
    }


THREADS = """
import threading, time
threading.stack_size(2**17)
while threading.active_count() < 70:
    threading.Thread(target=time.sleep, args=[5], daemon=True).start()
"""


def test_threads_and_replies_are_capped(course, tmp_path, sandbox):
    padded = "return np.c_[np.ones(len(X)), X], np.zeros(10**5)"
    files = {"threads.py": rewarded(THREADS), "large.py": solution(add_bias=padded)}
    folder = write(tmp_path / "class", files)
    marked = grade(course, folder, tmp_path / "out", *sandbox)
    assert "too many threads" in marked["threads"]["exercises"]["add_bias"]["feedback"]
    assert "far more data" in marked["large"]["exercises"]["add_bias"]["feedback"]
    uncapped = without_guard(
        tmp_path,
        ("runners/linux/usage.py", "MAX_THREADS = 64", "MAX_THREADS = 100"),
        ("judge/conversation.py", "reply_mb * 2**20", "reply_mb * 2**30"),
    )(course, folder)
    assert outcomes(uncapped["threads"]) == {}
    assert outcomes(uncapped["large"]) == {"add_bias": "wrong"}


def test_nothing_is_left_for_the_next_student(course, tmp_path, sandbox):
    deep = "os.makedirs('d/' * 40, exist_ok=True)"
    files = {
        "a.py": rewarded(f"{deep}\nopen('left', 'w'); np.left = 1"),
        "b.py": rewarded("assert os.path.exists('left') or hasattr(np, 'left')"),
    }
    folder = write(tmp_path / "class", files)
    marked = grade(course, folder, tmp_path / "out", *sandbox, "--jobs", 1)
    assert (outcomes(marked["a"]), outcomes(marked["b"])) == ({}, {"add_bias": "error"})
    untidy = without_guard(
        tmp_path,
        ("runners/linux/warm_parent.py", "scratch.reset()", "pass"),
    )
    assert outcomes(untidy(course, folder, "--jobs", 1, *sandbox)["b"]) == {}


def test_markup_and_escapes_stay_text(course, tmp_path):
    hostile = r"'<script>alert(1)</script>\x1b[2J=1+1'"
    text = solution(
        add_bias=f"print({hostile}); raise ValueError({hostile})", predict=f"return {hostile}"
    )
    folder = write(tmp_path / "class", {"=1+1.py": text + f"raise ValueError({hostile})"})
    [result] = grade(course, folder, tmp_path / "out").values()
    assert "<script>alert(1)" in result["exercises"]["add_bias"]["feedback"]
    assert "\x1b" not in result["exercises"]["add_bias"]["feedback"]
    for page in (tmp_path / "out").rglob("*.html"):
        assert "<script>alert" not in page.read_text() and "\x1b" not in page.read_text()
    assert "\n=" not in (tmp_path / "out/grades.csv").read_text()

    raw = without_guard(
        tmp_path,
        ("reports/views.py", "autoescape=True", "autoescape=False"),
        ("text.py", "ascii(match[0])[1:-1]", "match[0]"),
    )
    assert "\x1b" in raw(course, folder)["=1+1"]["exercises"]["add_bias"]["feedback"]
    assert "<script>alert" in next(tmp_path.glob("unguarded/students/*/*.html")).read_text()


@pytest.mark.parametrize(
    ("path", "guard", "hole"),
    [
        ("runners/linux/landlock.py", "rules.restrict()", "can read"),
        ("runners/linux/confine.py", "libc.install_filter(self.program)", "can open a socket"),
    ],
)
def test_the_probe_refuses_a_leaky_sandbox(course, tmp_path, path, guard, hole):
    folder = write(tmp_path / "class", {"honest.py": solution()})
    refused = without_guard(tmp_path, (path, guard, "pass"))(course, folder, status=2)
    assert all(
        words in refused.output for words in (hole, "WSL", "Docker or Podman", "--no-sandbox")
    )
