"""The adviser that points each student to a few openings that are still open."""

import datetime
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import gradpath
from gradpath.helpers import plain_words
from gradpath_plugins.guidance.activities import sort_of, speaks_of_study
from gradpath_plugins.guidance.once import SharedValues
from gradpath_plugins.guidance.openings.aims import Aim, Aims
from gradpath_plugins.guidance.paths.lines import holds
from gradpath_plugins.guidance.steps.artifacts import PROSPECTS, Step
from gradpath_plugins.guidance.wording import step_reason, step_words
from gradpath_plugins.statistics.lots import lot

_TIME_TO_APPLY = datetime.timedelta(days=7)
_FOR_STEPS = (51, 41)
"""The priorities of openings that serve a step. Each is just above the step's, to replace it."""
_FOR_PATHS = (45, 30, 29)
_PROGRAMME, _ALL_COMERS = ("programme", ""), ("all comers", "")


class _Suit(NamedTuple):
    """How an opening suits the students of one programme who have the same aims."""

    is_for_nobody_in_particular: bool
    rank: tuple[int, ...]
    slot: tuple[str, str] | None
    """What it would be named for. A letter has one for each path, the programme and all comers."""
    reason: str


class OpportunitiesAdviser:
    """The adviser that matches openings to each student's steps, goal and paths."""

    def advise(self, run: gradpath.Run) -> Iterator[gradpath.Finding]:
        still_open = [opening for opening in run.opportunities if opening.is_open]
        if run.opportunities and not still_open:
            run.notices.append("Every opening in [opportunities] has closed.")
        if run.is_early:
            still_open = [opening for opening in still_open if not _is_for_leavers(opening)]
        senior = set(filter(_needs_experience, still_open))
        places = run.students.roster.loc[run.students.current].astype("str").fillna("")
        places["year"], aims = run.school_years, Aims(run)
        for (group, year, cohort), alike in places.groupby(["group", "year", "cohort"]):
            open_to_them = [
                opening
                for opening in still_open
                if opening.is_for(str(group), str(year), str(cohort))
                # Postgraduates often have experience, if the employer asks for their programme.
                if opening not in senior or (year == "postgraduate" and opening.groups)
            ]
            matcher = _Matcher(run, aims, open_to_them)
            for student in alike.index.tolist() if open_to_them else ():
                yield from matcher.findings(student)


