"""Counting the graduates whom a rule covers."""

from collections.abc import Iterable
from functools import reduce
from operator import and_

import numpy as np
import pandas as pd

import gradpath


def _as_set(rows: pd.Series) -> int:
    return int.from_bytes(np.packbits(rows.to_numpy(bool)).tobytes())


class Tally:
    """A counter of the graduates who meet some conditions, and of their outcomes.

    Sets of graduates are kept as the bits of integers, since pruning makes very many counts.
    """

    def __init__(self, inputs: pd.DataFrame, outcome: pd.Series) -> None:
        self.inputs, self.size = inputs.loc[outcome.index], len(outcome)
        self.everyone = _as_set(outcome.notna())
        self.with_outcome = {name: _as_set(outcome == name) for name in outcome.unique()}
        self._numbers: dict[gradpath.Condition, int] = {}
        self._meeting: list[int] = []
        self._counted: dict[tuple[frozenset[int], str], tuple[int, int]] = {}

    def numbers(self, conditions: Iterable[gradpath.Condition]) -> list[int]:
        """A number for each condition, which is quicker to look up than the condition itself."""
        numbers = []
        for condition in conditions:
            numbers.append(self._numbers.setdefault(condition, len(self._meeting)))
            if numbers[-1] == len(self._meeting):
                self._meeting.append(_as_set(condition.holds(self.inputs)))
        return numbers

    def covered(self, conditions: Iterable[gradpath.Condition]) -> int:
        return self._covered(self.numbers(conditions))

    def count(self, conditions: Iterable[gradpath.Condition], outcome: str) -> tuple[int, int]:
        """How many graduates meet the conditions and had the outcome, and how many meet them."""
        return self.count_by_number(self.numbers(conditions), outcome)

    def count_by_number(self, numbers: Iterable[int], outcome: str) -> tuple[int, int]:
        if (key := (frozenset(numbers), outcome)) not in self._counted:
            covered = self._covered(key[0])
            right = covered & self.with_outcome.get(outcome, 0)
            self._counted[key] = right.bit_count(), covered.bit_count()
        return self._counted[key]

    def base_rate(self, outcome: str) -> float:
        return self.with_outcome.get(outcome, 0).bit_count() / self.size

    def is_commonest(self, conditions: Iterable[gradpath.Condition], outcome: str) -> bool:
        covered = self.covered(conditions)
        counts = {
            name: (covered & having).bit_count() for name, having in self.with_outcome.items()
        }
        return counts.pop(outcome) > max(counts.values(), default=0)

    def _covered(self, numbers: Iterable[int]) -> int:
        return reduce(and_, map(self._meeting.__getitem__, numbers), self.everyone)
