"""The migration that stores once what students and runs share, behind views of the old names."""

from sqlite_utils import Database

from gradpath.store.run_rows import RunRows

_OLD_TABLES = ["forecasts", "letters", "findings", "notes", "artifacts", "receipts"]
_OF_A_RUN = "run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE"
_OF_A_STUDENT = """PRIMARY KEY (run, student),
    FOREIGN KEY (run, student) REFERENCES students ON DELETE CASCADE"""
_SHARED = {
    "shared_texts": "text TEXT NOT NULL",
    "shared_letters": """fingerprint TEXT NOT NULL, gist TEXT, subject TEXT NOT NULL,
        parts TEXT NOT NULL, text TEXT NOT NULL""",
    "shared_findings": """adviser TEXT NOT NULL, topic TEXT NOT NULL, section TEXT NOT NULL,
        template TEXT NOT NULL, figure TEXT, group_size INTEGER, rule TEXT,
        "values" INTEGER NOT NULL, evidence INTEGER NOT NULL, text INTEGER NOT NULL,
        reason INTEGER, opening INTEGER""",
}
_TABLES = [
    f"""stored_forecasts (run INTEGER NOT NULL, student TEXT NOT NULL, predicted TEXT NOT NULL,
        probabilities INTEGER NOT NULL, {_OF_A_STUDENT})""",
    f"""stored_letters (run INTEGER NOT NULL, student TEXT NOT NULL, letter INTEGER NOT NULL,
        date TEXT NOT NULL, findings INTEGER NOT NULL, expires TEXT, written TEXT NOT NULL,
        change TEXT, {_OF_A_STUDENT})""",
    f"""stored_notes (run INTEGER NOT NULL, student TEXT NOT NULL, notes INTEGER NOT NULL,
        {_OF_A_STUDENT})""",
    f"""stored_artifacts ({_OF_A_RUN}, name TEXT NOT NULL, content INTEGER NOT NULL,
        PRIMARY KEY (run, name))""",
    f"stored_receipts ({_OF_A_RUN}, content INTEGER NOT NULL)",
    "sweep_due (due INTEGER PRIMARY KEY)",
]


def share_what_runs_hold(db: Database) -> None:
    for table, columns in _SHARED.items():
        keys = "id INTEGER PRIMARY KEY, hash INTEGER NOT NULL"
        db.execute(f"CREATE TABLE {table} ({keys}, {columns})")
        db.execute(f"CREATE INDEX {table}_by_hash ON {table} (hash)")
    for table in _TABLES:
        db.execute(f"CREATE TABLE {table}")
    for table in ("runs", "students"):
        db.execute(
            f"""CREATE TRIGGER sweep_after_{table} AFTER DELETE ON {table}
            BEGIN INSERT INTO sweep_due SELECT 1 WHERE 1 NOT IN sweep_due; END"""
        )
    for (run,) in db.execute("SELECT id FROM runs ORDER BY id").fetchall():
        sql = "SELECT * FROM {} WHERE run = ? ORDER BY rowid"
        tables = {table: db.query(sql.format(table), [run]) for table in _OLD_TABLES}
        RunRows.of(tables).insert(db, run)
    db.execute("DROP VIEW IF EXISTS statuses")
    for table in _OLD_TABLES:
        db.execute(f"DROP TABLE {table}")
