"""The commands that train: `run` and `evaluate`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from gradpath.cli.commands import (
    DEFAULT_STUDY,
    Commands,
    DbOption,
    Format,
    FormatOption,
    StudyOption,
    open_store,
)
from gradpath.cli.output import note, print_rows

if TYPE_CHECKING:
    from gradpath.store import StoredRun

_LISTED = 8


class Split(StrEnum):
    default = "default"
    paper = "paper"


def register(commands: Commands) -> None:
    commands.add("run", run)
    commands.add("evaluate", evaluate)


def run(
    study: StudyOption = DEFAULT_STUDY,
    db: DbOption = None,
    classifier: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this in place of the study's.")
    ] = None,
    rehearse: Annotated[
        bool, typer.Option("--rehearse", help="Hide some graduates' outcomes and write to them.")
    ] = False,
) -> None:
    """The main job: from files to draft letters in SQLite."""
    from gradpath import pipeline

    print_summary(pipeline.run(study, db, classifier, rehearse))


def print_summary(stored: "StoredRun") -> None:
    summary = stored.summary
    for account in summary["accounts"]:
        if reasons := ", ".join(f"{n:,} {reason}" for reason, n in account["set_aside"].items()):
            note(f"Note: rows of {account['path']} set aside: {reasons}.")
    for notice in summary["notices"]:
        note(f"Note: {notice}")
    print_rows({"who": who, "students": count} for who, count in summary["standing"].items())
    print()
    print_rows(summary["scores"])
    if reached := list(summary["reached"].items()):
        print()
        print_rows({"reached": count, "rule": rule} for rule, count in reached)
    unreached = [row["student"] for row in stored.rows("students") if not row["reached"]]
    examples = f" ({', '.join(map(repr, unreached[:_LISTED]))})" if unreached else ""
    if len(unreached) > _LISTED:
        examples = f"{examples[:-1]}, …; `gradpath letters list --unreached` lists them all)"
    print(f"\nReached by no rule: {len(unreached):,}{examples}")
    print(
        "Letters that say two or more things particular to their student: "
        f"{summary['two_or_more_particulars']:,}; that say none: {summary['nothing_particular']:,}"
    )
    for reason, count in summary["withheld"].items():
        print(f"Findings withheld from {reason}: {count:,}")
    kind = "rehearsal" if stored.record["rehearsal"] else "draft"
    print(
        f"\nRun {stored.id} wrote {summary['letters']:,} {kind} letters to {stored.store.path}. "
        f"Students who need support: {summary['needs_support']:,}.\n"
        "Read them with `gradpath letters list` and `gradpath letters show ID`."
    )


def evaluate(
    study: StudyOption = DEFAULT_STUDY,
    db: DbOption = None,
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
    format: FormatOption = Format.table,
) -> None:
    """Score classifiers on held-out graduates, beside the majority guess."""
    from gradpath.comparison import compare, score_stored
    from gradpath.dataset import load_dataset
    from gradpath.models import Context
    from gradpath.study import load_study

    dataset = load_dataset(load_study(study), db=db)
    if run is not None:
        print_rows(score_stored(open_store(study, db).run(run), dataset, recall), format)
        return
    for notice in dataset.notices:
        note(f"Note: {notice}")
    names = list(dict.fromkeys(classifier or [dataset.study.settings.model.classifier]))
    rows = compare(
        Context.of(dataset), dataset.students.outcome, names, split == Split.paper, recall
    )
    print_rows(rows, format)
    for row in (row for row in rows if "relations" in row):
        note(
            "{classifier}: relations {relations}. The gain in log loss is {gain:.3f} "
            "(95% interval {gain_low:.3f} to {gain_high:.3f}).".format(**row)
        )
