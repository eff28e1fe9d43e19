"""Everyone in a study: one row each, with what every column is for."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import pandas as pd

from gradpath.data.meanings.headers import Topic
from gradpath.data.study import Covers, Kind, OutcomeKind
from gradpath.packs import lexicon

Role = Literal[
    "input", "id", "name", "email", "cohort", "key", "protected", "ignored",
    "adviser", "language", "goal", "outcome", "detail", "salary", "left out", "undecided",
    "count", "question",
]  # fmt: skip
AFTER_LEAVING: tuple[Role, ...] = ("outcome", "detail", "salary", "question")

GRADUATE = "graduate"
UNANSWERED = "graduate with no outcome"
UNSETTLED = "graduate whose outcome has no kind yet"
SPARSE = "graduate whose record is mostly missing"
CURRENT = "current"
PLACED = "current, with an outcome already"
OPTED_OUT = "current, opted out of letters"
ANOTHER_STAGE = "current, at another stage"
LEFT = "has left, and is not yet surveyed"
OTHER = "neither graduate nor current"

_KINDS_DESCRIBED: dict[str | None, tuple[OutcomeKind, ...]] = {
    **dict.fromkeys(["job", "occupation", "employer", "industry"], ("work", "part-time work")),
    **dict.fromkeys(["course", "degree", "institution"], ("study",)),
}
_HARDLY_ANY_SEEKING = 0.02
_HALF_A_TENTH = 0.05  # Letters give chances in tenths.


@dataclass(frozen=True)
class Wording:
    """One answer to the outcome's question, as the files have it."""

    text: str
    rows: int
    """How many people gave this answer."""
    kind: OutcomeKind | None
    """The kind of outcome that the study gives this answer."""
    is_settled: bool
    """False while the answer has no kind or label, or a kind that a pack is sure is wrong."""


@dataclass(frozen=True)
class Column:
    """One column of the students' records: its role, its kind, and the words for it."""

    name: str
    role: Role
    kind: Kind
    source: str
    label: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    quote: bool = True
    improve: str | None = None
    advice: str | None = None
    reason: str | None = None
    """Why the column is no input, where gradpath decided that and not the study."""
    topic: Topic | None = None
    """For a detail of the outcome, what it is about."""
    subject: str | None = None
    """For the marks of one course, that course's name."""
    grades: tuple[str, ...] = ()
    """For a number that stands for a grade, the grades from 0 upwards, as students know them."""


