"""Deciding what each column holds, and reading its cells as that."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Self

import numpy as np
import pandas as pd

from gradpath.data.reading.cells import Cells, Mask, StampCells, narrow
from gradpath.data.reading.dates import (
    are_serial_dates,
    read_dates,
    read_dates_in_order,
    read_serial_dates,
)
from gradpath.data.reading.numbers import Readings, is_rate, likely_missing_codes, read_numbers
from gradpath.data.reading.sheets import Sheet
from gradpath.data.study import ColumnSpec, Kind
from gradpath.errors import GradpathError
from gradpath.packs import lexicon
from gradpath.text import fold, match, suggest

# What programs write for a gap, in any language.
_EMPTY_MARKS = r"(?i)n/?a|n\.a\.?|nan|nat|null|\\n|<na>|#[a-z/0]+[!?]?|[-–—.?/]+"
_WHOLE, _FRACTION = re.compile(r"-?[0-9]+\.0+"), re.compile(r"-?[0-9]+\.[0-9]+")
_SAMPLE = 2_000


class Ambiguous(GradpathError):
    """The error for a column that can be read in two ways. It matters only for one in use."""


@dataclass
class ColumnReader:
    """The reader of one column of a sheet, which also notes the cells that are unknown."""

    sheet: Sheet
    name: str
    spec: ColumnSpec
    where: str
    recode: Mapping[str, str] = field(default_factory=dict)
    spellings: Iterable[str] = ()
    """Values that the study mentions, whose spelling wins over the file's."""
    unknown: dict[str, Mask] = field(default_factory=dict)

    @cached_property
    def cells(self) -> Cells:
        """The cells after `recode`, with missing codes and marks such as N/A emptied."""
        cells = self.sheet.columns[self.name]
        values = cells.values
        self.unknown["empty"] = cells.rows(values == "")
        if self.spec.type == "text" and not self.recode:
            return cells
        marked = values.str.fullmatch(_EMPTY_MARKS) & (self.spec.type != "text")
        mentioned = self._spellings.keys() | map(fold, self.recode)
        if marked.any():
            marked &= ~values.isin([v for v in values[marked] if fold(v) in mentioned])
        if self.spec.missing:
            marked |= self._coded_as_missing(values)
        if self.recode:
            for old in self.spec.recode if isinstance(self.spec.recode, dict) else ():
                match(old, values, "value", f"{self.where}.recode")
            recoded = values.map(fold).map({fold(old): new for old, new in self.recode.items()})
            recoded = values.map(self.recode).fillna(recoded)  # A value's own row comes first.
            marked |= (recoded == "") & (values != "")
            values = recoded.fillna(values).astype("str")
        self.unknown["marked as missing"] = cells.rows(marked)
        changed = marked.any() or self.recode
        return cells.respelt(values.mask(marked, "")) if changed else cells

    @cached_property
    def kind(self) -> Kind:
        spec = self.spec
        if self._stamps is not None:
            return "date"
        if spec.type:
            return spec.type
        if spec.order or spec.values or spec.improve not in (None, "higher", "lower"):
            return "category"
        if spec.range:
            return "number"
        filled = self.cells.values[self.cells.values != ""]
        sample = filled.iloc[:: max(len(filled) // _SAMPLE, 1)]
        # Every number and every date has a digit, so words need no closer look.
        has_digit = np.array([any(map(str.isdigit, text)) for text in narrow(sample).tolist()])
        if not has_digit.any():
            return "category"
        counts = self.cells.counts[sample.index]
        if are_serial_dates(self.name, sample):
            return "date"
        if has_digit.all() or has_digit.sum() >= 2 * (~_says_absent(sample[~has_digit])).sum():
            is_number = read_numbers(sample).is_number
            if is_number.any() and _are_numbers(sample, counts, is_number):
                return "number"
        if counts[has_digit].sum() <= counts.sum() / 2:
            return "category"
        is_date = next(iter(read_dates(sample).values())).notna()
        return "date" if counts[is_date].sum() > counts.sum() / 2 else "category"

    @cached_property
    def readings(self) -> Readings:
        return read_numbers(self.cells.values)

    def checked(self) -> Self:
        """This reader, once the values that its spec names have been found among the cells."""
        if self.spec.recode or self.spec.missing:
            _ = self.cells
        return self

    def read(self, marks_nearby: set[str]) -> pd.Series:
        """The typed column. `marks_nearby` are the decimal marks of the table's other columns."""
        match self.kind:
            case "number":
                column = self._numbers(marks_nearby)
            case "date":
                column = self._dates()
            case "category":
                column = self._categories()
            case "text":
                column = self.cells.text().replace("", np.nan)
        return column

    @cached_property
    def _spellings(self) -> dict[str, str]:
        spec = self.spec
        mentioned = [*self.recode.values(), *spec.values, *spec.order, *self.spellings]
        return {fold(value): value for value in mentioned}

    def _coded_as_missing(self, values: pd.Series) -> pd.Series:
        coded = pd.Series(False, index=values.index)
        keys, numbers = values.map(fold), cache(lambda: read_numbers(values))
        for code in self.spec.missing:
            found = keys == fold(code)
            if pd.notna(number := pd.to_numeric(code, errors="coerce")):
                found |= numbers().read(self.sheet.spec.decimal) == number
            if code and not found.any():
                match(code, values, "value", f"{self.where}.missing")
            coded |= found
        return coded & (values != "")

    def _numbers(self, marks_nearby: set[str]) -> pd.Series:
        cells, readings = self.cells, self.readings
        if not readings.is_number.any() and (cells.values != "").any():
            raise GradpathError(f"{self.where}: {self.name!r} holds no numbers. Check its type.")
        marks = readings.marks or marks_nearby or {self.sheet.decimal or ""} - {""}
        decimal = self.sheet.spec.decimal or (min(marks) if len(marks) == 1 else None)
        amounts = None if self.sheet.spec.decimal else readings.as_amounts()
        if decimal is None and amounts is None and readings.is_ambiguous.any():
            raise self._ambiguous(
                readings.is_ambiguous,
                "may hold a decimal mark or a thousands mark",
                f'Set decimal = "." or decimal = "," in {self.sheet.where}, as '
                "`gradpath files set FILE --decimal ,` does",
            )
        numbers = readings.read(decimal) if amounts is None else amounts
        percent = narrow(cells.values).str.contains("%", regex=False) & numbers.notna()
        bare = numbers.where(~percent)
        if numbers[percent].max() > 1 and 0 < bare.max() <= 1:
            raise self._ambiguous(
                bare > 0, "stands among percentages", "Write the whole column in one way"
            )
        unread = numbers.isna() & (cells.values != "")
        rates = is_rate(cells.values.where(unread, "")) if unread.any() else unread
        self.unknown["a rate, not a yearly amount"] = cells.rows(rates)
        self.unknown["not a number"] = cells.rows(unread & ~rates)
        if self.spec.range:
            low, high = self.spec.range
            if high <= 1 < numbers[percent].median():
                raise GradpathError(
                    f"{self.where}.range: {self.name!r} holds percentages, and 61% is read as 61. "
                    "Set range = [0, 100]."
                )
            outside = (numbers < low) | (numbers > high)
            self.unknown[f"outside {low:g} to {high:g}"] = cells.rows(outside)
            numbers = numbers.mask(outside)
        if not self.spec.type and not readings.is_money and _may_be_days(numbers.dropna()):
            self.sheet.account.add_remark(
                f"{self.name!r} is read as numbers, but they look like a spreadsheet's dates. If "
                'they are, format them as dates, or set type = "date" for the column.'
            )
        for code in likely_missing_codes(numbers):
            self.unknown[f"likely missing code {code:g}"] = cells.rows(numbers == code)
        return pd.Series(cells.rows(numbers), copy=False)

    @property
    def _stamps(self) -> np.ndarray | None:
        cells, spec = self.sheet.columns[self.name], self.spec
        is_plain = spec.type in (None, "date") and not (self.recode or spec.missing or spec.order)
        return cells.stamps if isinstance(cells, StampCells) and is_plain else None

    def _dates(self) -> pd.Series:
        if self._stamps is not None:
            return pd.Series(self._stamps, copy=False)
        values, order = self.cells.values, self.sheet.spec.date_order
        dates, *others = (
            [read_dates_in_order(values, order)] if order else read_dates(values).values()
        )
        for other in others:
            if not dates.equals(other):
                raise self._ambiguous(
                    dates.notna() & (dates != other),
                    "may have the day or the month first",
                    f'Set date_order = "dmy" or "mdy" in {self.sheet.where}',
                )
        dates = dates.fillna(read_serial_dates(values[dates.isna()]))
        if dates.isna().all() and (values != "").any():
            raise GradpathError(f"{self.where}: {self.name!r} holds no dates. Check its type.")
        self.unknown["not a date"] = self.cells.rows(dates.isna() & (values != ""))
        return pd.Series(self.cells.rows(dates))

    def _categories(self) -> pd.Series:
        cells = self.cells
        values = cells.values.tolist()
        keys = list(map(fold, values))
        commonest_last = np.argsort(cells.counts.to_numpy(), kind="stable").tolist()
        spelling = {keys[at]: values[at] for at in commonest_last if keys[at]}
        # An export of floats writes the cohort 2024 as 2024.0. Beside 3.5, though, 3.0 is meant.
        whole = [key for key, value in zip(keys, values, strict=True) if _WHOLE.fullmatch(value)]
        if whole and not any(map(_FRACTION.fullmatch, keys)):
            spelling |= {key: key for key in whole}
        for code in self.spec.values:
            match(code, spelling.values(), "value", f"{self.where}.values")
        order = list(dict.fromkeys(map(fold, self.spec.order))) or sorted(spelling)
        for key in sorted(spelling.keys() - set(order)):
            place = self.sheet.first_line(cells.rows(pd.Series(keys) == key))
            raise GradpathError(
                f"{place}: {spelling[key]!r} is not in "
                f"{self.where}.order. {suggest(spelling[key], self.spec.order)}"
            )
        names = [self._spellings.get(key) or spelling[key] for key in order]
        places = {key: place for place, key in enumerate(order)}
        codes = np.array([places.get(key, -1) for key in keys], np.intp)
        dtype = pd.CategoricalDtype(pd.Index(names, dtype="str"), ordered=bool(self.spec.order))
        return pd.Series(pd.Categorical.from_codes(codes, dtype=dtype)[cells.codes], copy=False)

    def _ambiguous(self, values: pd.Series, problem: str, fix: str) -> Ambiguous:
        rows = self.cells.rows(values)
        example = self.cells.values[self.cells.codes[rows.argmax()]]
        return Ambiguous(
            f"{self.sheet.first_line(rows)}: {example!r} in {self.name!r} {problem}. {fix}."
        )


def _may_be_days(numbers: pd.Series) -> bool:
    """Whether the numbers all fall where a spreadsheet counts the days of 2009 to 2036."""
    is_round = (numbers % 10 == 0).mean() > 0.5
    return bool(len(numbers) >= 10 and numbers.between(40_000, 50_000).all() and not is_round)


def _says_absent(values: pd.Series) -> pd.Series:
    return values.str.fullmatch(f"(?i){lexicon().words('cells.absent').as_typed}")


def _are_numbers(values: pd.Series, counts: pd.Series, is_number: pd.Series) -> bool:
    """Whether a column holds numbers with a few words among them, and not codes or categories."""
    numbers = narrow(values[is_number])
    if numbers.str.fullmatch(r"\d+").all() and numbers.str.fullmatch(r"0\d+|\d{16,}").any():
        return False  # Leading zeros mark a code, as do more digits than a float can hold.
    if is_number.all():
        return True
    words = values[~is_number & ~_says_absent(values)]
    rates = is_rate(words)
    if counts[words.index][rates].sum() <= counts[is_number].sum():
        words = words[~rates]  # Some answer a question on yearly pay by the hour.
    if words.empty:
        return True
    # "1", "2", "3+" and "none" are categories. Marks are few beside many different numbers.
    share = counts[words.index].sum() / counts.sum()
    has_digits = words.str.contains(r"\d").any()
    return bool(len(numbers) >= max(8, 2 * len(words)) and share < (0.1 if has_digits else 0.9))
