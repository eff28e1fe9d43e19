"""The categories in which a standard reports graduates."""

from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.report.leavers import UNSETTLED
from gradpath_plugins.rows import Rows

OTHER, NOT_KNOWN = "(other outcomes)", "(not known)"
BY_KIND = {
    "work": "Employed", "part-time work": "Employed part time", "study": "Further study",
    "service": "Public or voluntary service", "seeking": "Still seeking",
    "not seeking": "Not seeking",
}  # fmt: skip
"""The category of each kind, where the standard has none. _standards.html has them translated."""
_FULL_TIME, _SEEKING_WORK = "Employed full time", "Still seeking work"
_KINDS = ["work", "part-time work", "study", "service", None, "not seeking", "seeking"]


def categorise(
    students: gradpath.Students, table: pd.DataFrame, standard: gradpath.Standard, least: int
) -> tuple[pd.Series, Rows]:
    """The category of each of these `leavers`, and a row for each that says how it is counted.

    No category is named by a wording that fewer than `least` graduates gave.
    """
    counting, outcomes = standard.counting(students), table["outcome"].dropna()
    worded = students.worded.reindex(outcomes.index).fillna(outcomes)
    pairs = list(zip(outcomes.tolist(), worded.tolist(), strict=True))
    fitting = {pair: _fitting(standard, students, *pair) for pair in sorted(set(pairs))}
    is_split = any(one and one.kinds == ("seeking",) for one in fitting.values())
    names, rows, totals = {}, dict[str, dict[str, Any]](), outcomes.value_counts()
    for (outcome, wording), category in fitting.items():
        kind, label = students.outcome_kinds.get(outcome), students.outcome_labels.get(outcome)
        is_adverse = outcome in students.adverse
        if category:
            name = category.name
        elif kind and not (label and not standard.categories) and is_adverse == (kind == "seeking"):
            name = BY_KIND[kind]
            if kind == "work" and "part-time work" in students.outcome_kinds.values():
                name = _FULL_TIME
            elif kind == "seeking" and is_split:
                name = _SEEKING_WORK
        else:
            name = label or (outcome if totals[outcome] >= least else OTHER)
        kind = category.kinds[0] if category else kind
        row = {"kind": kind, "adverse": is_adverse, "landed": outcome in counting.landed}
        row["counted"] = outcome in counting.counted
        # Two that the rate counts differently must stay apart, even under one name.
        while name in rows and any(rows[name][key] != row[key] for key in ("landed", "counted")):
            name += " "
        names[outcome, wording] = name
        rows.setdefault(name, {"category": name} | row)
    ranks = {one.name: rank for rank, one in enumerate(standard.categories, 1) if one.words}
    ordered = sorted(
        rows.values(),
        key=lambda row: (row["adverse"], _KINDS.index(row["kind"]), ranks.get(row["category"], 0)),
    )
    unknown = {"kind": None, "adverse": False, "landed": False, "counted": counting.counts_unknown}
    ordered += [{"category": name} | unknown for name in (UNSETTLED, NOT_KNOWN)]
    found = [names[pair] for pair in pairs]
    categories = pd.Series(found, outcomes.index, dtype="str").reindex(table.index)
    return categories.mask(table["unsettled"], UNSETTLED), ordered


def _fitting(
    standard: gradpath.Standard, students: gradpath.Students, outcome: str, wording: str
) -> gradpath.Category | None:
    kind, words = students.outcome_kinds.get(outcome), gradpath.lexicon().words
    if (outcome in students.adverse) != (kind == "seeking"):
        return None
    found = (
        one
        for one in standard.categories
        if kind in one.kinds
        if not one.words or words(f"outcomes.categories.{one.words}").occurs_in(wording)
    )
    return next(found, None)
