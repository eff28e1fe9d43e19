"""Stored runs. A run goes in whole, in one transaction, or not at all."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from sqlite_utils import Database, Migrations

from gradpath.errors import GradpathError
from gradpath.files import can_write_in
from gradpath.learning.artifacts import Artifact, MissingArtifact
from gradpath.letters.letter import Letter
from gradpath.store.connection import DatabaseFile, Row, now, with_json_written
from gradpath.store.people import forget_unneeded
from gradpath.store.plugin_tables import PluginTables
from gradpath.store.run_rows import RunRows
from gradpath.store.run_views import AS_WRITTEN
from gradpath.text import suggest

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
_CACHE_KB = 64_000
_FORGET_RECEIPTS = """DELETE FROM stored_receipts WHERE run IN
    (SELECT id FROM runs WHERE study = (SELECT study FROM runs WHERE id = ?))"""


def default_database(study: Path) -> Path:
    return study.parent / "gradpath.db"


def staged_name(artifact: str, cohort: str | None) -> str:
    """The name under which a lower year's artifact is stored. The finalists' keep their own."""
    return f"{artifact} (cohort {cohort})" if cohort else artifact


class Records(NamedTuple):
    """All that is stored of a run. Its first `rows` can be stored while the rest are being made."""

    run: Row
    students: list[Row]
    rows: Iterable[RunRows]
    totals: Callable[[], tuple[Row, list[str]]]
    """After the last of the `rows`: more cells for `run`, and the students whom a rule reached."""


class Store:
    """A gradpath database: the runs of the studies in one folder, and their ledger.

    `path` is the SQLite file, which is made when the first run is saved.

        latest = Store(Path("gradpath.db")).run(study="study.toml")
    """

    def __init__(self, path: Path) -> None:
        self.path, self.file = path, DatabaseFile(path)
        self.heeded: dict[str, object] = {}
        """For each study, the state of its opt-out file when the ledger last took it in."""

    @classmethod
    def temporary(cls) -> Self:
        """A store whose file is deleted once nothing refers to it."""
        folder = tempfile.mkdtemp(prefix="gradpath-")
        store = cls(Path(folder, "gradpath.db"))
        weakref.finalize(store, shutil.rmtree, folder, ignore_errors=True)
        return store

    def plugin_tables(self, migrations: Migrations) -> PluginTables:
        """A plugin's own tables, brought up to date by its sqlite-utils migrations."""
        return PluginTables(self.file, migrations)

    def check_writable(self) -> None:
        """Refuse a database that could not take a run, before the run is made."""
        if not can_write_in(self.path.parent):
            raise GradpathError(
                f"{self.path}: cannot write in that folder. Name another with --db."
            )
        self.runs()

    def save(
        self, records: Records, with_it: Callable[[Database, int], None] | None = None
    ) -> StoredRun:
        """Store a run. `with_it` gets its number, in the same transaction."""
        with self.file.writing() as db:
            db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            _insert(db, "runs", [with_json_written(records.run)], finished=now())
            (number,) = db.execute("SELECT last_insert_rowid()").fetchone()
            db.execute(_FORGET_RECEIPTS, [number])
            _insert(db, "students", records.students, run=number)
            for rows in records.rows:
                rows.insert(db, number)
            cells, reached = records.totals()
            for name, value in with_json_written(cells).items():
                db.execute(f"UPDATE runs SET {name} = ? WHERE id = ?", [value, number])
            sql = "UPDATE students SET reached = 1 WHERE run = ? AND student = ?"
            db.conn.executemany(sql, [(number, student) for student in reached])
            if with_it:
                with_it(db, number)
        return self.run(number)

    def runs(self, study: str | None = None) -> list[StoredRun]:
        """The stored runs, earliest first: all, or those of the study file with this name."""
        rows = self.file.query(
            "SELECT * FROM runs WHERE ? IS NULL OR study = ? ORDER BY id", study, study
        )
        return [StoredRun(self, row["id"], row) for row in rows]

    def run(self, number: int | None = None, study: str | None = None) -> StoredRun:
        """The run with this number, or else the latest."""
        runs = [run for run in self.runs(None if number else study) if number in (None, run.id)]
        if not runs and number is not None:
            raise GradpathError(f"{self.path} holds no run {number}. See `gradpath runs`.")
        if not runs:
            whose = f" of {study}" if study else ""
            raise GradpathError(f"{self.path} holds no run{whose}. Make one with `gradpath run`.")
        return runs[-1]

    def delete(self, numbers: Sequence[int]) -> bool:
        """Delete runs. False if a reader of the database keeps the old bytes till it ends."""
        with self.file.writing() as db:
            db.conn.executemany("DELETE FROM runs WHERE id = ?", [(n,) for n in numbers])
            forget_unneeded(db)
        return self.file.compact()


def _insert(db: Database, table: str, rows: Sequence[Row], **shared: Any) -> None:
    names = [*shared, *rows[0]]
    columns, marks = ", ".join(f'"{name}"' for name in names), ", ".join("?" * len(names))
    cells = ([*shared.values(), *row.values()] for row in rows)
    db.conn.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", cells)


