"""The columns of the students' table that have no other role: inputs, protected, or neither."""

from typing import Any

import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype as is_number

from gradpath.helpers import (
    grades_in_order,
    identifier_sign,
    is_about_contact,
    likely_missing_codes,
    says_yes,
    sensitive_topic,
)
from gradpath_plugins.languages.header_labels import label_of
from gradpath_plugins.setup.studies import can_still_be_done, levels_in_order, meaning_of


def list_for(name: str, cells: pd.Series, values: pd.Series) -> str | None:
    """The list under `[students]` that should name this column, or None if it is undecided."""
    if sensitive_topic(name, cells):
        return "protected"
    if identifier_sign(name, cells) or is_about_contact(name):
        return "ignore"
    return "inputs" if meaning_of(name, values) else None


def column_keys(name: str, values: pd.Series) -> dict[str, Any]:
    """An input's label, and how to read it."""
    keys: dict[str, Any] = {"label": label} if (label := label_of(name)) else {}
    if is_number(values):
        if codes := likely_missing_codes(values):
            keys["missing"] = [int(code) for code in codes]
        return keys
    known = values.astype("category").cat.categories
    for order in (grades_in_order(known), levels_in_order(known)):
        if len(order) == len(known) > 1:
            keys["order"] = order
    return keys


def improve_key(name: str, values: pd.Series) -> dict[str, str]:
    """Which way is better, for an input that counts something that a student can still do."""
    if meaning_of(name, values) != "activity" or not can_still_be_done(name):
        return {}
    if is_number(values):
        return {"improve": "higher"}
    yeses = [value for value in values.dropna().unique() if says_yes(value)]
    return {"improve": yeses[0]} if len(yeses) == 1 else {}
