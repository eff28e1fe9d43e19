"""The steps that every table goes through: read, join, type, and set repeats aside."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gradpath.data.reading.accounts import Account
from gradpath.data.reading.cells import Cells, Mask
from gradpath.data.reading.columns import Ambiguous, ColumnReader
from gradpath.data.reading.older_exports import Exports
from gradpath.data.reading.recode_files import recode_encoding, recode_pairs
from gradpath.data.reading.reshaping import reshaped
from gradpath.data.reading.sheets import Sheet, read_sheet, stacked
from gradpath.data.study import ColumnSpec, FileSpec, Repeats
from gradpath.data.threads import in_threads
from gradpath.errors import GradpathError
from gradpath.mistakes import going_on_past_mistakes, put_off
from gradpath.packs import use_packs
from gradpath.plugins import Plugins

_SLICE = 2**17
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _as_bits(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.StringDtype):
        return pd.util.hash_array(column.to_numpy(object))
    if column.dtype.kind == "M":
        return column.to_numpy().view(np.uint64)
    if column.dtype.kind == "f":  # Every gap, and both zeros, must have one pattern.
        return (column.fillna(np.inf) + 0.0).to_numpy().view(np.uint64)
    codes = column if column.dtype.kind == "i" else column.astype("category").cat.codes
    return codes.to_numpy(np.uint64)


def _row_hashes(frame: pd.DataFrame) -> np.ndarray:
    hashes = np.zeros(len(frame), np.uint64)

    def fill(part: tuple[np.ndarray, list[pd.Series]]) -> None:
        slice_hashes, columns = part
        for column in columns:
            slice_hashes *= _MIXER
            slice_hashes += _as_bits(column)
            slice_hashes ^= slice_hashes >> np.uint64(29)

    # Slices stay in the processor's cache.
    slices = (slice(start, start + _SLICE) for start in range(0, len(hashes), _SLICE))
    parts = [(hashes[rows], [c for _, c in frame.iloc[rows].items()]) for rows in slices]
    in_threads(fill, parts, len(frame))
    return hashes


@dataclass
class TypedSheet:
    """A sheet's columns as numbers, dates and categories, indexed by line."""

    frame: pd.DataFrame
    sheet: Sheet
    ambiguous: dict[str, str]
    recoded: dict[str, set[str]] = field(default_factory=dict)
    """For each column, the values that a recode gave."""

    def set_aside(self, rows: Mask | pd.Series, reason: str) -> None:
        if not rows.any():
            return
        account = self.sheet.account
        account.add_set_aside(reason, self.frame.index[rows].to_numpy())
        self.frame = self.frame[~rows]
        account.kept = len(self.frame)
        remaining = {
            key: lines[np.isin(lines, account.set_aside[reason], invert=True)]
            for key, lines in account.cells.items()
        }
        account.cells = {key: lines for key, lines in remaining.items() if len(lines)}

    def set_repeats_aside(self) -> None:
        """Set aside each row that is an exact copy of an earlier one.

        Only rows with equal hashes are compared, which is far quicker on a long log.
        """
        hashes = _row_hashes(self.frame)
        hashes.sort()  # In place: hashing again, if there are repeats, costs less than a copy.
        shared = hashes[1:][hashes[1:] == hashes[:-1]]
        if len(shared):
            rows = pd.Index(_row_hashes(self.frame), copy=False).isin(shared)
            rows[rows] = self.frame[rows].duplicated()
            self.set_aside(rows, "repeated row")

    def keep_one_row_each(self, id_column: str, repeats: Repeats, by: str | None = None) -> None:
        """Keep one row for each id: the first or the last, as `repeats` says, or else refuse.

        `by` names a column whose order decides which row is first.
        """
        self.set_repeats_aside()
        ids = self.frame[id_column]
        if repeats != "error":
            in_order = ids[self.frame[by].sort_values(kind="stable").index] if by else ids
            self.set_aside(in_order.duplicated(repeats)[ids.index], "repeated id")
        elif ids.duplicated().any():
            repeated = ids[ids.duplicated()]
            rows = self.frame[ids == repeated.iloc[0]]
            differing = rows.columns[rows.nunique(dropna=False) > 1]
            (path, line), (other_path, other_line) = map(self.sheet.account.locate, rows.index[:2])
            lines = (
                f"lines {line} and" if path == other_path else f"line {line} and {other_path}, line"
            )
            raise GradpathError(
                f"{path}, {lines} {other_line}: the id "
                f"{repeated.iloc[0]!r} has rows that differ in {differing[0]!r} (ids like this: "
                f'{repeated.nunique():,}). Mend the file, or set repeats = "first" or "last" '
                f"in {self.sheet.where}, as `gradpath files set FILE --repeats last` does."
            )


