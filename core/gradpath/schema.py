"""The database's tables. A change to them is a new migration: a released one is never edited."""

from sqlite_utils import Database, Migrations

migrations = Migrations("gradpath")

JSON_COLUMNS = {
    "inputs", "versions", "summary", "probabilities", "values", "evidence", "parts", "content",
}  # fmt: skip


@migrations()
def create_tables(db: Database) -> None:
    of_a_student = "FOREIGN KEY (run, student) REFERENCES students ON DELETE CASCADE"
    for table in [
        """runs (id INTEGER PRIMARY KEY AUTOINCREMENT, finished TEXT NOT NULL, study TEXT NOT NULL,
            name TEXT NOT NULL, rehearsal INTEGER NOT NULL, confirmed INTEGER NOT NULL,
            classifier TEXT NOT NULL, seed INTEGER NOT NULL, language TEXT NOT NULL, mailing TEXT,
            study_text TEXT NOT NULL, inputs TEXT NOT NULL, versions TEXT NOT NULL,
            summary TEXT NOT NULL)""",
        """students (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, student TEXT NOT NULL,
            name TEXT, email TEXT, needs_support INTEGER NOT NULL, reached INTEGER NOT NULL,
            PRIMARY KEY (run, student))""",
        f"""notes (run INTEGER NOT NULL, student TEXT NOT NULL, name TEXT NOT NULL,
            content TEXT NOT NULL, PRIMARY KEY (run, student, name), {of_a_student})""",
        f"""forecasts (run INTEGER NOT NULL, student TEXT NOT NULL, predicted TEXT NOT NULL,
            probabilities TEXT NOT NULL, PRIMARY KEY (run, student), {of_a_student})""",
        f"""findings (run INTEGER NOT NULL, student TEXT NOT NULL, position INTEGER NOT NULL,
            adviser TEXT NOT NULL, topic TEXT NOT NULL, section TEXT NOT NULL,
            template TEXT NOT NULL, "values" TEXT NOT NULL, figure TEXT, group_size INTEGER,
            evidence TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (run, student, position),
            {of_a_student})""",
        f"""letters (run INTEGER NOT NULL, student TEXT NOT NULL, status TEXT NOT NULL,
            subject TEXT NOT NULL, parts TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (run, student), {of_a_student})""",
        """artifacts (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, name TEXT NOT NULL,
            content TEXT NOT NULL, PRIMARY KEY (run, name))""",
    ]:
        db.execute(f"CREATE TABLE {table}")
