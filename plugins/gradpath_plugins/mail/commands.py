"""The commands that mail letters: `letters send`, `letters resolve` and `letters bounced`."""

from typing import Annotated

import typer

import gradpath
from gradpath import cli

LETTERS_REMAIN = 1
"""The exit status when a letter that should have gone has not."""
StudentsArgument = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids or addresses.")]


def send(
    yes: Annotated[
        bool, typer.Option("--yes", help="Send them, and not only show the plan.")
    ] = False,
    test_to: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Send a few to this address, and record nothing."),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also those who had the same letter before.")
    ] = False,
    fresh_start: Annotated[
        bool, typer.Option("--fresh-start", help="Although another database mailed these students.")
    ] = False,
    group: cli.GroupOption = None,
    cohort: cli.CohortOption = None,
    adviser: cli.AdviserOption = None,
    host: Annotated[str | None, typer.Option(help="In place of the one in [letters.send].")] = None,
    port: Annotated[int | None, typer.Option(help="Likewise.")] = None,
    sender: Annotated[str | None, typer.Option("--from", help="Likewise.")] = None,
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    format: cli.FormatOption = cli.Format.table,
) -> None:
    """Mail the approved letters, each at most once in a mailing."""
    from gradpath_plugins.mail.sending import Sending

    given = {"host": host, "port": port, "sender": sender}
    loaded, ledger = gradpath.load_study(study), cli.open_ledger(study, db, by)
    sending = Sending(
        loaded,
        ledger,
        cli.select_students(ledger.run, group, cohort, adviser),
        {key: value for key, value in given.items() if value},
        format,
    )
    if not (
        sending.test(test_to) if test_to is not None else sending.send(yes, again, fresh_start)
    ):
        raise typer.Exit(LETTERS_REMAIN)


def resolve(
    students: StudentsArgument,
    arrived: Annotated[
        bool, typer.Option("--sent/--resend", help="It arrived, or should go again.")
    ],
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Decide on messages whose fate is unknown, or that went after a restored backup was made."""
    from gradpath_plugins.mail.delivery import BY_HAND

    ledger = cli.open_ledger(study, db, by)
    rows = [ledger.identify(typed) or ledger.status(typed) for typed in students]
    for row in rows:
        if row["status"] != "unknown" and not (arrived and row["status"] == "approved"):
            raise gradpath.GradpathError(
                f"Nothing was resolved: for {row['student']!r}, the status is {row['status']}."
            )
    for student in dict.fromkeys(row["student"] for row in rows):
        if arrived:
            ledger.begin_delivery(student, again=True)  # An unknown one has begun already.
        ledger.end_delivery(student, arrived, BY_HAND)
        print(cli.printable(f"{student}: the status is now {ledger.status(student)['status']}."))


def bounced(
    students: StudentsArgument,
    by: cli.ByOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Record that sent letters came back, so that they can go again."""
    ledger = cli.open_ledger(study, db, by)
    for student in ledger.record_bounces(students):
        print(cli.printable(f"{student}: the status is now {ledger.status(student)['status']}."))
    cli.note("Correct any wrong address in the students' file, and then run, approve and send.")


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("letters send", send)
    commands.add("letters resolve", resolve)
    commands.add("letters bounced", bounced)
