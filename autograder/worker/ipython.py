"""The names that IPython gives to all code, for work that was written in a notebook."""

import sys
from typing import Any


class Shell:
    """Runs what `%time` times. Other magics and `!commands` do nothing."""

    def run_line_magic(self, name: str, line: str) -> Any:
        if name != "time":
            return None
        caller = sys._getframe(1)
        try:
            code = compile(line, "<timed>", "eval")
        except SyntaxError:
            code = compile(line, "<timed>", "exec")
        return eval(code, caller.f_globals, caller.f_locals)

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def display(*objects: object, **options: object) -> None:
    for each in objects:
        print(repr(each))


BUILT_INS = {"display": display, "get_ipython": Shell}
