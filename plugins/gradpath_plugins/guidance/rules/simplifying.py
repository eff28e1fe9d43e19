"""Simplifying a tree's path into a readable rule: round thresholds, and no idle conditions."""

import math
from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

import gradpath
from gradpath_plugins.guidance.rules.counting import Tally
from gradpath_plugins.statistics.intervals import wilson
from gradpath_plugins.trees.paths import Conditions

MOST_CONDITIONS = 4
_MAY_CHANGE_SIDES = 0.04


class Rounder:
    def __init__(self, inputs: pd.DataFrame, graded: Collection[str] = ()) -> None:
        self.graded = graded
        numbers = inputs.select_dtypes("number")
        self.sorted = {name: np.sort(column.dropna()) for name, column in numbers.items()}
        self.whole = {name: (values % 1 == 0).all() for name, values in self.sorted.items()}
        self.rounded = cache(self._rounded)

    def _rounded(self, condition: gradpath.Condition) -> gradpath.Condition:
        """A condition with the roundest threshold that moves only a few graduates across it."""
        if isinstance(condition.value, tuple):
            return condition
        name, values = condition.column, self.sorted[condition.column]
        if name in self.graded and not self.whole[name]:  # An average counts as its nearest grade.
            return gradpath.Condition(name, condition.op, math.floor(condition.value) + 0.5)
        below = np.searchsorted(values, condition.value, side="right")
        lower_bound = condition.op == ">"
        magnitude = math.ceil(math.log10(max(abs(values[0]), abs(values[-1]), 1e-9)))
        for power in range(magnitude, -1 if self.whole[name] else magnitude - 12, -1):
            for step in (5 * 10.0**power, 10.0**power):
                # "80 or more" parts whole marks as a cut at 79 does.
                inclusive = lower_bound and self.whole[name]
                threshold = round(round((condition.value + inclusive) / step) * step, 12)
                now_below = np.searchsorted(
                    values, threshold, side="left" if inclusive else "right"
                )
                allowed = min(_MAY_CHANGE_SIDES * len(values), min(below, len(values) - below) / 4)
                if abs(now_below - below) <= allowed:
                    return gradpath.Condition(name, ">=" if inclusive else condition.op, threshold)
        return condition


def pruned(conditions: Conditions, outcome: str, tally: Tally) -> Conditions:
    """Drop conditions while the rule's pessimistic confidence holds, or it is too long to read."""

    def merit(subset: list[int]) -> float:
        return wilson(*tally.count_by_number(subset, outcome))[0]

    kept, numbers = list(conditions), tally.numbers(conditions)
    while len(kept) > 1:
        merits = [merit(numbers[:i] + numbers[i + 1 :]) for i in range(len(kept))]
        if max(merits) < merit(numbers) - 0.005 and len(kept) <= MOST_CONDITIONS:
            break
        idle = merits.index(max(merits))
        del kept[idle], numbers[idle]
    return tuple(kept)
