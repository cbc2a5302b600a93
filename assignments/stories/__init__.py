"""What the lessons' stories share. A story prints and plots with the student's own functions."""

import functools
import io
import sys
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

ROOT = Path(__file__).resolve().parents[2]
DATASETS = ROOT / "datasets"

STYLE = {
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "figure.constrained_layout.use": True,
    "grid.alpha": 0.3,
}

Story = Callable[[ModuleType], None]


def story(tell: Story) -> Story:
    """Tell as much as the student's functions allow, say what stopped it, and show the figures."""

    @functools.wraps(tell)
    def tell_kindly(lesson: ModuleType) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # On Windows, a pipe lacks many letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        with plt.style.context(["tableau-colorblind10", STYLE]):
            try:
                tell(lesson)
            except Exception as error:
                if str(lesson.__file__).endswith(".ipynb"):
                    raise  # %story knows which cell it was.
                print(f"\n{_what_stopped(error, Path(str(lesson.__file__)))}")
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", ".*non-interactive")  # There is no screen.
                plt.show()

    return tell_kindly


def _what_stopped(error: Exception, lesson_file: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).parent == lesson_file.parent]
    file = Path(own[-1].filename) if own else lesson_file
    problem = f"{type(error).__name__}: {error}"
    if not own:
        cause = f"The story could not go on ({problem})."
    elif isinstance(error, NotImplementedError):
        cause = f"The story goes on once you have written {own[-1].name} in {file.name}."
        if file.with_suffix(".ipynb").exists():
            cause += "\nIf you wrote it in the notebook, use the notebooks' %story cells instead."
    else:
        cause = f"{own[-1].name} failed on line {own[-1].lineno} of {file.name} ({problem})."
    return f"{cause}\nCheck your work with: pytest assignments -k {file.stem}"


def housing() -> tuple[np.ndarray, np.ndarray]:
    """`(X, y)`: the size and bedrooms of 47 Portland houses, and their prices."""
    table = np.loadtxt(DATASETS / "ex1data2.txt", delimiter=",")
    return table[:, :2], table[:, 2]


def heading(text: str) -> None:
    print(f"\n{text}\n{'-' * len(text)}")


def numbers(values: object, style: str = ",.2f") -> str:
    """A number, or a vector of any orientation, as text."""
    return "  ".join(format(value, style) for value in np.ravel(np.asarray(values)))


def save(figure: Figure, name: str) -> None:
    """Write `plots/<name>.png`, and say so."""
    path = ROOT / "plots" / f"{name}.png"
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=100)
    print(f"Saved {path}")
