"""The commands that train: `run` and `evaluate`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from gradpath.cli.commands import (
    DEFAULT_STUDY,
    Commands,
    DbOption,
    Format,
    FormatOption,
    StudyOption,
)
from gradpath.cli.output import note, print_rows

if TYPE_CHECKING:
    from gradpath.store import StoredRun

_LISTED = 8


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
    unreached = summary["unreached"]
    examples = ", ".join(map(repr, unreached[:_LISTED])) + ", …" * (len(unreached) > _LISTED)
    print(f"\nReached by no rule: {len(unreached):,}" + f" ({examples})" * bool(unreached))
    if len(unreached) > _LISTED:
        print("`gradpath letters list --unreached` lists them all.")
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
    format: FormatOption = Format.table,
) -> None:
    """Score classifiers on held-out graduates, beside the majority guess."""
    from gradpath import evaluation
    from gradpath.dataset import load_dataset
    from gradpath.models import Context
    from gradpath.study import load_study

    dataset = load_dataset(load_study(study))
    for notice in dataset.notices:
        note(f"Note: {notice}")
    context = Context.of(dataset)
    names = list(dict.fromkeys(classifier or [dataset.study.settings.model.classifier]))
    makers = [partial(context.make_classifier, name) for name in names]
    for make in makers:
        make()  # A misspelt name is found before any training.
    results = [evaluation.evaluate(make, context, dataset.students.outcome) for make in makers]
    if "majority" not in names:
        results.append(results[0].majority)
    print_rows([result.scores() for result in results], format)
