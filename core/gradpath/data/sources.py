"""What a source is given, and what it yields."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Location:
    """Where a source is to read: a table's `path` in the study, and the folder it is relative to.

    >>> location = Location("students.csv", Path("office"))
    >>> location.is_url, location.path.as_posix()
    (False, 'office/students.csv')
    """

    address: str
    folder: Path

    @property
    def is_url(self) -> bool:
        return "://" in self.address

    @property
    def path(self) -> Path:
        return self.folder / Path(self.address).expanduser()


@dataclass
class Chunk:
    """Some `rows` of a table, indexed by line number, as a source yields them.

    Cells may be text or already typed. The other arguments say how the rows were read.

    >>> import pandas as pd
    >>> chunk = Chunk(pd.DataFrame({"id": ["a", "b"]}, index=[3, 4]), set_aside={"title": [1]})
    """

    rows: pd.DataFrame
    set_aside: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Lines that hold no data, such as titles, by reason."""
    decimal: str | None = None
    """The decimal mark by which to read 1.234, when nothing else in the table settles it."""
    labels: Sequence[str] = ()
    """What the file says that each column is, such as a survey's question, in their order."""
    file_keys: Mapping[str, str] = field(default_factory=dict)
    """Keys that were guessed and are worth writing in the study, such as `encoding`."""
    remarks: Sequence[str] = ()
    """Sentences by which a person can check the reading. Each is shown after the table's path."""
    encoding_remarks: Sequence[str] = ()
    """Remarks on a guessed encoding. `init` and `check` show them, and `run` does not."""
