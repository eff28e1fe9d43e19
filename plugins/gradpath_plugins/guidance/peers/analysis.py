"""Profiles of students, and where the graduates with each profile went."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

import gradpath
from gradpath.helpers import Quoting, match
from gradpath_plugins.disclosure.small_groups import POOLED
from gradpath_plugins.guidance.peers.artifacts import (
    GROUP_OUTCOMES,
    PEERS,
    PLACINGS,
    PROFILES,
    Peers,
    ProfilePlacing,
)
from gradpath_plugins.guidance.peers.destinations import WHOLE, peer_tables
from gradpath_plugins.guidance.peers.profiles import Profile, find_profiles

_PROFILE_TIMES_MIN_GROUP = 3


class PeersAnalysis:
    """The analysis that clusters students into profiles, and counts where their graduates went.

    `names` gives the office's name for a profile, keyed by its number or its automatic name.
    """

    once = True

    def __init__(self, names: dict[str, str] | None = None) -> None:
        self.names = names or {}

    def learn(self, run: gradpath.Run) -> dict[gradpath.Artifact[Any], Any]:
        students, least = run.students, run.study.settings.study.min_group
        profiles = find_profiles(run)
        renamed = self._renamed(run, profiles)
        rows, shown, placings = [], dict[str, Peers](), dict[str, ProfilePlacing]()
        needs_support = run.needs_support.to_dict()
        for group in dict.fromkeys(profile.group for profile in profiles):
            group_profiles = [profile for profile in profiles if profile.group == group]
            numbers = [
                pd.Series(p.number, p.members.intersection(students.graduates))
                for p in group_profiles
            ]
            tables, group_name = (
                peer_tables(run, pd.concat(numbers)),
                None if group == POOLED else run.quoting.group_label(group),
            )
            if tables[WHOLE]["graduates"] >= least:
                shown[f"group {group}"] = tables[WHOLE] | {"group": group_name, "is_profile": False}
            for profile in group_profiles:
                peers, key = tables.get(profile.number, {"graduates": 0}), f"group {group}"
                current = profile.members.intersection(students.current)
                rows.append(_row(run, profile, renamed, peers, len(current)))
                if len(group_profiles) > 1 and _stands_alone(run, peers):
                    key = f"profile {profile.number}"
                    shown[key] = peers | {
                        "group": group_name,
                        "is_profile": True,
                        "name": renamed.get(profile.number),
                    }
                for student in current.intersection(run.forecasts.index):
                    # A profile's rates would be a verdict. The whole group's are the same for all.
                    tables_key = f"group {group}" if needs_support[student] else key
                    placings[student] = ProfilePlacing(profile=profile.number, tables=tables_key)
        return {
            PROFILES: rows,
            PEERS: shown,
            PLACINGS: placings,
            GROUP_OUTCOMES: _group_outcomes(run),
        }

    def _renamed(self, run: gradpath.Run, profiles: list[Profile]) -> dict[int, str]:
        keys = {p.number: (str(p.number), _name(run.quoting, p)) for p in profiles}
        known = [key for aliases in keys.values() for key in aliases]
        where = run.study.at("model.peers.names")
        names = {match(key, known, "profile", where): name for key, name in self.names.items()}
        return {
            number: names[key]
            for number, aliases in keys.items()
            for key in aliases[::-1]
            if key in names
        }


def _group_outcomes(run: gradpath.Run) -> dict[str, dict[str, int]]:
    students, least = run.students, run.study.settings.study.min_group
    groups = students.roster["group"][students.graduates].astype("str")
    members = dict(students.outcome.groupby(groups).groups) | {"": students.graduates}
    return {
        str(group): {str(name): int(n) for name, n in students.outcome[ids].value_counts().items()}
        for group, ids in members.items()
        if len(ids) >= (_PROFILE_TIMES_MIN_GROUP * least if group else least)
    }


def _stands_alone(run: gradpath.Run, peers: Peers) -> bool:
    """Whether a profile's own tables can be shown in place of its group's."""
    least = _PROFILE_TIMES_MIN_GROUP * run.study.settings.study.min_group
    # Where no model beat the base rates, profiles differ in outcome by chance alone.
    differs = not run.trusted_forecasts.empty
    return bool(differs and peers["graduates"] >= least and peers["outcomes"]["leading"])


def _name(quoting: Quoting, profile: Profile) -> str:
    parts = [
        f"{p['label']} ({p['value']})" if p["value"] else p["label"]
        for p in _words_for_marks(quoting, profile.marks)
    ]
    return f"stands out for {' and '.join(parts)}" if parts else "open profile"


def _row(
    run: gradpath.Run, profile: Profile, renamed: dict[int, str], peers: Peers, current: int
) -> dict[str, Any]:
    """A profile as the office sees it, with the adverse outcomes that its students are spared."""
    students = run.students
    outcome = students.outcome[profile.members.intersection(students.graduates)]
    is_large = len(outcome) >= run.study.settings.study.min_group
    shares = outcome.value_counts(normalize=True).head(3 * is_large)
    return {
        "profile": profile.number,
        "group": profile.group or "all",
        "name": renamed.get(profile.number) or _name(run.quoting, profile),
        "graduates": peers["graduates"],
        "current": current,
        "outcomes": "; ".join(
            f"{run.quoting.outcome_label(str(name)) or name} {share:.0%}"
            for name, share in shares.items()
        ),
        "adverse": float(outcome.isin(students.adverse).mean()) if is_large else None,
    } | _work(peers)


def _work(peers: Peers) -> dict[str, str]:
    """The commonest job and industry of a profile's graduates in work, and their typical pay."""
    work = {
        table["topic"]: f"{table['rows'][0][0]} {table['rows'][0][1] / table['total']:.0%}"
        for table in peers.get("details", [])
        if table["topic"] in ("job", "industry") and table["leading"]
    }
    if pay := peers.get("pay"):
        work["pay"] = "{low:,.10g} to {high:,.10g}".format(**pay)
    return work


def _words_for_marks(quoting: Quoting, marks: Iterable[gradpath.Condition]) -> list[dict[str, Any]]:
    parts = []
    for mark in marks:
        words = quoting.words(mark)
        is_named = words["op"] == "in"
        parts.append({"label": words["label"], "value": words["value"][0] if is_named else None})
    return parts


@gradpath.hookimpl
def gradpath_analyses() -> dict[str, Any]:
    return {"peers": PeersAnalysis}
