"""Who each row of a students' file is, by id, address and name, and where those disagree."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sqlite_utils import Database

from gradpath.store.erasure import Erased
from gradpath.store.people import Seen, Sighting, everyone_seen, match_by_clues, name_key


class Candidate(NamedTuple):
    """Someone whom a row may be, as they were last seen. An erased one has no `person`."""

    person: int | None
    student: str
    name: str
    email: str
    is_namesake: bool


@dataclass(frozen=True)
class Doubt:
    """A row that may be a newcomer, or someone known whose name, or id and address, changed."""

    row: Sighting
    candidates: list[Candidate]

    @property
    def likeliest(self) -> list[Candidate]:
        """The candidates with the row's name, or else those who had its id or address."""
        namesakes = [candidate for candidate in self.candidates if candidate.is_namesake]
        return namesakes or [c for c in self.candidates if c.person] or self.candidates


@dataclass(frozen=True)
class Identities:
    """What the ledger makes of a file's rows, each by its id. Any other row is a newcomer."""

    persons: dict[str, int]
    """A row in doubt that has been in a run has a provisional person, with no history."""
    erased: set[str]
    doubts: dict[str, Doubt]

    @property
    def barred(self) -> set[str]:
        """The rows of which nothing may be stored, since they are erased or may be."""
        candidates = ((id, c) for id, doubt in self.doubts.items() for c in doubt.candidates)
        return self.erased | {id for id, candidate in candidates if candidate.person is None}


def identify(
    db: Database, erased: Erased, sightings: list[Sighting], former: Collection[str]
) -> Identities:
    """Match one study's rows with those whom the ledger knows, or has erased.

    The `former` ids are only in an older export, so their people may be in the newer under others.
    """
    provisional = frozenset(p for (p,) in db.execute("SELECT person FROM provisional_people"))
    known = tuple(everyone_seen(db))
    return _identify(known, provisional, erased, tuple(sightings), frozenset(former))


@lru_cache(1)  # A command asks several times, and the answer stands while all of these do.
def _identify(
    everyone: tuple[Seen, ...],
    provisional: frozenset[int],
    erased: Erased,
    sightings: tuple[Sighting, ...],
    former: frozenset[str],
) -> Identities:
    settled = [seen for seen in everyone if seen.person not in provisional]
    names: dict[int, set[str]] = {}
    for seen in everyone:
        names.setdefault(seen.person, set()).update(filter(None, [seen.sighting.name]))

    def fits(person: int, row: Sighting) -> bool:
        return not (row.name and names[person]) or _is_among(row.name, names[person])

    rows = list({row.student: row for row in sightings}.values())
    latest = [row for row in rows if row.student not in former]
    persons = match_by_clues(settled, latest, fits)
    present = set(persons.values())
    absent = [seen for seen in settled if seen.person not in present]
    persons |= match_by_clues(absent, (row for row in rows if row.student in former), fits)
    # Someone who is known by name is not the erased student whose id or address they now have.
    unproven = [r for r in sightings if not (r.name and names.get(persons.get(r.student, 0)))]
    gone, suspects = _erased_among(erased, unproven, former)
    persons = {student: person for student, person in persons.items() if student not in gone}
    unknown = [row for row in rows if row.student not in persons and row.student not in gone]
    doubts = {}
    for row, candidates in _candidates(settled, present, latest, unknown):
        if row.student in suspects:
            candidates.append(Candidate(None, "erased", "", "", erased.had_name(row.name)))
        if candidates:
            doubts[row.student] = Doubt(row, candidates)
    unsettled = [seen for seen in everyone if seen.person in provisional]
    return Identities(persons | match_by_clues(unsettled, unknown, fits), gone, doubts)


def _is_among(name: str, names: set[str]) -> bool:
    """Whether a name is one of these, but for case, accents, order, or a part more or less."""
    if name in names:
        return True
    words = set(name_key(name).split())
    others = (set(name_key(other).split()) for other in names)
    return any(words <= other or other <= words for other in others)


def _erased_among(
    erased: Erased, rows: list[Sighting], former: Collection[str]
) -> tuple[set[str], set[str]]:
    """The ids of the rows that are of erased students, and of those that may be."""
    if not rows:
        return set(), set()
    marked = erased.among(rows[0].study, [(row.student, row.email) for row in rows])
    named = {row.student for row in rows if erased.had_name(row.name)}
    gone = {
        row.student
        for row in rows
        if row.student in marked
        if row.student in named or not (row.name and erased.knows_name(row.student, row.email))
    }
    # While an erased student's own row is in the file, a namesake is plainly someone else.
    present = {name_key(r.name) for r in rows if r.student in gone and r.student not in former}
    namesakes = {r.student for r in rows if r.student in named and name_key(r.name) not in present}
    return gone, (marked | namesakes) - gone


def _candidates(
    settled: list[Seen], present: set[int], rows: list[Sighting], unknown: Iterable[Sighting]
) -> Iterator[tuple[Sighting, list[Candidate]]]:
    """For each unknown row, those missing from the file who had its name, id or address."""
    by_id = {(s.sighting.study, s.sighting.key): s.person for s in settled}
    by_address = {s.sighting.email: s.person for s in settled}
    last: dict[int, Sighting] = {}
    by_name: dict[tuple[str, str], list[int]] = {}
    for person, _, sighting in (s for s in settled if s.person not in present and s.sighting.name):
        last[person] = sighting
        by_name.setdefault((sighting.study, name_key(sighting.name)), []).append(person)
    users = Counter(row.email for row in rows)
    for row in unknown:
        namesakes = by_name.get((row.study, name_key(row.name)), []) if last and row.name else []
        holders = [by_id.get((row.study, row.key), 0)]
        holders += [by_address.get(row.email, 0)] if row.email and users[row.email] == 1 else []
        found = [person for person in dict.fromkeys([*namesakes, *holders]) if person in last]
        yield (
            row,
            [
                Candidate(p, last[p].student, last[p].name, last[p].email, p in namesakes)
                for p in found
            ],
        )
