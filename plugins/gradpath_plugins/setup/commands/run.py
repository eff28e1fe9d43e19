"""`gradpath run`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.runs.summary import print_summary


def run(
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    classifier: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this in place of the study's.")
    ] = None,
    rehearse: Annotated[
        bool, typer.Option("--rehearse", help="Hide some graduates' outcomes and write to them.")
    ] = False,
    carry_over: Annotated[
        bool, typer.Option("--carry-over", help="Accept that many students' ids have changed.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Whole letters, even for those with nothing new.")
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Learn anew, even if nothing has changed.")
    ] = False,
) -> None:
    """The main job: from files to draft letters in SQLite."""

    def show(remark: str) -> None:
        cli.note(f"Note: {remark}")

    dataset, doubt = _read_if_unchecked(study, db, rehearse), ""
    if dataset:
        from gradpath_plugins.setup.questions import terminal

        if terminal.can_ask():
            dataset = terminal.ask_about_inputs(dataset, db)
        else:
            doubt = terminal.doubt_on_inputs(dataset)
    print_summary(
        gradpath.run(dataset or study, db, classifier, rehearse, carry_over, show, again, fresh)
    )
    if doubt:
        show(doubt)


def _read_if_unchecked(path: Path, db: Path | None, rehearse: bool) -> "gradpath.Dataset | None":
    """The data of a study that lists no inputs and has never run, so that nobody has seen them."""
    with suppress(gradpath.GradpathError):  # The run reports all of a study's mistakes together.
        study = gradpath.load_study(path)
        if study.settings.students.inputs is None and not cli.open_store(path, db).runs(path.name):
            return replace(gradpath.load_dataset(study, rehearse, db=db), tables={})
    return None


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("run", run)
