"""`gradpath run`."""

from typing import Annotated

import typer

import gradpath

_LISTED = 8


def run(
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    classifier: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use this in place of the study's.")
    ] = None,
    rehearse: Annotated[
        bool, typer.Option("--rehearse", help="Hide some graduates' outcomes and write to them.")
    ] = False,
) -> None:
    """The main job: from files to draft letters in SQLite."""
    print_summary(gradpath.run(study, db, classifier, rehearse))


def print_summary(stored: "gradpath.StoredRun") -> None:
    summary = stored.summary
    for account in summary["accounts"]:
        if reasons := ", ".join(f"{n:,} {reason}" for reason, n in account["set_aside"].items()):
            gradpath.note(f"Note: rows of {account['path']} set aside: {reasons}.")
    for notice in summary["notices"]:
        gradpath.note(f"Note: {notice}")
    gradpath.print_rows(
        {"who": who, "students": count} for who, count in summary["standing"].items()
    )
    print()
    gradpath.print_rows(summary["scores"])
    if reached := list(summary["reached"].items()):
        print()
        gradpath.print_rows({"reached": count, "rule": rule} for rule, count in reached)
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


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("run", run)
