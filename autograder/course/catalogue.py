"""The decorators that list a lesson's known mistakes and alternative right solutions."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


class Variant(NamedTuple):
    """Another implementation of an exercise. A mistake's id is its function's name."""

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
        vars(function)["variant"] = Variant(exercise, function, contract, raises)
        return function

    return mark


def alternative(exercise: str) -> Callable[[F], F]:
    """Mark a right implementation in another style, which `verify` expects to get full marks."""
    return mistake(exercise)


def variants_in(namespace: dict[str, Any]) -> list[Variant]:
    marks = (getattr(value, "variant", None) for value in namespace.values())
    return [mark for mark in marks if isinstance(mark, Variant)]
