"""Rows of delimited text, a batch at a time."""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import chardet
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

import gradpath
from gradpath_plugins.files.layout import Rows
from gradpath_plugins.files.limits import MAX_BYTES, refuse_over

BATCH_ROWS = 50_000
MAX_LINE = 2**20
_ENCODING_SAMPLE = 32 * 2**20
_SEPARATORS = [",", ";", "\t", "|"]


def read_delimited(path: Path, encoding: str | None, separator: str | None) -> Iterator[Rows]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            encoding = encoding or _encoding(file.read(_ENCODING_SAMPLE), path)
            file.seek(0)
            with io.TextIOWrapper(file, encoding, newline="") as text:
                separator = separator or _separator("".join(islice(_lines(text, path), 60)))
                text.seek(0)
                yield from _batches(_lines(text, path), separator, path)
    except (UnicodeError, LookupError):
        raise gradpath.GradpathError(
            f'{path} cannot be read as {encoding}. Set encoding, such as "utf-8" or "gb18030".'
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise gradpath.GradpathError(f"{path} cannot be read: {error}. Export it again.") from None


def _encoding(sample: bytes, path: Path) -> str:
    encoding = chardet.detect(sample, max_bytes=_ENCODING_SAMPLE, prefer_superset=True)["encoding"]
    if encoding is None:
        raise gradpath.GradpathError(
            f"{path} is not text. Give it its format's ending, such as .xlsx."
        )
    return encoding


def _separator(sample: str) -> str:
    # Only dialects that the reader below can follow compete, so an apostrophe is never a quote.
    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    sample = sample[:50_000].replace("\0", " ")
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _lines(text: IO[str], path: Path) -> Iterator[str]:
    size = 0
    while line := text.readline(MAX_LINE):
        size += len(line)
        if len(line) == MAX_LINE:
            raise gradpath.GradpathError(
                f"{path} has a line of over {MAX_LINE:,} characters, the limit."
            )
        if size > MAX_BYTES:  # A gzipped file's true size is known only by unpacking it.
            refuse_over(size, MAX_BYTES, path)
        yield line


def _batches(lines: Iterator[str], separator: str, path: Path) -> Iterator[Rows]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    # Where commas part the cells, numbers are written with a point.
    decimal = "." if separator == "," else None
    ended = 0
    while True:
        batch = Rows([], [], decimal)
        try:
            for row in islice(reader, BATCH_ROWS):
                if reader.line_num > ended + 1:
                    _refuse_swallowed_rows(row, separator, f"{path}, line {ended + 1}")
                batch.cells.append(row)
                batch.lines.append(ended + 1)
                ended = reader.line_num
        except csv.Error as error:
            raise gradpath.GradpathError(
                f"{path}, line {ended + 1}: {error}. Look for a quote that is never closed."
            ) from None
        if not batch.cells:
            return
        yield batch


def _refuse_swallowed_rows(row: list[str], separator: str, place: str) -> None:
    """A stray quote makes one cell of the rows below it, which still look like rows."""
    for position, cell in enumerate(row):
        first, *below = cell.splitlines() or [""]
        width = position + first.count(separator)
        if (width and any(line.count(separator) == width > 1 for line in below)) or (
            cell.endswith(("\n", "\r")) and position == len(row) - 1 and separator in cell
        ):
            raise gradpath.GradpathError(
                f"{place}: a quote opens here and is never closed. Remove it."
            )
