"""Where graduates went, by cohort and group, with non-response kept apart."""

from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.analyses.disclosure import POOLED, hidden_in_list, hidden_in_table, pooled

EVERYONE = "everyone"


class Outcomes:
    needs_model = False

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        rows = outcome_rows(run.students, run.study.settings.study.min_group)
        overall = [row for row in rows if row["by"] == EVERYONE]
        top = max(overall, key=lambda row: row["count"])
        findings = [
            f"Of {top['answered']:,} graduates whose outcome is known, {top['share']:.0%} had the "
            f"commonest, “{top['outcome']}”."
        ]
        if top["outcome"] == POOLED:
            findings = [
                f"The outcome is known for {top['answered']:,} graduates. Some outcomes are "
                "too rare to show apart."
            ]
        for row in (row for row in overall if row["outcome"] in run.students.adverse):
            sentence = "For {share:.0%} the outcome was “{outcome}”."
            if row["not_answered"]:
                sentence += " Counting those who did not answer, it is {low:.0%} to {high:.0%}."
            findings.append(sentence.format(**row))
        if top["not_answered"]:
            findings.append(
                f"{top['response_rate']:.0%} of {top['graduates']:,} graduates answered."
            )
        bars = {
            row["outcome"]: row["share"] for row in sorted(overall, key=lambda row: -row["count"])
        }
        figures = [
            {
                "kind": "bars",
                "title": "Share of those who answered",
                "values": bars,
                "percent": True,
            }
        ]
        for by in dict.fromkeys(row["by"] for row in rows if row["by"] != EVERYONE):
            cells: dict[str, dict[str, Any]] = {}
            for row in (row for row in rows if row["by"] == by):
                name = f"{row['group']} ({row['answered']:,})"
                cells.setdefault(name, {})[row["outcome"]] = row["share"]
            title = f"Share by {by}, of those who answered (their number in brackets)"
            figures.append({"kind": "heat", "title": title, "cells": cells, "percent": True})
        return gradpath.Analysed("Outcomes", findings, {"Outcomes": rows}, figures)


def outcome_rows(students: gradpath.Students, least: int) -> list[dict[str, Any]]:
    """A row for each outcome in each cohort and group. A count that would be too small is None."""
    outcome = students.by_role("outcome")[students.surveyed]
    answered = outcome.index[outcome.notna()]
    if len(answered) < least:
        raise gradpath.GradpathError(f"Fewer than min_group ({least}) graduates have an outcome.")
    known = pooled(outcome[answered], least)
    groupings = {EVERYONE: pd.Series("all", outcome.index)}
    for by in ("cohort", "group"):
        if (groups := students.roster[by][outcome.index]).nunique() > 1:
            groupings[by] = groups
    rows = []
    for by, groups in groupings.items():
        shown = pooled(groups[answered], least)
        counts = pd.crosstab(shown, known)
        hidden = hidden_in_table(counts, least)
        others = groups.drop(answered).astype("str")
        unanswered = others.where(others.isin(counts.index), POOLED).value_counts()
        unanswered = unanswered.reindex(counts.index.union(unanswered.index), fill_value=0)
        hide_unanswered = hidden_in_list(unanswered, least)
        for group in counts.index:
            size, silent = (
                int(counts.loc[group].sum()),
                None if hide_unanswered[group] else int(unanswered[group]),
            )
            total = None if silent is None else size + silent
            for name in counts.columns:
                count = None if hidden.at[group, name] else int(counts.loc[group][name])
                row = {"by": by, "group": group, "outcome": name, "count": count, "answered": size}
                row |= {"share": None if count is None else count / size, "graduates": total}
                row |= {
                    "not_answered": silent,
                    "response_rate": total and size / total,
                    "low": None,
                    "high": None,
                }
                if count is not None and total:
                    row |= {"low": count / total, "high": (count + total - size) / total}
                rows.append(row)
    return rows


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"outcomes": Outcomes}
