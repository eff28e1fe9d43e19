"""`gradpath plugins list`."""

from gradpath.cli.commands import (
    DEFAULT_STUDY,
    Commands,
    DbOption,
    Format,
    FormatOption,
    StudyOption,
)
from gradpath.cli.output import print_rows
from gradpath.plugins import HOOKS, Entry, Plugins


def register(commands: Commands) -> None:
    commands.group("plugins", "List, write and check plugins.")
    commands.add("plugins list", list_plugins)


def list_plugins(
    study: StudyOption = DEFAULT_STUDY, db: DbOption = None, format: FormatOption = Format.table
) -> None:
    """Every plugin: built in, installed, or named in a registry beside the study."""
    plugins = Plugins(study.parent)
    listed = [(name, kind, entry) for kind in HOOKS for name, entry in plugins.offered(kind)]
    shown = [entry for _, _, entry in listed]
    listed += [(entry.name, entry.kind, entry) for entry in plugins.entries if entry not in shown]
    rows = [
        {"name": name, "kind": kind, "status": _status(entry, plugins), "from": entry.origin}
        | {"paper": entry.paper, "summary": plugins.failures.get(entry.name, entry.summary)}
        for name, kind, entry in listed
    ]
    print_rows(rows, format)


def _status(entry: Entry, plugins: Plugins) -> str:
    if not entry.enabled:
        return "off"
    if not entry.installed:
        return f"needs [{entry.extra}]"
    return "failed" if entry.name in plugins.failures else "ready"
