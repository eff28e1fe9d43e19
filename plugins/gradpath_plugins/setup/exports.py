"""Reading the tables of an office's folder, with whichever sources read them."""

import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

import gradpath
from gradpath import Export
from gradpath.helpers import fold, inspect_table, track
from gradpath_plugins.setup.arrivals import Arrivals
from gradpath_plugins.setup.outputs import is_printed_by_us, is_written_by_us


@dataclass
class Folder:
    """The tables of a folder or of one file. Each is read once for each set of file keys."""

    path: Path
    plugins: gradpath.Plugins
    arrivals: Arrivals = field(default_factory=Arrivals)
    printed: set[str] = field(default_factory=set)
    """The titles of the tables that were read, and turned out to be gradpath's own lists."""
    recognised: dict[str, Any] = field(default_factory=dict)
    """What the recognisers have said of the tables, which `Recognisers` keeps here."""
    _read: dict[str, Export] = field(default_factory=dict)

    @property
    def study_folder(self) -> Path:
        return self.plugins.folder or Path()

    def turn_of(self, export: Export) -> int:
        return self.arrivals.turn_of(self.study_folder / export.keys["path"])

    def tables(self) -> dict[str, dict[str, Any]]:
        """By title, the file keys of each table. A file that no source reads has none."""
        found: dict[str, dict[str, Any]] = {}
        for file in self.files():
            path = Path(os.path.relpath(file, self.study_folder)).as_posix()
            in_file = self._tables_in(gradpath.Location(path, self.study_folder))
            in_file = in_file or [{}] * (file == self.path)  # Reading it will say what is wrong.
            found |= {
                title_of(keys): keys
                for keys in ({"path": path} | table_keys for table_keys in in_file)
            }
            found |= {} if in_file else {file.name: {}}
        return found

    def read_all(self, tables: Mapping[str, dict[str, Any]]) -> tuple[list[Export], dict[str, str]]:
        """Read these tables, and return the exports and, by title, why any could not be read.

        Lists that gradpath itself wrote are left out.
        """
        exports, unread = [], {}
        for title, keys in track(list(tables.items()), "Opening each table"):
            try:
                export = self.read(keys)
            except gradpath.GradpathError as error:
                unread[title] = str(error)
                continue
            if is_printed_by_us(export):
                self.printed.add(title)
            else:
                exports.append(export)
        return exports, unread

    def read(self, keys: dict[str, Any]) -> Export:
        """One table by its file keys, as a copy that the caller may change."""
        if repr(keys) not in self._read:
            table = inspect_table(plugins=self.plugins, **keys)
            account = table.account
            self._read[repr(keys)] = Export(
                title_of(keys), {"path": keys["path"]} | account.file_keys | keys, table.text,
                table.typed, account.labels, account.remarks,
            )  # fmt: skip
        export = self._read[repr(keys)]
        return replace(export, keys=dict(export.keys), roles={}, declined=set())

    def files(self) -> Iterator[Path]:
        if not is_folder_of_exports(self.path):
            yield self.path
            return
        for file in sorted(self.path.iterdir()):
            # Excel keeps a "~$" file beside an open one.
            is_hidden = file.name.startswith((".", "~$"))
            if file.is_file() and not is_hidden and not is_written_by_us(file):
                yield file

    def _tables_in(self, location: gradpath.Location) -> list[dict[str, str]]:
        working = self.plugins.working("source")
        for name in (name for name in self.plugins.names("source") if name in working):
            source: Any = self.plugins.get("source", name)
            with self.plugins.explaining_crashes(name):
                if source.accepts(location):
                    tables: Callable[..., Any] = getattr(source, "tables", lambda _: [{}])
                    return list(tables(location))
        return []


def is_folder_of_exports(path: Path) -> bool:
    """Whether a path is a folder of tables. A folder of Parquet parts is only one table."""
    return path.is_dir() and path.suffix != ".parquet"


def title_of(keys: Mapping[str, Any]) -> str:
    """What a table is called in messages and commands: its file's name, and any sheet's."""
    name = Path(keys["path"]).name
    return f"{name}, sheet {keys['sheet']}" if keys.get("sheet") else name


def names_of_columns(export: Export) -> dict[str, str]:
    """A table's headers, to be looked up by header or by the survey's question."""
    headers = export.text.columns
    return {export.wording(name): name for name in headers} | {name: name for name in headers}


def add_column(export: Export, role: str, value: str) -> None:
    """Give every row of a table one value in a role, such as the cohort in the file's name."""
    name = next(n for n in (role, f"{role} of the file") if n not in map(fold, export.text.columns))
    cells = pd.Series(value, export.text.index, dtype="str")
    export.text = export.text.assign(**{name: cells})
    export.typed = export.typed.assign(**{name: cells.astype("category")})
    export.keys["add_columns"] = export.keys.get("add_columns", {}) | {name: value}
    export.roles[role] = name
