"""What each kind of plugin is given, and what it must give back."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import pandas as pd

    from gradpath.findings import Finding
    from gradpath.relations import Graph
    from gradpath.store import StoredRun
    from gradpath.tables import Table
    from gradpath.templating import Templates
    from gradpath.trained import Run


@dataclass(frozen=True)
class Location:
    """A table's `path` as the study gives it, and the folder that it is relative to."""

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
    """Some rows of a table, indexed by line number. Cells may be text or already typed."""

    rows: pd.DataFrame
    set_aside: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """Lines that hold no data, such as titles, by reason."""
    decimal: str | None = None
    """How to read 1.234 when nothing else in the table settles it."""


class Source(Protocol):
    @staticmethod
    def accepts(location: Location) -> bool: ...

    def read(self, location: Location) -> Iterable[Chunk | pd.DataFrame]:
        """Yield the table in order. The rows of a bare DataFrame are numbered for you."""


@dataclass
class Features:
    """New input columns, indexed by student id. A student who is left out is unknown."""

    frame: pd.DataFrame
    labels: Mapping[str, str] = field(default_factory=dict)
    """How a letter names each column. One without a label is never quoted."""
    filled: pd.DataFrame | None = None
    """True where a value was filled in rather than recorded."""
    notices: Sequence[str] = ()


class FeatureMaker(Protocol):
    def features(self, table: Table, roster: pd.DataFrame) -> Features:
        """`roster` has each student's `cohort` and `group`, indexed by id."""


class Transformer(Protocol):
    def fit(self, X: pd.DataFrame, y: pd.Series) -> Any:
        """May also take `context`."""

    def transform(self, X: pd.DataFrame) -> pd.DataFrame: ...


class RelationBuilder(Protocol):
    def build(self, table: Table, roster: pd.DataFrame) -> Graph:
        """`roster` has each student's `cohort` and `group`, in the order of the graph's rows."""


class Classifier(Protocol):
    """May also have `artifacts()`, which returns JSON by name for commands and reports."""

    classes_: Any

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Any:
        """Both are indexed by student id. May also take `context`."""

    def predict_proba(self, X: pd.DataFrame) -> Any: ...


@dataclass
class Analysed:
    """An analysis's result as plain data. A report shows all of it, so hide small groups here."""

    title: str
    findings: list[str] = field(default_factory=list)
    """Whole sentences, the most important first."""
    tables: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """Rows by title, the main table first."""
    figures: list[dict[str, Any]] = field(default_factory=list)
    """Each has a `title` and a `kind`: "bars", "heat" or "svg"."""


class Analysis(Protocol):
    """One that sets `needs_model = False` may be given a `Dataset` in place of a `Run`."""

    def analyze(self, run: Any) -> Analysed:
        """Raise GradpathError where the study has nothing to analyse in this way."""


class Adviser(Protocol):
    def advise(self, run: Run) -> Iterable[Finding]:
        """Findings that break a promise are withheld afterwards, whoever made them."""


@dataclass(frozen=True)
class Document:
    """A file to write. `stem` may be any text, such as an id: it is made safe for you."""

    stem: str
    suffix: str
    content: bytes


class ReportGenerator(Protocol):
    def generate(self, run: StoredRun, templates: Templates) -> Iterable[Document]: ...
