"""`gradpath retention`."""

import sys
from typing import Annotated, Any

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.office.privacy.copies import print_copies


def retention(
    months: Annotated[
        int, typer.Option(min=1, max=1_200, help="How long to keep people after they have left.")
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Remove them without asking.")] = False,
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Remove what the database holds on people who left longer ago than a retention period."""
    ledger = cli.open_ledger(study, db, by)
    if not ledger.store.path.is_file():
        raise gradpath.GradpathError(f"There is no {ledger.store.path}. Check --study and --db.")
    # Only the files say who is still studying, so nothing is removed if they cannot be read.
    dataset = gradpath.load_dataset(gradpath.load_study(study), db=db, relations=False)
    due = ledger.overdue(dataset, months)
    if due.undated:
        cli.note(
            f"Note: ids that only plugins' tables have, with no date, and which so stay: "
            f"{len(due.undated):,}, such as {due.undated[0]!r}. `student erase` takes them."
        )
    if not (due.people or due.runs):
        print(f"Nothing is due for removal after {months} months.")
        return
    if due.people:
        cli.print_rows(_by_class(due.people))
    what = f"people: {len(due.people):,}; whole runs: {len(due.runs):,}"
    if not yes:
        print(f"This would remove, for good, {what}. Opt-outs and published figures stay.")
        if not (sys.stdin.isatty() and typer.confirm("Remove them?")):
            cli.note("Nothing was removed. Add --yes to do it.")
            return
    runs = ledger.store.runs()
    is_compacted = ledger.remove_overdue(dataset, due)
    print(f"Removed {what}. Their rows in the office's files are still learnt from.")
    print_copies(ledger, study, runs, is_compacted)


def _by_class(people: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Counts for each class. They name nobody, since a scheduled task's output is kept."""
    classes: dict[str, list[dict[str, Any]]] = {}
    for person in people:
        classes.setdefault(person["cohort"] or "not known", []).append(person)
    return [
        {
            "cohort": cohort,
            "people": len(members),
            "letters_sent": sum(person["letters_sent"] for person in members),
            "opt_outs_kept": sum(person["opted_out"] for person in members),
            "last_seen": max(person["last_seen"] or "" for person in members)[:10],
        }
        for cohort, members in sorted(classes.items())
    ]


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("retention", retention)
