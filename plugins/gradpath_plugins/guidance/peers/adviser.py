"""The adviser that tells students about their peers: their group and their profile."""

from collections.abc import Iterator
from typing import Any

import gradpath
from gradpath_plugins.guidance.forecast.tenths import forecasts_in_tenths
from gradpath_plugins.guidance.peers.artifacts import GROUP_OUTCOMES, PEERS, PLACINGS
from gradpath_plugins.guidance.peers.shares import groups_in_tenths
from gradpath_plugins.guidance.wording import among_whom, outcome_words


class PeersAdviser:
    """The adviser that gives a group's outcomes where a student has no forecast.

    It also names the student's profile, if the office has named it.
    """

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students, shares = run.students, groups_in_tenths(run)
        groups = students.roster["group"][students.current].astype("str").fillna("")
        told, needs_support = forecasts_in_tenths(run), run.needs_support.to_dict()
        for group, ids in groups.groupby(groups).groups.items():
            if tenths := shares.get(str(group)):
                waiting = [id for id in ids if id not in told and not needs_support[id]]
                yield from _outcomes(run, str(group), tenths, waiting)
        tables = run.read(PEERS)
        for student, placing in run.read(PLACINGS).items():
            if (peers := tables.get(placing["tables"], {})).get("name"):
                yield gradpath.Finding(
                    student,
                    "peers: profile",
                    "findings/peers-profile.txt",
                    {"name": peers["name"]},
                    section="peers",
                    group_size=peers["graduates"],
                    evidence=dict(placing),
                    reason="The record is nearest to this profile, which the office named.",
                )


def _outcomes(
    run: gradpath.Run, group: str, tenths: dict[str, int], ids: list[str]
) -> Iterator[gradpath.Finding]:
    counts = run.read(GROUP_OUTCOMES)[group]
    total = sum(counts.values())
    values = among_whom(run.students) | {
        "scope": {
            "is_everyone": not group,
            "group": run.quoting.group_label(group),
        },
        "outcomes": [
            outcome_words(run, name) | {"tenths": share, "or_more": counts[name] >= 0.95 * total}
            for name, share in tenths.items()
        ],
    }
    said = " and ".join(f"{counts[name]:,} had {name!r}" for name in tenths)
    for student in ids:
        yield gradpath.Finding(
            student,
            "peers: outcomes",
            "findings/peers-outcomes.txt",
            values,
            section="peers",
            figure="count",
            group_size=total,
            shares=tuple((counts[n], total) for n in tenths),
            chances=tuple(tenths),
            news=(),
            particular=False,
            evidence={"group": group or "all", "tenths": tenths},
            reason=f"There is no forecast, so this is of the group: of {total:,}, {said}.",
        )


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"peers": PeersAdviser}
