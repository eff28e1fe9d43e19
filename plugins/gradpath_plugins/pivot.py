"""A long table of marks as one column for each course."""

from typing import Any, Literal

import pandas as pd
from pydantic import PositiveInt

import gradpath

Retakes = Literal["highest", "lowest", "mean", "first", "last"]
MAX_COLUMNS = 1_000


class Pivot:
    def __init__(
        self,
        by: str,
        value: str,
        retakes: Retakes = "highest",
        order: str | None = None,
        min_students: PositiveInt = 10,
    ) -> None:
        self.by, self.value, self.retakes = by, value, retakes
        self.order, self.min_students = order, min_students

    def features(self, table: gradpath.Table, roster: pd.DataFrame) -> gradpath.Features:
        marks, notices = one_mark_each(table, self.by, self.value, self.retakes, self.order)
        takers = marks["item"].value_counts()
        if rare := int(takers.between(1, self.min_students - 1).sum()):
            notices.append(
                f"columns left out for having under {self.min_students} students: {rare:,}."
            )
        items = takers.index[takers >= self.min_students]
        if len(items) > MAX_COLUMNS:
            raise gradpath.GradpathError(
                f"{table.place}: {self.by!r} would make {len(items):,} columns, and the limit is "
                f"{MAX_COLUMNS:,}. Narrow it with `where`, or raise min_students."
            )
        columns = {
            gradpath.cell_text(item): rows["mark"].set_axis(roster.index[rows["student"]])
            for item, rows in marks[marks["item"].isin(items)].groupby("item")
        }
        noun = table.labels.get(str(table.column(self.value).name))
        noun = noun or (gradpath.fold(self.value) if self.value.isalpha() else "")
        labels = {
            name: f"{name} {noun}".strip() for name in columns if not gradpath.is_bare_code(name)
        }
        return gradpath.Features(pd.DataFrame(columns), labels, notices=notices)


def one_mark_each(
    table: gradpath.Table, by: str, value: str, retakes: Retakes, order: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """Rows of `student` (a place in the roster), `item` and `mark`, by line; and notices."""
    marks = pd.DataFrame(
        {"student": table.ids.cat.codes, "item": table.column(by), "mark": table.column(value)}
    ).dropna()
    is_number = pd.api.types.is_numeric_dtype(marks["mark"])
    repeats = int(marks.duplicated(["student", "item"]).sum())
    if not repeats:
        return marks, []
    if retakes == "mean" and is_number:
        marks["mark"] = marks.groupby(["student", "item"])["mark"].transform("mean")
    elif retakes in ("first", "last"):
        if order is not None:
            marks = marks.loc[table.column(order)[marks.index].sort_values(kind="stable").index]
    elif retakes != "mean" and (is_number or marks["mark"].astype("category").cat.ordered):
        marks = marks.sort_values("mark", kind="stable")
    else:
        raise gradpath.GradpathError(
            f"{table.place}: there are retakes, and {value!r} has no {retakes} value. Give that "
            'column an `order`, or set retakes = "last".'
        )
    keep: Literal["first", "last"] = "first" if retakes in ("first", "lowest") else "last"
    notice = f"retakes, of which the {retakes} counts: {repeats:,}."
    return marks.drop_duplicates(["student", "item"], keep=keep).sort_index(), [notice]


@gradpath.hookimpl
def gradpath_preparers() -> dict[str, Any]:
    return {"pivot": Pivot}
