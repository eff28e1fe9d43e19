"""Which mailing a run belongs to. Each academic year begins a new one."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gradpath.store.runs import Store

if TYPE_CHECKING:
    from gradpath.data.calendar import Calendar

# The first release kept the time of a sending only in the log.
_LAST_SENT = """SELECT mailing,
    coalesce(max(at), (SELECT max(at) FROM events WHERE action = 'sent')) AS at
    FROM deliveries GROUP BY mailing ORDER BY max(id)"""


@dataclass(frozen=True)
class Mailing:
    """A round of letters, in which a student gets at most one."""

    name: str
    is_in_a_later_year: bool
    """Whether any letter was sent in an earlier academic year."""


def find_mailing(store: Store, given: str | None, calendar: Calendar) -> Mailing:
    """The mailing that the study names, followed by the year if an earlier year used that name.

    It goes by when letters were sent, so that correcting `leaves` does not rename this year's.
    """
    given = given or ""
    is_past = {
        row["mailing"]: bool(row["at"]) and calendar.has_turned_since(day_of(row["at"]))
        for row in store.file.query(_LAST_SENT)
    }
    pattern = re.escape(given) + r"( \d{4}\+*)?" if given else r"(\d{4}\+*)?"
    name = next((name for name in reversed(is_past) if re.fullmatch(pattern, name)), given)
    if is_past.get(name):
        name = f"{given} {calendar.year}".strip()
        while name in is_past:  # A corrected `leaves` can give two years one number.
            name += "+"
    return Mailing(name, any(is_past.values()))


def year_began(calendar: Calendar) -> str:
    """The time, as the database writes it, before which all was surely in an earlier year."""
    first, one_day = calendar.day.replace(day=1), datetime.timedelta(1)
    while not calendar.has_turned_since(first - one_day):
        first = (first - one_day).replace(day=1)
    return datetime.datetime.combine(first, datetime.time()).astimezone(datetime.UTC).isoformat()


def day_of(at: str) -> datetime.date:
    """The local day of a time in the database."""
    return datetime.datetime.fromisoformat(at).astimezone().date()
