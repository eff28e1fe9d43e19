"""The finding: one thing that a letter tells one student."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from gradpath.data.conditions import Condition
from gradpath.data.opportunities import Opportunity

LetterSection = Literal[
    "opening", "outlook", "strengths", "peers", "paths", "besides", "steps", "closing"
]  # fmt: skip
SECTIONS: tuple[LetterSection, ...] = get_args(LetterSection)


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing to tell one student: a template, its values, and what it rests on.

    Advisers yield findings. Each needs the `student`'s id, a `topic` and a `template`'s name.

    The letters' promises, such as never to single out a graduate, are checked on its fields.

    >>> Finding("0401", "workshop", "workshop.txt", {"day": "3 March"}).section
    'steps'
    """

    student: str
    topic: str
    """What it is about. A letter has only the finding of highest `priority` on each topic."""
    template: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """Plain JSON data for the template."""
    section: LetterSection = "steps"
    priority: int = 0
    """Its rank when findings compete. From 100 up, it also comes first in its section."""
    figure: Literal["count", "estimate"] | None = None
    """The kind of number it states: a count from the files, or an estimate, worded as one."""
    group_size: int | None = None
    """How many graduates the smallest group that it speaks of holds."""
    shares: tuple[tuple[int, int], ...] = ()
    """Each "k of n" that it states."""
    quotes: tuple[Condition, ...] = ()
    """What it says of the student's own record."""
    from_model: bool = False
    """Whether it rests on a forecast or a mined rule."""
    particular: bool = True
    """Whether it is about this student, and not said to everyone alike."""
    evidence: Mapping[str, Any] = field(default_factory=dict)
    """The raw facts behind it, for `gradpath why --evidence`. The student is not shown them."""
    reason: str = ""
    """Why the letter says this, in plain words, for `gradpath why`."""
    chances: tuple[str, ...] = ()
    """The outcomes whose chance it gives. A letter gives each chance once."""
    favours: str | None = None
    """The outcome that it points the student's record to. A letter points to one."""
    optional: bool = False
    """Whether it may give way, by its priority, to keep the letter short."""
    expires: datetime.date | None = None
    """The last day on which it is true, such as an opening's closing date."""
    opportunity: Opportunity | None = None
    """The opening that it names. The letter is not sent once that has closed or gone."""
    news: tuple[str, ...] | None = None
    """The values whose change is worth saying it again for, in a later letter. None means any."""
    routine: bool = False
    """Whether every letter carries it, so that it is never a reason to write again."""
    accompanies: LetterSection | None = None
    """The section that it speaks of. It is left out of a letter that has nothing there."""
    rule: str | None = None
    """The name of the office's rule that it speaks for, if it does."""

    def __post_init__(self) -> None:
        if self.section not in SECTIONS or self.figure not in ("count", "estimate", None):
            raise ValueError(f"there is no section {self.section!r} or no figure {self.figure!r}")

    @property
    def speaks_of_outcomes(self) -> bool:
        if self.section in ("opening", "closing"):
            return bool(self.shares) or self.from_model
        return self.section in ("outlook", "peers") or bool(
            self.figure or self.shares or self.chances
        )
