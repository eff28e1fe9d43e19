"""What graduates went on to, and for what pay."""

from typing import Any

import pandas as pd

import gradpath
from gradpath.helpers import is_no_answer
from gradpath_plugins.report.leavers import leavers, recent
from gradpath_plugins.rows import ALL, Rows

_MOST_VALUES = 10


class Jobs:
    """The analysis of pay, and of the commonest employers, jobs, industries, places and courses."""

    needs_model = False

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students, settings = run.students, run.study.settings
        least, table = settings.study.min_group, leavers(run)
        details = [
            column
            for column in map(students.columns.__getitem__, students.with_role("detail"))
            if column.kind == "category" and column.quote
        ]
        lately = recent(table, least)
        places = students.frame.index.get_indexer(lately.index)
        splits = {"cohort": table["cohort"], "group": lately["group"].sort_values()}
        commonest: Rows = []
        for column in details:
            values = students.detail(column.name).take(places).dropna().astype("str")
            values = values.map(lambda value, labels=column.values: labels.get(value, value))
            values = values[~values.isin([v for v in values.unique() if is_no_answer(v)])]
            if column.topic == "industry":
                splits["industry"] = values.sort_values()
            counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
            about = {"topic": column.topic, "column": column.label or column.name}
            commonest += [
                about | {"value": value, "count": int(count), "share": count / len(values)}
                for value, count in counts[counts >= least].head(_MOST_VALUES).items()
            ]
        pay: Rows = [
            {"by": by, "name": name} | _middle(amounts) | {"unit": settings.outcome.salary_unit}
            for by, split in splits.items()
            for name, amounts in table["pay"][split.index].groupby(split, sort=False)
            if amounts.count() >= least and (by, name) != ("group", ALL)
        ]
        if not pay and not commonest:
            raise gradpath.GradpathError(
                f"No pay or detail of an outcome is known for min_group ({least}) graduates. "
                "Set outcome.salary or outcome.details."
            )
        conclusions = [
            "Median full-time pay was {median:,.0f}, and the middle half had {low:,.0f} to "
            "{high:,.0f}.".format(**row)
            for row in [row for row in pay if row["by"] == "cohort"][-1:]
        ]
        return gradpath.Analysed("Jobs", conclusions, {"Pay": pay, "Commonest": commonest})


def _middle(pay: pd.Series) -> dict[str, Any]:
    low, median, high = map(float, pay.quantile([0.25, 0.5, 0.75]))
    return {"graduates": int(pay.count()), "median": median, "low": low, "high": high}


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"jobs": Jobs}
