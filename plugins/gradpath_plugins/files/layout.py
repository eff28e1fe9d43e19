"""Finding the table among a file's lines: titles, header, totals, empty rows and footers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

import gradpath

_HEADER_WITHIN = 100
_TOTAL = r"(?i)\s*((grand |sub-?)?totals?|合计|总计|小计)\s*[:：]?\s*"
_SUMMARY = re.compile(r"(?i)(sum|summe|average|mean|count|平均值?)\s*[:：]?")
_REMARK = re.compile(r"(?i)\W|(total|source|note|generated|exported|printed|page|end)s?\b|注|制表")


@dataclass
class Rows:
    """A batch of a file's rows as text, each with the line that it starts on."""

    cells: list[list[str]]
    lines: list[int]
    decimal: str | None = None


def find_table(
    batches: Iterator[Rows], name: str, header_row: int | None
) -> Iterator[gradpath.Chunk]:
    batch = next(batches, None)
    if batch is None or not any(map(_filled, batch.cells)):
        return
    at = _header_position(batch, name, header_row)
    header = [gradpath.one_line(cell) for cell in batch.cells[at]]
    set_aside: dict[str, list[int]] = {}
    for row, line in zip(batch.cells[:at], batch.lines, strict=False):
        set_aside.setdefault("title row" if _filled(row) else "empty row", []).append(line)
    del batch.cells[: at + 1], batch.lines[: at + 1]
    # A column with no header is kept only if it holds something.
    used = [
        i
        for i, title in enumerate(header)
        if title or any("".join(r[i : i + 1]).strip() for r in batch.cells)
    ]
    for following in chain(batches, [None]):
        if following is not None and len(following.cells) < _HEADER_WITHIN:
            batch.cells += following.cells  # So that a footer is never split between batches.
            batch.lines += following.lines
            continue
        if following is None:
            _cut_footer(batch, len(used), set_aside)
        yield _chunk(batch, header, used, name, set_aside)
        batch, set_aside = following or batch, {}


def _filled(row: list[str]) -> list[str]:
    return [text for cell in row if (text := cell.strip(" \t\xa0\u3000\ufeff\x1a"))]


def _header_position(batch: Rows, name: str, header_row: int | None) -> int:
    if header_row is not None:
        if header_row not in batch.lines or not _filled(batch.cells[batch.lines.index(header_row)]):
            raise gradpath.GradpathError(f"{name}: line {header_row} is empty. Check header_row.")
        return batch.lines.index(header_row)
    rows = [_filled(row) for row in batch.cells[:_HEADER_WITHIN]]
    widths = sorted(map(len, filter(None, rows)), reverse=True) or [0]
    width = widths[len(widths) // 10]  # One stray long row does not set the width.
    least = max(width - max(1, width // 5), min(width, 2))
    wide = [i for i, row in enumerate(rows) if row and len(row) >= least]
    if not wide:
        raise gradpath.GradpathError(f"{name}: no header was found. Set header_row.")
    for position in wide:
        row, below = rows[position], rows[position + 1 : position + 2]
        is_caption = row[0].endswith((":", "：")) or row[0].startswith(("# ", "sep="))
        # "Exported, 2021-09-01" over an empty line or a wider row is a title.
        has_figure = any(re.search(r"\d", cell) for cell in row)
        stands_apart = bool(below) and (not below[0] or len(below[0]) > len(row))
        if not is_caption and not (stands_apart and has_figure and len(row) <= 2):
            return position
    return wide[0]


def _cut_footer(batch: Rows, width: int, set_aside: dict[str, list[int]]) -> None:
    start = len(batch.cells)
    for position in range(start - 1, max(start - _HEADER_WITHIN, 0), -1):
        row = _filled(batch.cells[position])
        if row and not _is_footer(row, batch.cells[position], batch.cells[0], width):
            break
        start = position
    for row, line in zip(batch.cells[start:], batch.lines[start:], strict=True):
        set_aside.setdefault("footer" if _filled(row) else "empty row", []).append(line)
    del batch.cells[start:], batch.lines[start:]


def _is_footer(row: list[str], cells: list[str], first_row: list[str], width: int) -> bool:
    if _SUMMARY.fullmatch(row[0]) or re.fullmatch(_TOTAL, row[0]):
        return True
    if len(row) > max(1, width // 2) or row[0] not in cells[0]:
        return False
    # A student with an id and little else is no footer: a remark is wordier than its column.
    wordier = len(row[0].split()) > len("".join(first_row[:1]).split()) + (len(row) > 1)
    return (
        wordier or row[0].endswith((":", "：")) or bool(_REMARK.match(row[0]) and len(row) < width)
    )


def _chunk(
    batch: Rows, header: list[str], used: list[int], name: str, set_aside: dict[str, list[int]]
) -> gradpath.Chunk:
    width = len(header)
    unused = [i for i in range(width) if i not in used]
    for position in [i for i, row in enumerate(batch.cells) if len(row) != width or unused]:
        row = batch.cells[position]
        if _filled(row[width:] + [row[i] for i in unused if i < len(row)]):
            raise gradpath.GradpathError(
                f"{name}, line {batch.lines[position]}: this row has more cells than the header. "
                "Quote a value that holds the separator, or set separator or header_row."
            )
        batch.cells[position] = row[:width] + [""] * (width - len(row))
    flat = pa.array(batch.cells, pa.list_(pa.large_string())).flatten()
    columns = [flat[i::width] for i in used]
    names = [header[i] or f"column {i + 1}" for i in used]
    frame = pd.concat([pd.Series(column, dtype="str") for column in columns], axis=1, keys=names)
    frame.index = pd.Index(batch.lines, dtype=np.int64)
    blank = np.logical_and.reduce(
        [np.asarray(pc.equal(pc.utf8_trim_whitespace(c), "")) for c in columns]
    )
    repeated = (frame.iloc[:, 0].str.strip(" \ufeff") == names[0]) & (
        frame.iloc[:, -1].str.strip() == names[-1]
    )
    reasons = {
        "empty row": blank,
        "repeated header": repeated.to_numpy(),
        "total row": frame.iloc[:, 0].str.fullmatch(_TOTAL).to_numpy(),
    }
    dropped = np.zeros(len(frame), bool)
    for reason, rows in reasons.items():
        set_aside.setdefault(reason, []).extend(frame.index[rows & ~dropped])
        dropped |= rows
    return gradpath.Chunk(frame[~dropped], set_aside, batch.decimal)
