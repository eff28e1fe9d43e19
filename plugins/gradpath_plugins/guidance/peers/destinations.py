"""Where some graduates went, in tables that give no small group away."""

from functools import partial

import pandas as pd

import gradpath
from gradpath.helpers import singles_out
from gradpath_plugins.disclosure.pay import middle_half
from gradpath_plugins.disclosure.small_groups import hidden_in_list, hidden_in_table
from gradpath_plugins.guidance.peers.artifacts import Peers
from gradpath_plugins.languages.header_labels import is_shorthand, words_of

_MOST_VALUES = 8
WHOLE = -1


def peer_tables(run: gradpath.Run, profile_of: pd.Series) -> dict[int, Peers]:
    """Tables of outcomes, details and pay for each profile, and for all of them under `WHOLE`."""
    students, least = run.students, run.study.settings.study.min_group
    members = {WHOLE: profile_of.index} | {
        int(n): profile_of.index[profile_of == n] for n in profile_of.unique()
    }
    tables: dict[int, Peers] = {
        number: {"graduates": len(ids), "details": [], "pay": middle_half(run, ids)}
        for number, ids in members.items()
    }
    for name in students.with_role("outcome", "detail"):
        column, values = students.columns[name], students.detail(name)[profile_of.index]
        is_fit = (
            column.kind == "category" and column.quote and (column.label or not is_shorthand(name))
        )
        if column.role == "detail" and not is_fit:
            continue
        is_outcome = column.role == "outcome"
        left_out = students.adverse if is_outcome else ()
        label_of = (
            run.quoting.outcome_label if is_outcome else partial(run.quoting.value_label, name)
        )
        shown = _shown_counts(values, profile_of, left_out, least, may_be_whole=not is_outcome)
        for number, (total, counts) in shown.items():
            rows = [
                [label_of(value), count] if count and label_of(value) else None
                for value, count in counts
            ]
            # Only the rows with nothing hidden above them can be called the most common.
            table: Peers = {
                "total": total,
                "rows": list(filter(None, rows)),
                "leading": [*rows, None].index(None),
            }
            if is_outcome:
                tables[number]["outcomes"] = table
            elif table["rows"]:
                sizes = [*values[members[number]].value_counts(), 0, 0]
                # A tie with the next value down would make "most common" untrue.
                table["leading"] = next(
                    (n for n in (2, 1) if n <= table["leading"] and sizes[n - 1] > sizes[n]), 0
                )
                last = table["rows"][-1][1]
                table["ends_in_a_tie"] = sizes.count(last) > [n for _, n in table["rows"]].count(
                    last
                )
                table |= {"label": column.label or words_of(name), "topic": column.topic}
                tables[number]["details"].append(table)
    return tables


def _shown_counts(
    values: pd.Series,
    profile_of: pd.Series,
    left_out: tuple[str, ...],
    least: int,
    may_be_whole: bool,
) -> dict[int, tuple[int, list[tuple[str, int]]]]:
    """Each profile's total, and its values from the commonest down, with 0 for a hidden count."""
    known = values.dropna().astype("str")
    if known.empty:
        return {}
    common = known.value_counts().index.difference(list(left_out), sort=False)[:_MOST_VALUES]
    profiles = profile_of[known.index]
    sizes = known.groupby([profiles, known.where(known.isin(common), "")]).size()
    table = sizes.unstack(fill_value=0)  # `crosstab` takes three times as long.
    shown = table.mask(hidden_in_table(table, least, never_shown=[""]), 0)
    shown.loc[WHOLE] = table.sum().mask(hidden_in_list(table.sum(), least), 0)
    results = {}
    for number, counts in shown.to_dict("index").items():
        profile_values = known if number == WHOLE else known[profiles == number]
        ranked = [
            (v, counts.get(v, 0))
            for v in profile_values[~profile_values.isin(left_out)]
            .value_counts()
            .index[:_MOST_VALUES]
        ]
        rows, left = [], len(profile_values)
        for value, count in ranked:
            # What the rows leave over is a count too: never a few, and of outcomes never none.
            is_last = may_be_whole and count == left
            is_shown = count and not singles_out(count, len(profile_values) if is_last else left)
            rows.append((value, count if is_shown else 0))
            left -= rows[-1][1]
        results[int(str(number))] = len(profile_values), rows
    return results
