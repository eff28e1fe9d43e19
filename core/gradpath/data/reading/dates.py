"""Dates as people write them: 2021-03-04, 04/03/21, 4 Mar 2021, 4 ene 2021, 2021年3月4日."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from gradpath.data.reading.cells import narrow
from gradpath.packs import Lexicon, lexicon

_WORD = "[a-zà-ӿ]{3,}"
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?"
_ORDERS = {"dmy": "cba", "mdy": "cab", "ymd": "abc"}
_LAST_YEAR_OF_THIS_CENTURY = 68  # As in POSIX strptime.
_SERIAL = r"[2-6]\d{4}(?:[.,]\d+)?"


class _Shapes(NamedTuple):
    """The patterns of a date, with the packs' words in them."""

    afternoon: str
    zone: str
    time_first: str
    parts: str


@cache
def _shapes(words: Lexicon) -> _Shapes:
    ordinal, of, unit, at, morning, afternoon, zone = (
        words.words(f"dates.{key}").as_typed
        for key in ("ordinals", "of", "units", "at", "morning", "afternoon", "zones")
    )
    afternoon = rf"(?i:p\.? ?m\.?|{afternoon})"
    half = rf"(?i:a\.? ?m\.?|{morning}|{afternoon})"
    return _Shapes(
        afternoon,
        zone=rf"(:\d\d(?:\.\d+)?(?: ?{half})?) ?"
        rf"(?:Z|UTC|[A-Z]{{2,4}}T|{zone}|(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?)$",
        time_first=rf"^({half} ?\d\d?:[\d:]+|\d\d?:[\d:]+ ?{half}),? (.+)$",
        parts=rf"(?i)^(?:(?P<weekday>{_WORD})(?:-{_WORD})?\.?,? )??"
        rf"(?P<a>\d{{1,4}}|{_WORD}){ordinal}?(?:[-/. ]|{unit})+(?:{of} )?"
        rf"(?P<b>\d{{1,2}}|{_WORD}){ordinal}?(?:[-/., ]|{unit})+(?:{of} )?"
        rf"(?P<c>\d{{1,4}})(?:\.|{unit})?"
        rf"(?:[t, ]*(?:{at} ?)?(?P<half_first>{half})? ?(?<![\d.])(?P<hour>\d{{1,2}})"
        rf"(?:[:.]|{unit})(?P<minute>\d\d)(?:(?:[:.]|{unit})(?P<second>\d\d(?:\.\d+)?))?{unit}?"
        rf" ?(?P<half>{half})?)?$",
    )


def are_serial_dates(header: str, values: pd.Series) -> bool:
    """Whether a column that is named as a date holds a spreadsheet's counts of days, like 45567."""
    is_named = lexicon().words("columns.date").occurs_in(header)
    return bool(is_named and values.str.fullmatch(_SERIAL).mean() > 0.5)


def read_serial_dates(values: pd.Series) -> pd.Series:
    """The values as a spreadsheet's counts of days, which mean something only among dates."""
    days = values.where(values.str.fullmatch(_SERIAL)).str.replace(",", ".").astype(float)
    since = pd.to_timedelta((days * 86_400).round(), unit="s")
    return (since + pd.Timestamp("1899-12-30")).dt.as_unit("us")


def read_dates(values: pd.Series) -> dict[str, pd.Series]:
    """The values as read in each order of day, month and year that fits the most of them."""
    text = _tidied(values)
    is_iso = text.str.fullmatch(_ISO)
    iso = pd.to_datetime(text.where(is_iso), format="ISO8601", errors="coerce").dt.as_unit("us")
    parts = _parts(text[~is_iso])
    if parts.empty:
        return {"ymd": iso}
    readings = {order: iso.fillna(dates) for order, dates in _assemble(parts).items()}
    if not (parts["a"].str.len() == 4).any() and readings["dmy"].notna().any():
        # 04/03/21 is read year-first only when the study says so.
        del readings["ymd"]
    most = max(reading.count() for reading in readings.values())
    return {order: reading for order, reading in readings.items() if reading.count() == most}


def read_dates_in_order(values: pd.Series, order: str) -> pd.Series:
    parts = _parts(_tidied(values))
    unstated = next(iter(read_dates(values[~values.index.isin(parts.index)]).values()))
    return unstated.reindex(values.index).fillna(_assemble(parts)[order])


