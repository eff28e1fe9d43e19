"""Telling which of two exports of one table is the newer, and whether it replaces the older."""

import re
from collections.abc import Callable
from functools import cmp_to_key

import pandas as pd

from gradpath import Export
from gradpath.helpers import fold, is_among
from gradpath_plugins.setup.cohorts import has_students
from gradpath_plugins.setup.exports import Folder
from gradpath_plugins.setup.joins import KeyedTable
from gradpath_plugins.setup.vocabulary import setup_words

Roles = Callable[[Export], set[str]]
"""A function that gives the roles that a table's columns have, or are proposed to have."""
_LEAST_SHARED_COLUMNS = 0.7
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:\D?(0[1-9]|1[0-2])(?:\D?([0-3]\d))?)?(?!\d)")
_COPIED_WITHIN_SECONDS = 60


def is_newer(export: Export, other: Export, folder: Folder) -> bool:
    """Whether an export is the later one. Where nothing says, the fuller is taken for it."""
    filled = [(int((e.text != "").sum().sum()), _saved(e, folder)) for e in (export, other)]
    return (order_of(export, other, folder) or (filled[0] > filled[1]) * 2 - 1) > 0


def order_of(export: Export, other: Export, folder: Folder) -> int:
    """1 if an export is surely later than another, -1 if it is earlier, and else 0.

    The dates in two like names count most, then which `init` saw first, and then the files' times.
    """
    pair = export, other
    dates = [max(_DATE.findall(table.keys["path"]), default=()) for table in pair]
    by_name = all(dates) * ((dates[0] > dates[1]) - (dates[0] < dates[1]))
    seconds = _saved(export, folder) - _saved(other, folder)
    signs = (
        by_name * (undated_name(export) == undated_name(other)),
        folder.turn_of(export) - folder.turn_of(other),
        by_name,
        seconds * (abs(seconds) > _COPIED_WITHIN_SECONDS),
    )
    return next((1 if sign > 0 else -1 for sign in signs if sign), 0)


def _saved(export: Export, folder: Folder) -> float:
    return float((folder.study_folder / export.keys["path"]).stat().st_mtime)


def replaces(newer: Export, older: Export, roles: Roles) -> bool:
    """Whether a newer export replaces an older one, by holding nearly all of its rows or ids.

    Graduates' rows add up, so a file of graduates is replaced only by one that has them all.
    """
    are_graduates = "outcome" in roles(older) and not has_students(older)
    is_same_class = older.keys.get("add_columns") == newer.keys.get("add_columns")
    if are_graduates and "outcome" in roles(newer) and not older.questions:
        keys = [key for key in KeyedTable(older).keys if key in newer.text]
        named = [older.roles.get(role) for role in ("id", "email")]
        keys = [key for key in named if key in keys][:1] or keys
        if keys and (lists_students(older, roles) or lists_students(newer, roles)):
            # Each year's file may number its rows from 1.
            cohort = older.roles.get("cohort", "")
            if cohort in newer.text and not is_among(older.text[cohort], newer.text[cohort]).all():
                return False
            return is_same_class and all(is_among(older.text[k], newer.text[k]).all() for k in keys)
    if "outcome" in roles(older) and not KeyedTable(older).keys:
        return False  # These are compared class by class.
    if list(older.text.columns) != list(newer.text.columns):
        return False
    rows = [pd.util.hash_pandas_object(e.text, index=False) for e in (older, newer)]
    # Without ids, two years' files can have the same rows, so those must be one file's versions.
    is_told = undated_name(older) == undated_name(newer) or rows[0].nunique() > 0.9 * len(rows[0])
    is_held = rows[0].isin(rows[1]).mean() > 0.95
    return bool(is_told and is_same_class and is_held)


def newest_first(exports: list[Export], folder: Folder) -> list[Export]:
    def compare(export: Export, other: Export) -> int:
        return -1 if is_newer(export, other, folder) else 1

    return sorted(exports, key=cmp_to_key(compare))


def have_like_columns(export: Export, other: Export) -> bool:
    """Whether one table has all of the other's columns, and not many more."""
    fewer, more = sorted(({*map(fold, e.text.columns)} for e in (export, other)), key=len)
    return fewer <= more and len(fewer) >= _LEAST_SHARED_COLUMNS * len(more)


def undated_name(export: Export) -> str:
    """A table's name without its numbers and its words for times."""
    return re.sub(r"[\d ]", "", setup_words("when").removed_from(re.sub(r"\d+", " ", export.words)))


def lists_students(export: Export, roles: Roles) -> bool:
    """Whether a table has one row for each person, with their programme and more about them."""
    personal = roles(export) & {"name", "email", "cohort", "group", "adviser"}
    is_about_people = "group" in personal and len(personal) > 1
    return not export.questions and is_about_people and bool(KeyedTable(export).keys)
