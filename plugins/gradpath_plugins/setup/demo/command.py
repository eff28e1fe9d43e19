"""`gradpath demo`: a simulated campus, run from its files to a letter."""

import tomllib
from pathlib import Path
from typing import Annotated

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.setup.demo.papers import PAPERS, Paper, print_scores

_HERE = Path(__file__).parent
_REPORT = "report.html"


def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="DIR", help="Where to write it (gradpath-demo, with any paper's name)."
        ),
    ] = None,
    paper: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Run one paper's pipeline: {', '.join(PAPERS)}."),
    ] = None,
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

    if paper is not None and paper not in PAPERS:
        raise gradpath.GradpathError(
            f"--paper: there is no paper {paper!r}. Choose from: {', '.join(PAPERS)}."
        )
    chosen = PAPERS[paper] if paper else None
    folder = folder or Path(f"gradpath-demo-{paper}" if paper else "gradpath-demo")
    study = folder / study.name
    settings = {} if files_only else _settings(chosen, study)
    _write(folder, _exports(chosen, students) | settings)
    print(f"Wrote a simulated campus to {folder}. None of its students or figures is real.\n")
    if files_only:
        print(f"Next, in {folder}, try: gradpath init .")
        return
    stored = gradpath.run(study, db)
    print_summary(stored)
    letters = sorted(stored.letters(), key=lambda letter: len(letter.text))
    shown = letters[len(letters) * 9 // 10]
    print(f"\nThe letter to the simulated student {shown.student}:\n\n{shown.text}")
    if chosen:
        _show_result(chosen, study, db)
        print_scores(stored, study, db)
        print(f"To use the method on your own files, copy {study}.")
    print(f"Next, in {folder}, try: gradpath why {shown.student}")


def _settings(paper: Paper | None, study: Path) -> dict[str, str]:
    """The text of the study and of any file that it names, once it is known that they can run."""
    if paper is None:
        sources = {study.name: "study.toml", "rules.toml": "rules.toml"}
        return {name: (_HERE / source).read_text("utf-8") for name, source in sources.items()}
    text = (_HERE / "studies" / paper.study).read_text("utf-8")
    # This names any extra that the classifier needs.
    gradpath.Plugins().get("classifier", tomllib.loads(text)["model"]["classifier"])
    if (report := study.with_name(_REPORT)).exists() and not study.exists():
        raise _in_the_way(report)
    return {study.name: text}


def _exports(paper: Paper | None, students: int) -> dict[str, str]:
    from gradpath_plugins.setup.demo import paper_exports
    from gradpath_plugins.setup.demo.campus import simulate

    campus = simulate(students, gradpath.Calendar(leaves=6).year)
    tables = getattr(paper_exports, paper.exports)(campus) if paper else campus.tables
    return {f"{name}.csv": table.to_csv(index=False) for name, table in tables.items()}


def _write(folder: Path, files: dict[str, str]) -> None:
    """Write the files and the openings, or nothing if a different file has one's name."""
    from gradpath_plugins.setup.demo.campus import openings
    from gradpath_plugins.setup.gitignore import ignore_outputs

    for name, text in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != text.encode():
            raise _in_the_way(folder / name)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        cli.write_shared(folder / name, text.encode())
    if not (folder / "openings.csv").exists():  # Its dates follow today's, so it is not compared.
        listed = openings(gradpath.today()).to_csv(index=False)
        cli.write_shared(folder / "openings.csv", listed.encode())
    ignore_outputs(folder, [])


def _in_the_way(path: Path) -> Exception:
    return gradpath.GradpathError(f"{path} would be overwritten. Name a new folder.")


def _show_result(paper: Paper, study: Path, db: Path | None) -> None:
    """Print the paper's own result and write the report, by the commands that a user would type."""

    def run(*words: str) -> object:
        try:
            cli.main([*words, "--study", str(study), *(["--db", str(db)] if db else [])])
        except SystemExit as stopped:
            return stopped.code
        return None

    for command in paper.commands:
        print(f"$ gradpath {command}")
        run(*command.split())  # If a small campus has no such result, the command says why.
        print()
    print("$ gradpath report")
    if status := run("report", str(study.with_name(_REPORT))):
        raise SystemExit(status)
    print(f"Its appendix for analysts has {paper.in_the_report}.")


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("demo", demo)
