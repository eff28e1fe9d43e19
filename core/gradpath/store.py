"""The SQLite store. A run goes in whole, in one transaction, or not at all."""

import datetime
import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from sqlite_utils import Database

from gradpath.errors import GradpathError
from gradpath.letters import Letter
from gradpath.names import suggest
from gradpath.schema import JSON_COLUMNS, migrations

Row = dict[str, Any]
_APPLICATION_ID = 0x47524450  # "GRDP"
_WAIT_SECONDS = 60
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)
_DROP_STALE_APPROVALS = """
    UPDATE reviews SET approved = NULL WHERE study = ? AND approved !=
        (SELECT fingerprint FROM letters l WHERE l.run = ? AND l.student = reviews.student)"""


def now() -> str:
    return datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")


@cache
def _known_migrations() -> set[str]:
    return {migration.name for migration in migrations.pending(Database(memory=True))}


def default_database(study: Path) -> Path:
    return study.parent / "gradpath.db"


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check_writable(self) -> None:
        """Refuse a database that could not take a run, before the run is made."""
        if not self.path.parent.is_dir() or not os.access(self.path.parent, os.W_OK):
            raise GradpathError(
                f"{self.path}: cannot write in that folder. Name another with --db."
            )
        self.runs()

    def save(self, records: Mapping[str, Sequence[Row]]) -> "StoredRun":
        """Store one run: its row of `runs`, then its rows of the other tables."""
        with self.writing() as db:
            _insert(db, "runs", records["runs"], finished=now())
            (number,) = db.execute("SELECT last_insert_rowid()").fetchone()
            for table, rows in records.items():
                if table != "runs":
                    _insert(db, table, rows, run=number)
            if not records["runs"][0]["rehearsal"]:
                db.execute(_DROP_STALE_APPROVALS, [records["runs"][0]["study"], number])
        return self.run(number)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, in a database that is made if need be."""
        with self._open(create=True) as db:
            # Taking the lock first makes a second writer wait, where it would otherwise fail.
            db.conn.execute("BEGIN IMMEDIATE")
            with db.conn:
                if not db.table_names():
                    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    migrations.apply(db)
                yield db

    def compact(self) -> None:
        """Rewrite the file, so that nothing deleted is left in its bytes."""
        with self._open() as db:
            db.vacuum()

    def runs(self, study: str | None = None) -> list["StoredRun"]:
        """The stored runs, earliest first: all, or those of the study file with this name."""
        rows = self.query(
            "SELECT * FROM runs WHERE ? IS NULL OR study = ? ORDER BY id", study, study
        )
        return [StoredRun(self, row["id"], row) for row in rows]

    def run(self, number: int | None = None, study: str | None = None) -> "StoredRun":
        """The run with this number, or else the latest."""
        runs = [run for run in self.runs(None if number else study) if number in (None, run.id)]
        if not runs and number is not None:
            raise GradpathError(f"{self.path} holds no run {number}. See `gradpath runs`.")
        if not runs:
            whose = f" of {study}" if study else ""
            raise GradpathError(f"{self.path} holds no run{whose}. Make one with `gradpath run`.")
        return runs[-1]

    def delete(self, numbers: Sequence[int]) -> None:
        with self.writing() as db:
            db.conn.executemany("DELETE FROM runs WHERE id = ?", [(n,) for n in numbers])
        self.compact()

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        if not self.path.exists():
            return []
        with self._open() as db:
            rows = db.query(sql, parameters) if db.table_names() else ()
            return [
                {k: json.loads(v) if k in JSON_COLUMNS else v for k, v in r.items()} for r in rows
            ]

    @contextmanager
    def _open(self, create: bool = False) -> Iterator[Database]:
        try:
            if create and not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as connection:
                db = Database(connection, execute_plugins=False)
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")
                # Unwritten pages wait in memory, so readers are locked out only for the commit.
                db.execute("PRAGMA cache_spill = OFF")
                if db.table_names():
                    self._upgrade(db)
                yield db
        except (sqlite3.DatabaseError, OSError) as error:
            raise GradpathError(f"{self.path}: {error}. Check the file, or --db.") from error

    def _upgrade(self, db: Database) -> None:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise GradpathError(f"{self.path} is not gradpath's database. Name another with --db.")
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - _known_migrations():
            raise GradpathError(f"{self.path} was written by a newer gradpath. Upgrade gradpath.")
        if _known_migrations() - applied:
            with db.atomic():
                migrations.apply(db)


def _insert(db: Database, table: str, rows: Sequence[Row], **shared: Any) -> None:
    if not rows:
        return
    names = [*shared, *rows[0]]
    columns, marks = ", ".join(f'"{name}"' for name in names), ", ".join("?" * len(names))
    db.conn.executemany(
        f"INSERT INTO {table} ({columns}) VALUES ({marks})",
        (
            [*shared.values(), *(_json(v) if k in JSON_COLUMNS else v for k, v in row.items())]
            for row in rows
        ),
    )


def _json(value: Any) -> str:
    try:
        return _ENCODER.encode(value)
    except (TypeError, ValueError) as error:
        raise GradpathError(f"A plugin gave data that is not plain JSON: {error}.") from None


@dataclass(frozen=True)
class StoredRun:
    store: Store
    id: int
    record: Row
    """Its row of `runs`."""

    @property
    def summary(self) -> Row:
        summary: Row = self.record["summary"]
        return summary

    def rows(self, table: str, student: str | None = None, columns: str = "*") -> list[Row]:
        """This run's rows of a table, in the order written: all, or one student's."""
        sql = f"SELECT {columns} FROM {table} WHERE run = ?"
        if student is None:
            return self.store.query(f"{sql} ORDER BY rowid", self.id)
        return self.store.query(f"{sql} AND student = ? ORDER BY rowid", self.id, student)

    def statuses(self, student: str | None = None) -> list[Row]:
        """Each letter's `student`, `name`, `email`, `needs_support`, `fingerprint` and `status`."""
        sql = "SELECT * FROM statuses WHERE run = ?"
        if student is not None:
            return self.store.query(f"{sql} AND student = ?", self.id, student)
        by_id = {row["student"]: row for row in self.store.query(sql, self.id)}
        return [by_id[row["student"]] for row in self.rows("students", columns="student")]

    def letters(self, student: str | None = None) -> list[Letter]:
        return [Letter(**row) for row in self.rows("letters", student, "student, subject, parts")]

    def letter(self, student: str) -> Letter:
        for letter in self.letters(student):
            return letter
        known = [row["student"] for row in self.rows("students", columns="student")]
        raise GradpathError(
            f"Run {self.id} has no letter for {student!r}. {suggest(student, known)}"
        )

    def forecasts(self) -> pd.DataFrame:
        """A probability for each outcome, indexed by id."""
        rows = self.rows("forecasts")
        ids = pd.Index([row["student"] for row in rows], name="id")
        return pd.DataFrame([row["probabilities"] for row in rows], index=ids)

    def notes(self, name: str) -> dict[str, Any]:
        """What a plugin noted of single students under this name, by id."""
        sql = "SELECT student, content FROM notes WHERE run = ? AND name = ? ORDER BY rowid"
        return {row["student"]: row["content"] for row in self.store.query(sql, self.id, name)}

    def artifact(self, name: str) -> Any:
        """What a model, adviser or analysis left under this name, or None."""
        sql = "SELECT content FROM artifacts WHERE run = ? AND name = ?"
        return next((row["content"] for row in self.store.query(sql, self.id, name)), None)
