"""`gradpath demo`: a simulated campus, run from its files to a letter."""

from pathlib import Path
from typing import Annotated

import typer

import gradpath
from gradpath import cli


def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write it.")] = Path(
        "gradpath-demo"
    ),
    students: Annotated[int, typer.Option(min=400, help="How many students to simulate.")] = 2_400,
    files_only: Annotated[
        bool, typer.Option("--files-only", help="Write just the tables, to practise on.")
    ] = False,
    office: Annotated[
        bool, typer.Option("--office", help="Write just graduates, a roster and postings.")
    ] = False,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Write a small simulated campus and its study, run it, and show a letter."""
    if office:
        from gradpath_plugins.setup.demo.office import write_exports

        return write_exports(folder or Path("gradpath-demo"))
    from gradpath_plugins.runs.summary import print_summary
    from gradpath_plugins.setup.demo.campus import openings, simulate
    from gradpath_plugins.setup.gitignore import ignore_outputs

    study = folder / study.name
    tables = simulate(students, gradpath.Calendar(leaves=6).year)
    files = {f"{name}.csv": table.to_csv(index=False) for name, table in tables.items()}
    settings = {} if files_only else {"study.toml": study.name, "rules.toml": "rules.toml"}
    for name, target in settings.items():
        files[target] = (Path(__file__).parent / name).read_text(encoding="utf-8")
    for name, text in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != text.encode():
            raise gradpath.GradpathError(
                f"{folder / name} would be overwritten. Name a new folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        cli.write_shared(folder / name, text.encode())
    if not (folder / "openings.csv").exists():  # Its dates follow today's, so it is not compared.
        listed = openings(gradpath.today()).to_csv(index=False)
        cli.write_shared(folder / "openings.csv", listed.encode())
    ignore_outputs(folder, [])
    print(f"Wrote a simulated campus to {folder}. None of its students or figures is real.\n")
    if files_only:
        print(f"Next, in {folder}, try: gradpath init .")
        return
    stored = gradpath.run(study, db)
    print_summary(stored)
    letters = sorted(stored.letters(), key=lambda letter: len(letter.text))
    shown = letters[len(letters) * 9 // 10]
    print(f"\nThe letter to the simulated student {shown.student}:\n\n{shown.text}")
    print(f"Next, in {folder}, try: gradpath why {shown.student}")


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("demo", demo)
