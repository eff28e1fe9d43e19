"""The plan: which of the advisers' findings each letter holds, and in what order."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gradpath.learning.run import Run
from gradpath.letters.findings import SECTIONS, Finding
from gradpath.letters.promises import Promises

Veto = Callable[[Finding], bool]
_MOST_OPTIONAL = {"paths": 3, "steps": 2}
_MORE_STEPS_FOR_SUPPORT = 1
_URGENT = 100


class Planned(NamedTuple):
    """A finding that has a place in a letter, with the name of the adviser that made it."""

    adviser: str
    finding: Finding


@dataclass(frozen=True)
class Plan:
    """What every letter of a run will say."""

    letters: dict[str, list[Planned]]
    """Each student's findings, in the order in which the letter gives them."""
    withheld: Counter[str]
    """How many findings broke a promise or could not be worded, by adviser and reason."""


def plan_letters(
    run: Run,
    ids: Sequence[str],
    offered: Mapping[str, Iterable[Finding]],
    why_unsayable: Callable[[Finding], str | None],
    vetoes: Sequence[Veto],
) -> Plan:
    """Choose these students' findings from those that the advisers offer, given by adviser.

    A finding for which any of the `vetoes` is true is left out.
    """
    promises, withheld = Promises(run), Counter[str]()
    kept: dict[str, list[Planned]] = {student: [] for student in ids}
    for adviser, findings in offered.items():
        for finding in findings:
            if reason := promises.broken_by(finding) or why_unsayable(finding):
                withheld[f"{adviser}: {reason}"] += 1
            elif not any(veto(finding) for veto in vetoes):
                kept[finding.student].append(Planned(adviser, finding))
    needs_support = run.needs_support.to_dict()
    return Plan({id: _plan_one(rest, needs_support[id]) for id, rest in kept.items()}, withheld)


def _plan_one(offered: list[Planned], needs_support: bool) -> list[Planned]:
    """Take findings from the highest priority down, unless they repeat or contradict one taken."""
    room = dict(_MOST_OPTIONAL)
    room["steps"] += _MORE_STEPS_FOR_SUPPORT * needs_support
    topics, chances, taken = set[str](), set[str](), list[int]()
    favoured: str | None = None
    for place in sorted(range(len(offered)), key=lambda place: -offered[place].finding.priority):
        finding = offered[place].finding
        repeats = finding.topic in topics or not chances.isdisjoint(finding.chances)
        contradicts = favoured and finding.favours not in (None, favoured)
        if repeats or contradicts or (finding.optional and room.get(finding.section) == 0):
            continue
        topics.add(finding.topic)
        chances.update(finding.chances)
        favoured = favoured or finding.favours
        if finding.optional and finding.section in room:
            room[finding.section] -= 1
        taken.append(place)

    def order(place: int) -> tuple[int, bool, int]:
        """A finding's sort key: urgent and optional ones lead, and others keep their order."""
        finding = offered[place].finding
        leads = finding.optional or finding.priority >= _URGENT
        return SECTIONS.index(finding.section), not leads, taken.index(place) if leads else place

    return without_strays([offered[place] for place in sorted(taken, key=order)])


def without_strays(planned: list[Planned]) -> list[Planned]:
    """The findings, less those that accompany a section which has none."""
    sections = {None, *(item.finding.section for item in planned)}
    return [item for item in planned if item.finding.accompanies in sections]
