"""Tables that a plugin keeps in the database."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database, Migrations
from sqlite_utils.db import COLUMN_TYPE_MAPPING

from gradpath.errors import GradpathError
from gradpath.store.connection import DatabaseFile, Row
from gradpath.store.core_tables import CORE_TABLES


class PluginTables:
    """A plugin's way into the database, which reaches any table but the core's.

    A table with a `student` column is reached by export and erasure, even once its plugin has
    gone. Export leaves out a column named `hash`, and with a `study` column keeps to one study.
    """

    def __init__(self, file: DatabaseFile, migrations: Migrations) -> None:
        self._file = file
        with file.opened(create=True) as db:
            is_behind = migrations.pending(db)
            known = {migration.name for migration in migrations.pending(Database(memory=True))}
            if {migration.name for migration in migrations.applied(db)} - known:
                raise GradpathError(
                    f"{file.path} was written by a newer {migrations.name}. Upgrade that plugin."
                )
        if is_behind:
            with self.writing() as db:
                migrations.apply(db)

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        with self._file.opened() as db, _kept_from_core_tables(db):
            return list(db.query(sql, parameters))

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Open one transaction, as a sqlite-utils `Database`."""
        with self._file.writing() as db, _kept_from_core_tables(db):
            yield db


@dataclass(frozen=True)
class Saving:
    """The transaction in which a run is being stored, as `save_with_run` gets it.

    def save_with_run(self, ledger, saving):
        saving.db.conn.executemany("INSERT INTO seen VALUES (?, ?)", saving.persons.items())
    """

    db: Database
    """The open database, in which only plugins' tables can be reached."""
    persons: dict[str, int]
    """The ledger's number for each of the run's students, by id. It outlasts a change of id."""
    last_event: int
    """The number of the latest event in the ledger's log."""


@contextmanager
def saving_of(db: Database, run: int) -> Iterator[Saving]:
    """A plugin's way into the transaction that has just stored this run."""
    sql = "SELECT student, person FROM students WHERE run = ? AND person IS NOT NULL"
    persons = dict(db.execute(sql, [run]).fetchall())
    (last_event,) = db.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()
    with _kept_from_core_tables(db):
        yield Saving(db, persons, last_event)


_NAMING_A_TABLE_FIRST = {
    sqlite3.SQLITE_READ, sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE,
    sqlite3.SQLITE_DROP_TABLE, sqlite3.SQLITE_DROP_VIEW,
}  # fmt: skip
_NAMING_A_TABLE_SECOND = {
    sqlite3.SQLITE_ALTER_TABLE, sqlite3.SQLITE_CREATE_INDEX, sqlite3.SQLITE_DROP_INDEX,
    sqlite3.SQLITE_CREATE_TRIGGER,
}  # fmt: skip


@contextmanager
def _kept_from_core_tables(db: Database) -> Iterator[None]:
    refused = []
    if pandas := sys.modules.get("pandas"):  # It may have been imported after sqlite-utils.
        COLUMN_TYPE_MAPPING.setdefault(pandas.Timestamp, "TEXT")

    def authorize(action: int, first: str | None, second: str | None, *_: Any) -> int:
        table = second if action in _NAMING_A_TABLE_SECOND else first
        if action in _NAMING_A_TABLE_FIRST | _NAMING_A_TABLE_SECOND and table in CORE_TABLES:
            refused.append(table)
            return sqlite3.SQLITE_DENY
        return sqlite3.SQLITE_OK

    db.conn.set_authorizer(authorize)
    try:
        yield
    except sqlite3.DatabaseError:
        if not refused:
            raise
        raise GradpathError(
            f"A plugin ran SQL on gradpath's table {refused[0]!r}. It should ask the StoredRun "
            "or the Ledger."
        ) from None
    finally:
        db.conn.set_authorizer(None)
