"""`gradpath letters approve`, `hold`, `note`, `sample` and `log`."""

from typing import Annotated

import typer

import gradpath
from gradpath import cli
from gradpath_plugins.office.casework import cases


def approve(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every draft. Holds stay.")] = False,
    group: cli.GroupOption = None,
    cohort: cli.CohortOption = None,
    adviser: cli.AdviserOption = None,
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Approve letters' exact text and address. Naming a held letter alone lifts its hold."""
    everyone = everyone or bool(group or cohort or adviser)
    if bool(ids) == everyone:
        raise gradpath.GradpathError(
            "Name the students, or give --all, --group, --cohort or --adviser."
        )
    ledger = cli.open_ledger(study, db, by)
    chosen = cli.select_students(ledger.run, group, cohort, adviser)
    drafts = [] if ids else [row for row in chosen.statuses() if row["status"] == "draft"]
    rows = [ledger.status(id) for id in ids] if ids else cases.without_disputed(ledger, drafts)
    held = [row["student"] for row in rows if row["hold"]]
    seen = {id: ledger.hold_seen(id) for id in held if len(rows) == 1}
    holds = [hold for id in held for hold in ledger.holds(id)]
    if not all(map(seen.get, held)):
        ledger.record_holds_shown(holds)
        raise gradpath.GradpathError(
            "\n".join(
                [
                    "Nothing was approved, because of a hold.",
                    *(hold["words"] for hold in holds),
                    "Leave those students out. To lift a hold that you have read, approve that "
                    f"student alone: `gradpath letters approve {held[0]}`.",
                ]
            )
        )
    detail = f"run {ledger.run.id}, in bulk" * everyone
    approved = ledger.approve({row["student"]: row["fingerprint"] for row in rows}, detail, seen)
    for hold in holds:
        print(cli.printable(f"Lifted this hold. {hold['words']}"))
    print(f"Approved {approved:,} of run {ledger.run.id}'s letters.")
    if drafts and (disputed := len(drafts) - len(rows)):
        cli.note(
            f"Note: drafts left out, since their students have reported a mistake: {disputed:,}. "
            "`gradpath casework list` has them."
        )
    if gone := sum(bool(row["delivery"]) for row in rows):
        cli.note(f"Note: letters that have been sent already, and stay as they went: {gone:,}.")


def hold(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    note: Annotated[str, typer.Option(help="Why.")] = "",
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Keep letters back, through later runs too, until each is approved by its id."""
    ledger = cli.open_ledger(study, db, by)
    ledger.hold(ids, note)
    print(f"Held {len(ids):,} of run {ledger.run.id}'s letters.")
    if gone := [id for id in ids if ledger.status(id)["delivery"]]:
        cli.note(
            f"Note: {', '.join(gone)} had this mailing's letter already, and can still read it. "
            "The hold keeps back any later one."
        )


def add_note(
    student: cli.IdArgument,
    text: str,
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Add a note for advisers. It is not part of the letter."""
    ledger = cli.open_ledger(study, db, by)
    ledger.note(student, text)
    print("Noted.")


def sample(
    read: Annotated[bool, typer.Option("--read", help="Print the letters themselves.")] = False,
    group: cli.GroupOption = None,
    cohort: cli.CohortOption = None,
    adviser: cli.AdviserOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    format: cli.FormatOption = cli.Format.table,
) -> None:
    """A few letters to read that cover every combination of rules."""
    from gradpath_plugins.office.review.lists import select
    from gradpath_plugins.office.review.sampling import covering_sample

    ledger = cli.open_ledger(study, db)
    chosen = select(ledger, gradpath.StudentFilter(group, cohort, adviser))
    rows = {row["student"]: row for row in chosen.rows()}
    contents = chosen.roll.contents()
    counts = covering_sample(rows.values(), contents)
    ids = sorted(counts, key=lambda id: -counts[id])
    if read:
        for id in ids:
            print(cli.printable(f"==== {id} ====\n{ledger.run.letter(id).text}"))
        return
    more = cli.list_columns(ledger.run)
    listed = [
        {"id": id, "status": rows[id]["status"], "stands_for": counts[id]}
        | {"needs_support": bool(rows[id]["needs_support"]), "rules": "; ".join(contents[id].rules)}
        | more[id]
        for id in ids
    ]
    cli.print_rows(listed, format)


def log(
    student: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    format: cli.FormatOption = cli.Format.table,
) -> None:
    """Who did what and when, with the advisers' notes."""
    ledger = cli.open_ledger(study, db)
    cli.print_rows(ledger.events(student), format, ["at", "who", "action", "id", "detail"])
    if student is not None:
        ledger.record_holds_shown(ledger.holds(student))


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("letters sample", sample)
    commands.add("letters approve", approve)
    commands.add("letters hold", hold)
    commands.add("letters note", add_note)
    commands.add("letters log", log)
