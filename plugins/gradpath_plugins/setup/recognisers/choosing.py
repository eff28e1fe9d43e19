"""Choosing one column for each role of a table, and noting whether the choice is sure."""

from collections.abc import Callable
from functools import cache
from typing import Any

import pandas as pd

import gradpath
from gradpath import Export
from gradpath.helpers import sensitive_topic

Test = Callable[[str], bool]
"""A test of a column, by its header."""
_NEARLY_AS_FULL = 0.8


class Chooser:
    """The roles of one table's columns, as far as they have been chosen."""

    def __init__(self, export: Export) -> None:
        self.export = export
        self.headers = {
            name: gradpath.read_header(export.wording(name)) for name in export.text.columns
        }
        self.sure: dict[str, Any] = {}
        self.proposed: dict[str, Any] = {}
        self.filled = cache(self._filled)
        self._commonest = cache(self._count)
        self.is_sensitive = cache(self._is_sensitive)

    def column(self, role: str) -> Any:
        """The column that has a role, or is proposed for it."""
        return (self.proposed | self.sure | self.export.roles).get(role)

    @property
    def free(self) -> list[str]:
        """The columns that have no role yet."""
        chosen = [*self.proposed.values(), *self.sure.values(), *self.export.roles.values()]
        taken = {*pd.Series(chosen, dtype=object).explode(), *self.export.declined}
        return [name for name in self.headers if name not in taken]

    @property
    def about_the_person(self) -> list[str]:
        """The free columns, less those on a wish, another time or someone else."""
        return [name for name in self.free if not self.headers[name].is_another_matter]

    def named(self, key: str, agrees: Test = bool) -> list[str]:
        """The free columns whose whole header is in a pack's list, and whose values agree."""
        return [name for name in self.free if key in self.headers[name].whole and agrees(name)]

    def hinted(self, key: str, agrees: Test) -> list[str]:
        """The free columns with a keyword in their header, whose values agree."""
        columns = self.about_the_person
        return [name for name in columns if key in self.headers[name].hinted and agrees(name)]

    def settle(self, role: str, column: Any, sure: bool = True) -> None:
        """Give a role to a column, unless there is no column or the role is taken."""
        if column and not self.column(role):
            (self.sure if sure else self.proposed)[role] = column

    def choose(self, role: str, agrees: Test, shows: Test | None = None, sure: Test = bool) -> None:
        """Give a role to the fullest column that fits. `shows` tells one by its values alone."""
        if self.column(role):
            return
        named = self.named(role, agrees)
        found = [*named, *self.hinted(role, agrees)]
        found = found or [name for name in self.about_the_person if shows and shows(name)]
        fullest = max(found, key=lambda name: self.filled(name).sum(), default=None)
        if (
            fullest
            and len(named) == 1
            and self.filled(named[0]).sum() >= _NEARLY_AS_FULL * self.filled(fullest).sum()
        ):
            self.settle(role, named[0], sure(named[0]))
        self.settle(role, fullest, False)

    def share(self, name: str, fits: Callable[[str], bool]) -> float:
        """The share of the rows, among those with a common value, whose text fits."""
        counts = self._commonest(name)
        return sum(n for text, n in counts.items() if fits(text)) / max(sum(counts.values()), 1)

    def _count(self, name: str) -> dict[Any, int]:
        return self.export.text[name][self.filled(name)].value_counts().head(300).to_dict()

    def _filled(self, name: str) -> pd.Series:
        """Which rows hold something, and not just "none" or a dash."""
        cells, nothing = self.export.text[name], gradpath.lexicon().words("answers.nothing")
        common = cells.value_counts().index[:30]
        blanks = [text for text in common if text == "0" or nothing.matches(text)]
        return self.export.typed[name].notna() & ~cells.isin(["", *blanks])

    def _is_sensitive(self, name: str) -> bool:
        return bool(sensitive_topic(self.export.wording(name), self.export.text[name]))


def is_row_number(cells: pd.Series) -> bool:
    """Whether a column only numbers the rows, from 0 or 1."""
    if not cells.head(3).str.fullmatch(r"0|[1-9]\d{0,6}").all():
        return False
    numbers = pd.to_numeric(cells, errors="coerce")
    return bool(numbers.is_unique and numbers.min() <= 1 and numbers.max() < 1.2 * len(cells) + 1)
