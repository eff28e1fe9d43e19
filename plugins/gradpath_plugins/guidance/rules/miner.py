"""Mining rules on some graduates, and trying them on the others."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

import gradpath
from gradpath.helpers import Quoting, as_expression, track
from gradpath_plugins.guidance.rules.counting import Tally
from gradpath_plugins.guidance.rules.simplifying import Rounder, pruned
from gradpath_plugins.statistics.intervals import wilson
from gradpath_plugins.statistics.lots import lots
from gradpath_plugins.trees.growing import grow_tree
from gradpath_plugins.trees.nodes import Tree
from gradpath_plugins.trees.paths import Conditions, merged, paths

_LEAST_FOR_HOLDING_OUT = 60
_HELD_OUT = 0.4
_MOST_FOR_A_TREE = 10_000
_LARGEST_NODES = 120
_RULES_AN_OUTCOME = 12
_LEAST_NEW = 0.25


@dataclass(frozen=True)
class MinedRule:
    """A rule that leads from conditions to an outcome, with how it did on held-out graduates."""

    conditions: Conditions
    outcome: str
    right: int
    covered: int
    """How many of all graduates meet the conditions. `right` of them had the outcome."""
    held_out: dict[str, Any]
    for_letters: bool

    def as_row(self, quoting: Quoting) -> dict[str, Any]:
        students = quoting.students
        return {
            "outcome": self.outcome,
            "rule": " and ".join(_in_words(condition, students) for condition in self.conditions),
            "graduates": self.covered,
            "right": self.right,
            **self.held_out,
            "for_letters": self.for_letters,
            "when": as_expression(self.conditions),
            "conditions": [condition.as_json() for condition in self.conditions],
            "label": None
            if self.outcome in students.adverse
            else quoting.outcome_label(self.outcome),
        }


class Miner:
    """The miner of rules: it grows trees, simplifies their paths, and tests the results."""

    def __init__(self, context: gradpath.Context, quoting: Quoting) -> None:
        self.context, self.quoting = context, quoting
        self.students = quoting.students
        self.min_group = context.study.settings.study.min_group
        inputs, outcome = self.students.inputs, self.students.outcome
        held_out = self._held_out(outcome)
        self.outcome = outcome.drop(held_out)
        self.training, self.everyone = Tally(inputs, self.outcome), Tally(inputs, outcome)
        self.testing = Tally(inputs, outcome[held_out]) if len(held_out) else None
        graded = [name for name, column in self.students.columns.items() if column.grades]
        self.rounder = Rounder(self.training.inputs, graded)
        self.least = min(self.min_group, max(2, len(self.outcome) // 20))

    def mine(self) -> list[MinedRule]:
        """The rules for every outcome, those with the surest lift first."""
        candidates: dict[tuple[Conditions, str], None] = {}
        for tree in self._trees():
            sizes = heapq.nlargest(_LARGEST_NODES, (sum(node["counts"]) for node in tree["nodes"]))
            for path, _ in paths(tree, max(sizes[-1], 1)):
                conditions = merged(map(self.rounder.rounded, path))
                for variant in dict.fromkeys(
                    [conditions, tuple(filter(self.quoting.is_fit, conditions))]
                ):
                    candidates |= dict.fromkeys(self._simplified(variant))
        rules: list[MinedRule] = []
        for outcome in self.students.outcomes:
            for_outcome = [conditions for conditions, other in candidates if other == outcome]
            quotable = [
                conditions for conditions in for_outcome if self._is_quotable(conditions, outcome)
            ]
            chosen = [*self._distinct(for_outcome, outcome), *self._distinct(quotable, outcome)]
            tried = [self._tried(conditions, outcome) for conditions in dict.fromkeys(chosen)]
            rules += sorted(tried, key=lambda rule: -(rule.held_out["lift_low"] or 0))
        return rules

    def _held_out(self, outcome: pd.Series) -> pd.Index:
        if len(outcome) < _LEAST_FOR_HOLDING_OUT:
            return outcome.index[:0]
        splits = self.context.splits(outcome)
        return splits[0][1] if len(splits) == 1 else outcome.index[lots(outcome.index) < _HELD_OUT]

    def _trees(self) -> Iterator[Tree]:
        inputs, outcome = self.students.inputs, self.outcome
        if outcome.nunique() < 2:
            return
        shuffled = outcome.iloc[np.argsort(lots(outcome.index).to_numpy())]
        column_sets = {tuple(inputs.columns), tuple(self.quoting.columns)} - {()}
        for columns in track(sorted(column_sets, key=len, reverse=True), "Mining rules"):
            # Only a tree's largest nodes give rules, so a sample is enough.
            is_drawn = outcome.index.isin(shuffled.index[:_MOST_FOR_A_TREE])
            yield grow_tree(self.context, inputs[list(columns)], outcome[is_drawn])
            # A rare outcome wins no leaf, so each is also set against as many of the rest.
            for name in sorted(outcome.unique()):
                is_it = shuffled == name
                size = min(is_it.sum(), (~is_it).sum(), _MOST_FOR_A_TREE // 2)
                if size >= 2 * self.min_group:
                    balanced = is_it.groupby(is_it).head(size).astype("str")
                    yield grow_tree(self.context, inputs[list(columns)], balanced)

    def _simplified(self, conditions: Conditions) -> Iterator[tuple[Conditions, str]]:
        for outcome in self.training.with_outcome if conditions else ():
            right, covered = self.training.count(conditions, outcome)
            if covered >= self.least and wilson(right, covered, 1)[0] > self.training.base_rate(
                outcome
            ):
                simple = pruned(conditions, outcome, self.training)
                yield tuple(sorted(simple, key=lambda c: (c.column, c.op[0] == "<"))), outcome

    def _distinct(self, candidates: list[Conditions], outcome: str) -> list[Conditions]:
        """The best rules that each explain graduates whom no better rule does."""
        tally, explained, chosen = self.training, 0, []
        for conditions in sorted(candidates, key=lambda c: -wilson(*tally.count(c, outcome), 3)[0]):
            right = tally.covered(conditions) & tally.with_outcome[outcome]
            if (right & ~explained).bit_count() > _LEAST_NEW * right.bit_count():
                chosen.append(conditions)
                explained |= right
        return chosen[:_RULES_AN_OUTCOME]

    def _is_quotable(self, conditions: Conditions, outcome: str) -> bool:
        return (
            outcome not in self.students.adverse
            and self.quoting.outcome_label(outcome) is not None
            and all(map(self.quoting.is_fit, conditions))
            and self.training.is_commonest(conditions, outcome)
        )

    def _tried(self, conditions: Conditions, outcome: str) -> MinedRule:
        names = ["held_out", "support", "confidence", "lift", "lift_low", "lift_high"]
        figures: dict[str, Any] = dict.fromkeys(names) | {"holds_up": False}
        if self.testing and (base_rate := self.testing.base_rate(outcome)):
            right, covered = self.testing.count(conditions, outcome)
            figures |= {"held_out": covered, "support": covered / self.testing.size}
            if covered:
                low, high = wilson(right, covered)
                figures |= {"confidence": right / covered, "lift": right / covered / base_rate}
                figures |= {"lift_low": low / base_rate, "lift_high": high / base_rate}
                figures["holds_up"] = covered >= self.min_group and low > base_rate
        for_letters = (
            figures["holds_up"]
            and self._is_quotable(conditions, outcome)
            and self.everyone.is_commonest(conditions, outcome)
        )
        return MinedRule(
            conditions, outcome, *self.everyone.count(conditions, outcome), figures, for_letters
        )


def _in_words(condition: gradpath.Condition, students: gradpath.Students) -> str:
    column = students.columns[condition.column]
    label = column.label or column.name
    if not isinstance(condition.value, tuple):
        return f"{label} {condition.op} {condition.value:.10g}"
    return f"{label} is {' or '.join(column.values.get(value, value) for value in condition.value)}"