@dataclass(frozen=True)
class StoredRun:
    """A finished run as the database holds it: its letters, findings, forecasts and artifacts.

    Get one from `gradpath.run`, `find_run` or `Store.run`.

        stored = gradpath.run("study.toml")
        print(stored.letter("0401").text, stored.forecasts().loc["0401"])
    """

    store: Store
    id: int
    record: Row
    """The run's row in the table `runs`."""

    @property
    def summary(self) -> Row:
        summary: Row = self.record["summary"]
        return summary

    def scores_for(self, cohort: str | None) -> Row:
        """The held-out scores of the model that made this cohort's forecasts."""
        scores: Row = (self._stage(cohort) or self.summary)["scores"][0]
        return scores

    def why_no_forecasts(self, cohort: str | None) -> str | None:
        """Why no letter to this cohort rests on a forecast, as words that can follow "since"."""
        if not self._stage(cohort).get("has_records", True):
            return "nothing is known of students but their programmes"
        if not self.scores_for(cohort)["beats_base_rates"]:
            return "on past students the model was not clearly better than the same guess for all"
        return None

    def _stage(self, cohort: str | None) -> Row:
        """The summary of this cohort's stage, which is empty if the run has none for it."""
        stages = self.summary.get("stages", ())
        return next((stage for stage in stages if stage["cohort"] == cohort), {})

    def rows(self, table: str, student: str | None = None, columns: str = "*") -> list[Row]:
        """This run's rows of a table, in the order written: all, or one student's."""
        sql = f"SELECT {columns} FROM {table} v WHERE run = ?"
        order = f"ORDER BY {AS_WRITTEN.get(table, 'rowid')}"
        if student is None:
            return self.store.file.query(f"{sql} {order}", self.id)
        return self.store.file.query(f"{sql} AND student = ? {order}", self.id, student)

    def letters(self, student: str | None = None) -> list[Letter]:
        return [Letter(**row) for row in self.rows("letters", student, "student, subject, parts")]

    def letter(self, student: str) -> Letter:
        for letter in self.letters(student):
            return letter
        known = [row["student"] for row in self.rows("students", columns="student")]
        if student in known:
            raise GradpathError(
                f"Run {self.id} has no letter for {student!r}, since it had nothing new to tell "
                "them. `gradpath letters show --sent` gives what they have had."
            )
        raise GradpathError(
            f"Run {self.id} has no letter for {student!r}. {suggest(student, known)}"
        )

    def forecasts(self) -> pd.DataFrame:
        """Each student's probability of each outcome, indexed by id."""
        import pandas as pd

        rows = self.rows("forecasts")
        ids = pd.Index([row["student"] for row in rows], name="id")
        return pd.DataFrame([row["probabilities"] for row in rows], index=ids)

    def scores(self) -> pd.DataFrame:
        """A row for the model and one for the base rates, on each cohort's held-out graduates."""
        import pandas as pd

        first, *later = self.summary.get("stages", [{"cohort": None}])
        stages = [first | {"scores": self.summary["scores"]}, *later]  # With any rehearsal's.
        return pd.DataFrame(
            [{"cohort": stage["cohort"]} | row for stage in stages for row in stage["scores"]]
        )

    def findings(self) -> pd.DataFrame:
        """A row for each finding in the letters, with its words, its reason and its evidence."""
        import pandas as pd

        columns = ["student", "section", "topic", "adviser", "text", "reason", "values", "evidence"]
        rows = self.rows("findings", columns=", ".join(f'"{name}"' for name in columns))
        return pd.DataFrame(rows, columns=columns).rename(columns={"student": "id"})

    def statuses(self, student: str | None = None) -> list[Row]:
        """Each letter's `student`, `name`, `email`, `needs_support`, `fingerprint` and `status`."""
        if student is not None:
            sql = "SELECT * FROM statuses WHERE run = ? AND student = ?"
            return self.store.file.query(sql, self.id, student)
        return self.store.file.query(
            """SELECT v.* FROM students s JOIN statuses v USING (run, student) WHERE s.run = ?
            ORDER BY s.rowid""",
            self.id,
        )

    def read(self, artifact: Artifact[T]) -> T:
        """An artifact's value, or an error that names the analysis which would have written it."""
        if (value := self.get(artifact)) is None:
            raise MissingArtifact(artifact)
        return value

    def get(self, artifact: Artifact[T], student: str | None = None) -> T | None:
        """An artifact's value, or None. It is the finalists', unless a student is named.

        A personal one holds all stages, and is narrowed to that student.
        """
        if not artifact.personal:
            student_rows = self.rows("students", student, "cohort") if student else []
            name = staged_name(artifact.name, student_rows[0]["cohort"] if student_rows else None)
            sql = """SELECT content FROM artifacts WHERE run = ?1 AND name IN (?2, ?3)
                ORDER BY name = ?3"""
            rows = self.store.file.query(sql, self.id, name, artifact.name)
            return next((row["content"] for row in rows), None)
        sql = "SELECT student, content FROM notes v WHERE run = ? AND name = ?"
        if student is None:
            sql += f" ORDER BY {AS_WRITTEN['notes']}"
            rows = self.store.file.query(sql, self.id, artifact.name)
        else:
            rows = self.store.file.query(f"{sql} AND student = ?", self.id, artifact.name, student)
        value: Any = {row["student"]: row["content"] for row in rows}
        return value if value or artifact.name in self.summary["personal_artifacts"] else None
