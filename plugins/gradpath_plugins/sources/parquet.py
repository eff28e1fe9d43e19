"""The Parquet source: one file, or a folder of parts as Spark and pandas write them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa

import gradpath
from gradpath_plugins.sources.file_limits import existing_file

_SUFFIXES = (".parquet", ".pq")
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


class ParquetSource:
    """The source that reads a Parquet file, or a folder of Parquet parts."""

    @staticmethod
    def accepts(location: gradpath.Location) -> bool:
        path = location.path
        return not location.is_url and (
            path.suffix.lower() in _SUFFIXES or (path.is_dir() and bool(_parts(path)))
        )

    def read(self, location: gradpath.Location) -> Iterator[pd.DataFrame]:
        if location.path.is_dir():
            return _read_folder(location.path)
        return _read_file(existing_file(location))


def _parts(folder: Path) -> list[Path]:
    """The parts within a folder in their order, without a writer's own files such as _SUCCESS."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.suffix in _SUFFIXES)
    parts = [
        part
        for part in found
        if (folder / part).is_file() and not any(name[0] in "._" for name in part.parts)
    ]
    return sorted(parts, key=lambda part: re.sub(r"\d+", lambda n: n[0].zfill(20), str(part)))


def _read_folder(folder: Path) -> Iterator[pd.DataFrame]:
    if (folder / "_delta_log").exists():
        raise gradpath.GradpathError(
            f"{folder} is a Delta table, whose parts hold deleted rows too. Export it as Parquet."
        )
    parts, columns = _parts(folder), None
    for part in parts:
        # A folder named cohort=2024 stands for a column that its parts leave out.
        pairs = (map(unquote, name.split("=", 1)) for name in part.parent.parts if "=" in name)
        partitions = {key: "" if value == _NO_PARTITION else value for key, value in pairs}
        for frame in _read_file(existing_file(gradpath.Location(str(part), folder))):
            for key in (key for key in partitions if key not in frame):
                frame[key] = partitions[key]
            columns = columns or set(frame.columns)
            if differing := columns ^ set(frame.columns):
                raise gradpath.GradpathError(
                    f"{folder}: only some of its parts have the column {min(differing)!r}, as "
                    f"{part} shows. Keep one table in the folder, or name one file."
                )
            yield frame


def _read_file(path: Path) -> Iterator[pd.DataFrame]:
    import pyarrow.parquet as pq  # Every reading asks this source, and few have such a file.

    try:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches():
                frame = pd.concat(map(_series, batch.columns), axis=1, keys=batch.schema.names)
                # pandas stores an unnamed index as a column of this name.
                yield frame.loc[:, ~frame.columns.str.startswith("__index_level_")]
    except (pa.ArrowException, OSError) as error:
        raise gradpath.GradpathError(
            f"{path} cannot be read as Parquet: {error} Export it again."
        ) from None


def _series(column: Any) -> pd.Series:
    if pa.types.is_float32(column.type):  # By way of text, 67.3 does not become 67.30000305.
        column = column.cast(pa.string()).cast(pa.float64())
    return pd.Series(column.to_pandas(integer_object_nulls=True))


@gradpath.hookimpl
def gradpath_sources() -> dict[str, Any]:
    return {"parquet": ParquetSource}
