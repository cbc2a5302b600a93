"""Synthetic work in seeded dressings: Python or IPython, the self-check and `grade` agree."""

import ast
import random
import re
import shutil
import sys

import nbformat
import pytest
from helpers import LESSON, grade, notebook, outcomes, run, self_check, solution, write
from nbconvert import PythonExporter

pytestmark = pytest.mark.long

SEEDS = range(8)
FORMS = ["script", "notebook", "export"]
RIGHT = {n.name: ast.unparse(n) for n in ast.parse(solution()).body if hasattr(n, "name")}
SCRIPTS = [
    "print('Starting')",
    "data = np.loadtxt('ex1data2.txt', delimiter=',')\nX, y = data[:, :2], data[:, 2]",
    "for m in range(3):\n    theta = np.zeros(m)",
    "np.set_printoptions(precision=2); np.random.seed(3)",
    "import warnings\nwarnings.simplefilter('ignore')",
    "if __name__ == '__main__':\n    print(np.pi)",
]
MAGICS = ["%matplotlib agg", "%time total = sum(range(9))", "%%capture\nprint(1)", "np.mean?"]
# Each dressing leaves NAME meaning what the plain definition would. INNER is that, renamed.
DRESSINGS = {
    "plain": ["PLAIN"],
    "alias": ["INNER", "NAME = inner_NAME"],
    "lambda": ["INNER", "NAME = lambda *given: inner_NAME(*given)"],
    "partial": ["import functools", "INNER", "NAME = functools.partial(inner_NAME)"],
    "decorator": ["def logged(f):\n    return lambda *a: print(len(a)) or f(*a)", "@logged\nPLAIN"],
    "class": [
        "INNER",
        "class Lab:\n    def __call__(self, *given):\n        return inner_NAME(*given)",
        "NAME = Lab()",
    ],
    "registry": [
        "INNER",
        "TABLE_NAME = {}",
        "def NAME(*given):\n    return TABLE_NAME['it'](*given)",
        "TABLE_NAME.update(it=inner_NAME)",
    ],
    "setting": [
        "import cfg",
        "cfg.switch_on('NAME')",
        "INNER",
        "def NAME(*given):\n    return inner_NAME(*given) if 'NAME' in cfg.ON else 0.0",
    ],
    "global": [
        "INNER",
        "def set_up():\n    global NAME\n    NAME = inner_NAME",
        "set_up()",
    ],
    "loop": ["INNER", "for key in ['NAME']:\n    globals()[key] = globals()['inner_' + key]"],
    "second_try": ["def NAME(*given):\n    return 0.0", "PLAIN"],
    "guarded": [
        "INNER",
        "try:\n    import absent\nexcept ImportError:\n    NAME = inner_NAME",
    ],
    "helper": ["from tools import NAME"],
    "module": ["import tools", "NAME = tools.NAME"],
}
CFG = "ON = set()\ndef switch_on(name):\n    ON.add(name)\n"
# Runs the file as its author would, and prints the functions that then match the reference.
ORACLE = f"""
import runpy, sys
import numpy as np
path, reference = sys.argv[1], {{}}
exec({solution()!r}, reference)
if sys.argv[2] == 'script':
    names = runpy.run_path(path, run_name='__main__')
else:
    import nbformat
    from IPython.core.interactiveshell import InteractiveShell
    shell = InteractiveShell.instance()
    shell.enable_gui = lambda gui=None: None
    is_notebook = path.endswith('.ipynb')
    for cell in nbformat.read(path, 4).cells if is_notebook else [{{'source': open(path).read()}}]:
        shell.run_cell(cell['source']).raise_error()
    names = shell.user_ns
X, y, theta = np.array([[1., 2], [1, 5], [1, 9]]), np.array([3., 1, 8]), np.array([.5, -1])
calls = dict(
    feature_norm=[X[:, 1:]], add_bias=[X], compute_cost=[X, y, theta], normal_eqn=[X, y],
    compute_gradient=[X, y, theta], gradient_descent=[X, y, theta, .01, 5],
    predict=[X[:, 1:], theta, y[:1], y[2:]],
)
def flat(value):
    return np.concatenate([np.ravel(part) for part in (value if type(value) is tuple else [value])])
print('\\nRIGHT', *(n for n, a in calls.items() if np.allclose(flat(names[n](*a)), flat(reference[n](*a)))))
"""  # noqa: E501


def dressed(seed):
    """The files, their form, and the functions that are right. Every fourth has a wrong one."""
    rng, form = random.Random(seed), FORMS[seed % len(FORMS)]
    functions = dict(RIGHT)
    if seed % 4 == 3:
        functions["normal_eqn"] = RIGHT["normal_eqn"].replace("return ", "return 1 + ")
    cells = ["import numpy as np"]
    for name, plain in functions.items():
        inner = plain.replace(f"def {name}", f"def inner_{name}")
        for cell in DRESSINGS[rng.choice(list(DRESSINGS))]:
            cells.append(cell.replace("NAME", name).replace("PLAIN", plain).replace("INNER", inner))
            if form != "script" and rng.random() < 0.15:
                cells[-1] = f"%%time\n{cells[-1]}"
        cells.append(rng.choice(SCRIPTS + MAGICS * (form != "script")))
    files = {"cfg.py": CFG, "tools.py": "import numpy as np\n" + "\n".join(functions.values())}
    if form == "script":
        files[f"{LESSON}.py"] = "\n\n".join(cells)
    elif form == "notebook":
        files[f"{LESSON}.ipynb"] = notebook(*cells)
    else:
        document = nbformat.reads(notebook(*cells), 4)
        files[f"{LESSON}.py"] = PythonExporter().from_notebook_node(document)[0]
    return files, form, {name for name in RIGHT if functions[name] == RIGHT[name]}


@pytest.fixture(scope="module")
def marked(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dressed")
    for seed in SEEDS:
        write(folder / "class" / f"s{seed}", dressed(seed)[0])
    return grade(course, folder / "class", folder / "out")


@pytest.mark.parametrize("seed", SEEDS)
def test_all_three_agree(marked, handout, seed):
    files, form, right = dressed(seed)
    work = write(handout / "assignments", files)
    shutil.copy(handout / "datasets/ex1data2.txt", work)
    file = next(name for name in files if name.startswith(LESSON))
    plain = run([sys.executable, "-c", ORACLE, file, form], work).stdout
    checked = self_check(handout, "-k", LESSON, status=None).stdout
    assert set(plain.rpartition("RIGHT")[2].split()) == right
    assert set(re.findall(r"^  passed +(\w+)", checked, re.M)) == right
    assert RIGHT.keys() - outcomes(marked[f"s{seed}"]) == right
