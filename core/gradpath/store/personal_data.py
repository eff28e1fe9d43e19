"""Finding, renaming and deleting one student's rows, in every table with a `student` column.

The core's tables are searched by person, and plugins' tables by the student's id.
"""

from collections.abc import Collection, Mapping

from sqlite_utils import Database

from gradpath.store.connection import Row, with_json_read
from gradpath.store.core_tables import BEHIND_VIEWS, CORE_TABLES
from gradpath.store.people import former_id
from gradpath.store.run_views import RUN_VIEWS
from gradpath.store.scrubbing import scrub_free_text
from gradpath.store.sharing import forget_receipts

# In a run without ids nobody is a known person, and the row's number is all there is.
_IN_RUNS = """(run, student) IN (SELECT run, student FROM students WHERE person = :person
    OR (:person IS NULL AND student = :student
        AND run IN (SELECT id FROM runs WHERE :study IS NULL OR study = :study)))"""
# A hold or an opt-out of either stands. A letter that was written without their history does not.
_BEFORE_MERGING = [
    """UPDATE reviews AS r SET held = max(held, coalesce((SELECT held FROM reviews
        WHERE person = :provisional AND study = r.study), 0)) WHERE person = :person""",
    "UPDATE reviews SET approved = NULL WHERE person = :provisional",
    "DELETE FROM superseded WHERE person = :provisional",
    """UPDATE opt_outs SET scope = 'all' WHERE person = :person
        AND (SELECT scope FROM opt_outs WHERE person = :provisional) = 'all'""",
]


def _tables_on_students(db: Database) -> dict[str, list[str]]:
    """The columns of each table that has a `student` column, with a run's as its views are."""
    names = [name for name in db.table_names() if name not in BEHIND_VIEWS]
    columns = {name: [column.name for column in db[name].columns] for name in [*names, *RUN_VIEWS]}
    return {name: headers for name, headers in columns.items() if "student" in headers}


def _plugins_tables(db: Database) -> dict[str, list[str]]:
    return {
        name: columns
        for name, columns in _tables_on_students(db).items()
        if name not in CORE_TABLES
    }


def ids_in_plugins_tables(db: Database) -> set[str]:
    return {
        str(student)
        for table in _plugins_tables(db)
        for (student,) in db.execute(f'SELECT DISTINCT student FROM "{table}"')
        if student is not None
    }


def rows_on(
    db: Database, person: int | None, student: str, study: str | None
) -> dict[str, list[Row]]:
    """The student's rows by table, without the hashes of secrets."""
    found, values = {}, {"person": person, "student": student, "study": study}
    for table, columns in _tables_on_students(db).items():
        if table in CORE_TABLES:
            whose = _IN_RUNS if columns[0] == "run" else "person = :person"
        else:  # Another study in this database may use the same id for someone else.
            whose = "student = :student"
            whose += " AND (:study IS NULL OR study = :study)" * ("study" in columns)
        shown = ", ".join(f'"{name}"' for name in columns if name != "hash")
        rows = list(db.query(f'SELECT {shown} FROM "{table}" WHERE {whose}', values))
        found[table] = with_json_read(rows) if table in CORE_TABLES else rows
    return found


def rename_in_plugins_tables(db: Database, study: str, new_ids: Mapping[str, str]) -> None:
    """Give plugins' rows, such as passcodes, their students' new ids."""
    db.execute("PRAGMA defer_foreign_keys = ON")
    # One student's new id may be another's old one, so all step aside first.
    steps = [(old, f"\n{old}") for old in new_ids]
    steps += [(f"\n{old}", new) for old, new in new_ids.items()]
    for table, columns in _plugins_tables(db).items():
        whose = "student = :old" + " AND study = :study" * ("study" in columns)
        db.conn.executemany(
            f'UPDATE OR REPLACE "{table}" SET student = :new WHERE {whose}',
            [{"old": old, "new": new, "study": study} for old, new in steps],
        )


def merge_into(db: Database, person: int, provisional: int, study: str, student: str) -> None:
    """Give a person all that was recorded of the provisional one who turned out to be them."""
    pair = {"person": person, "provisional": provisional, "study": study}
    sql = "SELECT student FROM people WHERE person = :person AND study = :study ORDER BY seen"
    ids = [id for (id,) in db.execute(sql, pair)]
    for old in ids[-1:]:
        rename_in_plugins_tables(db, study, {old: student})
    db.conn.executemany(
        "DELETE FROM people WHERE person = ? AND student = ?",
        [(person, former_id(id, person)) for id in ids],
    )
    for statement in _BEFORE_MERGING:
        db.execute(statement, pair)
    for table in (table.name for table in db.tables if "person" in table.columns_dict):
        if table != "provisional_people":
            change = "REPLACE" if table == "people" else "IGNORE"
            db.execute(
                f'UPDATE OR {change} "{table}" SET person = :person WHERE person = :provisional',
                pair,
            )
        db.execute(f'DELETE FROM "{table}" WHERE person = :provisional', pair)


def delete_rows_on(
    db: Database,
    person: int | None,
    ids: Collection[str],
    addresses: Collection[str],
    spared_studies: Collection[str],
) -> None:
    """Delete a person's rows, but not those of studies in which an id means someone else."""
    sql = """SELECT name, email FROM students WHERE person = ?1
        UNION SELECT name, email FROM people WHERE person = ?1"""
    words = {text for row in db.execute(sql, [person]) for text in row if text} | {*addresses}
    db.execute("PRAGMA defer_foreign_keys = ON")  # Plugins' tables may refer to each other.
    for table, columns in _tables_on_students(db).items():
        if table not in CORE_TABLES:
            spared = [*spared_studies] if "study" in columns else []
            whose = "student = ?" + " AND study IS NOT ?" * len(spared)
            db.conn.executemany(
                f'DELETE FROM "{table}" WHERE {whose}', [[id, *spared] for id in ids]
            )
        elif "person" in columns:  # A run's other rows go with its row of `students`.
            db.execute(f"DELETE FROM {table} WHERE person = ?", [person])
    db.conn.executemany(
        "DELETE FROM students WHERE person IS NULL AND lower(email) = ?", [[a] for a in addresses]
    )
    db.execute("DELETE FROM provisional_people WHERE person = ?", [person])
    forget_receipts(db)
    scrub_free_text(db, ids, words | {*ids})
