"""A column as text, held as its distinct values so that each is cleaned only once."""

import datetime
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from gradpath.names import one_line

Mask = NDArray[np.bool_]
_STAMP_LENGTH = 19
_NEEDS_TIDYING = r"[^ -~]|^ | $|  "


def cell_text(value: Any) -> str:
    """A typed cell as text that reads back to the same value in any locale."""
    if isinstance(value, str):
        return value
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(" ")
    if not pd.api.types.is_float(value) and not hasattr(value, "as_tuple"):  # Decimal has it.
        return str(value)
    number = float(value)
    if number.is_integer() and abs(number) < 2**53:
        return str(int(number))
    text = repr(number)
    # A fourth decimal keeps 1.234 from looking like a number with a thousands mark.
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text


class Cells:
    """Row `i` holds `values[codes[i]]`. An empty cell is the empty string."""

    def __init__(self, codes: NDArray[np.int32], values: pd.Series) -> None:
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
        codes, distinct = column.factorize(use_na_sentinel=False)
        if isinstance(distinct.dtype, pd.StringDtype):
            values = pd.Series(distinct, dtype="str").fillna("")
        else:
            values = pd.Series([cell_text(value) for value in distinct], dtype="str")
        return cls(codes.astype(np.int32), values)

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        stamps = [part.stamps for part in parts if isinstance(part, StampCells)]
        if len(stamps) == len(parts):
            return StampCells(np.concatenate(stamps))
        starts = np.cumsum([0, *(len(part.values) for part in parts)])
        codes = np.concatenate([part.codes + np.int32(starts[i]) for i, part in enumerate(parts)])
        values = pd.concat([part.values for part in parts], ignore_index=True)
        cells = cls(codes, values).respelt(values)
        untidy = cells.values.str.contains(_NEEDS_TIDYING)
        tidy = cells.values.mask(untidy, cells.values[untidy].map(one_line))
        return cells.respelt(tidy) if untidy.any() else cells

    def respelt(self, values: pd.Series) -> "Cells":
        """With each distinct value replaced, and those that became equal merged."""
        codes, distinct = values.factorize()
        return Cells(codes.astype(np.int32)[self.codes], pd.Series(distinct, dtype="str"))

    def kept(self, rows: Mask) -> "Cells":
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return Cells(renumbered[codes], self.values[used].reset_index(drop=True))

    def rows(self, per_value: pd.Series) -> NDArray[Any]:
        """Something known of each distinct value, spread over the rows."""
        if per_value.dtype == bool and not per_value.any():
            return np.zeros(len(self), bool)
        return per_value.to_numpy()[self.codes]

    def text(self) -> pd.Series:
        return self.values.take(self.codes).reset_index(drop=True)

    @cached_property
    def counts(self) -> pd.Series:
        return pd.Series(np.bincount(self.codes, minlength=len(self.values)))


class StampCells(Cells):
    """Clean timestamps. A log has millions, so they are made text only if asked."""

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


def _as_stamps(column: pd.Series) -> NDArray[np.datetime64] | None:
    """The column as seconds, if every cell is written like 2021-03-04 10:00:00."""
    if isinstance(column.dtype, pd.StringDtype) and column[:1].str.len().sum() == _STAMP_LENGTH:
        with suppress(pa.ArrowInvalid):
            if (column.str.len() == _STAMP_LENGTH).all():
                return np.asarray(pa.array(column).cast(pa.timestamp("s")))
    return None


def narrow(values: pd.Series) -> pd.Series:
    """The values with full-width digits and signs as their ASCII forms."""
    wide = ~values.str.isascii()
    return values.mask(wide, values[wide].str.normalize("NFKC")) if wide.any() else values
