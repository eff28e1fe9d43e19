"""What a student aims at, and which openings lead there."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import gradpath
from gradpath_plugins.guidance.activities import speaks_of_study
from gradpath_plugins.guidance.paths.artifacts import POOLS, ROUTES
from gradpath_plugins.guidance.paths.goals import goals_of
from gradpath_plugins.guidance.paths.graduates import graduates_of
from gradpath_plugins.guidance.paths.lines import holds, is_broad, telling_words

_A_FEW = 2


class Aim(NamedTuple):
    """A student's goal or one of their paths, with their programme."""

    title: str
    line: str | None
    programme: str


class Aims:
    """The judge of which of a student's aims an opening leads to."""

    def __init__(self, run: gradpath.Run) -> None:
        self.graduates, self.goals = graduates_of(run), goals_of(run)
        self.pools, self.routes = run.get(POOLS) or {}, run.get(ROUTES) or {}
        self.programmes = self.graduates.programmes.to_dict()
        self._all_programmes = set(self.programmes.values())
        self.is_another_speciality = cache(self._is_another_speciality)
        self._leads_to, self._words_of = cache(self._leads_to_anew), cache(self._words_anew)

    def of(self, student: str) -> list[Aim]:
        """A student's goal, in their own words, and then their paths."""
        programme, goal = self.programmes[student], self.goals.get(student)
        aims = [Aim(goal, None, programme)] if goal else []
        for pick in self.routes[student]["picks"] if student in self.routes else ():
            path = self.pools[pick["pool"]]["paths"].get(pick["title"])
            if path is None or not path["is_industry"]:
                aims.append(Aim(pick["title"], path["line"] if path else pick["title"], programme))
        return aims

    def fit(self, opening: gradpath.Opportunity, aims: Sequence[Aim]) -> int | None:
        """The position among `aims` of the first that an opening leads to, or None."""
        fitting = (self._leads_to(opening.title, opening.kind, aim) for aim in aims)
        return next((place for place, fits in enumerate(fitting) if fits), None)

    def _is_another_speciality(self, title: str, programme: str) -> bool:
        """Whether an opening in a wide line is named for another programme than this one."""
        line = self.graduates.lines.of(title)
        if not line or not is_broad(line):
            return False
        others = (name for name in self._all_programmes if self.graduates.lines.of(name) == line)
        words = self._speciality(title, line) - self._words_of(programme, line)
        return any(words & telling_words(name) for name in others)

    def _speciality(self, title: str, line: str) -> set[str]:
        """The words that say which kind of a line's work a title is."""
        return {word for word in telling_words(title) if self.graduates.lines.of(word) != line}

    def _leads_to_anew(self, title: str, kind: str, aim: Aim) -> bool:
        if speaks_of_study(aim.title):
            return speaks_of_study(f"{kind} {title}")
        if aim.title != aim.line and telling_words(aim.title) and holds(title, aim.title):
            return True
        if aim.line is None or self.graduates.lines.of(title) != aim.line:
            return False
        # A civil engineer's post is no opening for a student of electronics.
        words = self._speciality(title, aim.line)
        known = words & self._words_of(aim.programme, aim.line)
        return not is_broad(aim.line) or not words or len(known) > len(words) / 2

    def _words_anew(self, programme: str, line: str) -> set[str]:
        """The words of a programme's name, and those that recur in its graduates' titles."""
        rows = self.graduates.of(programme)
        titles = rows["title"][rows["line"] == line]
        counts = Counter(word for title in titles for word in telling_words(title))
        return telling_words(programme) | {word for word, n in counts.items() if n >= _A_FEW}
