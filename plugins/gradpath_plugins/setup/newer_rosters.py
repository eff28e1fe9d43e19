"""Several lists of the same students: the newest says who is studying, and the rest add to it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from gradpath import Calendar, Export
from gradpath.helpers import find_spelling, fold, is_among
from gradpath_plugins.setup.cohorts import cohorts_of, has_students
from gradpath_plugins.setup.editing import STUDENT_ROLES, listed, titles_in
from gradpath_plugins.setup.joins import KeyedTable, as_keys
from gradpath_plugins.setup.newer_exports import (
    have_like_columns,
    lists_students,
    newest_first,
    order_of,
)
from gradpath_plugins.setup.questions import topics
from gradpath_plugins.setup.recognisers.choosing import is_row_number

if TYPE_CHECKING:
    from gradpath_plugins.setup.reading_folder import Tables

_WHO = ("id", "name", "email", "cohort", "group")
_MOST = 0.8
_FEW = 5
"""The fewest students of a class or programme who would not all withdraw at once."""


@dataclass(eq=False)
class Roster:
    """One list of students, with what each row says of who its student is."""

    export: Export
    headers: dict[str, Any]
    """The header for each role, whether sure or proposed."""
    answer: str | None
    """Whom the office says that it lists."""
    people: pd.DataFrame = field(init=False)

    def __post_init__(self) -> None:
        text = self.export.text
        empty = pd.Series("", text.index, dtype="str")
        facts = {
            role: sum((text[h] for h in listed(self.headers.get(role, []))), empty)
            for role in (*_WHO, "outcome")
        }
        if "id" not in self.headers:  # Any column of codes will do to compare two exports.
            keys = [key for key in KeyedTable(self.export).keys if not is_row_number(text[key])]
            facts["id"] = text[keys[0]] if keys else empty
        facts["id"] = as_keys(facts["id"]).reindex(text.index, fill_value="")
        self.people = pd.DataFrame({role: cells.map(fold) for role, cells in facts.items()})
        if "cohort" in self.export.roles:
            self.people["cohort"] = cohorts_of(self.export)[0]

    def is_in(self, others: list["Roster"]) -> pd.Series:
        """Whether each student is on any of these lists: by id or address, or by name and class."""
        here, there = self.people, pd.concat([other.people for other in others])
        by_id, by_address = (is_among(here[k], there[k]) & (here[k] != "") for k in ("id", "email"))

        def has_same(*keys: str) -> pd.Series:
            return is_among(_pairs(here, *keys), _pairs(there, *keys))

        # An id that another name has in another class was only used again.
        by_id &= has_same("id", "name") | (
            has_same("id", "cohort") | bool((there["name"] == "").all())
        )
        by_name = has_same("name", "cohort")
        by_name &= (here["name"] != "") & ~here["name"].duplicated(keep=False)
        return pd.Series(by_id | by_address | (by_name & (by_name.sum() > len(there) / 2)))


def _pairs(people: pd.DataFrame, first: str, second: str) -> pd.Series:
    return people[first] + "\n" + people[second]


class Rosters:
    """The lists of students among a folder's tables."""

    def __init__(self, tables: "Tables", exports: list[Export]) -> None:
        self.tables, self.exports = tables, exports
        stated = tables.study.get("study")
        self.calendar = Calendar(stated.get("leaves"), stated.get("years_to_leave", 0))
        students = tables.study.get("students")
        in_use = set(titles_in(students)) if students.get("path") else set()
        known = list(filter(self._lists_people, exports))
        # Where the headers say little, one export of a list may be recognised and another not.
        models = {e: k for k in known for e in exports if list(e.text) == list(k.text)}
        models |= {export: export for export in known}
        self.rosters = [
            Roster(e, self._headers(models[e]) | self._headers(e), tables.answers(e).get("lists"))
            for e in newest_first(list(models), tables.folder)
            if not tables.has_outcome(e) or has_students(e) or e.title in in_use
        ]
        self._put_the_offices_choice_first()

    def joined(self) -> list[Export]:
        """The tables, with the exports of one list of students as one."""
        families: list[list[Roster]] = []
        for roster in self.rosters:
            kin = [family for family in families if any(self._follows(n, roster) for n in family)]
            members = [member for family in kin for member in family]
            families = [family for family in families if family not in kin]
            families.append(sorted([*members, roster], key=self.rosters.index))
        exports = list(self.exports)
        for family in (family for family in families if len(family) > 1):
            place = min(exports.index(roster.export) for roster in family)
            exports = [e for e in exports if all(e is not roster.export for roster in family)]
            exports[place:place] = self._as_one(family)
        return exports

    def _headers(self, export: Export) -> dict[str, Any]:
        return self.tables.found[export].proposed | export.roles

    def _lists_people(self, export: Export) -> bool:
        found = self.tables.found[export]
        return not (found.readings or found.doubtful) and lists_students(export, self.tables.roles)

    def _put_the_offices_choice_first(self) -> None:
        """Where nothing else says which list is the newer, the office's answer does."""
        for place, roster in enumerate(list(self.rosters)):
            while place and self._comes_before(roster, self.rosters[place - 1]):
                self.rosters.insert(place - 1, self.rosters.pop(place))
                place -= 1

    def _comes_before(self, roster: Roster, other: Roster) -> bool:
        is_chosen = roster.answer == "everyone" != other.answer
        return is_chosen and not order_of(roster.export, other.export, self.tables.folder)

    def _follows(self, newer: Roster, older: Roster) -> bool:
        """Whether one list is a later export of another, or may be."""
        names = _renamed(newer, older)
        headers = {fold(names.get(name, name)) for name in newer.export.text.columns}
        is_alike = headers <= set(map(fold, older.export.text.columns))
        is_alike |= have_like_columns(newer.export, older.export)
        if not is_alike:  # It may be a table of marks or of internships, with the names added.
            says_who = older.headers.keys() & {*_WHO} <= newer.headers.keys()
            return says_who and any(older.is_in([newer])) and self._covers([newer], older)
        return newer.answer == "everyone" or self._overlap(newer, older)

    def _overlap(self, newer: Roster, older: Roster) -> bool:
        """Whether two lists share students, or one came later with others of the same class."""
        turns = [self.tables.folder.turn_of(roster.export) for roster in (newer, older)]
        classes = older.people["cohort"][self._studying(older, [newer])]
        is_later = turns[0] > turns[1] and classes.isin(newer.people["cohort"]).any()
        return bool(is_later or older.is_in([newer]).any())

    def _studying(self, roster: Roster, others: list[Roster]) -> pd.Series:
        """Those with no outcome whose class is studying, as far as the calendar can say."""
        names = {name for one in (roster, *others) for name in one.people["cohort"].unique()}
        studying = list(filter(self.calendar.for_classes(names).is_studying, names))
        cohorts = roster.people["cohort"]
        is_studying = cohorts.isin([*studying, ""]) | (not studying)
        return is_studying & (roster.people["outcome"] == "")

    def _covers(self, newer: list[Roster], older: Roster) -> bool:
        """Whether those whom the newer lists lack are few enough to have withdrawn."""
        is_listed = older.is_in(newer)[self._studying(older, newer)]
        return is_listed.empty or (
            is_listed.mean() >= _MOST and not _lacks_a_part(older, is_listed)
        )

    def _is_replaced(self, older: Roster, newer: list[Roster]) -> bool:
        """Whether the newer lists say who is studying now. A doubt about that is asked."""
        if any(roster.answer == "everyone" for roster in newer):
            return True
        unanswered = [roster for roster in newer if not roster.answer]
        doubted = [roster for roster in unanswered if self._overlap(roster, older)]
        if not doubted:
            return False
        latest = doubted[0]
        if not order_of(latest.export, older.export, self.tables.folder) and not older.answer:
            rows = [
                set(_pairs(r.people[self._studying(r, newer)], "id", "email"))
                for r in (latest, older)
            ]
            if rows[0] != rows[1]:
                why = f"nothing says whether it or {latest.export.title} is the newer"
                self.tables.ask(topics.STUDENTS_LISTED, older.export, "lists", None, why)
                return False
        if self._covers(unanswered, older):
            return True
        is_listed = older.is_in(newer)[self._studying(older, newer)]
        is_whole = is_listed.mean() > 0.5 and not _lacks_a_part(older, is_listed)
        why = f"it lacks {(~is_listed).sum():,} of the {len(is_listed):,} in {older.export.title}"
        proposal = "everyone" if is_whole else "some"
        self.tables.ask(topics.STUDENTS_LISTED, latest.export, "lists", proposal, why)
        return False

    def _as_one(self, family: list[Roster]) -> list[Export]:
        """The newest list over those older ones that add people or columns to it."""
        head, plan = family[0].export, self.tables.plan
        has_ids = all("id" in roster.headers for roster in family)
        kept: list[tuple[Roster, bool]] = [(family[0], False)]
        for place, roster in enumerate(family[1:], 1):
            is_current = not self._is_replaced(roster, family[:place])
            newer = [one for one, _ in kept]
            if not is_current and not (
                _adds_to(roster, newer) if has_ids else _has_graduates(roster)
            ):
                self.tables.note_replaced(roster.export, head)
            else:
                kept.append((roster, is_current))
        if len(kept) == 1 or not has_ids:
            return [roster.export for roster, _ in kept]
        files = []
        for roster, is_current in kept:
            # The oldest's headers are those that the study has.
            names = _renamed(roster, kept[-1][0])
            files.append(roster.export.keys | {"rename": names} if names else roster.export.keys)
            if is_current:
                files[-1] = files[-1] | {"current": True}
                plan.taken_for[roster.export.title] = f"the students whom {head.title} lacks"
            elif roster.export is not head:
                self.tables.note_replaced(roster.export, head, "used only for what the newer lacks")
        keys = files[0] | {"id": kept[-1][0].headers["id"], "older_files": files[1:]}
        return [self.tables.read(keys, roles_from=kept[-1][0].export)]


