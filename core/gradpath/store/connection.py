"""Opening the SQLite file, upgrading it, and running SQL on it."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

from gradpath.clock import is_moved, moment, today
from gradpath.errors import GradpathError
from gradpath.plain import to_json
from gradpath.store.schema import JSON_COLUMNS, migrations, upgrade
from gradpath.store.shares import is_on_a_share
from gradpath.store.sharing import sweep

Row = dict[str, Any]
T = TypeVar("T")
_APPLICATION_ID = 0x47524450  # "GRDP"
_WAIT_SECONDS = 60
_READERS_WAIT_MS = 2_000
_WRITE_AHEAD = "PRAGMA journal_mode = WAL"  # Readers and the writer then never wait for each other.
_ROLL_BACK = "PRAGMA journal_mode = DELETE"


def now() -> str:
    return moment().isoformat(timespec="seconds")


@cache
def _known_migrations() -> set[str]:
    return {migration.name for migration in migrations.pending(Database(memory=True))}


class DatabaseFile:
    """The database on disk. It is opened for each query or transaction, and closed after it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked: tuple[int, int] | None = None
        """The file and the version of its schema, when it was last found to be up to date."""

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, in a database that is made if need be."""
        with self.opened(create=True) as db:
            # Taking the lock first makes a second writer wait, where it would otherwise fail.
            db.conn.execute("BEGIN IMMEDIATE")
            with db.conn:
                if not db.table_names():
                    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    upgrade(db)
                yield db
                sweep(db)

    def compact(self) -> bool:
        """Rewrite the file without what was deleted. False if a reader keeps the old bytes."""
        with self.opened() as db:
            db.vacuum()
            db.execute(f"PRAGMA busy_timeout = {_READERS_WAIT_MS}")
            is_busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            return not is_busy

    def read(self, question: Callable[[Database], T], otherwise: T) -> T:
        """The answer to a question, or `otherwise` if there is no database yet."""
        if not self.path.exists():
            return otherwise
        with self.opened() as db:
            return question(db) if db.table_names() else otherwise

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        return self.read(lambda db: rows_of(db, sql, *parameters), [])

    @contextmanager
    def opened(self, create: bool = False) -> Iterator[Database]:
        try:
            if create and not self.path.exists():
                self.path.touch(mode=0o600)
            journal_mode = self._journal_mode
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as connection:
                db = Database(connection, execute_plugins=False)
                db.execute("PRAGMA foreign_keys = ON")
                if is_moved():  # The view of statuses asks SQLite, so that any program can read it.
                    connection.create_function("date", 2, lambda *_: today().isoformat())
                db.execute("PRAGMA secure_delete = ON")
                state = self.path.stat().st_ino, db.execute("PRAGMA schema_version").fetchone()[0]
                if state == self._checked:  # Every upgrade changes the schema's version.
                    pass
                elif db.table_names():
                    self._upgrade(db, journal_mode)
                    self._checked = state
                elif create:
                    db.execute(journal_mode)
                yield db
        except (sqlite3.DatabaseError, OSError) as error:
            raise GradpathError(f"{self.path}: {error}. Check the file, or --db.") from error

    @cached_property
    def _journal_mode(self) -> str:
        """The statement that sets the journal's mode. A file on a share gives up its log here."""
        if not is_on_a_share(self.path):
            return _WRITE_AHEAD
        # The log needs shared memory, which a share lacks, unless one connection has the file.
        with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if connection.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID:
                connection.execute(_ROLL_BACK)
        return _ROLL_BACK

    def _upgrade(self, db: Database, journal_mode: str) -> None:
        if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise GradpathError(f"{self.path} is not gradpath's database. Name another with --db.")
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - _known_migrations():
            raise GradpathError(f"{self.path} was written by a newer gradpath. Upgrade gradpath.")
        if _known_migrations() - applied:
            db.execute(journal_mode)
            db.conn.execute("BEGIN IMMEDIATE")
            with db.conn:
                upgrade(db)
            if db.execute("PRAGMA freelist_count").fetchone()[0]:
                with suppress(sqlite3.OperationalError):  # With no room, the file stays larger.
                    db.vacuum()


def rows_of(db: Database, sql: str, *parameters: Any) -> list[Row]:
    """A query's rows, with the core's JSON columns read."""
    return with_json_read(list(db.query(sql, parameters)))


def with_json_read(rows: list[Row]) -> list[Row]:
    for name in JSON_COLUMNS.intersection(*rows[:1]) if rows else ():
        for row in rows:
            row[name] = json.loads(row[name])
    return rows


def with_json_written(row: Row) -> Row:
    return {name: to_json(cell) if name in JSON_COLUMNS else cell for name, cell in row.items()}
