"""Rows of delimited text, a batch at a time.

The standard library's reader defines what is read: it takes titles and footers of any width,
knows each row's line, and shows where a quote is never closed. Arrow's does none of those, but is
several times faster, so it takes the blocks of a long file in which every line is a whole row.
"""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

import gradpath
from gradpath_plugins.sources.file_limits import MAX_BYTES, refuse_over
from gradpath_plugins.sources.files.formats import File
from gradpath_plugins.sources.files.rows import Rows
from gradpath_plugins.sources.files.text import MAX_LINE, decoding, lines_of, open_text

FIRST_LINES = 500
BLOCK_CHARACTERS = 4 * 2**20
_LAST_CHARACTERS = 50_000
_SEPARATORS = [",", ";", "\t", "|"]


def read_delimited(path: File, stated: str | None, separator: str | None) -> Iterator[Rows]:
    with decoding(path, stated) as encoding:
        with open_text(path, encoding.name) as text:
            separator = separator or _separator("".join(islice(lines_of(text, path), 60)))
        with open_text(path, encoding.name) as text:
            for rows in _batches(text, separator, path):
                yield replace(rows, file_keys=encoding.file_keys, encoding_remarks=encoding.remarks)


def _separator(sample: str) -> str:
    sample = sample[:50_000].replace("\0", " ")
    in_first_line = set(_SEPARATORS).intersection(sample.partition("\n")[0])
    if len(in_first_line) == 1 and _is_plain_table(sample, min(in_first_line)):
        return min(in_first_line)
    from clevercsv.consistency import ConsistencyDetector  # It is slow to import.
    from clevercsv.dialect import SimpleDialect

    # Only dialects that the reader below can follow compete, so an apostrophe is never a quote.
    dialects = [SimpleDialect(separator, '"', "") for separator in _SEPARATORS]
    scores = ConsistencyDetector(skip=False).compute_consistency_scores(sample, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _is_plain_table(sample: str, separator: str) -> bool:
    """Whether a text starts with a full row of headers, and all rows but its last are as wide."""
    try:
        rows = list(csv.reader(io.StringIO(sample, newline=""), delimiter=separator))[:-1]
    except csv.Error:
        return False
    if len(rows) < 2 or len(set(map(len, rows))) > 1:
        return False
    return len(rows[0]) > 1 and all(any(map(str.isalpha, header)) for header in rows[0])


def _batches(text: IO[str], separator: str, path: File) -> Iterator[Rows]:
    """The rows of delimited text, in batches.

    The first and last blocks hold the titles and footers, so they always go row by row.
    """
    # Where commas part the cells, numbers are written with a point.
    decimal = "." if separator == "," else None
    lines, size, ended = lines_of(text, path), 0, 0
    block = "".join(islice(lines, FIRST_LINES))
    # The first batch settles which columns there are. If its lines leave no doubt, it can be short.
    wanted = BLOCK_CHARACTERS // (64 if _is_plain_table(block, separator) else 1)
    while block:
        following = text.read(wanted) + next(lines, "")
        size += len(following)
        refuse_over(size, MAX_BYTES, path)  # A gzipped file's size is known only by unpacking it.
        if 0 < len(following) < wanted:
            whole = block + following
            cut = whole.rfind("\n", 0, -_LAST_CHARACTERS) + 1 if ended else 0
            block, following = (whole[:cut], whole[cut:]) if cut else (whole, "")
        if ended and following and (columns := _plain_columns(block, separator)):
            yield Rows([], np.arange(len(columns[0])) + ended + 1, decimal, columns)
            ended += len(columns[0])
        else:
            # A quoted cell may run on into the next block.
            block_lines, rest = (
                io.StringIO(block, newline="").readlines(),
                io.StringIO(following, newline=""),
            )
            source = chain(block_lines, rest, iter(_end_inside_a_quote, None))
            reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
            rows = Rows(*_rows(reader, len(block_lines), ended, path), decimal)
            is_ended = (following or block).endswith(("\n", "\r"))
            ended, following = ended + reader.line_num, rest.read()
            yield rows if following or is_ended else replace(rows, unended_line=rows.lines[-1])
        # Each block's distinct values are merged with the others', so a long log takes longer ones.
        block, wanted = following, min(max(size // 4, BLOCK_CHARACTERS), 4 * BLOCK_CHARACTERS)


def _plain_columns(block: str, separator: str) -> list[Any] | None:
    """A block's columns, read quickly by Arrow, or None unless every line is a whole row."""
    data = block.encode()
    first = next(csv.reader(block[:50_000].splitlines()[:1], delimiter=separator))
    names = [str(number) for number in range(len(first))]
    if not names or (b'"' in data and (b' "' in data or data.count(b'"') % 2)):
        return None
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(data),
            arrow_csv.ReadOptions(column_names=names, block_size=MAX_LINE),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=b'"' in data, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    has_breaks_in_cells = b'"' in data and len(table) != len(data.splitlines())
    return None if has_breaks_in_cells else list(table.columns)


class _OpenQuote(Exception):
    """The error for a stray quote, which opens a cell that was never meant to be quoted."""


def _end_inside_a_quote() -> NoReturn:
    raise _OpenQuote


def _rows(reader: Any, lines: int, ended: int, path: File) -> tuple[list[list[str]], Any]:
    """The rows that start within so many lines, and the numbers of those lines in the file."""
    rows: list[list[str]] = []
    starts = [1]
    try:
        for row in reader:
            if reader.line_num > starts[-1]:
                _refuse_swallowed_rows(row, (rows or [row])[-1], reader.dialect.delimiter)
            rows.append(row)
            starts.append(reader.line_num + 1)
            if reader.line_num >= lines:
                break
    except _OpenQuote:
        raise gradpath.GradpathError(
            f"{path}, line {ended + starts[-1]}: a quote opens here and is never closed. Remove "
            "it, or if the file was cut off there, export it again."
        ) from None
    except csv.Error as error:
        raise gradpath.GradpathError(
            f"{path}, line {ended + starts[-1]}: {error}. Look for a quote that is never closed."
        ) from None
    return rows, np.array(starts[:-1]) + ended


def _refuse_swallowed_rows(row: list[str], above: list[str], separator: str) -> None:
    """Raise `_OpenQuote` if a stray quote has made one cell of the rows below it."""
    for position, cell in enumerate(row):
        first, *below = cell.splitlines() or [""]
        separators = position + first.count(separator)
        # An answer in paragraphs has commas too, but leaves its row as wide as the others.
        is_answer = len(row) == len(above) != separators + 1
        if not is_answer and any(line.count(separator) == separators > 1 for line in below):
            raise _OpenQuote