def _tidied(values: pd.Series) -> pd.Series:
    """Dates as text with any time last, and no time zone, since events and meetings are local."""
    text, shapes = narrow(values), _shapes(lexicon())
    if text.str.contains(":", regex=False).any():
        for shape, tidy in (shapes.zone, r"\1"), (shapes.time_first, r"\2 \1"):
            if text.str.contains(re.sub(r"\((?!\?)", "(?:", shape)).any():
                text = text.str.replace(shape, tidy, regex=True)
    return text


def _parts(text: pd.Series) -> pd.DataFrame:
    """The pieces of each value that is shaped like a date."""
    parts = text.str.lower().str.extract(_shapes(lexicon()).parts).dropna(subset="a")
    weekday = parts["weekday"].dropna()
    if weekday.empty:
        return parts
    return parts.drop(weekday.index[~weekday.str[:3].isin(_weekdays(lexicon()))])


def _languages(words: Lexicon) -> list[str]:
    """The codes of the languages whose months and days are read."""
    from babel import localedata

    return list(
        filter(localedata.exists, [*words.languages, *words.words("dates.languages").entries])
    )


@cache
def _weekdays(words: Lexicon) -> set[str]:
    from babel.dates import get_day_names

    names = (name for code in _languages(words) for name in get_day_names(locale=code).values())
    return {name.lower()[:3] for name in names}


@cache
def _months(words: Lexicon) -> dict[str, int]:
    """Months by name, and by each abbreviation that means one month in all the languages."""
    from babel.dates import get_month_names

    meanings: dict[str, set[int]] = {}
    for code in _languages(words):
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=code).items():
                for length in range(3, len(name) + 1):
                    meanings.setdefault(name.lower()[:length], set()).add(number)
    return {name: min(numbers) for name, numbers in meanings.items() if len(numbers) == 1}


def _number(part: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(part, errors="coerce")
    return numbers if numbers.notna().all() else numbers.fillna(part.map(_months(lexicon())))


def _assemble(parts: pd.DataFrame) -> dict[str, pd.Series]:
    """The dates that the parts make in each order."""
    # A four-digit year in front, or a month's name, settles the order for that value.
    signs = {
        "ymd": parts["a"].str.fullmatch(r"\d{4}"),
        "mdy": parts["a"].str.isalpha(),
        "dmy": parts["b"].str.isalpha(),
    }
    numbers = {key: _number(parts[key]).to_numpy(float) for key in "abc"}
    fields = {order: np.array([numbers[key] for key in keys]) for order, keys in _ORDERS.items()}
    settled = [sign.to_numpy(bool) for sign in signs.values()], [fields[order] for order in signs]
    clock, dates = _clock(parts), {}
    for order in _ORDERS:
        year, month, day = np.select(*settled, fields[order])
        year = np.where(year < 100, year + 1900 + 100 * (year <= _LAST_YEAR_OF_THIS_CENTURY), year)
        date = np.where((month <= 12) & (day <= 31), [year, month, day], np.nan)
        days = pd.to_datetime(
            pd.DataFrame(date.T, parts.index, ["year", "month", "day"]), errors="coerce"
        )
        dates[order] = (days + clock).dt.as_unit("us")
    return dates


def _clock(parts: pd.DataFrame) -> pd.Series:
    """Each value's time since midnight, which is a gap where no clock shows it."""
    hour, minute, second = (
        parts[key].astype(float).fillna(0) for key in ("hour", "minute", "second")
    )
    half = parts["half"].fillna(parts["half_first"])
    is_afternoon = half.astype("str").str.fullmatch(_shapes(lexicon()).afternoon)
    hour = hour.mask(half.notna(), hour % 12 + 12 * is_afternoon)
    clock = (hour * 3600 + minute * 60 + second).where((hour <= 24) & (minute < 60) & (second < 61))
    return pd.to_timedelta(clock, unit="s")


def month_in(name: str) -> int:
    """The number of the month that a name such as "May 2027" has, or 0."""
    letters = re.sub(r"[\W\d]", "", name.casefold())
    return _months(lexicon()).get(letters, 0) if letters else 0
