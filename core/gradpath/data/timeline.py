"""Winding the dated tables back, so that graduates are seen as they were at one cohort's stage."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gradpath.data.meanings.terms import term_in_years
from gradpath.data.tables import Table

_REACHED = 0.95
"""The quantile of students' latest rows that counts as now, so that a stray date does not."""
_FEW_DAYS_A_YEAR = 12
_TERM_DATES_MOVE = 14 / 365
_SEASONS_DIFFER = 0.2
_ROUNDING = 1e-6
_YEAR = r"(?:19|20)\d\d"


def cohort_years(cohorts: pd.Series) -> pd.Series:
    """Each cohort's year, by its name. Cohorts whose names give no year are set a year apart."""
    names = cohorts.cat.categories
    years = _named_years(names)
    return pd.Series(np.arange(len(names)) if years is None else years, names, dtype=float)


@dataclass(frozen=True)
class Timeline:
    """The point that one current cohort has reached. Each mask is in the roster's order."""

    cohorts: pd.Series
    cohort: str
    members: pd.Series
    """A mask of the students who are written to at this stage. Their rows are never cut."""
    studying: pd.Series
    """A mask of all current students, whose latest rows show how far each table goes."""
    years_to_go: int

    @property
    def is_early(self) -> bool:
        return self.years_to_go > 0

    def wound_back(self, table: Table) -> Table:
        """The table without earlier cohorts' rows from later in their studies."""
        if table.date not in table.frame:
            return table
        dates, who = table.frame[table.date], table.ids.cat.codes.to_numpy()
        times, is_calendar = _times(dates)
        telling = (self.studying if is_calendar else self.members).to_numpy()[who]
        telling = telling & ~np.isnan(times)
        if not telling.any():
            return table
        latest = pd.Series(times[telling]).groupby(who[telling]).max()
        limits = np.full(len(self.cohorts), latest.quantile(_REACHED, "lower") + _ROUNDING)
        years = cohort_years(self.cohorts)
        ahead = years[self.cohort] - years.to_numpy()[self.cohorts.cat.codes]
        if is_calendar:
            limits += _slack(dates, times[telling], ahead) - ahead
        is_whole = (self.members | (self.cohorts >= self.cohort)).to_numpy()
        # A row with no date was most likely there by the last year, and may not have been before.
        kept = is_whole[who] | (times <= limits[who]) | (np.isnan(times) & (not self.is_early))
        frame = table.frame[kept].apply(_without_unused)
        ids = pd.Series(table.ids.array[kept], frame.index, copy=False)
        return replace(table, frame=frame, ids=ids)


def _without_unused(values: pd.Series) -> pd.Series:
    """A column less its unused categories, so that rows that were cut leave no trace in it."""
    is_unordered = isinstance(values.dtype, pd.CategoricalDtype) and not values.cat.ordered
    if not is_unordered or values.value_counts().all():
        return values
    return values.cat.remove_unused_categories()


def _slack(dates: pd.Series, times: np.ndarray, ahead: np.ndarray) -> np.ndarray:
    """The years by which the same term may fall later for each student's cohort."""
    if dates.dtype.kind != "M":
        return np.where(np.abs(ahead - ahead.round()) > _ROUNDING, _SEASONS_DIFFER, 0)
    stand_for_terms = len(pd.unique(times)) <= _FEW_DAYS_A_YEAR * max(np.ptp(times), 1)
    return np.full(len(ahead), _TERM_DATES_MOVE * stand_for_terms)


def _times(dates: pd.Series) -> tuple[np.ndarray, bool]:
    """Each row's time, and whether it is in calendar years. "Term 3" counts from entry instead."""
    if dates.dtype.kind == "M":
        days = dates.dt
        return (days.year + (days.month + (days.day - 1) / 31) / 12).to_numpy(float), True
    if isinstance(dates.dtype, pd.CategoricalDtype):
        names = dates.cat.categories
        years = _named_years(names)
        places = np.arange(len(names)) if years is None else years
        return np.append(places, np.nan)[dates.cat.codes], years is not None
    for digits in (0, 1, 2, 4):  # 2024, and codes such as 20241, 202410 and 20240915.
        if (dates.dropna() / 10**digits).between(1900, 2100).all():
            return dates.to_numpy(float) / 10**digits, True
    return dates.to_numpy(float), False


def _named_years(names: pd.Index) -> np.ndarray | None:
    """The years of terms or cohorts that are in order. None unless each name has a year."""
    known = [term_in_years(str(name)) for name in names]
    if None not in known:
        return np.array(known, float)
    found = [re.search(_YEAR, str(name)) for name in names]
    years = pd.Series([float(year[0]) for year in found if year])
    if len(years) < len(names):
        return None
    within = years.groupby(years)
    return (years + within.cumcount() / within.size().max()).to_numpy(float)
