"""A table as its source gave it: text cells, from which rows are set aside one reason at a time."""

import hashlib
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gradpath.config import configure
from gradpath.data.reading.accounts import Account, Lines
from gradpath.data.reading.cells import Cells, Mask
from gradpath.data.sources import Chunk, Location
from gradpath.data.study import FileSpec
from gradpath.errors import GradpathError
from gradpath.plugins import Plugins, expect
from gradpath.progress import track
from gradpath.text import fold, match, one_line

MAX_COLUMNS = 2_000
MAX_ROWS = 100_000_000
_WORTH_THREADS = 20_000
"""The rows in a chunk below which threads cost more than they save."""


@dataclass
class Sheet:
    """A table as its source gave it: text cells by column, with each row's line."""

    columns: dict[str, Cells]
    lines: Lines
    account: Account
    spec: FileSpec
    where: str
    """The place in the study file that names this table."""
    decimal: str | None
    former: frozenset[str] = field(default_factory=frozenset, kw_only=True)
    """The keys of the ids that only an older export lists."""

    def name_of(self, column: str, where: str) -> str:
        return match(column, self.columns, "column", f"{where}: in {self.spec.path}")

    def set_aside(self, rows: Mask, reason: str) -> None:
        if rows.any():
            self.account.add_set_aside(reason, self.lines[rows])
            self.lines = self.lines[~rows]
            self.columns = {name: cells.kept(~rows) for name, cells in self.columns.items()}
            self.account.kept = len(self.lines)

    def first_line(self, rows: Mask) -> str:
        return self.place_of(self.lines[rows.argmax()])

    def place_of(self, line: int) -> str:
        return "{}, line {}".format(*self.account.locate(line))

    def text(self) -> pd.DataFrame:
        """Every cell as text, indexed by line number."""
        frame = pd.DataFrame({name: cells.text() for name, cells in self.columns.items()})
        return frame.set_axis(pd.Index(self.lines, name="line"))


def read_sheet(name: str, spec: FileSpec, folder: Path, plugins: Plugins, where: str) -> Sheet:
    """Read the table that `spec` describes. It may have no rows."""
    if re.search(r"[\b\t\n\f\r]", spec.path):
        raise GradpathError(
            f"{where}: the path {spec.path!r} has lost a backslash, which has a meaning of its own "
            "between double quotes. Write the path with / or put it in single quotes."
        )
    location = Location(spec.path, folder)
    account = Account(name, spec.path)
    parts: dict[str, list[Cells]] = {}
    lines = [np.empty(0, np.int64)]
    decimal = None
    for chunk in track(_chunks(location, spec, plugins, where), f"Reading {spec.path}"):
        headers = _headers(chunk, account)
        _note_guesses(chunk, headers, account)
        with ThreadPoolExecutor(2) as pool:  # Arrow lets go of the interpreter while it works.
            each = pool.map if len(chunk.rows) >= _WORTH_THREADS else map
            coded = each(Cells.of, [column for _, column in chunk.rows.items()])
        for header, cells in zip(headers, coded, strict=True):
            parts.setdefault(header, []).append(cells)
        lines.append(chunk.rows.index.to_numpy(np.int64))
        for reason, skipped in chunk.set_aside.items():
            account.add_set_aside(reason, skipped)
        account.kept += len(chunk.rows)
        account.read += len(chunk.rows) + sum(map(len, chunk.set_aside.values()))
        if account.read > MAX_ROWS:
            raise GradpathError(f"{spec.path} has over {MAX_ROWS:,} rows, the limit. Split it.")
        decimal = chunk.decimal
    with ThreadPoolExecutor(2) as pool:  # Not sooner, or a refusal would wait for the hash.
        digest, headers = pool.submit(_file_digest, location), list(parts)
        each = pool.map if account.kept >= _WORTH_THREADS else map
        joined = each(lambda header: Cells.joined(parts.pop(header)), headers)
        columns = dict(zip(headers, joined, strict=True))
    if any(len(cells) != account.kept for cells in columns.values()):
        raise GradpathError(f"{where}: the source gave chunks with different columns.")
    account.digest = digest.result() or _cells_digest(columns)
    return Sheet(columns, np.concatenate(lines), account, spec, where, decimal)


