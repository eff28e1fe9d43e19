"""What commands share: the app and its groups, the common options, and finding a stored run."""

from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gradpath.cli.output import note
from gradpath.errors import GradpathError

if TYPE_CHECKING:
    from gradpath.store import Store, StoredRun

DEFAULT_STUDY = Path("study.toml")


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


StudyOption = Annotated[Path, typer.Option("--study", metavar="PATH", help="The study file.")]
DbOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="PATH", help="The database (gradpath.db beside the study)."),
]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the list.")]
RunOption = Annotated[
    int | None, typer.Option("--run", metavar="N", help="A run's number (the study's latest).")
]


class Commands:
    """The command line as the `gradpath_commands` hook gets it."""

    def __init__(self) -> None:
        self.app = typer.Typer(
            help="Learn from graduates' records and write each current student a guidance letter.",
            no_args_is_help=True,
            add_completion=False,
            rich_markup_mode=None,
            pretty_exceptions_enable=False,  # Its tracebacks would print students' records.
        )
        self._groups: dict[str, typer.Typer] = {}

    def add(self, name: str, function: Callable[..., Any]) -> None:
        """Add a command. "letters send" goes under the group `letters`."""
        group, _, command = name.rpartition(" ")
        app = self.group(group) if group else self.app
        if command in [other.name for other in app.registered_commands] or name in self._groups:
            raise GradpathError(f"Two plugins give the command {name!r}. The first is kept.")
        app.command(command)(function)

    def group(self, name: str, help: str | None = None) -> typer.Typer:
        if name not in self._groups:
            self._groups[name] = typer.Typer(help=help)
            self.app.add_typer(self._groups[name], name=name)
        return self._groups[name]


def open_store(study: Path, db: Path | None) -> "Store":
    from gradpath.store import Store, default_database

    return Store(db or default_database(study))


def study_name(study: Path, db: Path | None) -> str | None:
    """Whose runs to look at. Studies in one folder share a database; `--db` alone means any."""
    return None if db and study == DEFAULT_STUDY and not study.exists() else study.name


def find_run(study: Path, db: Path | None, number: int | None = None) -> "StoredRun":
    run = open_store(study, db).run(number, study_name(study, db))
    if run.record["rehearsal"]:
        note(f"Run {run.id} is a rehearsal.")
    return run