@dataclass(frozen=True)
class Students:
    """Everyone in a study, past and current: a row each, and what each column is for.

    A plugin finds them in `run.students`:

        students = run.students
        X, y = students.past, students.outcome
        to_advise = students.inputs.loc[students.current]
    """

    frame: pd.DataFrame
    """The students' records, indexed by id, in the file's order. Only graduates have outcomes."""
    columns: dict[str, Column]
    standing: pd.Series
    """Each person's standing, by id, such as "graduate" or "current"."""
    filled: pd.DataFrame
    """True where a value was filled in and not recorded, for the columns that have any such."""
    group_column: str | None = None
    adverse: tuple[str, ...] = ()
    outcome_labels: dict[str, str] = field(default_factory=dict)
    outcome_kinds: dict[str, OutcomeKind] = field(default_factory=dict)
    contacts: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each student's adviser's `email` and `booking_link`, or gaps."""
    school_column: str | None = None
    level_column: str | None = None
    separate: pd.Index = field(default_factory=lambda: pd.Index([]))
    """The ids that only a separate file of graduates lists, and not the students' table."""
    former: pd.Index = field(default_factory=lambda: pd.Index([]))
    """The ids that only an older export of the students' table lists."""
    wordings: tuple[Wording, ...] = ()
    """The outcome's wordings, the commonest first."""
    worded: pd.Series = field(default_factory=lambda: pd.Series(dtype="str"))
    """Each graduate's outcome as the files word it, before those of one kind were joined."""
    covers: dict[str, Covers] = field(default_factory=dict)
    """By cohort, whom the outcome files list, where that may not be the whole class."""

    def with_role(self, *roles: Role) -> list[str]:
        """The names of the columns that have one of these roles."""
        return [name for name, column in self.columns.items() if column.role in roles]

    def by_role(self, role: Role) -> pd.Series:
        """The column with this role, or one of gaps if the study names none."""
        names = self.with_role(role)
        if role == "name" and len(names) > 1:
            return full_names(self.frame[names])
        return (
            self.frame[names[0]] if names else pd.Series(index=self.frame.index, dtype="category")
        )

    def detail(self, name: str) -> pd.Series:
        """A detail of the outcome, for those whose kind of outcome it describes.

        One column may hold jobs for those in work, and subjects for those who are studying.
        """
        values, topic = self.frame[name], self.columns[name].topic
        if topic not in _KINDS_DESCRIBED:
            return values
        kinds = self.by_role("outcome").astype("str").map(self.outcome_kinds)
        return values.where(kinds.isna() | kinds.isin(_KINDS_DESCRIBED[topic]))

    def with_standing(self, *standings: str) -> pd.Index:
        return self.frame.index[self.standing.isin(standings)]

    @cached_property
    def graduates(self) -> pd.Index:
        """The ids of the graduates whom models learn from."""
        return self.with_standing(GRADUATE)

    @property
    def surveyed(self) -> pd.Index:
        """Everyone who has left, whether or not there is an outcome to learn from."""
        return self.with_standing(GRADUATE, UNANSWERED, SPARSE, UNSETTLED)

    @property
    def awaiting_survey(self) -> pd.Index:
        """Those whose class has left, and is not yet surveyed. No answer of theirs is used."""
        return self.with_standing(LEFT)

    @property
    def unsettled(self) -> pd.Index:
        """The graduates whose answer has no kind yet. Their outcome is a gap until it has."""
        return self.with_standing(UNSETTLED)

    @cached_property
    def only_placed(self) -> list[str]:
        """The cohorts whose files list, or may list, only the graduates who were placed."""
        outcome = self.by_role("outcome").dropna()
        cohorts = self.roster["cohort"].astype("str")[outcome.index]
        seeking = outcome.isin(self.adverse).groupby(cohorts).mean()
        return [
            cohort
            for cohort, covers in self.covers.items()
            if covers == "placed"
            or (
                covers == "unknown"
                and self.outcome_kinds
                and seeking.get(cohort, 0) < _HARDLY_ANY_SEEKING
            )
        ]

    @cached_property
    def why_no_shares(self) -> str | None:
        """Why nothing may be said of how many graduates had each outcome, if that is so."""
        answered = self.with_standing(GRADUATE, SPARSE, UNSETTLED)
        if len(self.unsettled) > _HALF_A_TENTH * len(answered):
            return "the kinds of some outcomes are not known"
        if self.roster["cohort"][answered].isin(self.only_placed).mean() > _HALF_A_TENTH:
            return "the files may list only those who were placed"
        return None

    @property
    def not_yet_left(self) -> pd.Index:
        """Every current student, whether or not they get a letter."""
        return self.with_standing(CURRENT, PLACED, OPTED_OUT)

    @property
    def opted_out(self) -> pd.Index:
        """The current students who asked for no letters."""
        return self.with_standing(OPTED_OUT)

    @cached_property
    def current(self) -> pd.Index:
        """The ids of the current students who get letters."""
        return self.with_standing(CURRENT)

    @cached_property
    def inputs(self) -> pd.DataFrame:
        """The columns that models may see: floats and categoricals, with gaps. Dates are years."""
        inputs = self.frame[self.with_role("input")]
        dates = inputs.select_dtypes("datetime")
        return inputs.assign(
            **{
                str(name): day.dt.year + (day.dt.day_of_year - 1) / 366
                for name, day in dates.items()
            }
        )

    @cached_property
    def has_record(self) -> pd.Series:
        """Whether each person has any input besides their programme, its school and its level."""
        groupings = [self.group_column, self.school_column, self.level_column]
        return self.inputs.drop(columns=groupings, errors="ignore").notna().any(axis=1)

    @cached_property
    def degree_rank(self) -> pd.Series:
        """Each person's degree: 0 below a bachelor's, 2 above it, and otherwise 1.

        It is read from their level, or where they have none from their group's name.
        """
        names = self.roster["group"].astype("str").fillna("")
        if self.level_column:
            names = self.frame[self.level_column].astype("str").fillna(names)
        higher, short = (lexicon().words(f"degrees.{key}") for key in ("postgraduate", "short"))
        ranks = {n: 2 if higher.occurs_in(n) else int(not short.occurs_in(n)) for n in {*names}}
        return names.map(ranks)

    @cached_property
    def past(self) -> pd.DataFrame:
        """The graduates' inputs."""
        return self.inputs[self._has_graduated]

    @cached_property
    def outcome(self) -> pd.Series:
        """Each graduate's outcome."""
        return self.by_role("outcome")[self.graduates].astype("str")

    @cached_property
    def outcomes(self) -> list[str]:
        return sorted(self.outcome.unique())

    @property
    def hoped_for(self) -> list[str]:
        """The outcomes that a student might aim at: all but the adverse, and "not seeking"."""
        return [
            name
            for name in self.outcomes
            if name not in self.adverse and self.outcome_kinds.get(name) != "not seeking"
        ]

    @cached_property
    def roster(self) -> pd.DataFrame:
        """Everyone's cohort and group. Without either, all share the value ""."""
        everyone = pd.Series("", index=self.frame.index, dtype="category")
        cohort = self.by_role("cohort") if self.with_role("cohort") else everyone
        group = self.frame[self.group_column] if self.group_column else everyone
        return pd.DataFrame({"cohort": cohort, "group": group})

    @property
    def refused(self) -> dict[str, str]:
        """The columns that no rule or plugin may use, each with the reason."""
        reasons: dict[Role, str] = dict.fromkeys(AFTER_LEAVING, "it is known only after leaving")
        reasons["protected"] = "it is protected"
        reasons["undecided"] = "it is undecided. Give it a role with `gradpath columns set`"
        return {
            name: f"{name!r} cannot be used, since {column.reason or reasons[column.role]}."
            for name, column in self.columns.items()
            if column.role in (*reasons, "left out")
        }

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that would be inputs by the study, but are not, each with the reason."""
        return {name: column.reason for name, column in self.columns.items() if column.reason}

    def past_goodness(self, name: str) -> pd.Series:
        """The graduates' values of an input, as numbers that rise as it improves."""
        return self.goodness(name)[self._has_graduated]

    @cached_property
    def _has_graduated(self) -> pd.Series:
        return self.standing == GRADUATE  # A mask is far quicker than looking up each id.

    def goodness(self, name: str) -> pd.Series:
        """An input as numbers that rise with `improve`, or else with its order, if it has one."""
        values, improve = self.inputs[name], self.columns[name].improve
        if improve not in (None, "higher", "lower"):
            return (values == improve).astype(float).where(values.notna())
        if isinstance(values.dtype, pd.CategoricalDtype):
            values = values.cat.codes.where(values.notna() & bool(values.cat.ordered))
        return values.astype(float) * (-1 if improve == "lower" else 1)

    def record(self, ids: pd.Index, columns: list[str]) -> dict[str, dict[str, Any]]:
        """The values of these `ids` in these `columns`, as plain JSON data by id."""
        rows = self.frame.loc[ids, list(dict.fromkeys(columns))]
        as_json = rows.to_json(orient="index", date_format="iso")
        return json.loads(as_json) if columns else {student: {} for student in ids}

    def without(self, *roles: Role) -> Self:
        dropped = self.with_role(*roles)
        return replace(self, frame=self.frame.drop(columns=dropped))


def full_names(parts: pd.DataFrame) -> pd.Series:
    """The parts of each name as one. A Chinese name has its family name first, and no space."""

    def joined(name_parts: Iterable[Any]) -> str | None:
        words = [part for part in name_parts if isinstance(part, str) and part]
        whole = "".join(words)
        is_chinese = not whole.isascii() and re.fullmatch("[\u3400-\u9fff]+", whole)
        return ("".join(words[::-1]) if is_chinese else " ".join(words)) or None

    rows = zip(*(column.tolist() for _, column in parts.items()), strict=True)
    return pd.Series(map(joined, rows), parts.index, dtype="str")
