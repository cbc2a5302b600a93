"""The code may be right: what stopped it is the sandbox, or what is installed here."""

import re
from importlib.metadata import version

from autograder.diagnosis.misses import Diagnosis
from autograder.worker.protocol import Raised

_ONE_VALUE = "only 0-dimensional arrays can be converted to Python scalars"
_REMOVED = {
    "NumPy": re.compile(
        r"removed in (the )?NumPy|was a deprecated alias|Unable to avoid copy"
        r"|'numpy\.ndarray' object has no attribute '(ptp|itemset|newbyteorder|tostring)'"
        r"|'numpy' has no attribute '(asscalar|product|cumproduct|alltrue|trapz|in1d|math)'"
    ),
    "pandas": re.compile(
        r"'(DataFrame|Series)' object has no attribute "
        r"'(append|ix|as_matrix|iteritems|applymap|get_values|mad|ravel)'"
        r"|unexpected keyword argument '(squeeze|delim_whitespace|error_bad_lines)'"
    ),
    "Matplotlib": re.compile(
        r"'matplotlib\.cm' has no attribute 'get_cmap'|'seaborn[\w-]*' is not a valid package style"
        r"|has no attribute '(set_window_title|hold)'|gca\(\) got an unexpected keyword"
    ),
}


def stopped_here(error: Raised, confined: bool) -> Diagnosis | None:
    """Staff are told of each of these, as the same code may work on the student's computer."""
    if error.refused and confined:
        return Diagnosis(
            "stopped_by_sandbox",
            "The grader's sandbox refused something that your code, or a library it calls, asked "
            "for. It allows no network, no new process, no event loop such as asyncio's, and no "
            "files outside its own folder. Staff have been told.",
        )
    if error.kind == "ModuleNotFoundError":
        return Diagnosis(
            "absent_library",
            "Your code imports a module that is neither installed here nor among your files.",
        )
    if _ONE_VALUE in error.message or error.cause == _ONE_VALUE:
        return Diagnosis(
            "array_for_number",
            "An array is used where one number is needed, as in float(...) or J[i] = ... "
            f"NumPy {version('numpy')}, which is used here, refuses that even if the array holds "
            "a single value, though older versions allowed it. If it holds one, write .item().",
        )
    return removed_feature(error)


def removed_feature(error: Raised) -> Diagnosis | None:
    for library, pattern in _REMOVED.items():
        if pattern.search(error.message):
            return Diagnosis(
                "older_library",
                f"Your code uses something that older versions of {library} had, and that "
                f"{library} {version(library)}, which is used here, does not.",
            )
    return None
