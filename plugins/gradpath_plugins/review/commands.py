"""`gradpath letters approve`, `hold`, `note`, `sample` and `log`."""

import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gradpath

if TYPE_CHECKING:
    from gradpath_plugins.review.desk import Desk

ByOption = Annotated[str | None, typer.Option(metavar="NAME", help="Who is acting (your login).")]
IdArgument = Annotated[str, typer.Argument(metavar="ID")]


def open_desk(study: Path, db: Path | None, by: str | None = None) -> "Desk":
    from gradpath_plugins.review.desk import Desk, latest_real_run

    store = gradpath.open_store(study, db)
    return Desk(latest_real_run(store, gradpath.study_name(study, db)), by or getpass.getuser())


def approve(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every draft. Holds stay.")] = False,
    by: ByOption = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Approve letters' exact text and address. Naming a held letter lifts its hold."""
    if bool(ids) == everyone:
        raise gradpath.GradpathError("Name the students, or give --all.")
    desk = open_desk(study, db, by)
    rows = (
        [desk.status(id) for id in ids]
        if ids
        else [r for r in desk.run.statuses() if r["status"] == "draft"]
    )
    desk.approve(
        {row["student"]: row["fingerprint"] for row in rows},
        f"run {desk.run.id}, in bulk" * everyone,
    )
    print(f"Approved {len(rows):,} of run {desk.run.id}'s letters.")


def hold(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    note: Annotated[str, typer.Option(help="Why.")] = "",
    by: ByOption = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Keep letters back, through later runs too, until each is approved by its id."""
    desk = open_desk(study, db, by)
    desk.hold([desk.status(id)["student"] for id in ids], note)
    print(f"Held {len(ids):,} of run {desk.run.id}'s letters.")


def add_note(
    student: IdArgument,
    text: str,
    by: ByOption = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Add a note for advisers. It is not part of the letter."""
    desk = open_desk(study, db, by)
    desk.note(desk.status(student)["student"], text)
    print("Noted.")


def sample(
    read: Annotated[bool, typer.Option("--read", help="Print the letters themselves.")] = False,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """A few letters to read that cover every combination of rules."""
    desk = open_desk(study, db)
    if not read:
        gradpath.print_rows(desk.sample(), format)
        return
    for row in desk.sample():
        print(gradpath.printable(f"==== {row['id']} ====\n{desk.run.letter(row['id']).text}"))


def log(
    student: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """Who did what and when, with the advisers' notes."""
    gradpath.print_rows(
        open_desk(study, db).events(student), format, ["at", "who", "action", "id", "detail"]
    )


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("letters sample", sample)
    commands.add("letters approve", approve)
    commands.add("letters hold", hold)
    commands.add("letters note", add_note)
    commands.add("letters log", log)
