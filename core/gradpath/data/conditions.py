"""Conditions: the simple tests on a record that trees and advisers state."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import pandas as pd

from gradpath.data.expressions import quote_name

_BOUNDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass(frozen=True)
class Condition:
    """A simple test on one column of a record: a bound on a number, or a choice of categories.

    `op` compares the `column` with `value`, which is a number, or a tuple of categories for "in".

    >>> print(Condition("gpa", ">=", 3.5))
    gpa >= 3.5
    """

    column: str
    op: Literal["<", "<=", ">", ">=", "in"]
    value: float | tuple[str, ...]

    @classmethod
    def from_json(cls, parts: Sequence[Any]) -> Self:
        column, op, value = parts
        return cls(column, op, tuple(value) if isinstance(value, list) else value)

    def as_json(self) -> list[Any]:
        value = list(self.value) if isinstance(self.value, tuple) else float(self.value)
        return [self.column, self.op, value]

    def __str__(self) -> str:
        name = quote_name(self.column)
        if not isinstance(self.value, tuple):
            return f"{name} {self.op} {repr(float(self.value)).removesuffix('.0')}"
        is_single = len(self.value) == 1
        return f"{name} == {self.value[0]!r}" if is_single else f"{name} in {list(self.value)!r}"

    def holds(self, frame: pd.DataFrame) -> pd.Series:
        """A mask of the rows that are known to meet the condition."""
        values = frame[self.column]
        if isinstance(self.value, tuple):
            return values.isin(self.value)
        meets: pd.Series = _BOUNDS[self.op](values, self.value)
        return meets

    def holds_for(self, value: Any) -> bool:
        """Whether one student's value meets the condition. None, for a gap, does not."""
        if isinstance(self.value, tuple):
            return value in self.value
        return value is not None and bool(_BOUNDS[self.op](value, self.value))


def as_expression(conditions: Iterable[Condition]) -> str:
    """The conditions joined by "and", as the text of one expression in the rule language.

    >>> as_expression([Condition("gpa", ">", 3), Condition("major", "in", ("Law",))])
    "gpa > 3 and major == 'Law'"
    """
    return " and ".join(map(str, conditions)) or "True"
