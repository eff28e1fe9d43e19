"""Tells each student where the graduates of their group and profile went."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import gradpath
from gradpath_plugins.analyses.disclosure import POOLED
from gradpath_plugins.profiles.clustering import Profile, find_profiles
from gradpath_plugins.profiles.destinations import WHOLE, Peers, peer_tables

_PROFILE_TIMES_MIN_GROUP = 3


class PeersAdviser:
    """`names` gives profiles the office's own names, by number or by the name they were given."""

    def __init__(self, names: dict[str, str] | None = None) -> None:
        self.names = names or {}

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        students, least = run.students, run.study.settings.study.min_group
        profiles = find_profiles(run)
        renamed = self._renamed(run, profiles)
        run.artifacts["profiles"], run.artifacts["peers"], run.notes["peers"] = [], {}, {}
        needs_support = run.needs_support.to_dict()
        for group in dict.fromkeys(profile.group for profile in profiles):
            own = [profile for profile in profiles if profile.group == group]
            numbers = [pd.Series(p.number, p.members.intersection(students.graduates)) for p in own]
            tables = peer_tables(run, pd.concat(numbers))
            whole: Peers = tables[WHOLE] | {"group": _group_name(run, group), "is_profile": False}
            if whole["graduates"] >= least:
                run.artifacts["peers"][f"group {group}"] = whole
            for profile in own:
                peers = tables.get(profile.number, {"graduates": 0})
                current = profile.members.intersection(students.current)
                run.artifacts["profiles"].append(_row(run, profile, renamed, peers, len(current)))
                key = f"group {group}"
                is_enough = peers["graduates"] >= _PROFILE_TIMES_MIN_GROUP * least
                # Where no model beat the base rates, profiles differ in outcome by chance alone.
                if (
                    len(own) > 1
                    and is_enough
                    and len(run.outlooks)
                    and peers["outcomes"]["leading"]
                ):
                    key = f"profile {profile.number}"
                    run.artifacts["peers"][key] = peers | {
                        "group": whole["group"],
                        "is_profile": True,
                    }
                for student in current.intersection(run.forecasts.index):
                    # A profile's rates would be a verdict. The whole group's are the same for all.
                    shown = f"group {group}" if needs_support[student] else key
                    run.notes["peers"][student] = {"profile": profile.number, "tables": shown}
                    if key in run.artifacts["peers"] and not needs_support[student]:
                        yield from _findings(
                            run, student, profile, renamed, run.artifacts["peers"][key]
                        )

    def _renamed(self, run: gradpath.Run, profiles: list[Profile]) -> dict[int, str]:
        keys = {p.number: (str(p.number), _name(run.quoting, p)) for p in profiles}
        known, where = (
            [key for own in keys.values() for key in own],
            run.study.at("model.peers.names"),
        )
        names = {
            gradpath.match(key, known, "profile", where): name for key, name in self.names.items()
        }
        return {
            number: names[key] for number, own in keys.items() for key in own[::-1] if key in names
        }


def _group_name(run: gradpath.Run, group: str) -> str | None:
    column = run.students.group_column
    if column is None or group == POOLED or not run.students.columns[column].quote:
        return None
    return run.quoting.value_label(column, group)


def _parts(quoting: gradpath.Quoting, profile: Profile) -> list[dict[str, Any]]:
    parts = []
    for mark in profile.marks:
        words = quoting.words(mark)
        is_named = isinstance(mark.value, tuple) and not quoting.is_yes(mark.column, mark.value[0])
        parts.append({"label": words["label"], "value": words["value"][0] if is_named else None})
    return parts


def _name(quoting: gradpath.Quoting, profile: Profile) -> str:
    parts = [
        f"{p['label']} ({p['value']})" if p["value"] else p["label"]
        for p in _parts(quoting, profile)
    ]
    return f"stands out for {' and '.join(parts)}" if parts else "open profile"


def _row(
    run: gradpath.Run, profile: Profile, renamed: dict[int, str], peers: Peers, current: int
) -> dict[str, Any]:
    outcomes = peers.get("outcomes", {"rows": []})
    return {
        "profile": profile.number,
        "group": profile.group or "all",
        "name": renamed.get(profile.number) or _name(run.quoting, profile),
        "graduates": peers["graduates"],
        "current": current,
        "outcomes": "; ".join(
            f"{label} {n / outcomes['total']:.0%}" for label, n in outcomes["rows"][:3]
        ),
    }


def _findings(
    run: gradpath.Run, student: str, profile: Profile, renamed: dict[int, str], peers: Peers
) -> Iterator[gradpath.Finding]:
    outcomes = peers["outcomes"]
    total, rows = outcomes["total"], outcomes["rows"][: min(2, outcomes["leading"])]
    if not rows or not (peers["is_profile"] or peers["group"]):  # Everyone is not "like you".
        return
    # A strength is named only to a member who has it.
    is_true = peers["is_profile"] and all(run.quoting.true_of(m)[student] for m in profile.marks)
    name = renamed.get(profile.number) if peers["is_profile"] else None
    quotes = profile.marks if is_true and not name else ()
    evidence = {"profile": profile.number, "counted": "profile" if peers["is_profile"] else "group"}

    def finding(
        topic: str, values: Any, size: int, counts: list[Any], **more: Any
    ) -> gradpath.Finding:
        return gradpath.Finding(
            student, f"peers: {topic}", f"findings/peers-{topic.split(':')[0]}.txt", values,
            section="peers", figure="count", group_size=size, evidence=evidence,
            shares=tuple((count, size) for _, count in counts), **more,
        )  # fmt: skip

    values = {key: peers[key] for key in ("group", "is_profile")} | {"total": total, "rows": rows}
    values |= {"name": name, "parts": _parts(run.quoting, profile) if quotes else []}
    yield finding("outcomes", values, total, rows, quotes=quotes, particular=peers["is_profile"])
    for detail in peers["details"]:
        if top := detail["rows"][: detail["leading"]]:
            yield finding(
                f"detail: {detail['label']}",
                detail | {"rows": top},
                detail["total"],
                top,
                particular=False,
            )
    if pay := peers["pay"]:
        yield finding("pay", pay, pay["total"], [], particular=False)


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"peers": PeersAdviser}
