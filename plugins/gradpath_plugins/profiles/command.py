"""`gradpath profiles`."""

from typing import Annotated

import typer

import gradpath


def profiles(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    run: gradpath.RunOption = None,
    students: Annotated[
        bool, typer.Option("--students", help="List each student's profile.")
    ] = False,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """The profiles that the latest run found in each group."""
    stored = gradpath.find_run(study, db, run)
    rows = stored.artifact("profiles") or []
    if students:
        rows = [
            {"id": id, "profile": note["profile"]} for id, note in stored.notes("peers").items()
        ]
    gradpath.print_rows(rows, format)


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("profiles", profiles)
