"""What O*NET says of an occupation: what the work is, and which others are close to it."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

import gradpath
from gradpath_plugins.occupations.catalogues import read_catalogue

_CODE = "O*NET-SOC Code"
# The codes of managers and supervisors. They need years at work, and not only a degree.
_NEEDS_EXPERIENCE = re.compile(r"11-|(3[1-9]|[45]\d)-10")
_CLOSE = "Primary-Short"


class Onet:
    """A folder of O*NET's files, as Excel or text. `where` begins any error's message."""

    def __init__(self, folder: Path, where: str) -> None:
        self.folder, self.where = folder, where
        occupations = self._table("Occupation Data", "Title", "Description")
        self._codes = dict(zip(occupations["Title"], occupations.index, strict=True))
        self._occupations = occupations.join(self._table("Job Zones", "Job Zone"))
        related = self._table("Related Occupations", "Related Title", "Relatedness Tier")
        self._related = related["Related Title"][related["Relatedness Tier"] == _CLOSE]

    def sure_occupations(self, titles: Sequence[str]) -> dict[str, str]:
        """The occupation of each job title that surely has one."""
        from gradpath_plugins.occupations.matching import propose_occupations  # Slow to import.

        proposed = propose_occupations(titles, read_catalogue([self.folder])) if titles else {}
        return {title: occupation for title, (occupation, sure) in proposed.items() if sure}

    def description(self, occupation: str) -> str:
        """One sentence on what people in an occupation do."""
        duties = re.split(r"(?<=[a-z)]\.) ", self._row(occupation)["Description"])[0]
        return f"{occupation.capitalize()} {duties[0].lower()}{duties[1:]}"

    def related(self, occupation: str, job_zone: int) -> list[str]:
        """The closest occupations, in order, in this job zone or the one below it."""
        return [
            other
            for other in self._related[self._related.index == self._codes[occupation]]
            if other in self._codes
            and self._row(other)["Job Zone"] in (str(job_zone), str(job_zone - 1))
            and not _NEEDS_EXPERIENCE.match(self._codes[other])
        ]

    def _row(self, occupation: str) -> pd.Series:
        return pd.Series(self._occupations.loc[self._codes[occupation]])

    def _table(self, name: str, *columns: str) -> pd.DataFrame:
        path = next(iter(sorted(self.folder.glob(f"{name}.*"))), None)
        table = gradpath.read_table(path, text=True) if path else pd.DataFrame()
        if not {_CODE, *columns} <= {*table.columns}:
            raise gradpath.GradpathError(
                f"{self.where}: {self.folder} lacks O*NET's file {name!r}. Download the database "
                "from onetcenter.org, as Excel or text, and name the unzipped folder."
            )
        return table.set_index(_CODE)[list(columns)]
