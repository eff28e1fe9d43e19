"""How a table's rows are joined to the students of a register."""

from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from gradpath import Export, read_header
from gradpath.helpers import fold, is_among, plain_words
from gradpath_plugins.setup.vocabulary import setup_words

_NEARLY_DISTINCT = 0.8
_SHORTEST_TELLING_NUMBER = 5
_KEYS: WeakKeyDictionary[Export, tuple[pd.DataFrame, Any]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Join:
    """A table's column, and the register's column whose values it holds."""

    column: str
    key: str
    students: pd.Series
    """For each row that joins, its student's line in the register."""
    width: int | None
    """The length of the ids, where one side has lost their leading zeros."""

    def keys(self, id_column: str) -> dict[str, Any]:
        """The keys that describe this join in a study: `id`, `matches` and `id_width`."""
        keys = {"id": self.column, "matches": self.key != id_column and self.key}
        return {key: value for key, value in (keys | {"id_width": self.width}).items() if value}


class KeyedTable:
    """A table with a row for each student, and the columns by which others may name them."""

    def __init__(self, export: Export) -> None:
        self.export = export
        rows = export.text.drop_duplicates()
        self.keys = {
            name: as_keys(rows[name]).drop_duplicates()
            for name in rows.columns
            if export.typed[name].dtype.kind != "M" and _tells_rows_apart(rows[name])
        }
        self._known = {key: set(values.tolist()) for key, values in self.keys.items()}
        self.join = cache(self._join)

    def _join(self, table: Export) -> Join | None:
        """The pair of columns whose values overlap most surely, whatever their headers."""
        found = []
        for column, (distinct, listed) in _keys_in(table).items() if self.keys else ():
            for key, known in self._known.items():
                if known.isdisjoint(listed):
                    continue
                shared = distinct[list(map(known.__contains__, listed))]
                if len(shared) <= min(len(distinct), len(known)) / 2:
                    continue
                # Marks, counts and a form's row numbers all overlap with ids that count from 1.
                is_short = shared.str.fullmatch(rf"\d{{1,{_SHORTEST_TELLING_NUMBER - 1}}}")
                is_telling = is_short.mean() < 0.5
                of_a_student = setup_words("of_a_student").occurs_in(table.wording(column))
                is_named = of_a_student or fold(column) == fold(key)
                if (column, key) == (table.roles.get("id"), self.export.roles.get("id")):
                    # Under a header that no pack knows, the office or a recogniser has said so.
                    is_named |= not read_header(column).whole
                is_plain = setup_words("reference").matches(plain_words(column).rpartition(" ")[2])
                if is_telling or is_named or (is_plain and len(shared) > len(known) / 4):
                    cells = table.text[column]
                    rows = int(is_among(cells, cells[shared.index]).sum())
                    found.append(((is_telling, rows, of_a_student, is_named), column, key))
        if not found:
            return None
        _, column, key = max(found, key=lambda candidate: candidate[0])
        lines = pd.Series(self.keys[key].index, self.keys[key].array)
        cells, distinct = table.text[column], _keys_in(table)[column][0]
        of_each_cell = distinct.map(lines).reindex(cells.drop_duplicates().index)
        students = of_each_cell.iloc[cells.factorize()[0]].set_axis(cells.index)
        students = students.dropna().astype(int)
        here, there = table.text[column][students.index], self.export.text[key][students.to_numpy()]
        lengths = pd.DataFrame({"here": here.str.len().array, "there": there.str.len().array})
        are_digits = here.str.isdigit().to_numpy() & there.str.isdigit().to_numpy()
        differing = lengths[are_digits & (lengths["here"] != lengths["there"])]
        return Join(column, key, students, int(differing.max().max()) if len(differing) else None)


def _keys_in(table: Export) -> dict[str, tuple[pd.Series, list[str]]]:
    """The key of each distinct cell, by line and as a list, in each column that may name students.

    Every table is tried against every other, so these are worked out once.
    """
    text, keys = _KEYS.get(table, (None, {}))
    if text is not table.text:
        columns = table.text.columns.difference(table.columns_of("M"), sort=False)
        distinct = {name: as_keys(table.text[name].drop_duplicates()) for name in columns}
        keys = {name: (values, values.tolist()) for name, values in distinct.items()}
        _KEYS[table] = table.text, keys
    return keys


def _tells_rows_apart(cells: pd.Series) -> bool:
    """Whether a column holds codes that are nearly all different, as ids are."""
    filled = cells[cells != ""]
    if len(filled) <= len(cells) / 4 or filled.nunique() < _NEARLY_DISTINCT * len(filled):
        return False
    are_codes = filled.head(500).str.fullmatch(r"""\S*[\d@]\S*""").mean() > 0.9
    are_amounts = filled.head(500).str.fullmatch(r"-?\d+[.,]\d*[1-9]\d*").mean() > 0.5
    return bool(are_codes and not are_amounts)


def as_keys(cells: pd.Series) -> pd.Series:
    """The filled cells, without the case, wrapping and leading zeros that differ between files."""
    filled = cells[cells != ""].str.lower()
    return filled.str.replace(r"""^(?:'|=")?0*(\d+)(?:"|\.0)?$""", r"\1", regex=True)
