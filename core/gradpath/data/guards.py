"""Checks on each input: that it does not leak the outcome, and means the same for everyone.

Each check rules out what it can by counting. SciPy and scikit-learn take longer to import than most
studies take to read, so they are asked only about a column that stays suspect.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import scipy

from gradpath.data.meanings.answers import is_no_answer, says_no, says_yes
from gradpath.data.students import Students
from gradpath.data.telling_alone import outcome_told_by

_SAMPLE = 5_000
_ALMOST_NONE = 0.05
_BY_CHANCE = 1e-4
_NEARLY_ALL = 0.9
_FAR_APART = 0.65


def leave_out_unfit(students: Students, current: pd.Index, keep: list[str]) -> Students:
    """The students, with each input that a model must not see given the role "left out"."""
    columns, outcome = dict(students.columns), students.outcome.astype("category")
    # A few wholly empty records say nothing about which columns current students have.
    recorded = current[students.inputs.loc[current].notna().any(axis=1)]
    current = recorded if len(current) - len(recorded) < 5 else current
    theirs = students.inputs.loc[current]
    for name in students.with_role("input"):
        past, now = students.past[name], theirs[name]
        reason = _unusable(past, columns[name].kind) or _lacking(past, now)
        if reason is None and name not in keep and (sign := leak_sign(past, outcome, now)):
            reason = f"it gives the outcome away ({sign})"
        if reason is None and name not in keep and _filled_in_later(past, outcome, now):
            reason = (
                "it seems to be filled in after leaving: it goes with graduates' outcomes, and "
                "is blank for nearly all current students"
            )
        if reason:
            columns[name] = replace(columns[name], role="left out", reason=reason)
    return replace(students, columns=columns)


def leak_sign(values: pd.Series, outcome: pd.Series, now: pd.Series | None = None) -> str | None:
    """Words for how a column gives the graduates' outcome away, or None if it does not.

    `values` and `outcome` are the graduates', with one index. `now` has current students' values.

    >>> pay = pd.Series([30_000.0] * 20 + [None] * 20)
    >>> leak_sign(pay, pd.Series(["work"] * 20 + ["seeking"] * 20))
    "it is empty or 0 where the outcome is 'seeking'"
    """
    # Among amounts such as pay, 0 is nothing. Among marks and counts, it is a value.
    nothing = [0] if values.dtype.kind == "f" and values.max() > 100 else []
    has = _has_value(values, nothing)
    labels, names = outcome.factorize(sort=True)
    sizes = np.bincount(labels + 1)[1:]
    shares = np.bincount(labels + 1, has)[1:] / sizes
    usual = max(shares[sizes >= 5], default=0)
    # What current students have too, such as an elective's mark, was known before the outcome.
    known_before = now is not None and _share(_has_value(now, nothing)) > _share(has) / 2
    # A few graduates with a rare outcome and a thin record are no reason to lose a column.
    common = max(5, 0.03 * len(values))
    for name, share, size in () if known_before else zip(names, shares, sizes, strict=True):
        if (
            size >= common
            and share <= _ALMOST_NONE * usual
            and scipy.special.bdtr(round(share * size), int(size), usual) < _BY_CHANCE
        ):
            return f"it is empty or 0 where the outcome is {name!r}"
    if len(values) > _SAMPLE:
        values = values.sample(_SAMPLE, random_state=0)
    if not values.index.equals(outcome.index):
        outcome = outcome[values.index]
    told = outcome_told_by(values, outcome)
    return None if told is None else f"it alone tells whose outcome is {told!r}"


def _has_value(values: pd.Series, blanks: list[Any]) -> np.ndarray:
    is_known = pd.notna(values.array)
    return np.asarray(is_known & ~values.array.isin(blanks) if blanks else is_known)


def _share(rows: np.ndarray) -> float:
    return float(rows.mean()) if len(rows) else np.nan


def _filled_in_later(past: pd.Series, outcome: pd.Series, now: pd.Series) -> bool:
    """Whether a column goes with graduates' outcomes, yet is blank for most current students."""
    blank = _blank_values(past)
    had, has = (_has_value(values, blank) for values in (past, now))
    if now.empty or has.mean() > min(1 - _NEARLY_ALL, had.mean() / 3):
        return False
    # Among a few current students, or where few graduates have it, that could be chance.
    if scipy.special.bdtr(has.sum(), len(has), had.mean()) > 0.01 or had.all():
        return False
    return bool(scipy.stats.chi2_contingency(pd.crosstab(had, outcome.array)).pvalue < 0.001)


