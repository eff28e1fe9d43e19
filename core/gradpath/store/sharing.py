"""Storing once what students and runs have in common, and deleting it when the last has gone.

A shared row is never changed, and belongs to all who refer to it.
"""

import json
import zlib
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any

from sqlite_utils import Database

_SWEEP = [
    "DELETE FROM shared_letters WHERE id NOT IN (SELECT letter FROM stored_letters)",
    """DELETE FROM shared_findings WHERE id NOT IN (SELECT j.value FROM shared_texts t,
        json_each(t.text) j WHERE t.id IN (SELECT findings FROM stored_letters))""",
    """WITH cut AS (SELECT content FROM stored_artifacts UNION SELECT content FROM stored_receipts),
    lists AS (SELECT text AS list FROM shared_texts WHERE id IN cut
        UNION ALL SELECT parts FROM shared_letters
        UNION ALL SELECT text FROM shared_letters
        UNION ALL SELECT j.value FROM shared_texts t, json_each(t.text) j
            WHERE t.id IN (SELECT notes FROM stored_notes))
    DELETE FROM shared_texts WHERE id NOT IN (SELECT value FROM lists, json_each(list)
        UNION ALL SELECT content FROM cut
        UNION ALL SELECT notes FROM stored_notes
        UNION ALL SELECT findings FROM stored_letters
        UNION ALL SELECT probabilities FROM stored_forecasts
        UNION ALL SELECT "values" FROM shared_findings
        UNION ALL SELECT evidence FROM shared_findings
        UNION ALL SELECT text FROM shared_findings
        UNION ALL SELECT reason FROM shared_findings WHERE reason NOTNULL
        UNION ALL SELECT opening FROM shared_findings WHERE opening NOTNULL)""",
]


def share_rows(db: Database, table: str, rows: Iterable[tuple[Any, ...]]) -> dict[Any, int]:
    """The id of each of these rows in a shared table, to which the new ones are added."""
    return _share(db, table, {row: zlib.crc32(repr(row).encode()) for row in rows})


def share_texts(db: Database, texts: Iterable[str]) -> dict[str, int]:
    """The id of each of these texts in `shared_texts`, to which the new ones are added."""
    hashes = {(text,): zlib.crc32(text.encode()) for text in dict.fromkeys(texts)}
    return {text: id for (text,), id in _share(db, "shared_texts", hashes).items()}


def share_pieces(db: Database, texts: Iterable[str], between: str) -> dict[str, str]:
    """For each of these texts, the JSON list of the ids of its pieces, which are shared."""
    cut = {text: text.split(between) for text in dict.fromkeys(texts)}
    ids = {piece: str(id) for piece, id in share_texts(db, chain(*cut.values())).items()}
    return {text: as_list(map(ids.__getitem__, pieces)) for text, pieces in cut.items()}


def as_list(ids: Iterable[str]) -> str:
    return f"[{','.join(ids)}]"


def forget_receipts(db: Database) -> None:
    """Delete every study's receipts, so that nothing learnt from someone erased is used again."""
    db.execute("DELETE FROM stored_receipts")
    db.execute("INSERT OR IGNORE INTO sweep_due VALUES (1)")


def sweep(db: Database) -> None:
    """Delete the shared rows that nothing uses, if a run or one of its students has been deleted.

    Every transaction ends with this, so nobody's words outlast their rows.
    """
    if db.execute("DELETE FROM sweep_due").rowcount:
        for statement in _SWEEP:
            db.execute(statement)


def _share(db: Database, table: str, hashes: dict[Any, int]) -> dict[Any, int]:
    """A hash only narrows the search. Two rows are one if all of their cells are equal."""
    sql = f"SELECT * FROM {table} WHERE hash IN (SELECT value FROM json_each(?))"
    ids = {row[2:]: row[0] for row in db.execute(sql, [json.dumps([*hashes.values()])])}
    (last,) = db.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()
    new = {row: id for id, row in enumerate((row for row in hashes if row not in ids), last + 1)}
    insert_rows(db, table, [(id, hashes[row], *row) for row, id in new.items()])
    return ids | new


def insert_rows(db: Database, table: str, rows: Collection[tuple[Any, ...]]) -> None:
    """Insert rows that have a cell for each of a table's columns."""
    if marks := ", ".join("?" * len(next(iter(rows), ()))):
        db.conn.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
