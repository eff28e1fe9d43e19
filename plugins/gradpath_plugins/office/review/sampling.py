"""Choosing a few letters to read that between them cover all that a run's letters say."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import gradpath


class Contents(NamedTuple):
    """The topics of one letter's findings, and the office's rules that it carries."""

    topics: set[str]
    rules: list[str]


def contents_of(run: gradpath.StoredRun) -> dict[str, Contents]:
    found: dict[str, Contents] = {}
    for finding in run.rows("findings", columns="student, topic, rule"):
        if (letter := found.get(finding["student"])) is None:
            letter = found[finding["student"]] = Contents(set(), [])
        letter.topics.add(finding["topic"])
        letter.rules.extend(filter(None, [finding["rule"]]))
    return found


def covering_sample(
    rows: Iterable[dict[str, Any]], contents: Mapping[str, Contents]
) -> dict[str, int]:
    """The ids of the roll's rows to read, each with the number of letters that it stands for.

    There is one for each mix of need, cohort, language and office's rules, and then one, which
    stands for no others, for each topic that is still unseen.
    """
    written = {
        row["student"]: row
        for row in rows
        if row["run"] and row["student"] in contents and row["status"] != "opted out"
    }
    alike: dict[tuple[Any, ...], list[str]] = {}
    for id, row in written.items():
        mix = row["needs_support"], row["cohort"], row["language"], *sorted(contents[id].rules)
        alike.setdefault(mix, []).append(id)
    sample, seen = {}, set[str]()
    for group in alike.values():
        fullest = max(group, key=lambda id: len(contents[id].topics))
        sample[fullest] = len(group)
        seen |= contents[fullest].topics
    for id in written:
        if not contents[id].topics <= seen:
            sample[id] = 0
            seen |= contents[id].topics
    return sample
