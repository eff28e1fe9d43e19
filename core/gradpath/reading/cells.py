"""A column as text, held as its distinct values so that each is cleaned only once."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gradpath.names import one_line

Mask = NDArray[np.bool_]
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


@dataclass(frozen=True)
class Cells:
    """Row `i` holds `values[codes[i]]`. An empty cell is the empty string."""

    codes: NDArray[np.int32]
    values: pd.Series

    @classmethod
    def of(cls, column: pd.Series) -> Self:
        if column.dtype == object:  # It may hold lists, which cannot be counted.
            column = column.map(cell_text).astype("str")
        codes, distinct = column.factorize(use_na_sentinel=False)
        if isinstance(distinct.dtype, pd.StringDtype):
            values = pd.Series(distinct, dtype="str").fillna("")
        else:
            values = pd.Series([cell_text(value) for value in distinct], dtype="str")
        untidy = values.str.contains(_NEEDS_TIDYING)
        if untidy.any():
            values[untidy] = values[untidy].map(one_line)
        return cls(codes.astype(np.int32), values)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.values) for part in parts)])
        codes = np.concatenate([part.codes + starts[i] for i, part in enumerate(parts)])
        values = pd.concat([part.values for part in parts], ignore_index=True)
        return cls(codes, values).respelt(values)

    def respelt(self, values: pd.Series) -> Self:
        """With each distinct value replaced, and those that became equal merged."""
        codes, distinct = values.factorize()
        return type(self)(codes.astype(np.int32)[self.codes], pd.Series(distinct, dtype="str"))

    def kept(self, rows: Mask) -> Self:
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        renumbered = (np.cumsum(used) - 1).astype(np.int32)
        return type(self)(renumbered[codes], self.values[used].reset_index(drop=True))

    def rows(self, per_value: pd.Series) -> NDArray[Any]:
        """Something known of each distinct value, spread over the rows."""
        return per_value.to_numpy()[self.codes]

    def text(self) -> pd.Series:
        return self.values.take(self.codes).reset_index(drop=True)

    @property
    def counts(self) -> pd.Series:
        return pd.Series(np.bincount(self.codes, minlength=len(self.values)))


def narrow(values: pd.Series) -> pd.Series:
    """The values with full-width digits and signs as their ASCII forms."""
    wide = ~values.str.isascii()
    return values.mask(wide, values[wide].str.normalize("NFKC")) if wide.any() else values
