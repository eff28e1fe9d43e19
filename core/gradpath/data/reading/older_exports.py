"""Reading a list of students over an older export of it, which adds what the newer lacks."""

from dataclasses import dataclass, replace

import pandas as pd

from gradpath.data.reading.cells import Cells, is_among
from gradpath.data.reading.ids import clean_ids
from gradpath.data.reading.sheets import Sheet, stacked
from gradpath.data.study import FileSpec, StudentsSpec
from gradpath.errors import GradpathError
from gradpath.text import find_spelling, id_key, plain_words

_FACTS = ["name", "email", "cohort"]


@dataclass(frozen=True)
class Exports:
    """The exports of one table, whose `spec` says which columns tell its people apart."""

    spec: FileSpec
    outcome: str = ""

    def over_older(self, sheet: Sheet, older: Sheet, is_current: bool) -> Sheet:
        """A table with the people, and the whole columns, that only an older export has.

        Unless the older `is_current`, its people are no longer students.
        """
        new, old = self._people(sheet), self._people(older)
        rows = _rows_of(new, old)
        for name in [name for name in older.columns if not find_spelling(name, sheet.columns)]:
            cells = rows.map(older.columns[name].text()).fillna("")
            sheet.columns[name] = Cells.of_text(cells.astype("str"))
        is_replaced = is_among(old["id"], new["id"]) | old.index.isin(rows)
        if not is_current:
            # Whoever is missing from a class that is still listed withdrew, and is no graduate.
            shares = self._people(sheet)["cohort"].value_counts() / old["cohort"].value_counts()
            is_listed = (old["cohort"] != "") & (old["cohort"].map(shares) > 0.5)
            is_replaced |= is_listed & (old["outcome"] == "")
        older.set_aside(is_replaced.to_numpy(), "replaced by a newer export")
        former = set() if is_current else set(old["id"][~is_replaced])
        return replace(stacked([sheet, older]), former=sheet.former | former)

    def _people(self, sheet: Sheet) -> pd.DataFrame:
        """What each row says of its person. A fact that the file lacks is empty."""
        spec, empty = self.spec, pd.Series("", range(len(sheet.lines)), dtype="str")
        if not spec.id:
            raise GradpathError(f"{sheet.where}: older_files needs an id. Set that too.")
        id_column = sheet.name_of(spec.id, f"{sheet.where}.id")
        clean_ids(sheet, id_column)

        def words(*headers: str | None) -> pd.Series:
            found = filter(None, (find_spelling(h or "", sheet.columns) for h in headers))
            texts: pd.Series = sum((sheet.columns[h].text() + " " for h in found), empty)
            return texts.map(lambda text: " ".join(sorted(plain_words(text).split())))

        roles = spec if isinstance(spec, StudentsSpec) else StudentsSpec(path="")
        return pd.DataFrame(
            {
                "id": sheet.columns[id_column].text().map(id_key),
                "name": words(*roles.name),
                "email": words(roles.email),
                "cohort": words(roles.cohort),
                "outcome": words(self.outcome),
            }
        )


def _rows_of(new: pd.DataFrame, old: pd.DataFrame) -> pd.Series:
    """For each person, their row in the older export: by id, or else by address and name."""
    old = old.assign(row=old.index)
    by_id = new[["id"]].merge(old.drop_duplicates("id", keep="last"), how="left")
    differing = (new[_FACTS] != by_id[_FACTS]) & (new[_FACTS] != "") & (by_id[_FACTS] != "")
    addressed = old[old["email"] != ""].drop_duplicates(_FACTS, keep="last")
    by_address = new[_FACTS].merge(addressed, how="left")
    # An id with two other facts changed has gone to somebody else.
    return by_id["row"].where(differing.sum(axis=1) < 2).fillna(by_address["row"])
