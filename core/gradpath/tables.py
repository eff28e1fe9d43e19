"""A cleaned table, as preparers and relation builders get it."""

from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from gradpath.errors import GradpathError
from gradpath.expressions import Expression
from gradpath.names import find, match


@dataclass(frozen=True)
class Table:
    """Rows that each belong to a known student. Both `frame` and `ids` are indexed by line."""

    name: str
    frame: pd.DataFrame
    ids: pd.Series
    """A categorical whose codes are positions in the roster."""
    labels: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """Columns that cannot be used, each with the message that says why."""
    place: str = ""
    """The place in the study file that is using this table, to begin an error message with."""

    def column(self, name: str) -> pd.Series:
        """The column of this name in any spelling, or an error that suggests the nearest."""
        if refused := find(name, self.refused):
            raise GradpathError(self.refused[refused])
        return self.frame[match(name, self.frame.columns, f"column of {self.name}", self.place)]

    def where(self, expression: str | None, place: str) -> Self:
        """The rows for which the expression is known to be true."""
        if expression is None:
            return replace(self, place=place)
        rows = Expression(expression, f"{place}.where").holds(self.frame, refused=self.refused)
        if not rows.any():
            raise GradpathError(f"{place}.where: no row of {self.name} fits {expression!r}.")
        frame = self.frame[rows]
        ids = pd.Series(self.ids.array[rows.to_numpy()], frame.index, copy=False)  # One index.
        return replace(self, frame=frame, ids=ids, place=place)
