"""The database's tables. A change to them is a new migration: a released one is never edited."""

import json
import re

from sqlite_utils import Database, Migrations

from gradpath.store.person_migration import hang_ledger_on_people
from gradpath.store.run_views import RUN_VIEWS
from gradpath.store.sharing_migration import share_what_runs_hold
from gradpath.store.statuses import STATUSES

migrations = Migrations("gradpath")

JSON_COLUMNS = {
    "inputs", "versions", "summary", "probabilities", "values", "evidence", "parts", "content",
    "findings", "written", "record",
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
        f"""letters (run INTEGER NOT NULL, student TEXT NOT NULL, fingerprint TEXT NOT NULL,
            subject TEXT NOT NULL, parts TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (run, student), {of_a_student})""",
        """artifacts (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE, name TEXT NOT NULL,
            content TEXT NOT NULL, PRIMARY KEY (run, name))""",
        # The rest outlast any run.
        """reviews (study TEXT NOT NULL, student TEXT NOT NULL, approved TEXT,
            held INTEGER NOT NULL, email TEXT, PRIMARY KEY (student, study))""",
        """deliveries (student TEXT NOT NULL, mailing TEXT NOT NULL, study TEXT NOT NULL,
            email TEXT NOT NULL, state TEXT NOT NULL, fingerprint TEXT NOT NULL,
            PRIMARY KEY (student, mailing, study))""",
        """events (id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL,
            action TEXT NOT NULL, study TEXT NOT NULL, student TEXT, detail TEXT NOT NULL)""",
        """passcodes (study TEXT NOT NULL, student TEXT NOT NULL, hash TEXT NOT NULL,
            PRIMARY KEY (study, student))""",
        "advisers (name TEXT PRIMARY KEY, hash TEXT NOT NULL)",
        "exports (path TEXT NOT NULL, form TEXT NOT NULL, PRIMARY KEY (path, form))",
        "erased (hash TEXT PRIMARY KEY)",
    ]:
        db.execute(f"CREATE TABLE {table}")
    db.execute("CREATE INDEX events_by_student ON events (student)")
    # A delivery or a hold counts under a copy of the study file too, for the same address.
    db.execute(
        """CREATE VIEW statuses AS
        SELECT s.run, s.student, s.name, s.email, s.needs_support, l.fingerprint, CASE
            WHEN r.rehearsal THEN 'rehearsal'
            ELSE coalesce(
                (SELECT min(d.state) FROM deliveries d WHERE d.student = s.student
                    AND d.mailing = coalesce(r.mailing, '')
                    AND (d.study = r.study OR d.email = s.email)),
                (SELECT 'held' FROM reviews h WHERE h.student = s.student AND h.held
                    AND (h.study = r.study OR h.email = s.email)),
                CASE WHEN v.approved = l.fingerprint THEN 'approved' END,
                'draft')
            END AS status
        FROM students s JOIN runs r ON r.id = s.run
        JOIN letters l ON l.run = s.run AND l.student = s.student
        LEFT JOIN reviews v ON v.study = r.study AND v.student = s.student"""
    )


@migrations()
def structure_summaries(db: Database) -> None:
    """What earlier runs said only in notices becomes data, and sections get `conclusions`."""
    for run, text in db.execute("SELECT id, summary FROM runs").fetchall():
        summary = json.loads(text)
        said = [
            re.fullmatch(r"""(['"].*?['"]) is left out, since (.*)\.""", n)
            for n in summary["notices"]
        ]
        summary["left_out"] = {found[1][1:-1]: found[2] for found in said if found}
        # These two were written by every run with the built-in plugins, even when empty.
        writers = {"outreach": "invitation", "peers": "peers"}
        (versions,) = db.execute("SELECT versions FROM runs WHERE id = ?", [run]).fetchone()
        summary["personal_artifacts"] = [n for n in writers if writers[n] in json.loads(versions)]
        text = json.dumps(summary, ensure_ascii=False)
        db.execute("UPDATE runs SET summary = ? WHERE id = ?", [text, run])
    where = "WHERE name = 'analyses'"
    for run, text in db.execute(f"SELECT run, content FROM artifacts {where}").fetchall():
        sections = json.loads(text)
        for section in sections.values():
            if "findings" in section:
                section["conclusions"] = section.pop("findings")
        text = json.dumps(sections, ensure_ascii=False)
        db.execute(f"UPDATE artifacts SET content = ? {where} AND run = ?", [text, run])


migrations()(hang_ledger_on_people)


@migrations()
def describe_students_and_findings(db: Database) -> None:
    added = {
        "students": ['"group"', "cohort", "adviser", "language"],
        "findings": ["reason", "opening"],
        "letters": ["expires"],
    }
    for table, columns in added.items():
        for column in columns:
            db.execute(f"ALTER TABLE {table} ADD COLUMN {column} TEXT")


