"""Knowing a person again, by id and by address, when an export writes either differently.

Each person has a number, on which the whole ledger hangs. The table `people` keeps every id and
address under which a study has seen them.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from sqlite_utils import Database

from gradpath.store.core_tables import CORE_TABLES
from gradpath.text import id_key, plain_words, split_address

BEFORE_ANY_RUN = -1
"""The `seen` of a row that was recorded between runs, which so takes nobody's id until the next."""


def address_key(email: object) -> str:
    """An address in one spelling, or "" for a cell that holds none."""
    is_address = isinstance(email, str) and "@" in email
    return split_address(str(email))[1].strip().casefold() if is_address else ""


@lru_cache(200_000)
def name_key(name: str) -> str:
    """A name in one spelling, whatever its case, accents and order.

    >>> name_key("McDONALD, José")
    'jose mcdonald'
    """
    return " ".join(sorted(plain_words(name.casefold()).split()))


def former_id(student: str, person: int) -> str:
    """The id of someone whose own has passed to another."""
    return f"{student} (former {person})"


class Sighting(NamedTuple):
    """One person as one study's file gave them: id, address and name. A missing one is ""."""

    study: str
    student: str
    key: str
    email: str
    name: str
    source: str
    """The path of the students' file, as the study gives it, with any sheet or table."""

    @staticmethod
    @lru_cache(200_000)
    def of(study: str, student: str, email: object, name: object, source: str) -> "Sighting":
        known_name = name if isinstance(name, str) else ""
        return Sighting(study, student, id_key(student), address_key(email), known_name, source)


class Seen(NamedTuple):
    """A row of the table `people`: whose sighting it was, and the last run that had it."""

    person: int
    run: int
    sighting: Sighting


# The surest come first. Two studies may use one id for different people, so across studies an id
# counts only with an address, a name or the same file.
_CLUES: list[Callable[[Sighting], Hashable]] = [
    lambda s: s.email and (s.study, s.student, s.email),
    lambda s: s.email and (s.key, s.email),
    lambda s: s.name and (s.study, s.student, s.name),
    lambda s: s.email and s.name and (s.email, s.name),
    lambda s: s.email,
    lambda s: (s.study, s.student),
    lambda s: (s.study, s.key),
    lambda s: s.source and (s.key, s.name, s.source),
    lambda s: s.name and (s.key, s.name, s.email),
]


def everyone_seen(db: Database) -> list[Seen]:
    """Every sighting, the earliest first."""
    sql = f"SELECT person, seen, {', '.join(Sighting._fields)} FROM people ORDER BY seen"
    return [Seen(person, run, Sighting(*rest)) for person, run, *rest in db.execute(sql)]


def recognise(db: Database, sightings: Iterable[Sighting]) -> dict[str, int]:
    """The person behind each id, even under another name, as a migration needs for past runs."""
    return match_by_clues(everyone_seen(db), sightings, lambda person, sighting: True)


def match_by_clues(
    known: list[Seen], sightings: Iterable[Sighting], fits: Callable[[int, Sighting], bool]
) -> dict[str, int]:
    """The person behind each id, where a clue points to one who `fits`. No two ids get the same.

    A clue that fits two rows of the file, as a shared address does, settles nothing.
    """
    unknown, found = list(sightings), dict[str, int]()
    for clue in _CLUES:
        latest: dict[Hashable, tuple[int, set[int]]] = {}
        for person, seen, sighting in known:
            if value := clue(sighting):
                if value not in latest or latest[value][0] < seen:
                    latest[value] = seen, set()
                latest[value][1].add(person)
        fitting: dict[Hashable, list[Sighting]] = {}
        for sighting in unknown if latest else ():
            if (value := clue(sighting)) in latest:
                fitting.setdefault(value, []).append(sighting)
        taken = set[int]()
        for value, (row, *rivals) in fitting.items():
            person, *others = latest[value][1]
            if not (rivals or others or person in taken) and fits(person, row):
                found[row.student] = person
                taken.add(person)
        known = [row for row in known if row.person not in taken]
        unknown = [sighting for sighting in unknown if sighting.student not in found]
    return found


def remember(
    db: Database, sightings: Iterable[Sighting], known: Mapping[str, int], run: int
) -> dict[str, int]:
    """Record these sightings, with a new number for each person who is not `known`."""
    (last,) = db.execute("SELECT coalesce(max(person), 0) FROM people").fetchone()
    persons = {}
    for sighting in sightings:
        last += sighting.student not in known
        persons[sighting.student] = known.get(sighting.student, last)
        db.conn.execute(
            """INSERT INTO people VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET name = coalesce(nullif(excluded.name, ''), name),
            seen = max(seen, excluded.seen)""",
            [persons[sighting.student], *sighting, run],
        )
    return persons


def latest_ids(db: Database, study: str) -> dict[int, str]:
    """The id under which the study last saw each person."""
    sql = "SELECT person, student FROM people WHERE study = ? ORDER BY seen"
    return dict(db.execute(sql, [study]).fetchall())


def holder_of(db: Database, study: str | None, student: str) -> int | None:
    """The person whom this id last meant, in one study or in any."""
    row = db.execute(
        """SELECT person FROM people WHERE student = ?2 AND (?1 IS NULL OR study = ?1)
        ORDER BY seen DESC LIMIT 1""",
        [study, student],
    ).fetchone()
    return row[0] if row else None


def forget_unneeded(db: Database) -> None:
    """Forget those in no stored run, on whom neither the ledger nor a plugin has anything."""
    tables = ["students", "reviews", "deliveries", "opt_outs", "events"]
    tables += [
        t.name for t in db.tables if t.name not in CORE_TABLES and "person" in t.columns_dict
    ]
    needed = " UNION ".join(f'SELECT person FROM "{t}" WHERE person IS NOT NULL' for t in tables)
    for table in ("people", "provisional_people"):
        db.execute(f"DELETE FROM {table} WHERE person NOT IN ({needed})")
