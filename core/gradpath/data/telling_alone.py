"""Whether one column by itself tells who has some outcome, as a tree on half of the rows shows."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

_LEAST_CLASS = 10
_GIVES_AWAY = 0.97


def outcome_told_by(values: pd.Series, outcome: pd.Series) -> Hashable | None:
    """The commonest outcome that these values give away, if any. The rows are in one order."""
    if len(outcome) < 4 * _LEAST_CLASS:
        return None
    labels, names = outcome.factorize()
    if isinstance(values.dtype, pd.CategoricalDtype):
        # Values seen only a few times, such as employers' names, act as one.
        codes = values.cat.codes.to_numpy(np.int64) + 2
        codes = np.where((np.bincount(codes)[codes] <= 5) & (codes > 1), 0, codes)
        column, leaves = codes.astype(float), None
    else:
        column, leaves = values.to_numpy(float), 2 * len(names)
    first = np.random.default_rng(0).random(len(labels)) < 0.5
    is_of = labels[:, None] == np.arange(len(names))
    rarer_side = np.minimum(is_of.sum(axis=0), (~is_of).sum(axis=0))
    # The test below allows this many rows to be missed, and as many to be taken wrongly.
    allowed = (1 - _GIVES_AWAY) * (rarer_side + 1) / _GIVES_AWAY + 1
    fewest = sum(_fewest_errors(column[half], is_of[half], leaves) for half in (first, ~first))
    suspects = names[(rarer_side >= _LEAST_CLASS) & (fewest <= np.ceil(2 * allowed))]
    if suspects.empty:
        return None
    guess = names.take(_guess_from_other_half(column, labels, first, leaves))
    commonest_first: list[Hashable] = list(outcome.value_counts().index)
    for name in (name for name in commonest_first if name in suspects):
        truly, guessed = outcome.to_numpy() == name, np.asarray(guess) == name
        if truly.sum() > len(truly) / 2:  # Judge by the rarer side, which is the harder one.
            truly, guessed = ~truly, ~guessed
        if (truly & guessed).sum() >= _GIVES_AWAY * max(truly.sum(), guessed.sum()) - 1:
            return name
    return None


def _fewest_errors(column: np.ndarray, is_of: np.ndarray, leaves: int | None) -> np.ndarray:
    """For each outcome, a number of rows that every tree with so many leaves must get wrong."""
    order = np.argsort(column, kind="stable")
    is_of = is_of[order]
    # A tree says one thing of all the rows that have one value.
    _, starts, sizes = np.unique(column[order], return_index=True, return_counts=True)
    with_it = np.add.reduceat(is_of, starts, dtype=np.int64)
    among_equals = np.minimum(with_it, sizes[:, None] - with_it).sum(axis=0)
    # Along the values, its answer changes at most once a leaf. An error hides two more changes.
    changes = (is_of[1:] != is_of[:-1]).sum(axis=0)
    return np.asarray(np.maximum(among_equals, (changes - (leaves or len(column))) / 2))


def _guess_from_other_half(
    column: np.ndarray, labels: np.ndarray, first: np.ndarray, leaves: int | None
) -> np.ndarray:
    from sklearn.tree import DecisionTreeClassifier

    guess = np.empty_like(labels)
    for half in (first, ~first):
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0)
        guess[~half] = tree.fit(column[half, None], labels[half]).predict(column[~half, None])
    return guess