class _Matcher:
    """The chooser among the openings that some students can all take.

    An opening is known by its place in `openings`. What students have in common is worked out once.
    """

    def __init__(self, run: gradpath.Run, aims: Aims, openings: list[gradpath.Opportunity]) -> None:
        self.run, self.aims, self.openings = run, aims, openings
        self.prospects, soon = run.get(PROSPECTS) or {}, gradpath.today() + _TIME_TO_APPLY
        self._keys = [opening.key for opening in openings]
        self._is_too_soon = [o.closes is not None and o.closes < soon for o in openings]
        self._lot_words = [f"{o.title}\n{o.organization}\n{o.link}" for o in openings]
        self._suits, self._serving = cache(self._suits_anew), cache(self._serving_anew)
        self._values, self._shared = cache(self._values_anew), SharedValues()

    def findings(self, student: str) -> Iterator[gradpath.Finding]:
        aims, earlier = tuple(self.aims.of(student)), self.run.earlier.get(student, ())
        suits = self._suits(aims, self.aims.programmes[student])
        told = {said.get("opening") for letter in earlier for said in letter.findings}
        passed_over = earlier[-1].openings - told if earlier else frozenset()

        def merit(place: int) -> tuple[Any, ...]:
            suit, key = suits[place], self._keys[place]
            return (
                suit.is_for_nobody_in_particular,
                # The new come first. Then the last letter's stand, and are not said again.
                key in passed_over,
                key in told,
                self._is_too_soon[place] and key not in told,
                suit.rank,
                # Equals are shared out by lot, so that the same few do not go to everyone.
                lot(student, self._lot_words[place]),
            )

        steps = self.prospects[student]["steps"] if student in self.prospects else []
        steps = steps[: len(_FOR_STEPS)]
        served = [self._serving(step["column"], step["toward"], step["target"]) for step in steps]
        useful = {place for place, suit in enumerate(suits) if suit.slot is not None}
        waiting = sorted(useful.union(*(places for _, places in served)), key=merit)
        for priority, step, (words, places) in zip(_FOR_STEPS, steps, served, strict=False):
            if (place := next(filter(places.__contains__, waiting), None)) is not None:
                waiting.remove(place)
                topic, values = f"step: {step['column']}", self._values(place, False)
                if not any(letter.on(topic) for letter in earlier):  # Its reason is given once.
                    values = self._shared(values | {"step": words})
                reason = f"It is a way to take this step. {step_reason(self.run, step)}"
                yield _finding(student, self.openings[place], topic, priority, reason, values, step)
        chosen: dict[tuple[str, str], int] = {}
        for place in waiting:
            if (slot := suits[place].slot) is not None:
                chosen.setdefault(slot, place)
        for priority, (slot, place) in zip(_FOR_PATHS, chosen.items(), strict=False):
            values, topic = self._values(place, slot == _PROGRAMME), f"opportunity: {priority}"
            reason = suits[place].reason
            yield _finding(student, self.openings[place], topic, priority, reason, values)

    def _suits_anew(self, aims: tuple[Aim, ...], programme: str) -> list[_Suit]:
        return [self._suit(opening, aims, programme) for opening in self.openings]

    def _suit(self, opening: gradpath.Opportunity, aims: tuple[Aim, ...], programme: str) -> _Suit:
        fit, is_open_to_all = self.aims.fit(opening, aims), opening.groups is None
        slot, reason = None, "It is open to this student."
        if fit is not None:
            slot = "path", aims[fit].title.casefold()
            reason = f"It fits the path {aims[fit].title!r}."
        elif not speaks_of_study(opening.title):
            if is_open_to_all:
                slot = _ALL_COMERS if _sort(opening) in ("event", "mentor", "course") else None
            elif not self.aims.is_another_speciality(opening.title, programme):
                slot = _PROGRAMME
        rank = (
            fit != 0,
            is_open_to_all,
            len(aims) if fit is None else fit,
            _sort(opening) != "work",
            not any(holds(opening.title, aim.title) for aim in aims),
        )
        return _Suit(fit is None and is_open_to_all, rank, slot, reason)

    def _serving_anew(
        self, column: str, toward: str | None, target: str | float | None
    ) -> tuple[dict[str, Any], set[int]]:
        """A step's words, and the openings that are a way to take it."""
        words = step_words(self.run, column, toward, target)
        return words, {place for place, one in enumerate(self.openings) if _serves(one, words)}

    def _values_anew(self, place: int, is_for_programme: bool) -> dict[str, Any]:
        opening = self.openings[place]
        endings = gradpath.lexicon().words("openings.names_itself").as_typed
        return {
            "title": opening.title,
            "organization": opening.organization,
            "link": opening.link,
            "sort": _sort(opening),
            "names_itself": bool(re.search(f"(?i){endings}$", opening.title)),
            "closes": opening.closes and opening.closes.isoformat(),
            "step": None,
            "is_for_programme": is_for_programme,
        }


def _sort(opening: gradpath.Opportunity) -> str | None:
    return sort_of(opening.kind) or sort_of(opening.title)


def _is_for_leavers(opening: gradpath.Opportunity) -> bool:
    """Whether an opening is a job or a degree, for which lower years cannot yet apply."""
    beside_study = gradpath.lexicon().words("openings.beside_study")
    is_beside = beside_study.occurs_in(f"{opening.kind} {opening.title}")
    return _sort(opening) in ("work", "study") and not is_beside


def _needs_experience(opening: gradpath.Opportunity) -> bool:
    """Whether a job's title shows that it is not for someone who is starting out."""
    words = gradpath.lexicon().words
    is_senior = words("openings.senior").occurs_in(opening.title)
    is_first_job = words("openings.entry_level").occurs_in(opening.title)
    return is_senior and not is_first_job and _sort(opening) in ("work", None)


def _serves(opening: gradpath.Opportunity, step: dict[str, Any]) -> bool:
    """Whether taking up this opening is a way to take the step."""
    sorts = {"work": ("internship",), "course": (), "event": ()}.get(step["sort"], (step["sort"],))
    is_named = _words(step["label"]) <= _words(f"{opening.kind} {opening.title}")
    return is_named or (step["sort"] is not None and _sort(opening) in sorts)


@cache
def _words(text: str) -> frozenset[str]:
    return frozenset(word.removesuffix("s") for word in plain_words(text).split())


def _finding(
    student: str,
    opening: gradpath.Opportunity,
    topic: str,
    priority: int,
    reason: str,
    values: dict[str, Any],
    taking: Step | None = None,
) -> gradpath.Finding:
    evidence = {key: values[key] for key in ("title", "organization", "link")}
    return gradpath.Finding(
        student,
        topic,
        "findings/opportunity.txt",
        values,
        priority=priority,
        optional=True,
        expires=opening.closes,
        opportunity=opening,
        group_size=taking["graduates"] if taking else None,
        reason=reason,
        evidence=evidence | {"kind": opening.kind, "closes": values["closes"], **(taking or {})},
    )


@gradpath.hookimpl
def gradpath_advisers() -> dict[str, Any]:
    return {"opportunities": OpportunitiesAdviser}
