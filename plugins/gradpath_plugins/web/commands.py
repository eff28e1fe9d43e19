"""`gradpath serve`, and the commands that give out logins."""

import importlib.util
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gradpath
from gradpath import cli

if TYPE_CHECKING:
    from gradpath_plugins.web.credentials import Credentials

PASSWORD_VARIABLE = "GRADPATH_ADVISER_PASSWORD"
_THREADS = 24  # While a run is being stored, each adviser who acts keeps one waiting.


def _need_web() -> None:
    for module in ("flask", "flask_wtf", "waitress"):
        if importlib.util.find_spec(module) is None:
            raise gradpath.helpers.missing_extra("This command", module, "web")


def _credentials(study: Path, db: Path | None, may_be_new: bool = False) -> "Credentials":
    _need_web()
    from gradpath_plugins.web.credentials import Credentials
    from gradpath_plugins.web.site import study_of

    ledger = cli.open_ledger(study, db)
    return Credentials(ledger.store, study_of(ledger, study, may_be_new))


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    public_url: Annotated[
        str | None, typer.Option(help="In place of the study's public_url.")
    ] = None,
    proxy_header: Annotated[
        str | None, typer.Option(help="The header that holds a student's id.")
    ] = None,
    proxy_address: Annotated[
        str | None, typer.Option(help="The only address trusted to set it.")
    ] = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Serve the office's, the advisers' and the students' pages. An empty folder will do."""
    credentials = _credentials(study, db, may_be_new=True)
    from waitress.server import create_server

    from gradpath_plugins.office.review.roll import reading_ahead
    from gradpath_plugins.web.app import LOOPBACK, Proxy, create_app

    if not public_url and study.is_file():
        public_url = gradpath.load_study(study).settings.study.public_url
    if bool(proxy_header) != bool(proxy_address):
        raise gradpath.GradpathError("Give --proxy-header and --proxy-address together.")
    if host not in (*LOOPBACK, "::1") and not (public_url or "").startswith("https://"):
        raise gradpath.GradpathError(
            "Beyond this machine, logins must travel over HTTPS. Put a proxy with TLS in front, "
            "and give its address as --public-url https://..."
        )
    proxy = Proxy(proxy_header, proxy_address) if proxy_header and proxy_address else None
    try:
        app = create_app(study, db, public_url, proxy, host)
        server = create_server(app, host=host, port=port, threads=_THREADS)
    except (OSError, ValueError) as error:
        raise gradpath.GradpathError(
            f"Cannot listen on {host}:{port}: {error}. Try another --port."
        ) from None
    url = (public_url or "").rstrip(
        "/"
    ) or f"http://{host}:{getattr(server, 'effective_port', port)}"
    lines = [f"Students: {url}/", f"Advisers: {url}/advisers/", f"The office: {url}/office/"]
    if not (staff := credentials.staff()):
        link = f"{url}/office/first/{app.extensions['site'].first_token}"
        lines += ["", "Open this link to make the first account. It works once.", link]
    elif not any(credentials.account(name).office for name in staff):
        cli.note(
            "No account has the office's pages. `gradpath advisers set NAME --office` gives them."
        )
    print("\n".join(lines), flush=True)
    with reading_ahead(app.extensions["site"].ledger):
        server.run()


CaseloadOption = Annotated[
    str | None,
    typer.Option(metavar="ADVISER", help="What the students' file calls them, if not NAME."),
]
LimitedOption = Annotated[
    bool | None,
    typer.Option("--limited/--everyone", help="Whether they may see only their own students."),
]
OfficeOption = Annotated[
    bool | None,
    typer.Option("--office/--no-office", help="Whether they may use the office's pages."),
]


def _checked_caseload(caseload: str | None, study: Path, db: Path | None) -> str | None:
    """An adviser's name as the students' file spells it, or an error if the file lacks it."""
    if caseload is None:
        return None
    from gradpath_plugins.office.review.lists import select

    known = filter(None, select(cli.open_ledger(study, db)).counts("adviser"))
    return gradpath.helpers.match(caseload, known, "students' adviser", "--caseload")


def add_adviser(
    name: str,
    caseload: CaseloadOption = None,
    limited: LimitedOption = None,
    office: OfficeOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Add an adviser, or change a password. It is asked for, if it is not in the environment."""
    credentials, name = _credentials(study, db), name.strip()
    if limited and caseload is None and name not in credentials.staff():
        caseload = name
    caseload = _checked_caseload(caseload, study, db)
    password = os.environ.get(PASSWORD_VARIABLE) or typer.prompt(
        "Password", hide_input=True, confirmation_prompt=True
    )
    credentials.set_staff_password(name, password, caseload, limited, office)
    print("That adviser can now log in.")


def set_adviser(
    name: str,
    caseload: CaseloadOption = None,
    limited: LimitedOption = None,
    office: OfficeOption = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
) -> None:
    """Say whose students are an adviser's, and what else they may see."""
    credentials = _credentials(study, db)
    name = gradpath.helpers.match(name, credentials.staff(), "adviser", "advisers set")
    if limited and caseload is None:
        caseload = credentials.account(name).caseload
    credentials.set_rights(name, _checked_caseload(caseload, study, db), limited, office)
    cli.print_rows([vars(credentials.account(name))])


def list_advisers(
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    format: cli.FormatOption = cli.Format.table,
) -> None:
    """The advisers who can log in, and their caseloads."""
    credentials = _credentials(study, db)
    rows = (vars(credentials.account(name)) for name in credentials.staff())
    cli.print_rows(rows, format, ["name", "caseload", "limited", "office"])


def remove_adviser(
    name: str, study: cli.StudyOption = cli.DEFAULT_STUDY, db: cli.DbOption = None
) -> None:
    """Remove an adviser's login."""
    credentials = _credentials(study, db)
    credentials.remove_staff(
        gradpath.helpers.match(name, credentials.staff(), "adviser", "advisers remove")
    )
    print("That adviser can no longer log in.")


def passcodes(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Replace these students'.")
    ] = None,
    study: cli.StudyOption = cli.DEFAULT_STUDY,
    db: cli.DbOption = None,
    format: cli.FormatOption = cli.Format.table,
) -> None:
    """Issue passcodes to the students who have none. They are shown only this once."""
    credentials, ledger = _credentials(study, db), cli.open_ledger(study, db)
    issued = credentials.students_with_passcodes()
    rows = (
        [ledger.status(id) for id in ids]
        if ids
        else [row for row in ledger.run.rows("students") if row["student"] not in issued]
    )
    codes = credentials.issue_passcodes(row["student"] for row in rows)
    listed = (
        {"id": r["student"], "email": r["email"], "passcode": codes[r["student"]]} for r in rows
    )
    cli.print_rows(listed, format, ["id", "email", "passcode"])


@gradpath.hookimpl
def gradpath_commands(commands: cli.Commands) -> None:
    commands.add("serve", serve)
    commands.add("passcodes", passcodes)
    commands.group("advisers", "Give advisers their logins for `serve`.")
    commands.add("advisers add", add_adviser)
    commands.add("advisers set", set_adviser)
    commands.add("advisers list", list_advisers)
    commands.add("advisers remove", remove_adviser)
