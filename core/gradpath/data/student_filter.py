"""Choosing students by their group, cohort or adviser."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gradpath.errors import GradpathError
from gradpath.text import fold, match

if TYPE_CHECKING:
    import pandas as pd

    from gradpath.data.students import Students


@dataclass(frozen=True)
class StudentFilter:
    """The groups, cohorts and advisers whose students are wanted, in any case or spacing.

    A student must have one of the values of each field that is given.

    >>> import pandas as pd
    >>> table = pd.DataFrame({"group": ["Art", "Law", "Music"]})
    >>> StudentFilter(group=["art", "Law"]).passes(table).tolist()
    [True, True, False]
    """

    group: Sequence[str] | None = None
    cohort: Sequence[str] | None = None
    adviser: Sequence[str] | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def passes(self, students: pd.DataFrame | Students, must_exist: bool = True) -> pd.Series:
        """Whether each student is wanted, given a study's students or a table with those columns.

        A value that nobody has is an error which suggests the nearest, unless not `must_exist`.
        """
        import pandas as pd

        if not isinstance(students, pd.DataFrame):
            students = students.roster.assign(adviser=students.by_role("adviser"))
        passes = pd.Series(True, students.index)
        wanted = self.values_among(lambda column: students[column].dropna().unique(), must_exist)
        for column, values in wanted.items():
            passes &= students[column].isin(values)
        return passes

    def values_among(
        self, values_of: Callable[[str], Iterable[str | None]], must_exist: bool = True
    ) -> dict[str, list[str]]:
        """For each field that is given, the wanted ones among the values of that column."""
        found = {}
        for column, wanted in vars(self).items():
            if not wanted:
                continue
            known = sorted(set(filter(None, values_of(column))))
            if must_exist and not known:
                raise GradpathError(
                    f"--{column}: no student has one. Set students.{column}, and run again."
                )
            keys = {
                fold(match(value, known, column, f"--{column}") if must_exist else value)
                for value in wanted
            }
            found[column] = [name for name in known if fold(name) in keys]
        return found
