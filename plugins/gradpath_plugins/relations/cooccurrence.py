"""Links students who are at one place at one time more often than their habits explain."""

import datetime
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt
from scipy import sparse
from scipy.special import pdtrc

import gradpath
from gradpath_plugins.relations.matrices import Numbers, blocks, keys_of, students_of, symmetric
from gradpath_plugins.relations.visits import DAY, in_spike, outside_hours, read_times

_BLOCK_WORK = 4_000_000
_SAME_VISIT_SECONDS = 300


class CoOccurrence:
    def __init__(
        self,
        time: list[str] | str,
        place: list[str] | str | None = None,
        time_format: str | None = None,
        hours: tuple[datetime.time, datetime.time] | None = None,
        window: Annotated[int, Field(ge=1, le=3_600)] = 60,
        at_least: PositiveInt = 3,
        false_share: Annotated[float, Field(gt=0, lt=1)] = 0.01,
    ) -> None:
        self.time = [time] if isinstance(time, str) else time
        self.place, self.time_format, self.hours = place or [], time_format, hours
        self.window, self.at_least, self.false_share = window, at_least, false_share

    def build(self, table: gradpath.Table, roster: pd.DataFrame) -> gradpath.Graph:
        visits, set_aside = self._visits(table, roster)
        cohorts = roster["cohort"].cat.codes.to_numpy()[visits["student"]]
        found = [np.empty((3, 0), np.int64)]
        for _, own in gradpath.track(visits.groupby(cohorts), f"Finding meetings in {table.name}"):
            found.append(self._pairs(own))
        a, b, meetings = np.hstack(found)
        return gradpath.Graph(symmetric(a, b, meetings, len(roster)), set_aside)

    def _visits(
        self, table: gradpath.Table, roster: pd.DataFrame
    ) -> tuple[pd.DataFrame, dict[str, Any]]:
        times = read_times(table, self.time, self.time_format)
        visits = pd.DataFrame(
            {
                "student": students_of(table),
                "place": keys_of(table, self.place, roster),
                "second": times.to_numpy("datetime64[s]").astype(np.int64),
            },
            index=table.frame.index,
        )
        set_aside = {}

        def without(rows: Any, reason: str) -> pd.DataFrame:
            set_aside[reason] = visits.index[rows]
            return pd.DataFrame(visits[~rows])

        visits = without(times.isna() | (visits["place"] < 0), "no time or place")
        if self.hours:
            visits = without(
                outside_hours(visits["second"].to_numpy(), *self.hours), "outside hours"
            )
        visits = without(in_spike(visits["second"].to_numpy()), "spike of one timestamp")
        return visits, set_aside

    def _pairs(self, visits: pd.DataFrame) -> Numbers:
        """Rows of a, b and meetings, for one cohort's pairs that chance does not explain."""
        students, student = np.unique(visits["student"], return_inverse=True)
        place, second = pd.factorize(visits["place"])[0], visits["second"].to_numpy()
        # One line of time holds every place, with gaps between them that no window spans.
        moment = place * (np.ptp(second) + DAY) + second - second.min()
        by_student = np.lexsort((moment, student))
        # Paying twice at one meal is one visit, not two meetings.
        again = (np.diff(student[by_student]) == 0) & (
            np.diff(moment[by_student]) <= _SAME_VISIT_SECONDS
        )
        kept = by_student[np.concatenate([[True], ~again])]
        student, place, second, moment = student[kept], place[kept], second[kept], moment[kept]
        timeline = np.argsort(moment, kind="stable")
        low, high = np.empty_like(timeline), np.empty_like(timeline)
        low[timeline] = np.searchsorted(moment[timeline], moment[timeline] - self.window)
        high[timeline] = np.searchsorted(moment[timeline], moment[timeline] + self.window, "right")
        # Each student meets others in proportion to the crowds that they stand in, both at each
        # hour of the day and in each week. The higher of the two expectations is the one to beat.
        crowd = high - low - 1.0
        habits = [
            _habits(student, place, period, crowd)
            for period in (second % DAY // 3600, second // (7 * DAY))
        ]
        parts, chances = [], []
        for a, b, meetings in self._meetings(student, student[timeline], low, high):
            expected = np.maximum.reduce(
                [habit[a].multiply(habit[b]).sum(axis=1) for habit in habits]
            )
            chance = pdtrc(meetings - 1, expected)
            parts.append(
                np.vstack([students[a], students[b], meetings])[:, chance <= self.false_share]
            )
            chances.append(chance[chance <= self.false_share])
        possible = max(len(students) * (len(students) - 1) // 2, 1)
        return np.hstack(parts)[
            :, _discoveries(np.concatenate(chances), possible, self.false_share)
        ]

    def _meetings(
        self, student: Numbers, in_time: Numbers, low: Numbers, high: Numbers
    ) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
        """The pairs that met `at_least` times, a block of students at a time."""
        size = student[-1] + 1
        for first, last in blocks(np.bincount(student, high - low), _BLOCK_WORK):
            own = slice(*np.searchsorted(student, [first, last]))
            spans = high[own] - low[own]
            a = np.repeat(student[own], spans)
            b = in_time[np.arange(len(a)) + np.repeat(low[own] - (np.cumsum(spans) - spans), spans)]
            pairs, meetings = np.unique((a * size + b)[a < b], return_counts=True)
            often = meetings >= self.at_least
            yield pairs[often] // size, pairs[often] % size, meetings[often]


def _habits(student: Numbers, place: Numbers, period: Numbers, crowd: Numbers) -> sparse.csr_array:
    """Rows whose dot product is the meetings that two students would have by chance."""
    setting = pd.factorize(place * (np.ptp(period) + 1) + period)[0]
    weights = crowd / np.sqrt(np.maximum(np.bincount(setting, crowd), 1))[setting]
    return sparse.csr_array((weights, (student, setting)))


def _discoveries(chances: Numbers, tests: int, false_share: float) -> Numbers:
    """Benjamini and Hochberg's rule, over every pair that could have met."""
    ranked = np.sort(chances)
    passing = ranked[ranked <= false_share * np.arange(1, len(ranked) + 1) / tests]
    return np.asarray(chances <= passing.max(initial=-1))


@gradpath.hookimpl
def gradpath_relation_builders() -> dict[str, Any]:
    return {"co-occurrence": CoOccurrence}
