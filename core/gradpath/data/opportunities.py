"""The office's table of jobs, internships, events, courses and mentors."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import pandas as pd

from gradpath.clock import today
from gradpath.data.reading.loader import Loader
from gradpath.data.reading.sheets import Sheet
from gradpath.data.school_years import is_among_years, years_named
from gradpath.data.study import ColumnSpec, Study
from gradpath.errors import GradpathError
from gradpath.packs import lexicon
from gradpath.text import fold, plain_words

_KEYS = ("title", "kind", "organization", "groups", "closes", "link", "status", "years")
_LINK = re.compile(r"(https?://|www\.)[^\s<>]+|[^@\s]+@[^@\s]+\.\w+", re.IGNORECASE)
_TRACKING = re.compile(
    r"(?i)(utm(_\w+)?|mtm_\w+|mc_[ce]id|_hs\w+|_ga|_gl|mkt_tok|trk|(g|d|fb|ms)clid)(=.*)?"
)


@dataclass(frozen=True)
class Opportunity:
    """A job, internship, event, course or mentor that a letter may point a student to.

    An adviser finds the office's in `run.opportunities`:

        titles = [job.title for job in run.opportunities if job.is_open]
    """

    title: str
    kind: str
    organization: str
    groups: frozenset[str] | None
    """The groups of students that may apply, or None if all may."""
    closes: datetime.date | None
    link: str
    years: frozenset[str] | None = None
    """The years of study and the classes that may apply, or None if all may."""

    def is_for(self, group: str, school_year: str, cohort: str) -> bool:
        """Whether a student of this group, year of study and cohort may apply."""
        is_for_group = self.groups is None or group in self.groups
        return is_for_group and is_among_years(self.years, school_year, cohort)

    @property
    def key(self) -> str:
        """A text that identifies the opportunity, in a later copy of the table too."""
        return untracked(f"{self.title} | {self.organization} | {self.link} | {self.closes or ''}")

    @property
    def is_open(self) -> bool:
        return self.closes is None or self.closes >= today()


@cache
def untracked(key: str) -> str:
    """An opportunity's key without its link's tracking parameters, which a stored key may have.

    >>> untracked("Clerk | Acme | https://example.edu/jobs?utm_source=jan&id=7 | ")
    'Clerk | Acme | https://example.edu/jobs?id=7 | '
    """

    def kept(query: re.Match[str]) -> str:
        parameters = [part for part in query[1].split("&") if not _TRACKING.fullmatch(part)]
        return f"?{'&'.join(parameters)}" if parameters else ""

    return re.sub(r"\?([^\s#]+)", kept, key)


def opportunity_columns(headers: Iterable[str]) -> dict[str, str]:
    """For each key of `[opportunities]`, the column whose header suggests it, if one does.

    >>> opportunity_columns(["Title", "Deadline", "Notes"])
    {'closes': 'Deadline', 'title': 'Title'}
    """
    return {
        key: header
        for header in list(headers)[::-1]
        for key, words in lexicon().table("openings.headers").items()
        if words.matches(header)
    }


def read_opportunities(
    study: Study, loader: Loader, groups: Iterable[str]
) -> tuple[list[Opportunity], list[str]]:
    """The office's opportunities, closed ones included, and notices on them."""
    if (spec := study.settings.opportunities) is None:
        return [], []
    sheet = loader.read("opportunities", spec, "opportunities", may_be_empty=True)
    if not len(sheet.lines):
        return [], [f"{spec.path} lists no openings."]
    names = opportunity_columns(sheet.columns)
    for key in _KEYS:
        if stated := getattr(spec, key):
            names[key] = sheet.name_of(stated, f"{sheet.where}.{key}")
    if "title" not in names:
        raise GradpathError(f"{sheet.where}: name the column of {spec.path} that is the `title`.")
    sheet.set_aside((sheet.columns[names["title"]].text() == "").to_numpy(), "no title")
    notices = _set_unapproved_aside(sheet, names["status"]) if "status" in names else []
    text = sheet.text()
    rows = pd.DataFrame({key: text.get(names.get(key), "") for key in _KEYS})
    closes = _closing_dates(sheet, names.get("closes"), loader)
    if "closes" not in names:
        notices.append("opportunities: no column gives a closing date, so all count as open.")
    known, openings = list(groups), []
    for line, row in rows.to_dict("index").items():
        if row["link"] and not _LINK.fullmatch(row["link"]):
            raise GradpathError(
                f"{spec.path}, line {line}: {row['link']!r} is no web or mail address. Mend it."
            )
        link = re.sub(r"(?i)^www\.", r"https://\g<0>", row["link"])
        open_to = _groups_named(row["groups"], known)
        openings.append(
            Opportunity(
                row["title"],
                row["kind"],
                row["organization"],
                open_to,
                closes.get(line),
                link,
                years_named(row["years"]),
            )
        )
    if lost := [opening.title for opening in openings if opening.groups == frozenset()]:
        notices.append(
            f"opportunities: openings for no known group: {len(lost):,}, such as {lost[0]!r}."
        )
    if lost := sorted({cell for cell in rows["years"] if years_named(cell) == frozenset()}):
        notices.append(f"Openings that are only for {' or '.join(lost[:5])} go to no student.")
    return openings, notices


def _set_unapproved_aside(sheet: Sheet, column: str) -> list[str]:
    """Set aside the rows whose status is not known to mean approved, and give a notice of them."""
    statuses, approved = sheet.columns[column].text(), lexicon().words("openings.approved")
    others = sorted(status for status in statuses.unique() if not approved.matches(status))
    if not statuses.any() or not others:
        return []
    sheet.set_aside(statuses.isin(others).to_numpy(), "not approved")
    return [f"opportunities: those whose {column!r} is one of {others[:8]} are left out."]


def _closing_dates(sheet: Sheet, name: str | None, loader: Loader) -> dict[Any, datetime.date]:
    """The closing dates by line. An unreadable one stops the run, since it may have passed."""
    if name is None:
        return {}
    text = sheet.text()[name]
    no_deadline = lexicon().words("openings.no_deadline")
    dated = text[[bool(plain_words(cell)) and not no_deadline.matches(cell) for cell in text]]
    if dated.empty:
        return {}
    alone = replace(sheet, columns={name: sheet.columns[name]})
    typed = loader.typed(alone, {name: ColumnSpec(type="date")}, "opportunities")
    if name in typed.ambiguous:
        raise GradpathError(typed.ambiguous[name])
    dates = typed.frame[name][dated.index]
    for line in dates.index[dates.isna()]:
        raise GradpathError(
            f"{sheet.spec.path}, line {line}: {dated[line]!r} is no date. Write one such as "
            "2027-02-03, or leave it empty if there is no deadline."
        )
    return dict(dates.dt.date.items())


def _groups_named(cell: str, known: list[str]) -> frozenset[str] | None:
    if not fold(cell) or lexicon().words("openings.everyone").matches(cell) or known == [""]:
        return None

    def as_items(text: str) -> str:
        return "|" + "|".join(fold(item) for item in re.split("[;,|/、，；]", text)) + "|"

    # A group's own name may hold a comma, so it is looked for as a run of items.
    return frozenset(group for group in known if as_items(group) in as_items(cell))