@dataclass
class Loader:
    """The reader of one study's tables, which keeps an account of each."""

    study_path: Path
    plugins: Plugins
    accounts: list[Account] = field(default_factory=list)

    def __post_init__(self) -> None:
        use_packs(self.plugins)

    def at(self, key: str) -> str:
        return f"{self.study_path}: {key}"

    def read(
        self, name: str, spec: FileSpec, key: str, may_be_empty: bool = False, outcome: str = ""
    ) -> Sheet:
        """A table with all of its files. `outcome` is the column that marks a graduate's row."""

        def whole(file: FileSpec) -> Sheet:
            folder = self.study_path.parent
            sheet = reshaped(read_sheet(name, file, folder, self.plugins, self.at(key)))
            for older in file.older_files:
                exports = Exports(spec if spec.id else file, outcome)
                sheet = exports.over_older(sheet, whole(older), older.current)
            return stacked([sheet, *map(whole, file.more_files)]) if file.more_files else sheet

        sheet = whole(spec)
        if not len(sheet.lines) and not may_be_empty:
            raise GradpathError(f"{spec.path} is empty: it has no rows of data. Export it again.")
        sheet.account.headers = list(sheet.columns)
        self.accounts.append(sheet.account)
        return sheet

    def typed(
        self,
        sheet: Sheet,
        specs: Mapping[str, ColumnSpec],
        key: str,
        spellings: Mapping[str, Iterable[str]] | None = None,
    ) -> TypedSheet:
        """Read each of the sheet's columns by its spec, which the study gives under `key`."""
        readers = []
        for name in sheet.columns:
            spec, where = specs.get(name, ColumnSpec()), self.at(f"{key}.{name}")
            mentioned = (spellings or {}).get(name, ())
            readers.append(ColumnReader(sheet, name, ColumnSpec(type="category"), where))
            with going_on_past_mistakes():  # A column with a mistake is read as categories.
                recode = self._recode(spec, sheet.columns[name])
                readers[-1] = ColumnReader(sheet, name, spec, where, recode, mentioned).checked()
        marks = {mark for r in readers if r.kind == "number" for mark in r.readings.marks}
        columns, ambiguous = {}, {}
        for reader in readers:
            sheet.account.kinds[reader.name] = reader.kind
            try:
                columns[reader.name] = reader.read(marks)
            except Ambiguous as error:
                ambiguous[reader.name] = str(error)
                columns[reader.name] = reader.cells.text()
            except GradpathError as error:
                put_off(str(error))
                columns[reader.name] = reader.cells.text().replace("", np.nan).astype("category")
            for reason, rows in reader.unknown.items():
                if rows.any():
                    sheet.account.cells[reader.name, reason] = sheet.lines[rows]
        frame = pd.DataFrame(columns, copy=False).set_axis(sheet.lines)
        recoded = {reader.name: set(reader.recode.values()) for reader in readers}
        return TypedSheet(frame, sheet, ambiguous, recoded)

    def _recode(self, spec: ColumnSpec, cells: Cells) -> Mapping[str, str]:
        if not isinstance(spec.recode, str):
            return spec.recode
        encoding = recode_encoding(self.study_path.parent / spec.recode, cells.values)
        file = FileSpec(path=spec.recode, encoding=encoding)
        return recode_pairs(self.read(f"recode {spec.recode}", file, "recode").text(), spec.recode)


@dataclass(frozen=True)
class Inspection:
    """One table as `text` cells and as `typed` columns, with the account of its reading."""

    text: pd.DataFrame
    typed: pd.DataFrame
    account: Account


def inspect_table(path: str | Path, plugins: Plugins | None = None, **keys: Any) -> Inspection:
    """Read one table as `read_table` does, as text and typed, with the account of its reading.

    With `plugins`, paths start from their folder, and its sources and language packs are used.

        table = inspect_table("students.csv", encoding="cp1252")
        print(table.typed.dtypes, table.account.remarks)
    """
    loader, sheet = _read_alone(path, keys, plugins)
    return Inspection(sheet.text(), loader.typed(sheet, {}, "columns").frame, sheet.account)


def _read_alone(
    path: str | Path, keys: dict[str, Any], plugins: Plugins | None = None
) -> tuple[Loader, Sheet]:
    plugins = plugins or Plugins(Path())
    loader = Loader((plugins.folder or Path()) / "study.toml", plugins)
    return loader, loader.read("table", FileSpec(path=str(path), **keys), "students")


def read_table(path: str | Path, text: bool = False, **keys: Any) -> pd.DataFrame:
    """Read one file as a study would, into a DataFrame that is indexed by line number.

    Columns become numbers, dates and categories, unless `text` is true.

    `keys` are a table's keys in a study, such as `sheet` or `decimal`. A column that can be read
    in two ways stays text.

        marks = read_table("registry.xlsx", sheet="Marks", decimal=",")
    """
    loader, sheet = _read_alone(path, keys)
    return sheet.text() if text else loader.typed(sheet, {}, "columns").frame
