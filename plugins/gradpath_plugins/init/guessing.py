"""Guessing each column's role from its header and its values."""

import re
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.headers import ABBREVIATIONS, is_shorthand, suggests, words_of


@dataclass
class Guesses:
    outcome: str
    outcomes: list[str]
    adverse: list[str]
    roles: dict[str, str] = field(default_factory=dict)
    """Study keys that name one column: id, name, email, cohort, group and salary."""
    lists: dict[str, list[str]] = field(default_factory=dict)
    """Study keys that name several: protected, ignore and details."""
    columns: dict[str, dict[str, Any]] = field(default_factory=dict)

    def summary(self) -> dict[str, str]:
        listed = {name: key for key, names in self.lists.items() for name in names}
        return {name: key for key, name in self.roles.items()} | listed | {self.outcome: "outcome"}


def guess(cells: pd.DataFrame, typed: pd.DataFrame, outcome_column: str) -> Guesses:
    known = typed[outcome_column].dropna()
    outcome = known.map(gradpath.cell_text).astype("str")
    outcomes = list(outcome.value_counts().index)
    adverse = [name for name in outcomes if suggests(name, "adverse")]
    if {gradpath.fold(name) for name in outcomes} in ({"yes", "no"}, {"1", "0"}, {"true", "false"}):
        # "dropout: yes" is adverse, and so is "placed: no".
        answers = (
            ("yes", "1", "true") if suggests(outcome_column, "adverse") else ("no", "0", "false")
        )
        adverse = [name for name in outcomes if gradpath.fold(name) in answers]
    guesses = Guesses(outcome_column, outcomes, adverse if len(adverse) < len(outcomes) else [])
    for position, name in enumerate(cells.columns):
        if name == outcome_column:
            continue
        role = _role(name, position, cells[name], typed[name], outcome, guesses)
        if role in ("protected", "ignore", "details"):
            guesses.lists.setdefault(role, []).append(name)
        elif role:
            guesses.roles[role] = name
        if role in (None, "group"):
            guesses.columns[name] = _column_keys(name, typed[name])
    return guesses


def _role(
    name: str,
    position: int,
    cells: pd.Series,
    values: pd.Series,
    outcome: pd.Series,
    guesses: Guesses,
) -> str | None:
    def is_first(role: str) -> bool:
        return role not in guesses.roles and suggests(name, role)

    filled = cells[cells != ""]
    is_number = pd.api.types.is_numeric_dtype(values)
    all_differ = filled.nunique() >= 0.9 * len(cells) and filled.str.fullmatch(r"[\w/-]+").all()
    looks_like_id = all_differ and (
        (position == 0 and filled.str.contains(r"\d").all()) or suggests(name, "id")
    )
    if looks_like_id and not (is_number and suggests(name, "merit")):
        return "ignore" if "id" in guesses.roles else "id"
    if suggests(name, "protected"):
        return "protected"
    for role in ("name", "email"):
        if is_first(role):
            return role
    if suggests(name, "personal") or re.search(r"\bid$|^column \d+$", words_of(name).lower()):
        return "ignore"
    if values.dtype.kind == "M" or not (is_number or isinstance(values.dtype, pd.CategoricalDtype)):
        return "ignore"
    if is_first("salary") and is_number and not suggests(name, "private"):
        return "salary"
    afterwards = suggests(name, "afterwards") or suggests(name, "salary")
    if (afterwards and not suggests(name, "private")) or gradpath.leak_sign(
        values[outcome.index], outcome
    ):
        return "details"
    if is_first("cohort") and _latest_is_current(values, outcome):
        return "cohort"
    return "group" if is_first("group") else None


def _latest_is_current(cohorts: pd.Series, outcome: pd.Series) -> bool:
    """Whether the column can serve as the cohort without the user being asked anything."""
    years = cohorts.map(gradpath.cell_text).astype("str")
    sizes = years.value_counts()
    return bool(
        years.str.fullmatch(r"\d{4}\S*").all() and len(sizes) > 1 and sizes[years.max()] >= 10
    )


def _column_keys(name: str, values: pd.Series) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    words = words_of(name).split()
    label = " ".join(word.upper() if word in ABBREVIATIONS else word for word in words)
    is_number = pd.api.types.is_numeric_dtype(values)
    if is_number and suggests(name, "coded") and (values.dropna() % 1 == 0).all():
        keys["type"] = "category"
    keys["label"] = label
    if suggests(name, "private") or is_shorthand(name):
        keys["quote"] = False
    if is_number and (codes := gradpath.likely_missing_codes(values)):
        keys["missing"] = [int(code) for code in codes]
    return keys
