"""`gradpath letters send` and `letters resolve`."""

from collections import Counter
from typing import Annotated

import typer

import gradpath
from gradpath_plugins.review.commands import ByOption, IdArgument, open_desk

_NOTHING_TO_DO = ("draft", "held", "sent earlier")


def send(
    yes: Annotated[
        bool, typer.Option("--yes", help="Send them, and not only show the plan.")
    ] = False,
    host: Annotated[str | None, typer.Option(help="In place of the one in [letters.send].")] = None,
    port: Annotated[int | None, typer.Option(help="Likewise.")] = None,
    sender: Annotated[str | None, typer.Option("--from", help="Likewise.")] = None,
    by: ByOption = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
    format: gradpath.FormatOption = gradpath.Format.table,
) -> None:
    """Mail the approved letters, each at most once in a mailing."""
    from gradpath_plugins.mail import delivery
    from gradpath_plugins.mail.message import sender_of
    from gradpath_plugins.mail.server import Server

    loaded, desk = gradpath.load_study(study), open_desk(study, db, by)
    if loaded.settings.study.mailing != desk.run.record["mailing"]:
        raise gradpath.GradpathError(
            f"{loaded.at('study.mailing')} has changed since the run. Run again."
        )
    dataset = gradpath.load_dataset(loaded, db=db, relations=False)
    if not dataset.confirmed:
        raise gradpath.GradpathError(
            dataset.question
            or f"{loaded.at('study.current')}: say who is current before sending. "
            "A student with an empty outcome may be a graduate who did not answer."
        )
    if not dataset.students.having("email"):
        raise gradpath.GradpathError(
            f"{loaded.at('students.email')}: name the addresses' column, and run again."
        )
    for notice in (notice for notice in dataset.notices if "opt-outs" in notice):
        gradpath.note(f"Note: {notice}")
    rows = delivery.plan(desk, dataset.students)
    ready = [row for row in rows if row["result"] == delivery.READY]
    if yes:
        desk.hold(
            [row["student"] for row in rows if row["result"] == delivery.SHARED], "shared address"
        )
    postman = None
    if yes and ready:
        given = {key: value for key, value in {"host": host, "port": port}.items() if value}
        server = gradpath.configure(
            Server,
            loaded.settings.letters.send | given,
            loaded.at("letters.send"),
            folder=loaded.folder,
        )
        if (address := sender_of(loaded, sender)) is None:
            raise gradpath.GradpathError(
                f"{loaded.at('letters.send')}: set sender to a mail address."
            )
        templates = gradpath.Templates(dataset.plugins, loaded, desk.run.record["language"])
        postman = delivery.Postman(desk, server, address, templates)
    try:
        for row, result in postman.deliver(ready) if postman else ():
            row["result"] = result
    finally:
        listed = [row for row in rows if row["result"] not in _NOTHING_TO_DO]
        shown = ({"id": r["student"], "email": r["email"], "result": r["result"]} for r in listed)
        gradpath.print_rows(shown, format, ["id", "email", "result"])
        counts = Counter(row["result"].partition(":")[0] for row in rows)
        gradpath.note(
            f"Run {desk.run.id}: " + ", ".join(f"{n:,} {what}" for what, n in counts.items()) + "."
        )
    if not yes:
        gradpath.note("Nothing was sent or held. Add --yes to do it.")


def resolve(
    student: IdArgument,
    arrived: Annotated[
        bool, typer.Option("--sent/--resend", help="It arrived, or should go again.")
    ],
    by: ByOption = None,
    study: gradpath.StudyOption = gradpath.DEFAULT_STUDY,
    db: gradpath.DbOption = None,
) -> None:
    """Decide on a message whose fate is unknown."""
    from gradpath_plugins.mail.delivery import settle

    desk = open_desk(study, db, by)
    if (status := desk.status(student)["status"]) != "unknown":
        raise gradpath.GradpathError(
            f"There is nothing to resolve: that letter's status is {status}."
        )
    settle(desk, student, arrived, "resolved by hand")
    print(f"That letter's status is now {desk.status(student)['status']}.")


@gradpath.hookimpl
def gradpath_commands(commands: gradpath.Commands) -> None:
    commands.add("letters send", send)
    commands.add("letters resolve", resolve)
