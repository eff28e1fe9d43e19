"""The rates that an office publishes each year, by cohort, level, school and group."""

from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.report.leavers import PLACE, UNSETTLED, counts_by, divisions, leavers, recent
from gradpath_plugins.report.rates.categories import NOT_KNOWN, categorise
from gradpath_plugins.report.rates.figures import Tally, add_changes, compare_classes
from gradpath_plugins.report.rates.sizes import class_sizes
from gradpath_plugins.report.rates.weighting import response_weights
from gradpath_plugins.report.standards.choosing import UNKNOWN, chosen_name, standard_named
from gradpath_plugins.rows import ALL, Rows

_MOSTLY_IN_ONE_SCHOOL = 0.8
_ONLY_BY_PART = ("level", "school", "low_pay", "high_pay", "mean_pay", "paid")
_ONLY_BY_CLASS = ("weighted_rate", "is_complete", "before", "is_comparable")
_WITHOUT_KINDS = {
    "not adverse": "The outcomes have no kinds, so the outcome rate is the share of known outcomes "
    "that are not adverse.",
    "none": "There is no outcome rate, since no outcome has a kind or is adverse. Set "
    "outcome.kinds or outcome.adverse.",
}
_WITHHELD = {
    "kinds": "Their outcome rate lies between {rate_from:.1%} and {rate_to:.1%}, since the kinds "
    "of {unsettled:,} answers are not known. `gradpath outcomes` lists them.",
    "placed": "There is no outcome rate, since the files may list only those who were placed. If "
    "they list others too, say so with `gradpath files set FILE --covers class|respondents`.",
    "class": "There is no outcome rate, since it is a share of the whole class, and the files may "
    "list only a part. If they list it all, say so with `gradpath files set FILE --covers class`, "
    "or else give its size with `gradpath study set outcome.class_sizes.YEAR SIZE`.",
}


class Rates:
    """The analysis of knowledge and outcome rates, by the installed `standard` of that name."""

    needs_model = False

    def __init__(self, standard: str | None = None, plugins: Any = None) -> None:
        self.plugins: gradpath.Plugins = plugins or gradpath.Plugins()
        self.name = chosen_name(self.plugins, standard)
        self.standard = standard_named(self.plugins, self.name)

    def analyze(self, run: gradpath.Run | gradpath.Dataset) -> gradpath.Analysed:
        students, least = run.students, run.study.settings.study.min_group
        counting, table = self.standard.counting(students), leavers(run)
        name = self.name if counting.basis == "kinds" else counting.basis
        answered = table["outcome"].notna() | table["unsettled"]
        if answered.sum() < least:
            raise gradpath.GradpathError(
                f"Fewer than min_group ({least}) graduates have an outcome."
            )
        tally = Tally(table, counting, name, least, class_sizes(run, table))
        classes = tally.rows(["cohort"])
        compare_classes(classes, least)
        add_changes(classes, classes)
        sizes = answered.groupby(table["group"]).sum().drop(ALL, errors="ignore")
        groups = sorted(tally.rows(["cohort", "group"]), key=lambda row: row["group"])
        groups = [row for row in groups if sizes.get(row["group"], 0) >= least]
        add_changes(groups, classes)
        _add_weighted_rates([*classes, *groups], students, table, counting)
        table["category"], categories = categorise(students, table, self.standard, least)
        parts, counts = _parts(tally, classes)
        rows = [
            {"group": row["group"]}
            | {key: row.get(key) for key in classes[0] if key not in _ONLY_BY_PART}
            for row in [*classes, *groups]
        ]
        tables = {
            "Rates": rows,
            "Destinations": _destinations(table, least),
            "What the rate counts": _outcomes(students, table, counting, name),
            "By level, school and group": parts,
            "Counts by category": counts,
            "Categories": categories,
        }
        return gradpath.Analysed("Rates", [*_conclusions(rows), self._definition(counting)], tables)

    def _definition(self, counting: gradpath.Counting) -> str:
        """The sentence that says what the rate is, or why there is none."""
        if counting.basis != "kinds":
            return _WITHOUT_KINDS[counting.basis]
        if self.name == UNKNOWN:
            names = "` or `".join(sorted(self.plugins.names("standard"))) or "NAME"
            return (
                "There is no outcome rate until its standard is chosen, with `gradpath study set "
                f"standard {names}`."
            )
        return self.standard.for_analysts or self.standard.description


