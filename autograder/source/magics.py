"""IPython's syntax, in a notebook's cells and in the scripts that are exported from them."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

RUN_IN_PLACE = ("time", "capture", "prun")  # cell magics whose body defines what it would alone
WRITE_A_FILE = ("writefile", "file")
PYLAB = (
    "import numpy, matplotlib, pylab; import numpy as np; from matplotlib import mlab, pyplot; "
    "import matplotlib.pyplot as plt; from matplotlib.pylab import *; from numpy import *"
)
RUN_FILE = "__run__"  # the worker gives this name to all code
MAX_EFFORT = 10**7  # IPython reads the whole cell again for each magic in it
_COMMENTED_BY_COLAB = re.compile(
    r"^(# Commented out IPython magic to ensure Python compatibility\.\n"
    rf"# %%(?:{'|'.join(RUN_IN_PLACE)})\b.*\n)((?:#.*\n)++)",
    re.M,
)


class Magic(NamedTuple):
    name: str
    arguments: list[str]
    body: str | None = None  # a cell magic's


@lru_cache(maxsize=64)  # every notebook of a class has the handout's own magics
def to_python(cell: str) -> str:
    """What IPython would run for this cell, on the same lines."""
    from IPython.core.inputtransformer2 import TransformerManager

    if len(cell) * sum(map(cell.count, "%!?")) > MAX_EFFORT:
        return cell
    blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")
    try:
        python: str = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
    except Exception:  # it is broken, and Python's parser says how
        return cell
    return "\n" * blank_lines + python


def magic_in(node: ast.stmt) -> Magic | None:
    """The magic or shell command that IPython turned into this statement."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args)):
            texts = [str(arg.value) for arg in args if isinstance(arg, ast.Constant)]
            match method, texts:
                case "run_cell_magic", [name, line, body]:
                    return Magic(name, _words(line), body)
                case "run_line_magic", [name, line]:
                    return Magic(name, _words(line))
                case "system", _:
                    return Magic("system", [])
    return None


def _words(line: str) -> list[str]:
    return [word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", line)]


def import_name(stem: str) -> str:
    """`%run` takes files whose names could not be imported."""
    return re.sub(r"\W", "_", stem)


def uncomment_colab(script: str) -> str:
    """Colab's export comments out a whole cell that starts with a magic, answer and all."""
    return _COMMENTED_BY_COLAB.sub(lambda cell: cell[1] + re.sub("(?m)^# ?", "", cell[2]), script)