@migrations()
def keep_edits_and_changes(db: Database) -> None:
    for statement in [
        "ALTER TABLE letters ADD written TEXT NOT NULL DEFAULT 'null'",
        "ALTER TABLE letters ADD change TEXT",
        """CREATE TABLE edits (person INTEGER NOT NULL, study TEXT NOT NULL, sentence TEXT NOT NULL,
            student TEXT NOT NULL, wording TEXT NOT NULL, who TEXT NOT NULL, at TEXT NOT NULL,
            PRIMARY KEY (person, study, sentence))""",
        """CREATE TABLE superseded (person INTEGER NOT NULL, study TEXT NOT NULL,
            student TEXT NOT NULL, run INTEGER NOT NULL, subject TEXT NOT NULL, parts TEXT NOT NULL,
            PRIMARY KEY (person, study))""",
        "CREATE INDEX people_by_key ON people (key)",
        "CREATE INDEX people_by_address ON people (email)",
        "CREATE INDEX unknown_deliveries ON deliveries (person) WHERE state = 'unknown'",
    ]:
        db.execute(statement)


@migrations()
def keep_trial_arms(db: Database) -> None:
    db.execute(
        """CREATE TABLE trial_arms (study TEXT NOT NULL, student TEXT NOT NULL,
        person INTEGER NOT NULL, arm TEXT NOT NULL, cohort TEXT NOT NULL, "group" TEXT NOT NULL,
        done TEXT NOT NULL, at TEXT NOT NULL, after_event INTEGER NOT NULL,
        took_step INTEGER NOT NULL, PRIMARY KEY (person, study))"""
    )


@migrations()
def keep_receipts(db: Database) -> None:
    db.execute(
        """CREATE TABLE receipts (run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
        content TEXT NOT NULL)"""
    )


@migrations()
def name_office_rules(db: Database) -> None:
    db.execute("ALTER TABLE findings ADD rule TEXT")
    db.execute(
        "UPDATE findings SET rule = json_extract(evidence, '$.rule') WHERE adviser = 'office-rules'"
    )


@migrations()
def give_trial_arms_their_latest_ids(db: Database) -> None:
    """The table is now a plugin's, in which export and erasure find a student by id."""
    db.execute(
        """UPDATE trial_arms AS t SET student = coalesce((SELECT student FROM people
        WHERE person = t.person AND study = t.study ORDER BY seen DESC LIMIT 1), student)"""
    )


@migrations()
def keep_school_years(db: Database) -> None:
    db.execute("ALTER TABLE students ADD school_year TEXT")


@migrations()
def keep_provisional_people(db: Database) -> None:
    db.execute("CREATE TABLE provisional_people (person INTEGER PRIMARY KEY)")


@migrations()
def link_events(db: Database) -> None:
    """An event may be about another. Until now, "done" closed every request, which 0 stands for."""
    db.execute("ALTER TABLE events ADD about INTEGER")
    db.execute("UPDATE events SET about = 0 WHERE action = 'done'")


@migrations()
def keep_goals_on_file(db: Database) -> None:
    db.execute("ALTER TABLE students ADD goal TEXT")


@migrations()
def keep_records_with_letters(db: Database) -> None:
    """A letter that outlasts its run takes its record along, and the openings that it names."""
    db.execute("ALTER TABLE superseded ADD findings TEXT NOT NULL DEFAULT '[]'")
    db.execute(
        """UPDATE superseded AS c SET findings = (SELECT json_group_array(json_object('text', text,
        'opening', opening)) FROM findings WHERE run = c.run AND student = c.student)"""
    )
    for table in ("deliveries", "superseded"):
        db.execute(f"ALTER TABLE {table} ADD record TEXT NOT NULL DEFAULT 'null'")
        db.execute(
            f"""UPDATE {table} AS c SET record = coalesce((SELECT content FROM notes
            JOIN students s USING (run, student)
            WHERE run = c.run AND s.person = c.person AND notes.name = 'record'), 'null')"""
        )


@migrations()
def keep_years(db: Database) -> None:
    """A run notes when its academic year began. Until now, only a mailing's name told."""
    db.execute("ALTER TABLE runs ADD year_began TEXT")
    db.execute(
        """UPDATE runs AS r SET year_began = min(finished, coalesce((SELECT min(at) FROM deliveries
        WHERE instr(mailing, substr(r.mailing, -4))), finished))
        WHERE mailing GLOB '*[0-9][0-9][0-9][0-9]'"""
    )


migrations()(share_what_runs_hold)


def upgrade(db: Database) -> None:
    """Apply the migrations that a database lacks."""
    migrations.apply(db)
    for name, query in (RUN_VIEWS | {"statuses": STATUSES}).items():
        db.execute(f"DROP VIEW IF EXISTS {name}")
        db.execute(f"CREATE VIEW {name} AS {query}")
