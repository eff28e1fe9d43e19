"""A cleaned table, as preparers and relation builders get it, and the features made of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from gradpath.data.expressions import Expression
from gradpath.data.threads import in_threads
from gradpath.errors import GradpathError
from gradpath.text import find_spelling, match


@dataclass(frozen=True)
class Table:
    """A cleaned table whose rows each belong to a known student, indexed by line.

    A preparer or a relation builder is given one:

        mean_marks = table.column("mark").groupby(table.ids).mean()
    """

    name: str
    frame: pd.DataFrame
    ids: pd.Series
    """Each row's student's id, as a categorical whose codes are positions in the roster."""
    labels: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """Columns that cannot be used, each with the message that says why."""
    place: str = ""
    """The place in the study file that is using this table, to begin an error message with."""
    values: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each column of codes, the words that the study gives them."""
    date: str | None = None
    """The column that dates each row: days, numbers, or terms as ordered categories."""

    def column(self, name: str) -> pd.Series:
        """The column of this name in any spelling, or an error that suggests the nearest."""
        if refused := find_spelling(name, self.refused):
            raise GradpathError(self.refused[refused])
        return self.frame[match(name, self.frame.columns, f"column of {self.name}", self.place)]

    def where(self, expression: str | None, place: str) -> Self:
        """The rows for which the expression is known to be true."""
        if expression is None:
            return replace(self, place=place)
        rows = Expression(expression, f"{place}.where").holds(self.frame, refused=self.refused)
        if not rows.any():
            raise GradpathError(f"{place}.where: no row of {self.name} fits {expression!r}.")
        kept, index = rows.to_numpy(), self.frame.index
        arrays = [index.array, self.ids.array, *(values.array for _, values in self.frame.items())]
        lines, students, *columns = in_threads(lambda array: array[kept], arrays, len(kept))
        index = pd.Index(lines, dtype=index.dtype, name=index.name, copy=False)
        frame = pd.DataFrame(dict(zip(self.frame, columns, strict=True)), index, copy=False)
        ids = pd.Series(students, frame.index, copy=False)  # One index.
        return replace(self, frame=frame, ids=ids, place=place)


@dataclass
class Features:
    """The input columns that a preparer makes of a table.

    `frame` is indexed by student id. A student who is left out of it has unknown values.

    >>> frame = pd.DataFrame({"visits": [3, 0]}, index=["s1", "s2"])
    >>> features = Features(frame, labels={"visits": "library visits"})
    """

    frame: pd.DataFrame
    labels: Mapping[str, str] = field(default_factory=dict)
    """How a letter names each column. One without a label is never quoted."""
    filled: pd.DataFrame | None = None
    """True where a value was filled in rather than recorded."""
    notices: Sequence[str] = ()
    subjects: Mapping[str, str] = field(default_factory=dict)
    """For each column that holds one course's marks, the course's name."""
    grades: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each column of numbers that stand for grades, the grades from 0 upwards."""
