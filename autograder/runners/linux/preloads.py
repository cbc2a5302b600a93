"""The slow libraries that are worth a warm parent of their own.

The list is fixed, as a parent imports them unconfined. A submission's parent is decided by its own
imports alone, so no classmate can change what it finds loaded.
"""

from collections.abc import Iterable

_PLOTS = ("matplotlib.pyplot",)
_TABLES = ("pandas", *_PLOTS)  # a table can draw itself
_SCIPY = ("scipy.linalg", "scipy.optimize", "scipy.stats")
_SKLEARN = ("linear_model", "metrics", "model_selection", "preprocessing")
_PRELOADS = {
    "numpy": (),
    "matplotlib": _PLOTS,
    "mpl_toolkits": _PLOTS,
    "pylab": _PLOTS,
    "scipy": _SCIPY,
    "seaborn": (*_TABLES, *_SCIPY, "seaborn"),
    "sklearn": (*_TABLES, *_SCIPY, *(f"sklearn.{name}" for name in _SKLEARN)),
    "statsmodels": (*_TABLES, *_SCIPY, "statsmodels.api"),
}


def preloads(libraries: Iterable[str]) -> frozenset[str]:
    """Any other library may import Matplotlib, which cannot look for its fonts once confined."""
    packages = {name.partition(".")[0] for name in libraries}
    return frozenset(name for package in packages for name in _PRELOADS.get(package, _TABLES))
