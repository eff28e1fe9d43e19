"""`gradpath run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from gradpath.cli.commands import (
    DEFAULT_STUDY,
    Commands,
    DbOption,
    StudyOption,
)
from gradpath.cli.output import note, print_rows

if TYPE_CHECKING:
    from gradpath.store import StoredRun

_LISTED = 8


def register(commands: Commands) -> None:
    commands.add("run", run)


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