def _blank_values(values: pd.Series) -> list[Any]:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return [0, -1]
    known = list(values.cat.categories)
    if len(known) == 2 and any(map(says_yes, known)):
        return [value for value in known if not says_yes(value)]
    return [value for value in known if says_no(value) or is_no_answer(value)]


def _unusable(past: pd.Series, kind: str) -> str | None:
    if past.count() == 0:
        return "no graduate has it"
    is_category = isinstance(past.dtype, pd.CategoricalDtype)
    if kind == "text" or (is_category and past.nunique() > max(20, past.count() / 2)):
        return "it is free text or an id"
    return None


def _lacking(past: pd.Series, now: pd.Series) -> str | None:
    share = past.notna().mean()
    lacks = now.notna().mean() <= _ALMOST_NONE * share
    # A few students may lack an optional course by chance.
    return "current students lack it" if lacks and (1 - share) ** len(now) < 0.05 else None


def find_drift(students: Students) -> dict[str, str]:
    """The inputs that differ grossly for current students, each with what was seen."""
    current = _outside_new_programmes(students)
    drift = {}
    for name, values in students.inputs.items():
        past, now = students.past[name].dropna(), values[current].dropna()
        if past.empty or now.empty:
            continue
        if isinstance(values.dtype, pd.CategoricalDtype):
            unseen = now[~now.isin(past.unique())]
            # As many values as graduates had only once are to be expected anew, as in free text.
            expected = min(1.5 * (past.value_counts() == 1).sum() / len(past), 1)
            if (
                len(unseen) >= max(5, 0.3 * len(now))
                and scipy.special.bdtrc(len(unseen) - 1, len(now), expected) < _BY_CHANCE
            ):
                drift[str(name)] = (
                    f"{len(unseen):,} of {len(now):,} current students have a value that no "
                    f"graduate has, such as {unseen.mode()[0]!r}"
                )
        elif _other_scale(past, now):
            drift[str(name)] = (
                f"graduates have {past.min():g} to {past.max():g} (median {past.median():g}), "
                f"current students {now.min():g} to {now.max():g} (median {now.median():g})"
            )
    return drift


def _outside_new_programmes(students: Students) -> pd.Index:
    """The current students, less those of groups that were added beside the graduates' own."""
    current, groups = students.not_yet_left, students.roster["group"]
    past, now = groups[students.graduates].dropna(), groups[current]
    # Where graduates' groups have gone as well, they were more likely renamed.
    if past.isin(now.unique()).mean() < _NEARLY_ALL:
        return current
    return current[now.isin(past.unique()) | now.isna()]


def _other_scale(past: pd.Series, now: pd.Series) -> bool:
    low, high = past.quantile([0.005, 0.995])
    margin = (high - low) / 2 if high > low else np.inf
    outside = (~now.between(low - margin, high + margin)).sum()
    if outside >= max(min(3, len(now)), 0.1 * len(now)):
        return True
    # Marks out of 4 lie inside a range that starts at 0, so the shapes are compared too.
    both = np.unique(np.concatenate([past, now]))
    below = [np.sort(part).searchsorted(both, "right") / len(part) for part in (past, now)]
    if len(now) < 10 or np.abs(below[0] - below[1]).max() < _FAR_APART:
        return False
    return bool(scipy.stats.ks_2samp(past, now, method="asymp").pvalue < 1e-6)
