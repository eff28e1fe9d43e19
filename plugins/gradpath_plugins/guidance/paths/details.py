"""Describing a path by what at least `min_group` of its graduates have in common."""

from collections import Counter
from os.path import commonprefix
from typing import Any, cast

import pandas as pd
from rapidfuzz import fuzz

from gradpath.helpers import plain_words
from gradpath_plugins.disclosure.pay import middle_half
from gradpath_plugins.guidance.paths.artifacts import CareerPath
from gradpath_plugins.guidance.paths.graduates import Graduates
from gradpath_plugins.guidance.paths.lines import field_of, holds, telling_words

_MOST_NAMED = 3
_CLEAR_LEAD = 1.2
"""How many times another value's graduates a value needs, to count as clearly commoner."""
_MANY = 1 / 3
_LEAST_TO_TYPE = 3
_SPELT_ALIKE = 93


def bare_path(title: str, **facts: Any) -> CareerPath:
    """A path with nothing known of it but these facts."""
    lists = ["kindred", "examples", "employers", "degrees", "courses", "institutions"]
    path: Any = dict.fromkeys(CareerPath.__annotations__) | {key: [] for key in lists}
    path |= dict.fromkeys(["is_study", "is_industry", "is_commonest"], False)
    path |= {"title": title, "source": "own", "graduates": 0} | facts
    return cast(CareerPath, path)


class Details:
    """The finder of what some graduates, given as rows of `Graduates.table`, have in common."""

    def __init__(self, graduates: Graduates) -> None:
        self.graduates, self.least = graduates, graduates.least
        self._usual = {
            topic: self.leader(graduates.table[topic]) for topic in ("industry", "place")
        }

    def path(self, title: str, rows: pd.DataFrame, **facts: Any) -> CareerPath:
        industry = self._notable(rows, "industry")
        is_obvious = industry == title or field_of(industry or "") == (field_of(title) or "")
        return bare_path(
            title,
            graduates=len(rows),
            industry=None if is_obvious else industry,
            place=self._notable(rows, "place"),
            pay=middle_half(self.graduates.source, rows.index),
            **{
                f"{topic}s": self.some(rows[topic])
                for topic in ("employer", "degree", "course", "institution")
            },
            **facts,
        )

    def common(self, values: pd.Series, least: int | None = None) -> dict[str, int]:
        """The values that `min_group` graduates share, the commonest first and ties by name."""
        # pandas takes far longer to count so few values, and this is asked thousands of times.
        counts = Counter(value for value in values.tolist() if isinstance(value, str))
        shared = (pair for pair in counts.items() if pair[1] >= (least or self.least))
        return dict(sorted(shared, key=_commonest_first))

    def some(self, values: pd.Series) -> list[str]:
        """The commonest few values, by name, so that a change in their ranks changes no letter."""
        named: list[str] = []
        for value in self.common(values):
            is_respelt = any(_are_one_name(value, other) for other in named)
            named += [value] * (not is_respelt and len(named) < _MOST_NAMED)
        return sorted(named)

    def leader(self, values: pd.Series) -> str | None:
        """The commonest value, or None if it has no clear lead."""
        counts = self.common(values, 1)
        first, second, *_ = [*counts.values(), 0, 0]
        least = max(self.least, _CLEAR_LEAD * second, second + 3, sum(counts.values()) / 5)
        return next(iter(counts)) if first >= least else None

    def examples(self, line: str, titles: pd.Series) -> list[str]:
        """A line's commonest few titles. "Clinical Social Worker" counts for "Social Worker"."""
        typed = titles.value_counts().to_dict()
        common = list(self.common(titles, min(_LEAST_TO_TYPE, self.least)))
        holders = {
            title: sum(count for other, count in typed.items() if holds(str(other), title))
            for title in common
            if not _says_no_more(title, line)
            if not any(_is_a_grade_of(title, other) for other in common[: common.index(title)])
        }
        shared = [t for t, n in sorted(holders.items(), key=_commonest_first) if n >= self.least]
        fullest = [t for t in shared if not any(_is_fuller(other, t) for other in shared)]
        return sorted(fullest[:_MOST_NAMED])

    def _notable(self, rows: pd.DataFrame, topic: str) -> str | None:
        """The value that many of them share, unless it is simply where most graduates go."""
        value = self.leader(rows[topic])
        is_told = value != self._usual[topic] and (rows[topic] == value).mean() >= _MANY
        return value if is_told else None


def _commonest_first(pair: tuple[Any, int]) -> tuple[int, Any]:
    return -pair[1], pair[0]


def _are_one_name(name: str, other: str) -> bool:
    """Whether one name is the other cut short or spelt another way."""
    letters = [plain_words(text).replace(" ", "") for text in (name, other)]
    return fuzz.partial_ratio(*letters) >= _SPELT_ALIKE


def _is_a_grade_of(title: str, other: str) -> bool:
    """Whether a title only adds words such as "Assistant" to another."""
    return holds(title, other) and telling_words(title) == telling_words(other)


def _is_fuller(title: str, other: str) -> bool:
    return holds(title, other) and (len(title), title) > (len(other), other)


def _says_no_more(title: str, line: str) -> bool:
    """Whether a title is only another form of its line's name, as "Teacher" is of "Teaching"."""
    title, line = plain_words(title), plain_words(line)
    stem = commonprefix([title, line])  # noqa: RUF071 (these are words, not paths)
    enough = min(len(line), 4 if line.isascii() else min(2, len(title) - 1))
    return len(stem) >= enough and len(title) <= len(stem) + 4
