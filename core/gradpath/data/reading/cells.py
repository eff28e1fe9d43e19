"""A column as text, held as its distinct values so that each is cleaned only once."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from gradpath.text import one_line

Mask = NDArray[np.bool_]
Codes = NDArray[np.signedinteger[Any]]
_STAMP_LENGTH = 19
_NEEDS_TIDYING = r"[^ -~]|^ | $|  "


def cell_text(value: Any) -> str:
    """A typed cell as text that reads back to the same value in any locale.

    >>> cell_text(2024.0), cell_text(None), cell_text(1.234)
    ('2024', '', '1.2340')
    """
    if isinstance(value, str):
        return value
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(" ")
    if isinstance(value, Decimal) and value == value.to_integral_value():
        return f"{value.to_integral_value():f}"  # A float would round a long id.
    if not pd.api.types.is_float(value) and not isinstance(value, Decimal):
        return str(value)
    number = float(value)
    if number.is_integer() and abs(number) < 2**53:
        return str(int(number))
    text = repr(number)
    # A fourth decimal keeps 1.234 from looking like a number with a thousands mark.
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text


class Cells:
    """A column as text, in which row `i` holds `values[codes[i]]`. An empty cell is ""."""

    def __init__(self, codes: Codes, values: pd.Series) -> None:
        self.codes, self.values = codes, values

    def __len__(self) -> int:
        return len(self.codes)

    @classmethod
    def of(cls, column: pd.Series) -> "Cells":
        stamps = _as_stamps(column)
        return cls.of_text(column) if stamps is None else StampCells(stamps)

    @classmethod
    def of_text(cls, column: pd.Series) -> "Cells":
        if column.dtype == object:  # It may hold lists, which cannot be counted.
            column = column.map(cell_text).astype("str")
        if isinstance(column.dtype, pd.StringDtype):  # Arrow's codes are half the size of pandas'.
            coded = pa.chunked_array(pa.array(column)).dictionary_encode("encode").combine_chunks()
            codes, values = coded.indices, pd.Series(coded.dictionary, dtype="str").fillna("")
        else:
            codes, distinct = column.factorize(use_na_sentinel=False)
            values = pd.Series([cell_text(value) for value in distinct], dtype="str")
        return cls(_small(codes, len(values)), values)

    @classmethod
    def empty(cls, rows: int) -> "Cells":
        return cls.of_text(pd.Series("", range(rows), dtype="str"))

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        stamps = [part.stamps for part in parts if isinstance(part, StampCells)]
        if len(stamps) == len(parts):
            return StampCells(np.concatenate(stamps))
        cells = parts[0]
        if len(parts) > 1 or not cells.values.is_unique:
            merged = cls.of_text(pd.concat([part.values for part in parts], ignore_index=True))
            renumberings = np.split(merged.codes, np.cumsum([len(part.values) for part in parts]))
            codes = [new[part.codes] for part, new in zip(parts, renumberings, strict=False)]
            cells = cls(np.concatenate(codes), merged.values)
        untidy = cells.values.str.contains(_NEEDS_TIDYING)
        if not untidy.any():
            return cells
        return cells.respelt(cells.values.mask(untidy, cells.values[untidy].map(one_line)))

    def respelt(self, values: pd.Series) -> "Cells":
        """The cells with each distinct value replaced, and those that became equal merged."""
        merged = Cells.of_text(values)
        return Cells(merged.codes[self.codes], merged.values)

    def kept(self, rows: Mask) -> "Cells":
        codes = self.codes[rows]
        used = np.zeros(len(self.values), bool)
        used[codes] = True
        renumbered = _small(np.cumsum(used) - 1, len(used))
        return Cells(renumbered[codes], self.values[used].reset_index(drop=True))

    def rows(self, per_value: pd.Series) -> NDArray[Any]:
        """An array with an entry for each row, from a Series with one for each distinct value."""
        if per_value.dtype == bool and not per_value.any():
            return np.zeros(len(self), bool)
        return per_value.to_numpy()[self.codes]

    def text(self) -> pd.Series:
        return self.values.take(self.codes).reset_index(drop=True)

    @cached_property
    def counts(self) -> pd.Series:
        counts = np.zeros(len(self.values), np.int64)
        np.add.at(counts, self.codes, 1)  # bincount would first copy the codes as int64.
        return pd.Series(counts)


class StampCells(Cells):
    """A column of timestamps. A log has millions, so they are made text only if asked."""

    def __init__(self, stamps: NDArray[np.datetime64]) -> None:
        self.stamps = stamps

    def __len__(self) -> int:
        return len(self.stamps)

    def __getattr__(self, name: str) -> Any:
        if name not in ("codes", "values"):
            raise AttributeError(name)
        text = pd.Series(pa.array(self.stamps).cast(pa.large_string()), dtype="str")
        vars(self).update(vars(Cells.of_text(text)))
        return getattr(self, name)

    def kept(self, rows: Mask) -> Cells:
        return StampCells(self.stamps[rows])


def _small(codes: Any, distinct: int) -> Codes:
    """Codes in the smallest type that fits. On a long log, memory costs more than arithmetic."""
    return np.asarray(codes).astype(np.min_scalar_type(-distinct - 1))


def _as_stamps(column: pd.Series) -> NDArray[np.datetime64] | None:
    """The column as seconds, if every cell is written like 2021-03-04 10:00:00."""
    is_text = isinstance(column.dtype, pd.StringDtype) and len(column) > 0
    if is_text and len(str(column.array[0])) == _STAMP_LENGTH:
        with suppress(pa.ArrowInvalid):
            text = pa.array(column)
            if pc.all(pc.equal(pc.binary_length(text), _STAMP_LENGTH), skip_nulls=False).as_py():
                return np.asarray(text.cast(pa.timestamp("s")))
    return None


def is_among(values: pd.Series, others: pd.Series) -> pd.Series:
    """A mask of the texts that `others` has too. On long columns, `isin` takes 100 times as long.

    >>> is_among(pd.Series(["a", "b"]), pd.Series(["b", "c"])).tolist()
    [False, True]
    """
    texts, wanted = (
        pa.array(column.astype("str"), pa.large_string()) for column in (values, others)
    )
    return pd.Series(np.asarray(pc.is_in(texts, wanted)), values.index)


def narrow(values: pd.Series) -> pd.Series:
    """The values with full-width digits and signs as their ASCII forms."""
    is_ascii = values.str.isascii()
    if is_ascii.all():
        return values
    return values.where(is_ascii, values[~is_ascii].str.normalize("NFKC"))
