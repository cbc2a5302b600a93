"""The decorators that list a lesson's known mistakes and alternative right solutions."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)
_LISTED = "_variants"


class Variant(NamedTuple):
    """Another implementation of an exercise. A mistake's id is its function's name.

    For a variable, it is a function of no arguments that returns the value.
    """

    exercise: str
    function: Function
    contract: bool = False
    raises: type[BaseException] | None = None

    @property
    def id(self) -> str:
        return self.function.__name__

    @property
    def explanation(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


def mistake(
    exercise: str, *, contract: bool = False, raises: type[BaseException] | None = None
) -> Callable[[F], F]:
    """Mark a wrong implementation, whose docstring is what the student is told.

    With `contract`, the mathematics is right and only the contract is broken: most marks stay.
    `raises` tells `verify` that an error which looks like a typo is the very mistake.
    """

    if not isinstance(exercise, str):
        raise TypeError('name the exercise, as in @mistake("function_name")')

    def mark(function: F) -> F:
        # The file keeps a list, as two exercises may each have a mistake of this name.
        listed = sys._getframe(1).f_globals.setdefault(_LISTED, [])
        if any((each.exercise, each.id) == (exercise, function.__name__) for each in listed):
            raise NameError(f"it defines {function.__name__} twice for {exercise}: rename one")
        listed.append(Variant(exercise, function, contract, raises))
        function.variant = listed[-1]  # type: ignore[attr-defined]
        return function

    return mark


def alternative(exercise: str) -> Callable[[F], F]:
    """Mark a right implementation in another style, which `verify` expects to get full marks."""
    return mistake(exercise)


def variants_in(namespace: dict[str, Any]) -> list[Variant]:
    """Its own, and any that it imports."""
    marks = [
        *namespace.get(_LISTED, []),
        *(getattr(v, "variant", None) for v in namespace.values()),
    ]
    return list(dict.fromkeys(mark for mark in marks if isinstance(mark, Variant)))