def stacked(parts: list[Sheet]) -> Sheet:
    """Several files' rows as one table. Where a file lacks a column, its cells are empty."""
    first = parts[0]
    account = Account(first.account.table, first.account.address, labels=first.account.labels)
    account.file_keys = first.account.file_keys
    headers: dict[str, str] = {}
    lines, start = [], 0
    for part in parts:
        part_account = part.account
        headers |= {fold(name): name for name in part.columns if fold(name) not in headers}
        title = part_account.address + f" ({part.spec.sheet})" * bool(part.spec.sheet)
        starts = part_account.starts or {title: 0}
        account.starts |= {file: start + line for file, line in starts.items()}
        account.read += part_account.read
        account.kept += part_account.kept
        account.remarks += part_account.remarks
        account.encoding_remarks += part_account.encoding_remarks
        account.digest = hashlib.sha256((account.digest + part_account.digest).encode()).hexdigest()
        for reason, skipped in part_account.set_aside.items():
            account.add_set_aside(reason, skipped + start)
        lines.append(part.lines + start)
        start += int(np.concatenate([[0], part.lines, *part_account.set_aside.values()]).max()) + 1
    account.headers = list(headers.values())
    by_key = [{fold(name): cells for name, cells in part.columns.items()} for part in parts]
    columns = {
        name: Cells.joined(
            [
                part_columns[key] if key in part_columns else Cells.empty(len(part.lines))
                for part_columns, part in zip(by_key, parts, strict=True)
            ]
        )
        for key, name in headers.items()
    }
    former = frozenset(key for part in parts for key in part.former)
    return replace(
        first, columns=columns, lines=np.concatenate(lines), account=account, former=former
    )


def _chunks(location: Location, spec: FileSpec, plugins: Plugins, where: str) -> Iterator[Chunk]:
    if spec.frame is not None:
        yield _as_chunk(spec.frame, 0)
        return
    # Other people's sources are asked first, since the file source accepts any path.
    working = plugins.working("source")
    for name in (
        [spec.source] if spec.source else [n for n in plugins.names("source") if n in working]
    ):
        factory: Any = plugins.get("source", name, where)
        with plugins.explaining_crashes(name):
            if spec.source or factory.accepts(location):
                break
    else:
        raise GradpathError(f"{where}: no source reads {spec.path}. See `gradpath plugins list`.")
    rows = 0
    with plugins.explaining_crashes(name):
        for chunk in configure(factory, spec.source_options(), where).read(location):
            if isinstance(chunk, pd.DataFrame):
                chunk = _as_chunk(chunk, rows)
            rows += len(expect(chunk, Chunk, name).rows)
            yield chunk


def _as_chunk(frame: pd.DataFrame, rows_before: int) -> Chunk:
    return Chunk(frame.set_axis(rows_before + 1 + np.arange(len(frame))), decimal=".")


def _headers(chunk: Chunk, account: Account) -> list[str]:
    """The columns' names. One that repeats an earlier name gets a number, as in "Other 2"."""
    if chunk.rows.shape[1] > MAX_COLUMNS:
        raise GradpathError(
            f"{account.address} has over {MAX_COLUMNS:,} columns, the limit. Export fewer."
        )
    headers = [one_line(str(header)) for header in chunk.rows.columns]
    keys = pd.Index([fold(header) for header in headers])
    taken, renamed = set(keys), []
    for position in np.flatnonzero(keys.duplicated()):
        numbered = (f"{headers[position]} {number}" for number in count(2))
        headers[position] = next(name for name in numbered if fold(name) not in taken)
        taken.add(fold(headers[position]))
        renamed.append(f"column {position + 1} is called {headers[position]!r}")
    if renamed:
        account.add_remark(f"some columns share a header, so {', '.join(renamed)}.")
    return headers


def _note_guesses(chunk: Chunk, headers: list[str], account: Account) -> None:
    for header, label in zip(headers, map(one_line, chunk.labels), strict=False):
        if label and fold(label) != fold(header):
            account.labels[header] = label
    account.file_keys.update(chunk.file_keys)
    for remark in chunk.remarks:
        account.add_remark(remark)
    for remark in chunk.encoding_remarks:
        account.add_remark(remark)
        account.encoding_remarks.append(f"{account.address}: {remark}")


def _file_digest(location: Location) -> str | None:
    if location.is_url or not location.path.is_file():
        return None
    with location.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _cells_digest(columns: dict[str, Cells]) -> str:
    digest = hashlib.sha256()
    for header, cells in columns.items():
        digest.update("\n".join([header, *cells.values]).encode())
        digest.update(cells.codes.astype(np.int32).tobytes())
    return digest.hexdigest()
