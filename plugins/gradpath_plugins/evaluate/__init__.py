"""`gradpath evaluate`."""

from enum import StrEnum
from typing import Annotated

import typer

import gradpath


class Split(StrEnum):
    default = "default"
    paper = "paper"


def evaluate(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    classifier: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A classifier to score. Repeatable.")
    ] = None,
    split: Annotated[
        Split, typer.Option(help="paper is a random 70/10/20, which flatters relations.")
    ] = Split.default,
    run: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Score this run's forecasts on the outcomes now in the files."
        ),
    ] = None,
    recall: Annotated[bool, typer.Option("--recall", help="Add each outcome's recall.")] = False,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """Score classifiers on held-out graduates, beside the majority guess."""
    from gradpath_plugins.evaluate.comparison import compare, score_stored

    dataset = gradpath.load_dataset(gradpath.load_study(study), db=db)
    if run is not None:
        gradpath.print_rows(
            score_stored(gradpath.open_store(study, db).run(run), dataset, recall), format
        )
        return
    for notice in dataset.notices:
        gradpath.note(f"Note: {notice}")
    names = list(dict.fromkeys(classifier or [dataset.study.settings.model.classifier]))
    rows = compare(
        gradpath.Context.of(dataset), dataset.students.outcome, names, split == Split.paper, recall
    )
    gradpath.print_rows(rows, format)
    for row in (row for row in rows if "relations" in row):
        gradpath.note(
            "{classifier}: relations {relations}. The gain in log loss is {gain:.3f} "
            "(95% interval {gain_low:.3f} to {gain_high:.3f}).".format(**row)
        )


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("evaluate", evaluate)