def _add_weighted_rates(
    rows: Rows, students: gradpath.Students, table: pd.DataFrame, counting: gradpath.Counting
) -> None:
    """Add the rate with each answer standing for those like it, to the rows that list everyone."""
    whole = table[table["whole_class"]]
    did_well = counting.did_well(whole["outcome"])
    answered = whole["outcome"].notna() | whole["unsettled"]
    inputs = students.inputs.loc[whole.index]
    weights = response_weights(inputs, whole[["cohort", "group"]], answered, did_well)
    if weights is None:
        return
    counted = whole.assign(weight=weights).loc[did_well.index]
    weighted = pd.DataFrame({"landed": counted["weight"] * did_well, "all": counted["weight"]})
    rates: dict[Any, float] = {}
    for groups in (pd.Series(ALL, counted.index), counted["group"]):
        sums = weighted.groupby([counted["cohort"], groups]).sum()
        rates |= (sums["landed"] / sums["all"]).to_dict()
    for row in (row for row in rows if row["lowest"] != row["highest"]):
        row["weighted_rate"] = rates.get((row["cohort"], row["group"]))


def _parts(tally: Tally, classes: Rows) -> tuple[Rows, Rows]:
    """The figures of each class and of each large enough part of it, and their categories."""
    table, counts = tally.table, []
    parts: Rows = []
    ways = list(divisions(table))
    # Where a programme is taught in several schools, it is also of interest as a whole.
    if {"school", "group"} <= set(ways[-1][1]):
        in_main = table.groupby(["group", "school"]).size().groupby("group").max().sum()
        if in_main < _MOSTLY_IN_ONE_SCHOOL * len(table):
            ways.append(("group", [key for key in ways[-1][1] if key != "school"]))
    for by, keys in ways:
        rows = classes
        if by != "cohort":
            rows = [row for row in tally.rows(keys) if row["known"] >= tally.least]
            # A class of which no level or school is known would have the same row twice.
            done = {tuple(row[key] for key in PLACE) for row in parts}
            rows = [row for row in rows if tuple(row[key] for key in PLACE) not in done]
            add_changes(rows, classes)
        found = counts_by(table, keys, "category")
        for row in rows:
            about = {"by": by} | {key: row[key] for key in PLACE}
            parts.append(about | {key: row[key] for key in row if key not in _ONLY_BY_CLASS})
            mix = found.get(tuple(row[key] for key in keys), {})
            if tally.counting.counts_unknown and row["graduates"]:
                mix = mix | {NOT_KNOWN: row["graduates"] - row["known"]}
            counts += [about | {"category": name, "count": n} for name, n in mix.items() if n]
    return parts, counts


def _destinations(table: pd.DataFrame, least: int) -> Rows:
    """Each cohort's outcomes, and each group's over the recent cohorts."""
    known = table.assign(outcome=table["outcome"].mask(table["unsettled"], UNSETTLED))
    known = known.dropna(subset="outcome")
    lately = recent(known, least).sort_values("group")
    return [
        {"by": by, "name": name, "outcome": outcome, "count": int(count), "known": len(members)}
        for by, people in {"cohort": known, "group": lately}.items()
        for name, members in people.groupby(by, sort=False)
        if len(members) >= least and (by, name) != ("group", ALL)
        for outcome, count in members["outcome"].value_counts().items()
    ]


def _outcomes(
    students: gradpath.Students, table: pd.DataFrame, counting: gradpath.Counting, standard: str
) -> Rows:
    """A row for each outcome, which says how the rate counts it."""
    names = [*table["outcome"].value_counts().index, *[UNSETTLED] * bool(len(students.unsettled))]
    return [
        {
            "outcome": name,
            "label": students.outcome_labels.get(name),
            "kind": students.outcome_kinds.get(name),
            "adverse": name in students.adverse,
            "landed": name in counting.landed,
            "counted": name in counting.counted,
            "standard": standard,
        }
        for name in names
    ]


def _conclusions(rows: Rows) -> list[str]:
    classes = [row for row in rows if row["group"] == ALL]
    latest = ([row for row in classes if row["is_complete"]] or classes)[-1]
    whose = "" if latest["cohort"] == ALL else " of {cohort}"
    among = " of the {graduates:,}" * (latest["graduates"] is not None)
    sentences = [f"The outcome is known for {{known:,}}{among} graduates{whose}."]
    if latest["withheld"] in ("placed", "class") or latest["rate_to"] is not None:
        sentences.append(_WITHHELD[latest["withheld"]])
    if latest["outcome_rate"] is not None:
        sentences.append("Their outcome rate is {outcome_rate:.1%}.")
    if latest["change"] is not None:
        verdict = "is more than chance" if latest["beyond_chance"] else "could be chance"
        sentences.append(f"The change of {100 * latest['change']:+.1f} points {verdict}.")
    if latest["weighted_rate"] is not None:
        sentences.append(
            "Had everyone answered, it would lie between {lowest:.1%} and {highest:.1%}. "
            "Weighted by who tends to answer, it is {weighted_rate:.1%}."
        )
    return [sentence.format(**latest) for sentence in sentences]


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"rates": Rates}
