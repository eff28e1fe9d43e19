"""Quotes the mined rule that best covers each student, and stores the tree and the rules."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.advisers.effects import contrary_columns
from gradpath_plugins.mining.counting import wilson
from gradpath_plugins.mining.miner import MinedRule, Miner, grow_tree

_AGREES_WITHIN = 0.15


class MinedRulesAdviser:
    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students = run.students
        rules = Miner(run.context, run.quoting).mine()
        run.artifacts["tree"] = grow_tree(run.context, students.inputs, students.outcome)
        run.artifacts["rules"] = [rule.as_row(run.quoting) for rule in rules]
        waiting = run.outlooks
        contrary = contrary_columns(run)
        quotable = (
            r
            for r in rules
            if r.for_letters and contrary.isdisjoint(c.column for c in r.conditions)
        )
        for rule in sorted(quotable, key=lambda rule: -wilson(rule.right, rule.covered)[0]):
            if waiting.empty:
                break
            # A group that did much better or worse than the forecast would mislead its member.
            agrees = (waiting[rule.outcome] - rule.right / rule.covered).abs() <= _AGREES_WITHIN
            fits = agrees & (waiting.idxmax(axis=1) == rule.outcome)
            for condition in rule.conditions:
                fits &= run.quoting.true_of(condition)[waiting.index]
            yield from _findings(rule, waiting.index[fits], run)
            waiting = waiting[~fits]


def _findings(rule: MinedRule, ids: pd.Index, run: gradpath.Run) -> Iterator[gradpath.Finding]:
    countable = not gradpath.singles_out(rule.right, rule.covered)
    values = {
        "conditions": [run.quoting.words(condition) for condition in rule.conditions],
        "outcome": run.quoting.outcome_label(rule.outcome),
        "right": rule.right if countable else None,
        "covered": rule.covered,
    }
    evidence = {
        "rule": gradpath.as_expression(rule.conditions),
        "outcome": rule.outcome,
        "model": run.study.settings.model.rules,
        "held-out confidence": rule.held_out["confidence"],
    }
    columns = [condition.column for condition in rule.conditions]
    for student, record in run.students.record(ids, columns).items():
        yield gradpath.Finding(
            student, "mined rule", "findings/mined-rule.txt", values, section="outlook",
            figure="count", group_size=rule.covered,
            shares=((rule.right, rule.covered),) if countable else (), quotes=rule.conditions,
            from_model=True, evidence=evidence | {"record": record},
        )  # fmt: skip


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"mined-rules": MinedRulesAdviser}
