"""Recognising the columns that are a student's studies or activities.

A header is recognised only if the language packs know every word in it, so that "pain grade",
"credit score" and "mother's GPA" are not. Its values must then be of the kind that it promises.
"""

from collections.abc import Iterable
from typing import Literal

import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype as is_number

import gradpath
from gradpath.helpers import grades_in_order, plain_words, says_no, says_yes

Meaning = Literal["marks", "activity", "field"]

_DOINGS = {"still_open", "tallies", "activities"}
_LISTS = ["marks", "results", "subjects", "fields", "filler", "scores", *sorted(_DOINGS)]
_HIGHEST_MARK = 2_400
_MOST_FIELDS = 200


def meaning_of(header: str, values: pd.Series) -> Meaning | None:
    """Whether a column is "marks", an "activity" or a "field", if header and values agree."""
    sorts, known = _sorts_of_words(header), values.dropna()
    if "" in sorts or known.empty:
        return None
    if ("marks" in sorts or {"results", "subjects"} <= sorts) and _are_marks(known):
        return "marks"
    if sorts & _DOINGS and "scores" not in sorts and _are_doings(known):
        return "activity"
    is_field = "fields" in sorts and _is_all_in(header, "fields", "filler")
    return "field" if is_field and are_fields(known) else None


def _words(*keys: str) -> gradpath.WordList:
    return gradpath.lexicon().words(*(f"studies.{key}" for key in keys))


def _sorts_of_words(header: str) -> set[str]:
    """The lists that a header's words are in, with "" if some word is in none."""
    found = [phrase[0] for phrase in _words(*_LISTS).regex.finditer(plain_words(header))]
    sorts = {key for key in _LISTS if any(map(_words(key).matches, found))}
    return sorts if _is_all_in(header, *_LISTS) else {"", *sorts}


def _is_all_in(header: str, *keys: str) -> bool:
    return not _words(*keys).removed_from(header).strip("0123456789 ")


def can_still_be_done(header: str) -> bool:
    return "still_open" in _sorts_of_words(header)


def grows_with_time(header: str, values: pd.Series, link: gradpath.Link) -> bool:
    """Whether a column is a tally, such as of credits, in which finalists are plainly behind."""
    finalists, graduates = (
        values[link.cohorts.index[link.cohorts.isin(cohorts)]].dropna()
        for cohorts in (link.studying[:1], link.left)
    )
    if not is_number(graduates) or finalists.empty or graduates.empty:
        return False
    if meaning_of(header, graduates) != "activity" or can_still_be_done(header):
        return False
    ranks = pd.concat([finalists, graduates]).rank().iloc[: len(finalists)]
    share_ahead = (ranks.mean() - (len(finalists) + 1) / 2) / len(graduates)
    if share_ahead >= (0.45 if "tallies" in _sorts_of_words(header) else 0.35):
        return False
    from scipy.stats import mannwhitneyu  # Only now, as it is slow to import.

    return bool(mannwhitneyu(finalists, graduates, alternative="less").pvalue < 0.001)


def share_of_subjects(names: Iterable[str]) -> float:
    """The share of these names that have a word for a subject of study in them."""
    found = [_words("disciplines").occurs_in(str(name)) for name in names]
    return sum(found) / max(len(found), 1)


def levels_in_order(values: Iterable[str]) -> list[str]:
    """Those of the values that are levels of skill, lowest first."""
    levels = gradpath.lexicon().table("studies.levels").values()
    return list(
        dict.fromkeys(value for level in levels for value in values if level.matches(value))
    )


def are_fields(values: pd.Series) -> bool:
    """Whether a column could hold subjects or faculties: a few names, each shared by many."""
    is_few = values.nunique() <= min(_MOST_FIELDS, values.count() / 4)
    return isinstance(values.dtype, pd.CategoricalDtype) and bool(is_few)


def _are_marks(values: pd.Series) -> bool:
    if is_number(values):
        return bool(values.between(-1, _HIGHEST_MARK).mean() > 0.98)
    texts = values.astype("str")
    distinct = texts.unique()
    levels = [*levels_in_order(distinct), *filter(_words("other_levels").matches, distinct)]
    return bool(texts.isin([*grades_in_order(distinct), *levels]).mean() > 0.9)


def _are_doings(values: pd.Series) -> bool:
    """Whether a column holds only yes and no, or amounts. A club's name could tell a faith."""
    if is_number(values):
        return bool(values.between(0, _HIGHEST_MARK).mean() > 0.98)
    distinct = values.astype("str").unique()
    return len(distinct) <= 6 and all(says_yes(text) or says_no(text) for text in distinct)
