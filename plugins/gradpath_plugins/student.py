"""`gradpath student export` and `student erase`."""

import getpass
import json
import re
from pathlib import Path
from typing import Annotated, Any

import typer

import gradpath
from gradpath_plugins.review.commands import IdArgument

_OF_A_RUN = ["students", "forecasts", "findings", "letters", "notes"]
_TABLES = [*_OF_A_RUN, "reviews", "deliveries", "events", "passcodes"]


def export(
    student: IdArgument,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Print, as JSON, all that is held on a student: in the database and in the study's files."""
    store, name = gradpath.open_store(study, db), gradpath.study_name(study, db)
    held: dict[str, Any] = {}
    for table in _TABLES:
        # Another study in this database may use the same id for someone else.
        whose = (
            "run IN (SELECT id FROM runs WHERE study = ?2)" if table in _OF_A_RUN else "study = ?2"
        )
        columns = "study, student" if table == "passcodes" else "*"
        sql = f"SELECT {columns} FROM {table} WHERE student = ?1 AND (?2 IS NULL OR {whose})"
        held[table] = store.query(sql, student, name)
    held["files"] = _rows_in_files(student, study, db) if study.is_file() else {}
    if not any(held.values()):
        raise gradpath.GradpathError(f"Nothing is held on {student!r}. Check the id.")
    print(json.dumps({"id": student} | held, ensure_ascii=False, indent=1))


def _rows_in_files(student: str, study: Path, db: Path | None) -> dict[str, Any]:
    loaded = gradpath.load_study(study)
    dataset = gradpath.load_dataset(loaded, db=db, relations=False)
    students = dataset.students
    if student not in students.frame.index:
        return {}
    others = students.frame.drop(student)
    naming = set(others[students.having("name", "email", "key")].stack().dropna()) | set(
        others.index
    )
    naming -= set(students.frame.loc[[student], students.having("name", "email", "key")].stack())
    pairing = [spec.options.get("other", "") for spec in loaded.settings.relations.values()]

    def without_others(row: dict[str, Any]) -> dict[str, Any]:
        # A long whole number can be another's id. A short one, such as a mark, only looks like one.
        texts = {
            k: gradpath.cell_text(v)
            for k, v in row.items()
            if isinstance(v, str) or len(gradpath.cell_text(v)) > 5
        }
        theirs = {
            key
            for key, text in texts.items()
            if text in naming and not re.fullmatch(r"[1-9]\d{0,3}", text)
        }
        return {
            k: "(another student)" if k in theirs or gradpath.find(k, pairing) else v
            for k, v in row.items()
        }

    record = students.record(
        students.frame.index[students.frame.index == student], list(students.frame.columns)
    )
    if student in dataset.hidden.index:
        record[student][students.having("outcome")[0]] = dataset.hidden[student]
    rows = {"students": [without_others(record[student])]}
    for name in loaded.settings.tables:
        table = dataset.tables[name]
        as_json = table.frame[table.ids == student].to_json(orient="records", date_format="iso")
        rows[name] = [without_others(row) for row in json.loads(as_json)]
    return rows


def erase(
    student: IdArgument,
    yes: Annotated[
        bool, typer.Option("--yes", help="Erase, and not only show what would go.")
    ] = False,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Remove a student from every run in the database, and leave them out of later ones."""
    from gradpath_plugins.review.desk import refuse_row_numbers

    store = gradpath.open_store(study, db)
    runs = store.runs()
    if not runs:
        raise gradpath.GradpathError(f"{store.path} holds no run. Check --study and --db.")
    refuse_row_numbers((store.runs(gradpath.study_name(study, db)) or runs)[-1])
    stored = {
        row["student"]
        for table in ("students", "events", "passcodes")
        for row in store.query(f"SELECT DISTINCT student FROM {table}")
    }
    student = (
        student if student in stored else gradpath.find(student, filter(None, stored)) or student
    )
    twins = [id for id in stored if id and id.lstrip("0") == student.lstrip("0")]
    if twins and student not in twins:
        raise gradpath.GradpathError(f"There is no student {student!r}. Did you mean {twins[0]!r}?")
    rows = store.query("SELECT name, email FROM students WHERE student = ?", student)
    if not yes:
        gradpath.note(
            f"This would erase {student!r}, who is in {len(rows)} runs. Add --yes to do it."
        )
        return
    marks = {student, *(text for row in rows for text in row.values() if text)}
    erased = gradpath.Erased(store).hash_of(student)
    with store.writing() as database:
        for table in _TABLES:
            database.execute(f"DELETE FROM {table} WHERE student = ?", [student])
        _scrub_free_text(database, student, marks)
        database.execute("INSERT OR IGNORE INTO erased VALUES (?)", [erased])
        event = [
            gradpath.now(),
            getpass.getuser(),
            gradpath.study_name(study, db) or runs[-1].record["study"],
        ]
        database.execute("INSERT INTO events VALUES (NULL, ?, ?, 'erase', ?, NULL, '')", event)
    store.compact()
    found = (
        f"Erased from {len(rows)} runs." if rows else "No run held a letter for that id: check it."
    )
    print(
        f"{found} Later runs leave that id out.\nThese were not cleaned, and may still hold "
        "the student:"
    )
    sources = dict.fromkeys(a["path"] for run in runs for a in run.summary["accounts"])
    exports = [
        f"{row['path']} (export as {row['form']})" for row in store.query("SELECT * FROM exports")
    ]
    for place in [*sources, *exports, "mail already sent, lists saved from commands, and backups"]:
        print(gradpath.printable(f"  {place}"))


def _scrub_free_text(database: Any, student: str, marks: set[str]) -> None:
    """A study's text, or a note on someone else, may name the student too."""
    # A short number stands for the student only in quotes. Elsewhere it is a count or a threshold.
    bare = [
        rf"(?<![A-Za-z0-9.]){re.escape(m)}(?![A-Za-z0-9])"
        for m in marks
        if not re.fullmatch(r"[1-9]\d{0,4}", m)
    ]
    pattern = re.compile("|".join([rf"(?<=['\"]){re.escape(student)}(?=['\"])", *bare]))
    places = [("runs", "study_text"), ("events", "detail")]
    for table, column in places:
        for id, text in database.execute(f"SELECT rowid, {column} FROM {table}").fetchall():
            if pattern.search(text):
                database.execute(
                    f"UPDATE {table} SET {column} = ? WHERE rowid = ?",
                    [pattern.sub("(erased)", text), id],
                )
    for id, text in database.execute("SELECT id, summary FROM runs").fetchall():
        summary = json.loads(text)  # It holds the names of the office's rules.
        summary["reached"] = {pattern.sub("(erased)", k): n for k, n in summary["reached"].items()}
        database.execute(
            "UPDATE runs SET summary = ? WHERE id = ?",
            [json.dumps(summary, ensure_ascii=False), id],
        )


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.group("student", "Show or erase all that is held on one student.")
    commands.add("student export", export)
    commands.add("student erase", erase)
