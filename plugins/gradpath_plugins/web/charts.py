"""The counts that a student is shown. They add up, and point at no small group."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from gradpath.helpers import singles_out
from gradpath_plugins.guidance.paths.artifacts import Pool
from gradpath_plugins.guidance.peers.artifacts import Peers

Chart = dict[str, Any]
"""A chart's data: `rows` of a label and a count, the `rest`, and the `total` that they make."""
_MOST_ROWS = 8
_CODE = re.compile(r"[A-Za-z]?[\d\W_]*")


def chart(
    counts: Iterable[Sequence[Any]], total: int, least: int, may_be_whole: bool = False
) -> Chart:
    """A chart of the largest counts, with the others pooled as the `rest`.

    Equal counts are shown or pooled together, and no row is under `least`. Rows are pooled until
    the rest is not either. With `may_be_whole`, there need be no rest.
    """
    listed = sorted(((label, n) for label, n in counts if n >= least), key=lambda row: -row[1])
    floor = listed[_MOST_ROWS][1] if len(listed) > _MOST_ROWS else 0
    rows = [(label, n) for label, n in listed if n > floor and not singles_out(n, total)]
    if may_be_whole and sum(n for _, n in rows) == total:
        return {"rows": rows, "rest": 0, "total": total}
    while rows and ((rest := total - sum(n for _, n in rows)) < least or singles_out(rest, total)):
        rows = _without_smallest(rows)
    return {"rows": rows, "rest": total - sum(n for _, n in rows), "total": total}


def paths_chart(pool: Pool, least: int) -> Chart:
    """A chart of the jobs of a programme's own graduates, or else of their outcomes.

    One graduate may have both, so together they would not add up.
    """
    paths = [path for path in pool["paths"].values() if path.get("source", "own") == "own"]
    jobs = [path for path in paths if not path["outcome"]]
    counts = ((path["title"], path["graduates"]) for path in jobs or paths)
    drawn = chart(counts, pool["graduates"], least)
    if not jobs and any(count < drawn["rest"] for _, count in drawn["rows"]):
        drawn["rows"] = []  # Work with nothing known of it is no path, and may be the commonest.
    return drawn | {"is_of_work": bool(jobs)}


def peers_charts(group: Peers, least: int) -> Peers:
    """A group's tables of outcomes and details, each made into a chart."""
    details = []
    for table in group["details"]:
        rows = sorted(table["rows"], key=lambda row: -row[1])
        # An older run did not note whether it had cut the table in the middle of a tie.
        if table.get("ends_in_a_tie", table["total"] - sum(n for _, n in rows) >= rows[-1][1]):
            rows = _without_smallest(rows)
        named = {"label": table["label"], "topic": table.get("topic")}
        details.append(chart(_in_words(rows), table["total"], least, may_be_whole=True) | named)
    table = group.get("outcomes", {"rows": [], "total": 0})
    return group | {
        "outcomes": chart(_in_words(table["rows"]), table["total"], least),
        "details": details,
    }


def _in_words(rows: list[Any]) -> list[Any]:
    """The rows but those whose label is a bare code, such as "10" or "B2", which tells nothing."""
    return [row for row in rows if not _CODE.fullmatch(str(row[0]))]


def _without_smallest(rows: list[Any]) -> list[Any]:
    return [row for row in rows if row[1] > rows[-1][1]]
