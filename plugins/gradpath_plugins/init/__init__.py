"""`gradpath init`: a first study file, guessed from one table."""

import os
from pathlib import Path
from typing import Annotated

import typer

import gradpath

_NEVER_COMMITTED = ["gradpath.db*", "letters/", "exports/", "report.*", "*.key"]


def init(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with a row for each student.")
    ],
    outcome: Annotated[str, typer.Option(metavar="COLUMN", help="Where graduates went.")],
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    encoding: Annotated[str | None, typer.Option(help="The text's encoding (guessed).")] = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Write a commented study, guessing the id, name, protected and leaking columns."""
    from gradpath_plugins.init.guessing import guess
    from gradpath_plugins.init.writing import study_text

    if study.exists():
        raise gradpath.GradpathError(
            f"{study} exists already. Edit it, or name another with --study."
        )
    keys = {key: value for key, value in {"sheet": sheet, "encoding": encoding}.items() if value}
    cells = gradpath.read_table(file, text=True, **keys)
    outcome = gradpath.match(outcome, cells.columns, "column", f"--outcome: in {file}")
    guesses = guess(cells, gradpath.read_table(file, text=False, **keys), outcome)
    keys = {"path": Path(os.path.relpath(file, study.parent)).as_posix()} | keys
    study.parent.mkdir(parents=True, exist_ok=True)
    study.write_text(study_text(guesses, keys), encoding="utf-8")
    ignore_outputs(study.parent, [f"{db.name}*"] if db else [])
    gradpath.print_rows({"column": name, "guess": role} for name, role in guesses.summary().items())
    print(f"\nWrote {study}. Check its guesses and labels, then try `gradpath run --rehearse`.")


def ignore_outputs(folder: Path, more: list[str]) -> None:
    """Keep the database and exports, which hold students' data, out of version control."""
    path = folder / ".gitignore"
    listed = path.read_bytes().splitlines() if path.exists() else []
    if unlisted := [
        p for p in dict.fromkeys([*_NEVER_COMMITTED, *more]) if p.encode() not in listed
    ]:
        with path.open("a", encoding="utf-8") as file:
            file.write(
                "\n" * bool(listed) + "\n".join(["# Students' data, from gradpath", *unlisted, ""])
            )


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("init", init)