def _renamed(roster: Roster, other: Roster) -> dict[str, str]:
    """For each of a list's headers whose role has another header in the other list, that one."""
    pairs = (
        (roster.headers.get(role), other.headers.get(role)) for role in (*STUDENT_ROLES, "outcome")
    )
    return {
        header: wanted
        for header, wanted in pairs
        if isinstance(header, str) and isinstance(wanted, str)
        if not find_spelling(wanted, roster.export.text.columns)
    }


def _lacks_a_part(older: Roster, is_listed: pd.Series) -> bool:
    """Whether a whole class or programme is missing, as from an export of some of them."""
    parts = (is_listed.groupby(older.people[role]) for role in ("cohort", "group"))
    return any(((part.size() >= _FEW) & ~part.any()).any() for part in parts)


def _has_graduates(roster: Roster) -> bool:
    return bool((roster.people["outcome"] != "").any())


def _adds_to(older: Roster, newer: list[Roster]) -> bool:
    """Whether a replaced list has columns, graduates or whole classes that the newer lack."""
    headers = {
        fold(_renamed(r, older).get(name, name)) for r in newer for name in r.export.text.columns
    }
    missing = older.people[~older.is_in(newer)]
    sizes = pd.concat([roster.people["cohort"] for roster in newer]).value_counts()
    shares = (sizes / older.people["cohort"].value_counts()).drop("", errors="ignore")
    has_left = (missing["outcome"] != "") | ~(missing["cohort"].map(shares) > 0.5)
    return bool(has_left.any()) or not set(map(fold, older.export.text.columns)) <= headers
