"""Keeping small groups from being shown, or worked out from a total."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.linalg import null_space

POOLED = "(others)"
UNKNOWN = "(not recorded)"


def pooled(groups: pd.Series, least: int) -> pd.Series:
    """The groups as text, with the smallest pooled until the pool is not small either."""
    named = groups.astype("str").fillna(UNKNOWN)
    sizes = named.value_counts().sort_index().sort_values(kind="stable")
    small = int((sizes < least).sum())
    if small and sizes.iloc[:small].sum() < least:
        small += 1
    return named.mask(named.isin(sizes.index[:small]), POOLED)


def hidden_in_list(counts: pd.Series, least: int) -> pd.Series:
    """Which counts to hide where their total is shown."""
    hidden = counts.between(1, least - 1)
    for label in counts[~hidden & (counts > 0)].sort_values(kind="stable").index:
        if hidden.any() and (hidden.sum() == 1 or counts[hidden].sum() < least):
            hidden[label] = True
    return hidden


def hidden_in_table(
    table: pd.DataFrame, least: int, never_shown: Sequence[str] = ()
) -> pd.DataFrame:
    """Which counts to hide where the rows' and the columns' totals are shown."""
    counts = table.to_numpy()
    small = (counts > 0) & (counts < least)
    hidden = small | table.columns.isin(never_shown)
    while small.any():
        rows, columns = np.nonzero(hidden)
        totals = np.vstack([np.eye(len(counts))[rows].T, np.eye(counts.shape[1])[columns].T])
        # A count follows from the totals unless some change to the hidden ones moves it.
        follows = np.abs(null_space(totals)).sum(axis=1) < 1e-9
        follows &= small[rows, columns]
        if not follows.any():
            break
        beside = np.zeros_like(hidden)
        row, column = rows[follows][0], columns[follows][0]
        beside[row] = hidden[row].sum() == 1 or hidden[:, column].sum() > 1
        beside[:, column] |= hidden[:, column].sum() == 1 or hidden[row].sum() > 1
        # Such a count covers a row's lone hidden count and a column's at once.
        corners = np.outer(hidden.sum(axis=1) == 1, hidden.sum(axis=0) == 1) & (counts > 0)
        preferred = (corners & ~hidden, beside & ~hidden, ~hidden)
        choices = next((some for some in preferred if some.any()), None)
        if choices is None:
            break
        # A zero is the last resort, since hiding one protects little.
        cost = np.where(choices, np.where(counts > 0, counts, counts.max() + 1), np.inf)
        hidden.flat[cost.argmin()] = True
    return pd.DataFrame(hidden, table.index, table.columns)
